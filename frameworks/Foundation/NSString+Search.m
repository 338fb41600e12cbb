// On Apple's systems no string contains the empty one. In Base 1.31 every string does.

#import "overriding.h"

@implementation NSString (Search)

+ (void)load {
    OBJRT_WRAP(self, rangeOfString:options:range:locale:);
}

- (NSRange)objrt_rangeOfString:(NSString *)string
                       options:(NSStringCompareOptions)options
                         range:(NSRange)range
                        locale:(NSLocale *)locale {
    NSRange found = [self objrt_rangeOfString:string options:options range:range locale:locale];
    return found.length || string.length ? found : NSMakeRange(NSNotFound, 0);
}

@end
