// Key-value observing, as KVOController, ReactiveObjC, OCMock and Aspects use it.
#import "expect.h"
#import <objc/runtime.h>

@interface Node : NSObject
@property(copy) NSString *name;
@property Node *next;
@property(weak) Node *owner;
@property NSRect frame;
@property(nonatomic) long double weight;
@property NSMutableArray *items;
@property NSMutableSet *tags;
@end

@implementation Node
+ (NSSet *)keyPathsForValuesAffectingTitle { return [NSSet setWithObjects:@"name", @"next.name", nil]; }
- (NSString *)title { return [NSString stringWithFormat:@"%@/%@", _name, _next.name]; }
+ (NSSet *)keyPathsForValuesAffectingHeir { return [NSSet setWithObject:@"next"]; }
- (Node *)heir { return _next; }
- (void)setWeight:(long double)weight {
    if (weight < 0) [NSException raise:NSInvalidArgumentException format:@"too light"];
    _weight = weight;
}
- (void)insertObject:(id)item inItemsAtIndex:(NSUInteger)index { [_items insertObject:item atIndex:index]; }
- (void)removeObjectFromItemsAtIndex:(NSUInteger)index { [_items removeObjectAtIndex:index]; }
- (void)addTags:(NSSet *)tags { [_tags unionSet:tags]; }
- (void)removeTagsObject:(id)tag { [_tags removeObject:tag]; }
@end

// It keeps each change as it was given.
@interface Watcher : NSObject {
  @public
    NSMutableArray<NSDictionary *> *changes;
    void *lastContext;
}
@end

@implementation Watcher
- (void)observeValueForKeyPath:(__unused NSString *)path
                      ofObject:(__unused id)object
                        change:(NSDictionary *)change
                       context:(void *)context {
    @synchronized(self) {
        [changes addObject:change], lastContext = context;
    }
}
@end

enum { Old = NSKeyValueObservingOptionOld, New = NSKeyValueObservingOptionNew };

static Watcher *watch(id object, NSString *path, NSKeyValueObservingOptions options) {
    static NSMutableArray *all;
    Watcher *watcher = [Watcher new];
    watcher->changes = [NSMutableArray new];
    [all = all ?: [NSMutableArray new] addObject:watcher];
    [object addObserver:watcher forKeyPath:path options:options context:NULL];
    return watcher;
}

static NSArray *each(Watcher *watcher, NSString *key) {
    NSMutableArray *values = [NSMutableArray new];
    for (NSDictionary *change in watcher->changes) [values addObject:change[key] ?: @"-"];
    return values;
}

static Node *named(NSString *name) {
    Node *node = [Node new];
    node.name = name;
    return node;
}

static void options(void) {
    Node *node = named(@"a");
    Watcher *watcher =
        watch(node, @"name", Old | New | NSKeyValueObservingOptionInitial | NSKeyValueObservingOptionPrior);
    [node setValue:nil forKey:@"name"];
    CHECK_SAME(each(watcher, NSKeyValueChangeOldKey), @[ @"-", @"a", @"a" ]);
    CHECK_SAME(each(watcher, NSKeyValueChangeNewKey), @[ @"a", @"-", NSNull.null ]);
    CHECK_SAME(each(watcher, NSKeyValueChangeNotificationIsPriorKey), @[ @"-", @YES, @"-" ]);
}

static void contexts(void) {
    static char context;
    Node *node = [Node new];
    Watcher *watcher = watch(node, @"name", 0);
    [node addObserver:watcher forKeyPath:@"name" options:0 context:&context];
    [node removeObserver:watcher forKeyPath:@"name" context:NULL];
    node.name = @"a";
    CHECK(watcher->changes.count == 1 && watcher->lastContext == &context);
    CHECK_RAISES(NSRangeException, [node removeObserver:watcher forKeyPath:@"name" context:NULL]);
    [node removeObserver:watcher forKeyPath:@"name"];
    CHECK(!node.observationInfo);
}

