// What libraries of matchers and mocks ask of Foundation.
#include "expect.h"

static void initializers(void) {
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

__attribute__((noinline)) static NSPredicate *equalTo(int number) {
    return [NSPredicate predicateWithBlock:^BOOL(id object, __unused id bindings) {
        return [object intValue] == number;
    }];
}

static void block_predicates(void) {
    NSPredicate *one = equalTo(1), *two = equalTo(2);
    CHECK([one evaluateWithObject:@1] && ![two evaluateWithObject:@1]);
}

@interface Caller : NSObject
@end

@implementation Caller
+ (void)checkStacks {
    NSString *columns = @"^0   program {29}0x[0-9a-f]{16} \\+\\[Caller checkStacks] \\+ [0-9]{1,3}$";
    NSArray<NSString *> *symbols = NSThread.callStackSymbols;
    CHECK([symbols[0] rangeOfString:columns options:NSRegularExpressionSearch].length);
    CHECK_EQUAL([[symbols copy] count], NSThread.callStackReturnAddresses.count);
    CHECK([NSThread.callStackReturnAddresses[0] isKindOfClass:NSNumber.class]);
    @try {
        [NSException raise:@"Name" format:@"why"];
    } @catch (NSException *exception) {
        CHECK([exception.callStackSymbols.description containsString:@"+[Caller checkStacks] + "]);
        CHECK([exception.callStackReturnAddresses[0] isKindOfClass:NSNumber.class]);
    }
}
@end

int main(void) {
    @autoreleasepool {
        initializers();
        block_predicates();
        [Caller checkStacks];
    }
}
