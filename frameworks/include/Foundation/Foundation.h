// GNUstep Base's header of this name, and what Apple's Foundation has beyond it. Each header below
// declares the additions to one of Base's.

#include_next <Foundation/Foundation.h>

#ifdef __OBJC__
#import <Foundation/NSObject+Darwin.h>
#endif
