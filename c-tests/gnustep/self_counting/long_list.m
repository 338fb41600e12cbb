// Freeing a linked list takes no more stack for each link once weak references are in use.
#include "../counter.h"

enum { LINKS = 1000 };
static char *deepest;

@interface Link : NSObject {
@public
    Link *next;
}
@end
@implementation Link
- (void)dealloc {
    id late;
    deepest = __builtin_frame_address(0);
    [next release];
    if (deaths) EXPECT(!objc_initWeak(&late, self));
    [super dealloc];
}
@end

// Its `dealloc` keeps it for another life, as a cache does.
@interface Recycled : NSObject
@end
@implementation Recycled
- (void)dealloc {
    if (!self) [super dealloc];
}
@end

static long bytes_per_link(id *weak) {
    Link *head = nil;
    for (int i = 0; i < LINKS; i++) {
        Link *link = [Link new];
        link->next = head, head = link;
        if (weak) objc_initWeak(&weak[i], link);
    }
    [head release];
    return ((char *)__builtin_frame_address(0) - deepest) / LINKS;
}

int main(void) {
    static id weak[LINKS];
    long unguarded = bytes_per_link(NULL);
    Counter *counter = [Counter new];
    objc_initWeak(weak, counter);
    [counter release];
    EXPECT(deaths == 1);
    EXPECT(bytes_per_link(NULL) <= unguarded + 1);
    EXPECT(bytes_per_link(weak) <= unguarded + 1);

    id recycled = [Recycled new];
    [recycled release];
    EXPECT(objc_storeWeak(weak, recycled) == recycled);
    return 0;
}
