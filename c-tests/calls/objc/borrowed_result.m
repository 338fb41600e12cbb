// A method may return, unretained, an object that only the call owns because a handler has set it.
#import "counted.h"

@interface Echo : NSObject
@end
@implementation Echo
- (id)echo:(id)object { return object; }
- (NSUInteger)owners { return [self retainCount]; }
@end

static void replace(aspect_info_t *info, UNUSED void *context) {
    id replacement = new_counted(2);
    CHECK(aspect_setArgument(info, 2, &replacement));
    [replacement release];
    aspect_invokeOriginal(info);
}

int main(void) {
    @autoreleasepool {
        Echo *echo = [[Echo new] autorelease];
        for (unsigned position = AspectPositionInstead; position <= AspectPositionBefore; position++) {
            aspect_token_t token = aspect_hookObject(echo, @selector(echo:), position, replace, NULL, NULL, NULL);
            @autoreleasepool {
                Counted *result = [echo echo:nil];
                CHECK(alive == 1 && result->tag == 2);
            }
            CHECK(alive == 0 && aspect_remove(token, NULL));
        }

        // An invocation that keeps its target does not retain it.
        id invoke = ^(id<AspectInfo> info) { [[info originalInvocation] invoke]; };
        CHECK(aspect_hookObjectWithBlock(echo, @selector(owners), AspectPositionInstead, invoke, NULL));
        CHECK_EQUAL([echo owners], 1);
    }
}
