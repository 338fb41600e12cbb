// What Apple's NSObject has and Base's lacks.

#import "overriding.h"

@implementation NSObject (Darwin)

+ (void)load {
    OBJRT_WRAP(object_getClass(self), instancesRespondToSelector:);
}

// Base's NSObject has these for NeXT's sake, and its formats send them to whatever says that it responds.
// A mock says what its class does, and then takes the message for an unexpected one.
+ (BOOL)objrt_instancesRespondToSelector:(SEL)selector {
    if (sel_isEqual(selector, @selector(descriptionWithLocale:)) ||
        sel_isEqual(selector, @selector(descriptionWithLocale:indent:)))
        return class_getInstanceMethod(self, selector) != class_getInstanceMethod(NSObject.class, selector);
    return [self objrt_instancesRespondToSelector:selector];
}

- (NSString *)debugDescription {
    return self.description;
}

+ (NSString *)debugDescription {
    return self.description;
}

@end
