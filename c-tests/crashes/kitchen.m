// Fails in the way that its argument names. With "catch", it meets each failure and goes on.
#ifdef FOUNDATION
#import <Foundation/Foundation.h>
#else
#import <objc/NSObject.h>
#endif
#include <objc/runtime.h>
#include <string.h>

@interface NSObject (Missing)
- (void)whistle;
@end

@interface Oven : NSObject
@end
@implementation Oven
- (void)heat:(const char *)failure {
    if (!strcmp(failure, "raise")) [[NSException exceptionWithName:@"Smoke" reason:@"too hot" userInfo:nil] raise];
    if (!strcmp(failure, "throw")) @throw self;
    if (!strcmp(failure, "selector")) [self whistle];
    if (!strcmp(failure, "mutation")) objc_enumerationMutation(self);
}
+ (void)bake:(const char *)failure {
    [[self new] heat:failure];
}
- (NSString *)description {
    return @"a warm oven";
}
@end

@interface Shy : NSObject
@end
@implementation Shy
- (NSString *)description {
    @throw self;
}
@end

static void pause_with(__attribute__((unused)) id oven, __attribute__((unused)) id other) {}

int main(int count, char **arguments) {
    [NSAutoreleasePool new];
    if (count < 2) return 2;
    if (strcmp(arguments[1], "catch")) {
        [Oven bake:arguments[1]];
        return 0;
    }
    const char *failures[] = {"raise", "throw", "selector", "mutation"};
    for (int i = 0; i < 4; i++) {
        @try {
            [Oven bake:failures[i]];
        } @catch (id caught) {
        }
    }
    pause_with([Oven new], [Shy new]);
    return 0;
}
