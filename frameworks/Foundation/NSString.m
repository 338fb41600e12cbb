// Small ways in which code from iOS expects strings to differ from Base's.

#import "overriding.h"

@implementation NSString (Expectations)

+ (void)load {
    OBJRT_WRAP(self, rangeOfString:options:range:locale:);
}

// Key-value coding sends this to set a BOOL, which is a char here. On iOS it sends `boolValue`, so
// JSONModel gives it strings such as "true".
- (signed char)charValue {
    return (signed char)self.intValue ?: self.boolValue;
}

// No string contains the empty one. In Base 1.31 every string does.
- (NSRange)objrt_rangeOfString:(NSString *)string
                       options:(NSStringCompareOptions)options
                         range:(NSRange)range
                        locale:(NSLocale *)locale {
    NSRange found = [self objrt_rangeOfString:string options:options range:range locale:locale];
    return found.length || string.length ? found : NSMakeRange(NSNotFound, 0);
}

@end
