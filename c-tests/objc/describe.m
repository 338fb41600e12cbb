// Compiled methods are named from their return addresses, and literals are shown as text.
#include "objc-check.h"

static char text[64];

__attribute__((noinline)) static void expect_caller(const char *name) {
    objrt_describeAddress(__builtin_return_address(0), text, sizeof text);
    CHECK_TEXT(text, name);
}

__attribute__((noinline, noreturn)) static void end_in(const char *name) {
    objrt_describeAddress((char *)__builtin_return_address(0) - 1, text, sizeof text);
    CHECK_TEXT(text, name);
    exit(0);
}

static const char *shown(id object) {
    objrt_describeValue(@encode(id), &object, text, sizeof text);
    return text;
}

@interface Walker : NSObject
@end

// Each note keeps the call before it from being a jump.
@implementation Walker
+ (void)prepare {
    expect_caller("+[Walker prepare]");
    note("prepare");
}
- (void)walk:(int)steps {
    expect_caller("-[Walker walk:]");
    if (steps) note("walk");
}
- (void)stop {
    end_in("-[Walker stop]");
}
@end

@implementation Walker (Running)
- (void)run {
    expect_caller("-[Walker run]");
    note("run");
}
@end

int main(void) {
    CHECK_TEXT(shown(@""), "@\"\"");
    CHECK_TEXT(shown(@"tiny"), "@\"tiny\"");
    CHECK_TEXT(shown(@"a longer literal"), "@\"a longer literal\"");
    CHECK_TEXT(shown(@"5 €\t"), "@\"5 €\\t\"");

    expect_caller("");
    [Walker prepare];
    Walker *walker = [Walker new];
    [walker walk:1];
    [walker run];
    CHECK_NOTES("prepare walk run");
    [walker stop];
    return 1;
}
