// Key-value coding treats a weak ivar as one, and still prefers an accessor.
#import <Foundation/Foundation.h>

#import "objc/objc-check.h"

@interface Node : NSObject {
  @public
    __weak id _parent, owner, _isShown, _guarded;
    id _child;
}
@end
@implementation Node
- (id)guarded { return @"getter"; }
- (void)setGuarded:(UNUSED id)value { note("setter"); }
- (void)observeValueForKeyPath:(NSString *)path
                      ofObject:(UNUSED id)object
                        change:(NSDictionary *)change
                       context:(UNUSED void *)context {
    note(change[NSKeyValueChangeNewKey] == self ? path.UTF8String : "another value");
}
@end

@interface Leaf : Node
@end
@implementation Leaf
@end

@interface Closed : Node
@end
@implementation Closed
+ (BOOL)accessInstanceVariablesDirectly { return NO; }
- (id)valueForUndefinedKey:(UNUSED NSString *)key { return @"undefined"; }
@end

static void is_weak(Node *node, NSString *key, id (^read)(void)) {
    @autoreleasepool {
        __attribute__((objc_precise_lifetime)) id first = [NSObject new], second = [NSObject new];
        [node setValue:first forKey:key];
        CHECK(read() == first && [node valueForKey:key] == first);
        [node setValue:second forKey:key];
        CHECK(read() == second && [node valueForKeyPath:[key stringByAppendingString:@".self"]] == second);
    }
    CHECK(!read() && ![node valueForKey:key]);
}

// The methods that came before those.
static void is_weak_when_taken(Node *node, NSString *key, id (^read)(void)) {
    @autoreleasepool {
        __attribute__((objc_precise_lifetime)) id first = [NSObject new], second = [NSObject new];
        [node takeValue:first forKey:key];
        CHECK(read() == first && [node storedValueForKey:key] == first);
        [node takeStoredValue:second forKey:key];
        CHECK(read() == second);
        [node takeValuesFromDictionary:@{key : first}];
        CHECK(read() == first);
    }
    CHECK(!read() && ![node storedValueForKey:key]);
}

int main(void) {
    @autoreleasepool {
        Node *node = [Leaf new];
        is_weak(node, @"parent", ^{ return node->_parent; });
        is_weak(node, @"owner", ^{ return node->owner; });
        is_weak(node, @"shown", ^{ return node->_isShown; });
        is_weak_when_taken(node, @"parent", ^{ return node->_parent; });
        is_weak_when_taken(node, @"owner", ^{ return node->owner; });

        @autoreleasepool {
            [node setValue:[NSObject new] forKey:@"child"];
        }
        CHECK(node->_child && [node valueForKey:@"child"] == node->_child);
        [node setValue:node forKey:@"guarded"];
        CHECK(!node->_guarded && [[node valueForKey:@"guarded"] isEqual:@"getter"]);
        CHECK_NOTES("setter");
        CHECK([[[Closed new] valueForKey:@"parent"] isEqual:@"undefined"]);

        [node addObserver:node forKeyPath:@"parent" options:NSKeyValueObservingOptionNew context:NULL];
        [node setValue:node forKey:@"parent"];
        [node removeObserver:node forKeyPath:@"parent"];
        CHECK_NOTES("parent");
        [node setValue:nil forKey:@"parent"];
        CHECK(!node->_parent);
    }
}
