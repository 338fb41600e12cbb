// GNUstep Base's header of this name, and what Apple's Foundation has beyond it. Each header below
// declares the additions to one of Base's.

#ifdef __OBJC__
#import <Foundation/objrt-factories.h>
#endif

#include_next <Foundation/Foundation.h>

#ifdef __OBJC__
#import <Foundation/NSCalendar+Darwin.h>
#import <Foundation/NSCoder+Darwin.h>
#import <Foundation/NSData+Darwin.h>
#import <Foundation/NSFileManager+Darwin.h>
#import <Foundation/NSIndexSet+Darwin.h>
#import <Foundation/NSJSONSerialization+Darwin.h>
#import <Foundation/NSKeyedArchiver+Delegates.h>
#import <Foundation/NSNotification+Darwin.h>
#import <Foundation/NSObject+Darwin.h>
#import <Foundation/NSOperation+Darwin.h>
#import <Foundation/NSRunLoop+Darwin.h>
#import <Foundation/NSOrderedSet+Darwin.h>
#import <Foundation/NSString+Darwin.h>
#import <Foundation/NSURL+Darwin.h>
#import <Foundation/NSValue+CoreGraphics.h>
#endif
