// Clang's blocks as hooks on Base's objects.
#include "../counter.h"
#import <objc/NSObject+Aspects.h>

static __attribute__((noinline)) id<AspectToken> keep_total(Counter *counter, NSError **error) {
    __block int total = 40;
    Counter *captured = [[Counter new] autorelease];
    id handler = ^(id<AspectInfo> info, int value) {
        captured->value = total += value;
        ((Counter *)[info instance])->value = captured->value;
    };
    return [counter aspect_hookSelector:@selector(setValue:)
                            withOptions:AspectPositionInstead
                             usingBlock:handler
                                  error:error];
}

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    Counter *counter = [Counter new];
    NSError *error = nil;
    id<AspectToken> token = [keep_total(counter, &error) retain];
    EXPECT(token && !error);
    [pool release];
    [counter setValue:1];
    [counter setValue:2];
    EXPECT(counter->value == 43 && deaths == 0);
    EXPECT([token remove] && deaths == 1);
    return 0;
}
