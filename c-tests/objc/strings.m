// Literals of each form, tagged ones too, and descriptions.
#import "objc-check.h"

@interface Tagged : NSObject
@end
@implementation Tagged
- (long)payload { return (long)(uintptr_t)self >> 3; }
@end

enum { UTF8 = 4, UTF16 = 10 };

static void check_literal(NSString *literal, const char *text, NSUInteger length) {
    NSString *made = [NSString stringWithUTF8String:text];
    CHECK_TEXT(literal.UTF8String, text);
    CHECK_EQUAL(literal.length, length);
    CHECK_EQUAL([literal lengthOfBytesUsingEncoding:UTF8], strlen(text));
    CHECK_EQUAL([made lengthOfBytesUsingEncoding:UTF8], strlen(text));
    CHECK([literal isEqual:made] && [made isEqual:literal] && literal.hash == made.hash);
    CHECK(![literal isEqual:@"other"] && [literal isKindOfClass:NSString.class]);
}

int main(void) {
    @autoreleasepool {
        check_literal(@"", "", 0);
        check_literal(@"8 chars!", "8 chars!", 8);
        check_literal(@"nine more", "nine more", 9);
        check_literal(@"naïve 🙂", "naïve 🙂", 8);
        CHECK(![@"a\0b" isEqual:@"a"] && ![@"a long one\0b" isEqual:@"a long one\0c"]);
        CHECK(![@"é\0b" isEqual:@"é\0c"] && @"a\0b".length == 3);
        CHECK_EQUAL([@"é\0b" lengthOfBytesUsingEncoding:UTF8], 4);
        CHECK(!memcmp(@"é\0b".UTF8String, "é\0b", 5));
        CHECK_EQUAL([@"a\0b" lengthOfBytesUsingEncoding:UTF8], 3);
        CHECK(!memcmp(@"a\0b".UTF8String, "a\0b", 4));
        CHECK_EQUAL([@"text" lengthOfBytesUsingEncoding:UTF16], 0);
        CHECK_ERROR("only UTF-8");
        CHECK([@"a" conformsToProtocol:@protocol(NSCopying)]);
        CHECK([^{} conformsToProtocol:@protocol(NSCopying)]);

        NSObject *object = [Tagged new];
        CHECK(strstr(object.description.UTF8String, "<Tagged: 0x"));
        CHECK_TEXT([Tagged description].UTF8String, "Tagged");
        RELEASE(object);

        CHECK(objc_registerSmallObjectClass_np(Tagged.class, 1));
        CHECK_EQUAL([(__bridge Tagged *)(void *)(21 << 3 | 1) payload], 21);
        CHECK(!objc_registerSmallObjectClass_np(NSObject.class, 1));
        CHECK_ERROR("belongs to Tagged");
        CHECK(!objc_registerSmallObjectClass_np(Tagged.class, 0));
        CHECK(!objc_registerSmallObjectClass_np(Tagged.class, 8));
    }
}
