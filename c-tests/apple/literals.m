// String literals, with or without a Foundation.
#import "objc/objc-check.h"

static NSString *const early = @"a constant";
static NSUInteger length_in_constructor;

__attribute__((constructor(101))) static void measure(void) { length_in_constructor = early.length; }

int main(void) {
    @autoreleasepool {
        CHECK_EQUAL(length_in_constructor, 10);
        CHECK([@"" isKindOfClass:NSString.class] && @"".length == 0);
        CHECK_TEXT(@"hi".UTF8String, "hi");
        CHECK_TEXT(@"naïve 😀".UTF8String, "naïve 😀");
        CHECK_EQUAL(@"naïve 😀".length, 8);
        CHECK_EQUAL(@"a\0b".length, 3);
        for (int i = 0; i < 2; i++) {
            NSString *literal = i ? @"plain" : @"naïve 😀";
            NSString *made = [NSString stringWithUTF8String:literal.UTF8String];
            CHECK([made isEqual:literal] && [literal isEqual:made] && made.hash == literal.hash);
        }
    }
}
