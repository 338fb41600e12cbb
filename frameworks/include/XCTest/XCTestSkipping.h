// Ending a test as neither passed nor failed. Tear-down still runs. In `+setUp`, a skip is for every
// test of the class. Each macro may end with a format literal and its arguments.

#import <XCTest/XCTestAssertionsImpl.h>

#define XCTSkip(...) OBJRT_XCT_SKIP(1, nil, __VA_ARGS__)
#define XCTSkipIf(expression, ...) OBJRT_XCT_SKIP(expression, @"(" #expression ") is true", __VA_ARGS__)
#define XCTSkipUnless(expression, ...) \
    OBJRT_XCT_SKIP(!(expression), @"(" #expression ") is false", __VA_ARGS__)

#define OBJRT_XCT_SKIP(skips, condition, ...) \
    OBJRT_XCT_STATEMENT(if (skips) _XCTSkipHandler(__FILE__, __LINE__, condition, @"" __VA_ARGS__);)

OBJC_EXTERN void _XCTSkipHandler(const char *_Nonnull filePath, NSUInteger lineNumber,
                                 NSString *_Nullable condition, NSString *_Nullable format, ...)
    NS_FORMAT_FUNCTION(4, 5);
