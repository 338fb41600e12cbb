// Text and small values: encoding into a buffer, the rules of a language, and parsing numbers and dates.
#import "expect.h"

@interface Switch : NSObject
@property BOOL on;
@end
@implementation Switch
@end

// The bytes that fit, and how many characters are left over.
static void check_bytes(NSString *text, NSStringEncoding encoding, NSUInteger room, const char *expected,
                        NSUInteger count, NSUInteger left) {
    char buffer[16] = {0};
    NSUInteger used;
    NSRange rest;
    BOOL any = [[@">" stringByAppendingString:text] getBytes:buffer maxLength:room usedLength:&used
                                                    encoding:encoding
                                                     options:0
                                                       range:NSMakeRange(1, text.length)
                                              remainingRange:&rest];
    CHECK_EQUAL(used, count);
    CHECK(any == (count > 0) && !memcmp(buffer, expected, count) && !buffer[count]);
    CHECK(NSEqualRanges(rest, NSMakeRange(1 + text.length - left, left)));
}

static void check_encoding(void) {
    check_bytes(@"aé😀z", NSUTF8StringEncoding, 15, "aé😀z", 8, 0);
    check_bytes(@"aé😀z", NSUTF8StringEncoding, 7, "aé😀", 7, 1);
    check_bytes(@"aé😀z", NSUTF8StringEncoding, 6, "aé", 3, 3);
    check_bytes(@"😀", NSUTF8StringEncoding, 3, "", 0, 2);
    check_bytes(@"abéd", NSASCIIStringEncoding, 15, "ab", 2, 2);
    check_bytes(@"ab", NSUTF16StringEncoding, 3, "a", 2, 1);
    NSUInteger needed;
    [@"é😀" getBytes:NULL maxLength:0 usedLength:&needed encoding:NSUTF8StringEncoding options:0
               range:NSMakeRange(0, 3) remainingRange:NULL];
    CHECK_EQUAL(needed, 6);
}

static void check_languages(void) {
    NSLocale *turkish = [NSLocale localeWithLocaleIdentifier:@"tr_TR"];
    CHECK_SAME([@"iß" uppercaseStringWithLocale:nil], @"ISS");
    CHECK_SAME([@"i" uppercaseStringWithLocale:turkish], @"İ");
    CHECK_SAME([@"I" lowercaseStringWithLocale:turkish], @"ı");
    CHECK_SAME([@"ilk éTÉ" capitalizedStringWithLocale:turkish], @"İlk Été");
    NSString *sharp = [@"" stringByPaddingToLength:100 withString:@"ß" startingAtIndex:0];
    CHECK_EQUAL(sharp.localizedUppercaseString.length, 200);
    CHECK_SAME([@"Café Ａ" stringByFoldingWithOptions:NSDiacriticInsensitiveSearch locale:nil], @"Cafe Ａ");
    CHECK_SAME([@"É Ａ" stringByFoldingWithOptions:NSCaseInsensitiveSearch | NSWidthInsensitiveSearch
                                            locale:nil],
               @"é a");
    CHECK_SAME([@"да" stringByApplyingTransform:@"Latin-Cyrillic" reverse:YES], @"da");
    CHECK(![@"a" stringByApplyingTransform:@"No-Such" reverse:NO]);
    CHECK([@"Café" localizedCaseInsensitiveContainsString:@"FÉ"] &&
          [@"Café" localizedStandardContainsString:@"FE"]);
    CHECK(![@"Café" localizedCaseInsensitiveContainsString:@"FE"]);
    CHECK_SAME(([@[ @"B1", @"a10", @"a9" ] sortedArrayUsingSelector:@selector(localizedStandardCompare:)]),
               @[ @"a9", @"a10", @"B1" ]);
}

static void check_decimals(void) {
    CHECK([NSDecimalNumber decimalNumberWithString:@"x"] == NSDecimalNumber.notANumber);
    CHECK([NSDecimalNumber decimalNumberWithString:@"-9223372036854775807.9"].longLongValue == -LLONG_MAX);
    CHECK([NSDecimalNumber decimalNumberWithString:@"18446744073709551610"].unsignedLongValue == -6ul);
    NSDecimal none = [NSDecimalNumber decimalNumberWithString:@"abc1"].decimalValue;
    CHECK(none._length == 0 && none._isNegative);
    CHECK(![NSDecimalNumber decimalNumberWithString:@"-0"].decimalValue._isNegative);
    id german = [NSLocale localeWithLocaleIdentifier:@"de_DE"];
    CHECK_SAME([NSDecimalNumber decimalNumberWithString:@" -0,0250e2x" locale:german].stringValue, @"-2.5");
    NSString *ones = [@"" stringByPaddingToLength:100 withString:@"1" startingAtIndex:0];
    NSDecimal big = [NSDecimalNumber decimalNumberWithString:ones].decimalValue;
    CHECK(big._length == 38 && big._exponent == 62);
    CHECK_SAME([NSDecimalNumber decimalNumberWithDecimal:@(9007199254740993).decimalValue],
               [NSDecimalNumber decimalNumberWithMantissa:9007199254740993 exponent:0 isNegative:NO]);
}

