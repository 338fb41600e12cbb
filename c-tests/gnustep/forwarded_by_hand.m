// A forwardInvocation: that counts references itself, as on other runtimes, frees nothing too soon.
#include "counter.h"

@implementation Counter (Families)
- (id)newCounter {
    return [Counter new];
}
- (id)initWithNothing {
    return self;
}
@end

static enum { SETS, SUPPLIES, REPLACES, INVOKES } how;
static Counter *answer;

@interface Mock : NSObject
@end
@implementation Mock
- (NSMethodSignature *)methodSignatureForSelector:(SEL)sel {
    return [Counter instanceMethodSignatureForSelector:sel];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
    BOOL is_init = sel_isEqual([invocation selector], @selector(initWithNothing));
    if (how == INVOKES || how == REPLACES) [invocation invokeWithTarget:answer];
    if (how == INVOKES) return;
    if (how == REPLACES) {
        id made;
        [invocation getReturnValue:&made];
        [made release];
    }
    id result = answer ? (id)answer : (id)self;
    [invocation setReturnValue:&result];
    if (how == SETS) return;
    [result retain];
    if (is_init) [self release];
}
@end

// How many more owners the result has, once the caller has released it.
static long surplus(id receiver, SEL selector, id result) {
    long before = [result retainCount];
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    if (sel_isEqual(selector, @selector(initWithNothing))) [receiver retain];
    id returned = ((id(*)(id, SEL))objc_msgSend)(receiver, selector);
    [pool release];
    [returned release];
    return [result retainCount] - before;
}

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    SEL create = @selector(newCounter), init = @selector(initWithNothing);
    id mock = [[Mock new] retain];
    for (how = SETS; how <= SUPPLIES; how++) EXPECT(surplus(mock, init, mock) == 0);

    answer = [[Counter new] retain];
    how = SETS;
    EXPECT(surplus(mock, create, answer) == 0);
    how = INVOKES;
    [[mock newCounter] release];
    EXPECT(deaths == 1);
    how = SUPPLIES;
    EXPECT(surplus(mock, create, answer) >= 0);
    EXPECT(surplus(mock, init, answer) >= 0 && [mock retainCount] == 2);

    setenv("CRASH_ON_ZOMBIE", "YES", 1);
    NSZombieEnabled = YES;
    how = REPLACES;
    EXPECT(surplus(mock, create, answer) >= 0 && deaths == 2);
    [pool release];
    return 0;
}
