// Asks the runtime for test classes and test methods.

#import "Discovery.h"

#import <objc/runtime.h>

NSInvocation *objrt_xct_invocation(Class cls, SEL selector) {
    NSMethodSignature *signature = [cls instanceMethodSignatureForSelector:selector];
    if (!signature) return nil;
    NSInvocation *invocation = [NSInvocation invocationWithMethodSignature:signature];
    invocation.selector = selector;
    return invocation;
}

static BOOL isTest(Method method) {
    const char *name = sel_getName(method_getName(method));
    if (strncmp(name, "test", 4) || strchr(name, ':')) return NO;
    char result[2];
    method_getReturnType(method, result, sizeof result);
    return result[0] == _C_VOID;
}

NSArray *objrt_xct_testInvocations(Class cls) {
    NSMutableSet<NSString *> *names = [NSMutableSet set];
    for (Class owner = cls; owner != XCTestCase.class; owner = class_getSuperclass(owner)) {
        unsigned count;
        Method *methods = class_copyMethodList(owner, &count);
        for (unsigned i = 0; i < count; i++)
            if (isTest(methods[i])) [names addObject:NSStringFromSelector(method_getName(methods[i]))];
        free(methods);
    }
    NSMutableArray *invocations = [NSMutableArray array];
    NSComparator byName = ^(NSString *a, NSString *b) {
        return [a caseInsensitiveCompare:b] ?: [a compare:b];
    };
    for (NSString *name in [names.allObjects sortedArrayUsingComparator:byName])
        [invocations addObject:objrt_xct_invocation(cls, NSSelectorFromString(name))];
    return invocations;
}

@implementation XCTestCase (ObjrtDiscovery)

// No other class is sent a message, which would initialize it.
+ (NSArray *)allSubclasses {
    NSMutableArray *subclasses = [NSMutableArray array];
    unsigned count;
    __unsafe_unretained Class *classes = objc_copyClassList(&count);
    for (unsigned i = 0; i < count; i++) {
        __unsafe_unretained Class ancestor = class_getSuperclass(classes[i]);
        while (ancestor && ancestor != self) ancestor = class_getSuperclass(ancestor);
        if (ancestor) [subclasses addObject:classes[i]];
    }
    free(classes);
    return subclasses;
}

@end
