// ARC code that calls a function of C. Writing back through `result` needs LLVM's last ARC pass.
#import <objc/NSObject.h>
#include <stdio.h>

const char *word(void);

__attribute__((noinline)) void make(NSObject **result) { *result = [NSObject new]; }

int main(void) {
    @autoreleasepool {
        NSObject *object = [NSObject new];
        make(&object);
        puts(object ? word() : "nil");
    }
}
