// The least that a program does with Foundation, or with -DEMPTY, nothing.

#import <Foundation/Foundation.h>

int main(int argc, __attribute__((unused)) char **argv) {
#ifdef EMPTY
    if (argc == 1) return 0;
#endif
    @autoreleasepool {
        return [NSString stringWithFormat:@"%d", argc].intValue != 1;
    }
}
