// JSON keeps every digit, refuses what is not JSON, and is laid out as on Apple's systems.
#import "expect.h"

static id parse(NSString *text) {
    NSError *error;
    id value = [NSJSONSerialization JSONObjectWithData:utf8(text) options:NSJSONReadingFragmentsAllowed
                                                 error:&error];
    CHECK(value || error.code == NSPropertyListReadCorruptError);
    return value;
}

static NSString *print(id value, NSJSONWritingOptions options) {
    NSData *data = [NSJSONSerialization dataWithJSONObject:value options:options error:NULL];
    return [[NSString alloc] initWithData:data encoding:NSUTF8StringEncoding];
}

static void check_reading(void) {
    CHECK_EQUAL([parse(@"9007199254740993") longLongValue], 9007199254740993);
    CHECK([parse(@"18446744073709551615") unsignedLongLongValue] == UINT64_MAX);
    CHECK([parse(@"-1.5e-3") doubleValue] == -1.5e-3);
    CHECK_TEXT([parse(@"true") objCType], @encode(BOOL));
    CHECK_SAME(parse(@"\"a\\u00e9\\u20ac\\ud83d\\ude00\\n\\/é\""), @"aé€😀\n/é");
    CHECK_EQUAL([parse(@"\"a\\u0000b\"") length], 3);
    for (NSString *text in @[ @"\"\uFEFF\"", @"[\"\uFEFF\uFEFFa\"]", @"{\"\uFEFFk\":\"\uFFFE\uFEFF\"}" ])
        CHECK_SAME(print(parse(text), NSJSONWritingFragmentsAllowed), text);
    CHECK_EQUAL([parse(@"\"\\ufeffa\"") length], 2);
    for (NSString *bad in @[
             @"", @"[1 2]", @"[1] x", @"{\"a\" 1}", @"{a:1}", @"[,]", @"01", @"1.", @"-", @"1e", @"1e999",
             @"tru", @"\"a", @"\"\\", @"\"\\x\"", @"\"\\ud83d\"", @"\"\\u12\"", @"\"\n\"", @"[1"
         ])
        if (parse(bad)) FAIL("%s was read", bad.UTF8String);
    CHECK(!parse([@"" stringByPaddingToLength:100000 withString:@"[" startingAtIndex:0]));
    CHECK(![NSJSONSerialization JSONObjectWithData:utf8(@"1") options:0 error:NULL]);
    CHECK(![NSJSONSerialization JSONObjectWithData:[NSData dataWithBytes:"[\"\xff\"]" length:5] options:0
                                             error:NULL]);

    NSStringEncoding encodings[] = {NSUTF16StringEncoding, NSUTF16BigEndianStringEncoding,
                                    NSUTF32StringEncoding, NSUTF32LittleEndianStringEncoding,
                                    NSUTF32BigEndianStringEncoding};
    for (int i = 0; i < 5; i++) {
        NSData *data = [@"[\"é\"]\r\n" dataUsingEncoding:encodings[i]];
        CHECK_SAME([NSJSONSerialization JSONObjectWithData:data options:0 error:NULL], @[ @"é" ]);
    }
    NSInputStream *stream = [NSInputStream inputStreamWithData:[NSData dataWithBytes:"\xEF\xBB\xBF[[\"a\"]]"
                                                                              length:10]];
    [stream open];
    NSJSONReadingOptions mutable = NSJSONReadingMutableContainers | NSJSONReadingMutableLeaves;
    NSMutableArray *inner = [NSJSONSerialization JSONObjectWithStream:stream options:mutable error:NULL][0];
    [inner[0] appendString:@"b"], [inner addObject:@1];
    CHECK_SAME(inner, @[ @"ab", @1 ]);
}

static void check_writing(void) {
    NSString *text = @"[-9223372036854775808,18446744073709551615,123456789012345678901234567891,"
                     @"0.123456789012345678901,0.5,true,0,null,{\"a\":\"é\\/\\u0001\\\"\"}]";
    CHECK_SAME(print(parse(text), 0), text);
    CHECK_SAME(print(
                   @{@"b" : @[ @1 ],
                     @"a10" : @2,
                     @"a9" : @3},
                   NSJSONWritingPrettyPrinted | NSJSONWritingSortedKeys),
               @"{\n  \"a9\" : 3,\n  \"a10\" : 2,\n  \"b\" : [\n    1\n  ]\n}");
    CHECK_SAME(print(@"/", NSJSONWritingFragmentsAllowed | NSJSONWritingWithoutEscapingSlashes), @"\"/\"");
    for (id bad in
         @[ @"fragment", @[ NSDate.date ], @[ @(NAN) ], @[ NSDecimalNumber.notANumber ],
            @{@1 : @1} ]) {
        CHECK(![NSJSONSerialization isValidJSONObject:bad]);
        CHECK_RAISES(NSInvalidArgumentException, print(bad, 0));
    }
    NSOutputStream *stream = [NSOutputStream outputStreamToMemory];
    [stream open];
    CHECK_EQUAL([NSJSONSerialization writeJSONObject:@{@"a" : @1} toStream:stream options:0 error:NULL], 7);
}

int main(void) {
    @autoreleasepool {
        check_reading();
        check_writing();
    }
}
