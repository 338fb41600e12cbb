// What Apple's NSProxy answers and Base's does not. A root class's instance methods answer for its class
// object too, so without these a question to the class is forwarded, and raises.

#import "overriding.h"

// Base 1.31 gives these invocations no target, and with no signature it returns rubbish.
static BOOL askRealObject(NSProxy *proxy, SEL question, const void *argument) {
    NSMethodSignature *signature = [proxy methodSignatureForSelector:question]
                                       ?: [NSObject instanceMethodSignatureForSelector:question];
    NSInvocation *invocation = [NSInvocation invocationWithMethodSignature:signature];
    invocation.target = proxy;
    invocation.selector = question;
    // A proxy that ignores messages may give one signature for them all.
    if (signature.numberOfArguments > 2) [invocation setArgument:&argument atIndex:2];
    [proxy forwardInvocation:invocation];
    char answer[signature.methodReturnLength + 1];
    answer[0] = NO;
    [invocation getReturnValue:answer];
    return answer[0];
}

@implementation NSProxy (Darwin)

+ (void)initialize {
}

+ (BOOL)isSubclassOfClass:(Class)other {
    for (Class cls = self; cls; cls = class_getSuperclass(cls))
        if (cls == other) return YES;
    return NO;
}

+ (BOOL)conformsToProtocol:(Protocol *)protocol {
    for (Class cls = self; cls; cls = class_getSuperclass(cls))
        if (class_conformsToProtocol(cls, protocol)) return YES;
    return NO;
}

+ (BOOL)instancesRespondToSelector:(SEL)selector {
    return class_respondsToSelector(self, selector);
}

+ (NSMethodSignature *)instanceMethodSignatureForSelector:(SEL)selector {
    Method method = class_getInstanceMethod(self, selector);
    return method ? [NSMethodSignature signatureWithObjCTypes:method_getTypeEncoding(method)] : nil;
}

+ (BOOL)resolveClassMethod:(__unused SEL)selector {
    return NO;
}

+ (BOOL)resolveInstanceMethod:(__unused SEL)selector {
    return NO;
}

+ (BOOL)isProxy {
    return NO;
}

- (NSString *)debugDescription {
    return self.description;
}

- (void)doesNotRecognizeSelector:(SEL)selector {
    ((void (*)(id, SEL, SEL))[NSObject instanceMethodForSelector:_cmd])(self, _cmd, selector);
}

- (BOOL)isKindOfClass:(Class)cls {
    return askRealObject(self, _cmd, cls);
}

- (BOOL)isMemberOfClass:(Class)cls {
    return askRealObject(self, _cmd, cls);
}

- (BOOL)conformsToProtocol:(Protocol *)protocol {
    return askRealObject(self, _cmd, protocol);
}

- (BOOL)respondsToSelector:(SEL)selector {
    if (!selector) return NO;
    return class_respondsToSelector(object_getClass(self), selector) || askRealObject(self, _cmd, selector);
}

@end
