// What code may count on because Darwin's driver adds a flag for it.
#import <objc/NSObject.h>
#include <objc/blocks_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

@protocol Shape
@end
@interface Circle : NSObject <Shape>
@end
@implementation Circle
@end

static void draw(void (^pen)(id<Shape>)) { pen([Circle new]); }

// malloc aligns to 16 bytes, and Darwin assumes no more of a pointer.
typedef float Wide __attribute__((vector_size(64)));
void copy_wide(Wide *to, Wide *from) { *to = *from; }

static int has_left;
static void after_destructor(void) { puts(has_left ? "hello" : "the destructor has not run"); }
__attribute__((constructor(101))) static void enter(void) { atexit(after_destructor); }
__attribute__((destructor)) static void leave(void) { has_left = 1; }

int main(void) {
    __block int circles = 0;
    draw(^(Circle *circle) { circles += circle != nil; });

    id block = ^(Circle *circle, id<Shape> shape) { return circle == shape; };
    const char *signature = _Block_signature((__bridge void *)block);
    volatile char byte = (char)0xff;
    return circles != 1 || !strstr(signature, "@\"Circle\"8@\"<Shape>\"16") || byte != -1;
}
