// Base's header of this name, with Apple's names for the fields. YYModel reads them.

#import <Foundation/NSObject.h>

#define exponent _exponent
#define isNegative _isNegative
#define length _length
#include_next <Foundation/NSDecimal.h>
#undef exponent
#undef isNegative
#undef length
