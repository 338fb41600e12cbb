// An image's classes, categories and selectors are ready before its initializers, and each +load
// has run, once.
#include "gcc/expect.h"
#import <objc/NSObject.h>

static int loads, questions;

@interface Oracle : NSObject
@end

@implementation Oracle
+ (void)load {
    loads++;
}
@end

@interface Oracle (Answer)
- (int)answer;
@end

@implementation Oracle (Answer)
- (int)answer {
    return 42;
}
@end

int ask_a_class(void) {
    questions++;
    EXPECT(loads == 1);
    EXPECT_TEXT(sel_getName(@selector(answer)), "answer");
    EXPECT([Oracle conformsToProtocol:@protocol(NSObject)]);
    Oracle *oracle = [Oracle new];
    int answer = [oracle answer];
    [oracle release];
    return answer;
}

__attribute__((constructor)) static void in_the_same_file(void) {
    EXPECT(ask_a_class() == 42);
}

int main(void) {
    EXPECT(loads == 1 && questions == 3);
    return 0;
}
