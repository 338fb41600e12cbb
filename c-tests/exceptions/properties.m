// Synthesized accessors keep, copy and release, and atomic ones never show half a change.
#include "tracked.h"
#include <pthread.h>

typedef struct {
    long words[16];
} Row;

static BOOL is_failing;

@interface Note : Tracked <NSCopying>
@property(nonatomic) BOOL isCopy;
@end
@implementation Note
- (id)copyWithZone:(UNUSED NSZone *)zone {
    if (is_failing) fail();
    Note *copy = [Note make];
    copy.isCopy = YES;
    return RETAINED(copy);
}
@end

@interface Box : NSObject
@property(atomic, strong) Note *shared;
@property(atomic, copy) Note *sharedCopy;
@property(nonatomic, strong) Note *own;
@property(nonatomic, copy) Note *ownCopy;
@property(atomic) Row row;
@end
@implementation Box
@end

static Box *box;

static void setters_keep_or_copy(void) {
    @autoreleasepool {
        Note *note = [Note make];
        box.shared = note, box.own = note, box.sharedCopy = note, box.ownCopy = note;
        box.own = box.own, box.shared = box.shared;
        CHECK(box.shared == note && box.own == note);
        CHECK(box.sharedCopy.isCopy && box.ownCopy.isCopy && !note.isCopy);
        is_failing = YES;
        CHECK_THROWS(Problem, box.sharedCopy = note);
        is_failing = NO;
        CHECK(box.sharedCopy.isCopy);
    }
    CHECK_EQUAL(alive, 3);
    box.shared = nil, box.own = nil, box.sharedCopy = nil, box.ownCopy = nil;
}

static void *use_box(UNUSED void *argument) {
    for (long i = 0; i < 20000; i++) {
        @autoreleasepool {
            box.shared = [Note make];
            CHECK([box.shared class] == [Note class]);
        }
        Row row;
        for (int word = 0; word < 16; word++) row.words[word] = i;
        box.row = row;
        row = box.row;
        for (int word = 1; word < 16; word++) CHECK_EQUAL(row.words[word], row.words[0]);
    }
    return NULL;
}

static void threads_share_a_box(void) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) CHECK(!pthread_create(&threads[i], NULL, use_box, NULL));
    for (int i = 0; i < 4; i++) CHECK(!pthread_join(threads[i], NULL));
    CHECK_EQUAL(alive, 1);
    box.shared = nil;
}

int main(void) {
    box = [Box new];
    RUN(setters_keep_or_copy);
    RUN(threads_share_a_box);
}
