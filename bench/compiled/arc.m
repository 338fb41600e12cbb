// What an application does under ARC: builds a tree of objects with weak links to their parents and
// a callback each, walks it through properties, fires the callbacks, and lets it go.
// Prints the nanoseconds for each node, in the best of many rounds.

#import "root.h"

enum { DEPTH = 10, NODES = (1 << DEPTH) - 1, ROUNDS = 200 };

@interface Value : Root
@property(nonatomic) long number;
@end

@implementation Value
@end

@interface Node : Root
@property(nonatomic, strong) Node *left, *right;
@property(nonatomic, weak) Node *parent;
@property(atomic, strong) Value *value;
@property(nonatomic, copy) long (^onChange)(Value *);
@end

@implementation Node
// A synthesized setter would send `copy`, which libobjc2's blocks lack without a Foundation.
- (void)setOnChange:(long (^)(Value *))block { _onChange = block; }
@end

static Value *value_of(long number) {
    Value *value = [[Value alloc] init];
    value.number = number;
    return value;
}

static Node *build(Node *parent, int depth) {
    if (depth == 0) return NULL;
    Node *node = [[Node alloc] init];
    node.parent = parent;
    node.value = value_of(1);
    __weak Node *weak_node = node;
    node.onChange = ^(Value *value) {
        Node *changed = weak_node;
        long old = changed.value.number;
        changed.value = value;
        return old;
    };
    node.left = build(node, depth - 1);
    node.right = build(node, depth - 1);
    return node;
}

static long walk(Node *node) {
    if (!node) return 0;
    long sum = node.onChange(value_of(2)) + node.parent.value.number;
    return sum + walk(node.left) + walk(node.right);
}

int main(void) {
    long long best = 0;
    for (int round = 0; round < ROUNDS; round++) {
        long long start = nanoseconds();
        __weak Node *gone;
        @autoreleasepool {
            Node *top = build(NULL, DEPTH);
            gone = top;
            if (walk(top) != NODES + 2 * (NODES - 1)) abort();
        }
        if (gone) abort();
        long long took = nanoseconds() - start;
        if (round == 0 || took < best) best = took;
    }
    printf("%.1f\n", (double)best / NODES);
}
