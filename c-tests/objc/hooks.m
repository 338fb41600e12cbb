// Hooks on compiled classes, from C and with blocks; super sends run them too.
#import "objc-check.h"

@interface Base : NSObject
@end
@implementation Base
- (int)add:(int)n { return note("Base"), n + 1; }
@end

@interface Derived : Base
@end
@implementation Derived
- (int)add:(int)n { return note("Derived"), [super add:n] + 10; }
- (NSString *)name { return [NSString stringWithUTF8String:"plain"]; }
- (void)dealloc {
    note("dealloc");
    SUPER_DEALLOC;
}
@end

static void double_argument(aspect_info_t *info, UNUSED void *context) {
    int n;
    CHECK(aspect_getArgument(info, 2, &n));
    n *= 2;
    CHECK(aspect_setArgument(info, 2, &n));
}

static id<AspectToken> hook(id target, SEL selector, AspectOptions options, id block) {
    return [target aspect_hookSelector:selector withOptions:options usingBlock:block error:NULL];
}

int main(void) {
    @autoreleasepool {
        Derived *object = [Derived new];
        aspect_token_t token = aspect_hookClass(Base.class, @selector(add:), AspectPositionBefore,
                                                double_argument, NULL, NULL, NULL);
        CHECK_EQUAL([object add:4], 19);
        CHECK(aspect_remove(token, NULL));
        CHECK_NOTES("Derived Base");

        __block int seen = 0;
        id<AspectToken> own = hook(object, @selector(add:), AspectPositionAfter, ^(id info, int n) {
            seen += [info instance] ? n : 0;
        });
        CHECK([object add:4] == 15 && seen == 4 && object.class == Derived.class);
        CHECK([own remove] && ![own remove]);
        CHECK([object add:4] == 15 && seen == 4);
        CHECK_NOTES("Derived Base Derived Base");

        CHECK(hook(Derived.class, @selector(name), AspectPositionAfter, ^(id<AspectInfo> info) {
            __unsafe_unretained NSString *result;
            [info.originalInvocation getReturnValue:&result];
            note(result.UTF8String);
        }));
        CHECK_TEXT(object.name.UTF8String, "plain");
        CHECK_NOTES("plain");

        NSError *error = nil;
        CHECK(![Derived aspect_hookSelector:@selector(add:)
                                withOptions:AspectPositionAfter
                                 usingBlock:^(UNUSED id info, UNUSED double wrong) {}
                                      error:&error]);
        CHECK_EQUAL(error.code, AspectErrorIncompatibleBlockSignature);
        CHECK([error.domain isEqual:AspectErrorDomain]);

        CHECK(hook(object, sel_registerName("dealloc"), AspectPositionBefore, ^{ note("hook"); }));
        RELEASE(object);
    }
    CHECK_NOTES("hook dealloc");
}
