// A class, a block and an exception, on the built-in classes.
#import <objc/NSObject.h>
#include <stdio.h>

@interface Greeter : NSObject
@end

@implementation Greeter
- (void)greet:(void (^)(const char *))say {
    @try {
        @throw self;
    } @catch (Greeter *greeter) {
        say(_cmd == @selector(greet:) ? "hello" : "another selector");
    }
}
@end

int main(void) {
    FILE *stream = stdout;
    [[Greeter new] greet:^(const char *text) { fprintf(stream, "%s\n", text); }];
}
