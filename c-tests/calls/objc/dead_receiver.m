// A later hook's instance is nil exactly if the receiver has died during the call: on any thread,
// whatever now has its address, and however many other objects have died.
#import "counted.h"
#include <pthread.h>

enum { CROWD = 20000 };

@interface Actor : Counted
@end
@implementation Actor
- (void)perform:(void (^)(void))work { work(); }
@end

static id seen;

static void look(aspect_info_t *info, UNUSED void *letter) {
    aspect_invokeOriginal(info);
    seen = aspect_getInstance(info);
}

static id instance_after(Actor *actor, void (^work)(void)) {
    seen = Actor.class;
    [actor perform:work];
    return seen;
}

static void *run_block(void *block) { return ((void (^)(void))block)(), NULL; }

static void on_another_thread(void (^work)(void)) {
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, run_block, work) && !pthread_join(thread, NULL));
}

static Actor *crowd[CROWD];

static void gather_crowd(void) {
    for (int i = 0; i < CROWD; i++) crowd[i] = [Actor new];
}

static void free_crowd(void) {
    for (int i = 0; i < CROWD; i++) [crowd[i] release];
}

// A heap checker holds freed memory back, so there may be none.
static Actor *successor_at(void *address) {
    for (int i = 0; i < CROWD; i++) {
        if (crowd[i] == address) return crowd[i];
    }
    return nil;
}

static void check_deaths(void) {
    Actor *actor = [Actor new];
    CHECK(instance_after(actor, ^{ gather_crowd(), free_crowd(); }) == actor);
    CHECK(instance_after(actor, ^{ on_another_thread(^{ gather_crowd(), free_crowd(); }); }) == actor);
    CHECK(!instance_after(actor, ^{ on_another_thread(^{ [actor release]; }); }));

    actor = [Actor new];
    CHECK(!instance_after(actor, ^{
        [actor release];
        CHECK_EQUAL(alive, 0);
        gather_crowd();
        Actor *successor = successor_at(actor);
        if (successor) CHECK(instance_after(successor, ^{}) == successor);
    }));
    free_crowd();

    // The call is open on one thread, and the receiver dies in a call on another.
    actor = [Actor new];
    CHECK(!instance_after(actor, ^{
        on_another_thread(^{ CHECK(!instance_after(actor, ^{ [actor release]; })); });
    }));
    CHECK_EQUAL(alive, 0);
}

int main(void) {
    FOR_EACH_ARRANGEMENT(letters) {
        if (count_of(letters, 'b') == (long)strlen(letters)) continue;
        struct hooks hooks = install(Actor.class, "perform:", letters, look);
        check_deaths();
        uninstall(hooks);
    }
}
