// @synchronized, @autoreleasepool and fast enumeration.
#import "objc-check.h"
#include <pthread.h>

@interface Repeater : NSObject <NSFastEnumeration> {
  @public
    unsigned long changes;
    long total;
}
@end

@implementation Repeater
- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState *)state
                                  objects:(id __unsafe_unretained *)buffer
                                    count:(NSUInteger)count {
    NSUInteger given = 0;
    while (given < count && state->state < 40) buffer[given++] = @"item", state->state++;
    state->itemsPtr = buffer;
    state->mutationsPtr = &changes;
    return given;
}
@end

static Repeater *shared;

static void *add(UNUSED void *unused) {
    for (int i = 0; i < 20000; i++) {
        @synchronized(shared) {
            @synchronized(shared) { shared->total++; }
        }
    }
    return NULL;
}

static void on_mutation(id collection) { note(object_getClassName(collection)); }

int main(void) {
    shared = [Repeater new];
    pthread_t other;
    CHECK(!pthread_create(&other, NULL, add, NULL));
    add(NULL);
    pthread_join(other, NULL);
    CHECK_EQUAL(shared->total, 40000);

    objc_setEnumerationMutationHandler(on_mutation);
    NSUInteger letters = 0;
    @autoreleasepool {
        for (NSString *item in shared) {
            letters += item.length;
            if (letters == 39 * 4) shared->changes++;
        }
    }
    CHECK_EQUAL(letters, 160);
    CHECK_NOTES("Repeater");
}
