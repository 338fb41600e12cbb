// Output and messages that look like results, like markup, or like no text at all.

#import <XCTest/XCTest.h>

@interface Text : XCTestCase
@end

@implementation Text

- (void)testFails {
    unichar odd[] = {0x1b, 0, 0xffff, 0xe9};
    XCTFail(@"<a b=\"c\">&]]>%@\n7 passed, 0 failed", [NSString stringWithCharacters:odd length:4]);
}

- (void)testPrints {
    XCTAssertEqual(getchar(), EOF);
    fprintf(stderr, "Text.m:1: error: -[Text testPrints] : no\n");
    printf("\xff\x01\r9 passed, 0 failed");
}

- (void)test跳过 { XCTSkip(@"not <today>"); }

@end
