// A class hook sees every instance, the calls that Base itself makes, and class methods.
#include "counter.h"

@interface Subcounter : Counter
@end
@implementation Subcounter
@end

static char trail[16];

static void note(aspect_info_t *info, void *letter) { strcat(trail, letter); }

static void double_it(aspect_info_t *info, void *context) {
    int value;
    aspect_getArgument(info, 2, &value);
    value *= 2;
    aspect_setArgument(info, 2, &value);
    strcat(trail, "i");
    aspect_invokeOriginal(info);
}

static aspect_token_t hook(Class cls, SEL sel, unsigned position, aspect_handler_t handler, char *letter) {
    aspect_token_t token = aspect_hookClass(cls, sel, position, handler, letter, NULL, NULL);
    EXPECT(token);
    return token;
}

static void expect_trail(const char *expected) {
    EXPECT_TEXT(trail, expected);
    trail[0] = 0;
}

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    Counter *counter = [[Subcounter new] autorelease];
    SEL set = @selector(setValue:);

    // Key-value coding may remember the IMP that it finds.
    [counter setValue:[NSNumber numberWithInt:1] forKey:@"value"];
    aspect_token_t tokens[] = {
        hook([Counter class], set, AspectPositionAfter, note, "a"),
        hook([Counter class], set, AspectPositionInstead, double_it, NULL),
        hook([Counter class], set, AspectPositionBefore, note, "b"),
    };
    [counter setValue:2];
    expect_trail("bia");
    EXPECT(counter->value == 4);
    [counter setValue:[NSNumber numberWithInt:3] forKey:@"value"];
    expect_trail("bia");
    EXPECT(counter->value == 6);
    for (int i = 0; i < 3; i++) EXPECT(aspect_remove(tokens[i], NULL));
    [counter setValue:[NSNumber numberWithInt:5] forKey:@"value"];
    expect_trail("");
    EXPECT(counter->value == 5);

    hook([Counter class], @selector(value), AspectPositionBefore, note, "v");
    [[NSArray arrayWithObjects:counter, counter, nil] makeObjectsPerformSelector:@selector(value)];
    expect_trail("vv");

    NSMutableSet *set_of_base = [NSMutableSet set];
    aspect_token_t adding = hook([set_of_base class], @selector(addObject:), 0, note, "s");
    [set_of_base addObject:counter];
    EXPECT(aspect_remove(adding, NULL) && [set_of_base containsObject:counter]);
    expect_trail("s");

    hook(object_getClass([NSUUID class]), @selector(UUID), AspectPositionAfter, note, "u");
    EXPECT([[[NSUUID UUID] UUIDString] length] == 36);
    expect_trail("u");
    [pool release];
    return 0;
}