static void any_type_and_exceptions(void) {
    Node *node = [Node new];
    Watcher *frames = watch(node, @"frame", New), *weights = watch(node, @"weight", 0);
    Watcher *unknown = watch(node, @"unknown", 0);
    node.frame = NSMakeRect(1, 2, 3, 4);
    CHECK_SAME(each(frames, NSKeyValueChangeNewKey), @[ [NSValue valueWithRect:NSMakeRect(1, 2, 3, 4)] ]);
    CHECK_RAISES(NSInvalidArgumentException, node.weight = -1);
    node.weight = 2.5L;
    CHECK(node.weight == 2.5L && weights->changes.count == 1);
    CHECK_RAISES(NSUndefinedKeyException, [node setValue:@1 forKey:@"unknown"]);
    [node willChangeValueForKey:@"unknown"], [node didChangeValueForKey:@"unknown"];
    CHECK(unknown->changes.count == 1);
}

static void key_paths(void) {
    Node *node = named(@"a"), *first = named(@"b"), *second = named(@"c");
    node.next = first;
    Watcher *names = watch(node, @"next.name", New), *titles = watch(node, @"title", New);
    Watcher *heirs = watch(node, @"heir.name", New);
    first.name = @"B", node.next = second, first.name = @"gone", second.name = @"C", node.name = @"A";
    CHECK_SAME(each(names, NSKeyValueChangeNewKey), @[ @"B", @"c", @"C" ]);
    CHECK_SAME(each(heirs, NSKeyValueChangeNewKey), @[ @"B", @"c", @"C" ]);
    CHECK_SAME(each(titles, NSKeyValueChangeNewKey), @[ @"a/B", @"a/c", @"a/C", @"A/C" ]);

    NSMutableDictionary *dictionary = [NSMutableDictionary new];
    Watcher *entries = watch(dictionary, @"node.name", New);
    dictionary[@"node"] = node, node.name = @"z", [dictionary removeObjectForKey:@"node"];
    CHECK_SAME(each(entries, NSKeyValueChangeNewKey), @[ @"A", @"z", NSNull.null ]);
}

static void collections(void) {
    Node *node = [Node new];
    node.items = [NSMutableArray new], node.tags = [NSMutableSet setWithObject:@1];
    Watcher *items = watch(node, @"items", Old | New), *tags = watch(node, @"tags", Old | New);
    [node insertObject:@"a" inItemsAtIndex:0];
    [[node mutableArrayValueForKey:@"items"] addObject:@"b"];
    [node removeObjectFromItemsAtIndex:0];
    CHECK_SAME(each(items, NSKeyValueChangeKindKey), @[ @2, @2, @3 ]);
    CHECK_SAME(each(items, NSKeyValueChangeNewKey), @[ @[ @"a" ], @[ @"b" ], @"-" ]);
    CHECK_SAME(each(items, NSKeyValueChangeOldKey), @[ @"-", @"-", @[ @"a" ] ]);
    CHECK_SAME(items->changes[1][NSKeyValueChangeIndexesKey], [NSIndexSet indexSetWithIndex:1]);
    [node addTags:[NSSet setWithObjects:@1, @2, nil]];
    [node removeTagsObject:@1];
    CHECK_SAME(each(tags, NSKeyValueChangeNewKey), @[ [NSSet setWithObject:@2], @"-" ]);
    CHECK_SAME(each(tags, NSKeyValueChangeOldKey), @[ @"-", [NSSet setWithObject:@1] ]);
}

static void subclass(void) {
    Node *node = [Node new];
    Watcher *watcher = watch(node, @"name", 0);
    Class observed = object_getClass(node);
    CHECK(node.class == Node.class && !strcmp(class_getName(observed), "NSKVONotifying_Node"));
    CHECK(![node respondsToSelector:@selector(setObject:forKey:)]);

    Class above = objc_allocateClassPair(observed, "Above", 0);
    objc_registerClassPair(above);
    object_setClass(node, above);
    node.name = @"a";
    CHECK(watcher->changes.count == 1);
    object_setClass(node, observed);
    [node removeObserver:watcher forKeyPath:@"name"];
    CHECK(object_getClass(node) == Node.class);
}

