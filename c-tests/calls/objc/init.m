// An init method consumes its receiver. If hooks keep the method from doing so, the call does.
#import "counted.h"

enum { THROWN = -1, NOTHING, RECEIVER, SUBSTITUTE, HANDLERS };

@interface Thing : Counted
@end
@implementation Thing
- (id)initPlainly { return self; }
- (id)initFailing { return [self release], nil; }
- (id)initAsAnother { return [self release], (id)new_counted(SUBSTITUTE); }
- (id)initThrowing {
    [self release];
    @throw [new_counted(THROWN) autorelease];
}
@end

static void set_receiver_as_result(aspect_info_t *info, UNUSED void *letter) {
    aspect_setReturnValue(info, &(id){aspect_getInstance(info)});
}

static void set_result(aspect_info_t *info, UNUSED void *letter) {
    id result = new_counted(HANDLERS);
    aspect_setReturnValue(info, &result);
    [result release];
}

static void change_receiver(aspect_info_t *info, UNUSED void *letter) {
    Thing *receiver = [Thing alloc];
    receiver->tag = HANDLERS;
    CHECK(aspect_setArgument(info, 0, &receiver));
    [receiver release];
}

static void throw(UNUSED aspect_info_t *info, UNUSED void *letter) {
    @throw [new_counted(THROWN) autorelease];
}

static aspect_handler_t *steps;

static void take_steps(aspect_info_t *info, void *letter) {
    for (aspect_handler_t *step = steps; *step; step++) (*step)(info, letter);
}

static void check_init(const char *name, const char *letters, long expected) {
    struct hooks hooks = install(Thing.class, name, letters, take_steps);
    Thing *thing = [Thing alloc], *result = nil;
    thing->tag = RECEIVER;
    @autoreleasepool {
        @try {
            result = SEND(id, thing, name);
            CHECK_EQUAL(result ? result->tag : NOTHING, expected);
        } @catch (Counted *thrown) {
            CHECK_EQUAL(expected, THROWN);
        }
    }
    CHECK_EQUAL(alive, result != nil);
    if (result) CHECK_EQUAL([result retainCount], 1);
    [result release];
    uninstall(hooks);
}

// Each hook takes all the steps.
#define CHECK_INIT(name, letters, expected, ...)               \
    do {                                                       \
        fprintf(stderr, "line %d: ", __LINE__);                \
        steps = (aspect_handler_t[]){__VA_ARGS__, NULL};       \
        check_init(name, letters, expected);                   \
    } while (0)

int main(void) {
    FOR_EACH_ARRANGEMENT(letters) {
        CHECK_INIT("initPlainly", letters, RECEIVER, watch);
        CHECK_INIT("initFailing", letters, NOTHING, watch);
        CHECK_INIT("initAsAnother", letters, SUBSTITUTE, watch);
        CHECK_INIT("initThrowing", letters, THROWN, watch);
    }

    CHECK_INIT("initPlainly", "i", NOTHING, NULL);
    CHECK_INIT("initPlainly", "i", RECEIVER, set_receiver_as_result);
    CHECK_INIT("initPlainly", "i", HANDLERS, set_result);
    CHECK_INIT("initPlainly", "i", HANDLERS, watch, set_result);
    CHECK_INIT("initPlainly", "ii", RECEIVER, watch, watch);
    CHECK_INIT("initPlainly", "a", RECEIVER, set_receiver_as_result);
    CHECK_INIT("initPlainly", "a", HANDLERS, set_result);
    CHECK_INIT("initFailing", "a", HANDLERS, set_result);

    CHECK_INIT("initPlainly", "b", HANDLERS, change_receiver);
    CHECK_INIT("initPlainly", "bb", HANDLERS, change_receiver);
    CHECK_INIT("initFailing", "b", NOTHING, change_receiver);
    CHECK_INIT("initPlainly", "i", NOTHING, change_receiver);
    CHECK_INIT("initPlainly", "i", HANDLERS, change_receiver, watch);
    CHECK_INIT("initPlainly", "i", HANDLERS, watch, change_receiver, watch);
    CHECK_INIT("initPlainly", "a", RECEIVER, change_receiver);

    CHECK_INIT("initPlainly", "b", THROWN, throw);
    CHECK_INIT("initPlainly", "b", THROWN, change_receiver, throw);
    CHECK_INIT("initPlainly", "i", THROWN, throw);
    CHECK_INIT("initPlainly", "i", THROWN, watch, throw);
    CHECK_INIT("initPlainly", "a", THROWN, throw);
    CHECK_INIT("initAsAnother", "af", THROWN, throw);
}
