// The two hooks are asked in turn, at every send of a missing method.
#include "root.h"

@interface Root (Missing)
- (long)first;
- (long)second;
@end

static int asked;
static id expected;

static long one(void) {
    return 1;
}

static long two(void) {
    return 2;
}

static IMP with_receiver(id receiver, SEL sel) {
    asked++;
    EXPECT(receiver == expected);
    EXPECT_TEXT(sel_getTypeEncoding(sel), "q16@0:8");
    return sel_isEqual(sel, @selector(first)) ? (IMP)(void *)one : NULL;
}

static IMP without_receiver(SEL sel) {
    EXPECT(sel_isEqual(sel, @selector(second)));
    return (IMP)(void *)two;
}

int main(void) {
    expected = [Root new];
    __objc_msg_forward2 = with_receiver;
    __objc_msg_forward = without_receiver;
    EXPECT([expected first] == 1 && [expected first] == 1 && [expected second] == 2);
    EXPECT(asked == 3);
    object_dispose(expected);
    return 0;
}