static void deaths(void) {
    Node *node = [Node new], *survivor = [Node new];
    __weak Node *weak;
    Watcher *owners, *orphan;
    @autoreleasepool {
        Node *owner = [Node new];
        weak = node.owner = owner, owner.next = survivor;
        owners = watch(node, @"owner.name", 0), orphan = watch(owner, @"next.name", 0);
    }
    survivor.name = @"a";
    CHECK(!weak && !orphan->changes.count && !survivor.observationInfo);
    [node removeObserver:owners forKeyPath:@"owner.name"];
}

// `list` and `group` have only a setter, and `hidden` only an ivar.
@interface Shelf : Node
@property(copy) NSArray *list;
@property(copy) NSSet *group;
@property(readonly) NSArray *hidden;
@end

@implementation Shelf
@end

static void collection_proxies(void) {
    Shelf *shelf = [Shelf new];
    shelf.items = [NSMutableArray new], shelf.tags = [NSMutableSet new];
    for (NSString *key in @[ @"items", @"list", @"hidden" ]) {
        Watcher *watcher = watch(shelf, key, Old | New);
        NSMutableArray *array = [shelf mutableArrayValueForKey:key];
        [array addObject:@1], [array addObjectsFromArray:@[ @2 ]], array[0] = @3;
        CHECK_RAISES(NSRangeException, [array removeObjectAtIndex:2]);
        CHECK_SAME([array copy], @[ @3, @2 ]);
        [array removeLastObject];
        CHECK_SAME([shelf valueForKey:key], @[ @3 ]);
        CHECK_SAME(each(watcher, NSKeyValueChangeKindKey), @[ @2, @2, @4, @3 ]);
        CHECK_SAME(each(watcher, NSKeyValueChangeOldKey), @[ @"-", @"-", @[ @1 ], @[ @2 ] ]);
        [array setArray:@[ @5, @4, @6 ]], [array sortUsingSelector:@selector(compare:)];
        [array removeObject:@5];
        CHECK_SAME([array mutableCopy], @[ @4, @6 ]);
        [array removeAllObjects];
        CHECK_SAME([shelf valueForKey:key], @[]);
    }
    for (NSString *key in @[ @"tags", @"group" ]) {
        Watcher *watcher = watch(shelf, key, 0);
        NSMutableSet *set = [shelf mutableSetValueForKey:key];
        [set addObject:@1], [set setSet:[NSSet setWithObjects:@2, @3, @4, nil]], [set removeObject:@4];
        [set intersectSet:[NSSet setWithObjects:@1, @2, nil]];
        CHECK_SAME([shelf valueForKey:key], [NSSet setWithObject:@2]);
        CHECK_SAME([set copy], [NSSet setWithObject:@2]);
        CHECK_SAME(each(watcher, NSKeyValueChangeKindKey), @[ @2, @4, @3, @3 ]);
        for (id member in set) CHECK_SAME(member, @2);
        [set removeAllObjects];
        CHECK(!set.count);
    }
}

static void threads(void) {
    Node *node = [Node new];
    Watcher *watcher = watch(node, @"name", Old | New), *passer = [Watcher new];
    dispatch_apply(2000, dispatch_get_global_queue(0, 0), ^(size_t i) {
        [node addObserver:passer forKeyPath:@"next.name" options:0 context:(void *)i];
        node.name = @"a";
        [node removeObserver:passer forKeyPath:@"next.name" context:(void *)i];
    });
    CHECK_EQUAL(watcher->changes.count, 2000);
}

static void defaults(void) {
    NSUserDefaults *defaults = NSUserDefaults.standardUserDefaults;
    [defaults setObject:@"a" forKey:@"letter"];
    Watcher *watcher = watch(defaults, @"letter", Old | New);
    [defaults setObject:@"b" forKey:@"letter"];
    CHECK_SAME(each(watcher, NSKeyValueChangeOldKey), @[ @"a" ]);
    CHECK_SAME(each(watcher, NSKeyValueChangeNewKey), @[ @"b" ]);
}

int main(void) {
    @autoreleasepool {
        options(), contexts(), any_type_and_exceptions(), key_paths(), collections();
        collection_proxies(), subclass(), deaths(), threads(), defaults();
    }
}
