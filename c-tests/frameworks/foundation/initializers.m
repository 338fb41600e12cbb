// Ordered sets of a range, and notifications that are made by `init`.
#include "expect.h"

int main(void) {
    @autoreleasepool {
        NSMutableString *last = [@"c" mutableCopy];
        NSOrderedSet *all = [NSOrderedSet orderedSetWithArray:@[ @"a", @"b", last ]];
        NSRange tail = NSMakeRange(1, 2);
        NSOrderedSet *part = [NSOrderedSet orderedSetWithOrderedSet:all range:tail copyItems:YES];
        CHECK_SAME(part.array, @[ @"b", @"c" ]);
        CHECK(part.lastObject != last);
        part = [NSMutableOrderedSet orderedSetWithArray:all.array range:tail copyItems:NO];
        CHECK(part.count == 2 && part.lastObject == last);
        CHECK_RAISES(NSRangeException, [NSOrderedSet orderedSetWithArray:@[] range:tail copyItems:NO]);

        NSNotification *note = [[NSNotification alloc] initWithName:@"N" object:all userInfo:@{@1 : @2}];
        CHECK_SAME(note.name, @"N");
        CHECK_SAME(note.userInfo, @{@1 : @2});
        CHECK(note.object == all);
    }
}
