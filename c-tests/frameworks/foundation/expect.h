// Assertions about objects, for the tests in this folder.
#import <Foundation/Foundation.h>

#include "check.h"

#define CHECK_SAME(actual, ...)                                                        \
    do {                                                                               \
        id got_ = (actual), wanted_ = (__VA_ARGS__);                                   \
        if (![got_ isEqual:wanted_])                                                   \
            FAIL("%s is %s, not %s", #actual, [got_ description].UTF8String ?: "nil",  \
                 [wanted_ description].UTF8String ?: "nil");                           \
    } while (0)

#define CHECK_RAISES(expected, ...)           \
    do {                                      \
        NSString *raised_ = nil;              \
        @try {                                \
            (void)(__VA_ARGS__);              \
        } @catch (NSException *exception_) {  \
            raised_ = exception_.name;        \
        }                                     \
        CHECK_SAME(raised_, expected);        \
    } while (0)

static inline NSData *utf8(NSString *text) { return [text dataUsingEncoding:NSUTF8StringEncoding]; }