static void check_formatters(void) {
    NSDateFormatter *dates = [NSDateFormatter new];
    dates.locale = [NSLocale localeWithLocaleIdentifier:@"en_US_POSIX"];
    dates.timeZone = [NSTimeZone timeZoneForSecondsFromGMT:60];
    dates.dateFormat = @"yyyy-MM-dd'T'HH:mm:ssZ";
    NSDate *date;
    CHECK([dates getObjectValue:&date forString:@"1970-01-02T00:00:00Z" errorDescription:NULL]);
    for (int i = 0; i < 3; i++) @autoreleasepool {
        CHECK_SAME([dates.copy stringForObjectValue:date], @"1970-01-02T00:01:00+0001");
    }
    CHECK_SAME([dates dateFromString:@"1970-1-2T08:00:00+08:00"], date);
    CHECK(![dates dateFromString:@"1970-02-31T00:00:00Z"] &&
          ![dates dateFromString:@"1970-01-02T00:00:00Z!"]);
    dates.lenient = YES;
    CHECK([dates.copy dateFromString:@"1970-02-31T00:00:00Z"]);

    NSNumberFormatter *numbers = [NSNumberFormatter new];
    CHECK_SAME([numbers numberFromString:@"-1.5"], @-1.5);
    numbers.numberStyle = NSNumberFormatterDecimalStyle;
    numbers.locale = [NSLocale localeWithLocaleIdentifier:@"de_DE"];
    CHECK_SAME([numbers numberFromString:@"1.000,5"], @1000.5);
    CHECK_EQUAL([numbers numberFromString:@"9007199254740993"].longLongValue, 9007199254740993);
    CHECK([numbers numberFromString:@"1"] != (id)@YES && ![numbers numberFromString:@"12abc"]);
}

static void check_small_things(void) {
    CHECK_SAME(@"text".debugDescription, @"text");
    CHECK_SAME(NSArray.debugDescription, @"NSArray");
    CHECK_SAME(NSLocalizedStringWithDefaultValue(@"key", nil, NSBundle.mainBundle, @"text", @""), @"text");
    CHECK_SAME([NSException exceptionWithName:@"name" reason:@"why" userInfo:nil].description, @"why");
    CHECK_SAME([NSError errorWithDomain:@"domain" code:1 userInfo:nil].userInfo, @{});
    CHECK([NSCharacterSet.whitespaceCharacterSet.invertedSet characterIsMember:'a']);
    CHECK([NSError new]);
    Switch *light = [Switch new];
    [light setValue:@"true" forKey:@"on"];
    CHECK(light.on);
    CHECK_SAME(NSFileTypeForHFSTypeCode(0x61626364), @"'abcd'");
    CHECK_EQUAL(NSHFSTypeCodeFromFileType(@"'abcd'"), 0x61626364);
    CHECK(![@"text" containsString:@""]);
    NSValue *address = [NSValue valueWithNonretainedObject:light];
    CHECK(address.pointerValue == (__bridge void *)light);
    CHECK([NSValue valueWithPointer:address.pointerValue].nonretainedObjectValue == light);
}

@protocol Crème
@end
@interface Café : NSObject <Crème>
@end
@implementation Café
@end

static void check_names(void) {
    CHECK(sel_isEqual(NSSelectorFromString(@"größe"), @selector(größe)));
    CHECK(NSClassFromString(@"Café") == Café.class && !NSClassFromString(@"Thé"));
    CHECK(NSProtocolFromString(@"Crème") == @protocol(Crème));
}

static void check_descriptions(void) {
    CHECK_SAME(@[].description, @"(\n)");
    CHECK_SAME([NSSet setWithObject:@"a"].description, @"{(\n    a\n)}");
    CHECK_SAME([NSOrderedSet orderedSetWithObject:@-1].description, @"{(\n    \"-1\"\n)}");
    NSDictionary *nested = @{@"b" : @[ @1, @"é\n" ], @"a" : @""};
    CHECK_SAME(nested.description,
               @"{\n    a = \"\";\n    b =     (\n        1,\n        \"\\U00e9\\n\"\n    );\n}");
    CHECK_SAME(nested.description.propertyList[@"b"][1], @"é\n");
}

int main(void) {
    @autoreleasepool {
        check_small_things();
        check_names();
        check_descriptions();
        check_formatters();
        check_encoding();
        check_languages();
        check_decimals();
    }
}
