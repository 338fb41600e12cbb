// A hook's token and its info are NSObjects like any other.
#import <Foundation/Foundation.h>
#import <objc/NSObject+Aspects.h>

#include "check.h"

@implementation NSObject (Answer)
- (int)answer { return 42; }
@end

static void check_ordinary(id object) {
    CHECK([object isKindOfClass:NSObject.class] && [object answer] == 42);
    CHECK([object valueForKey:@"self"] == object);
    CHECK(([[NSString stringWithFormat:@"%@", object] containsString:@"Aspect"]));
}

int main(void) {
    __weak id weak_token, weak_info;
    @autoreleasepool {
        NSObject *object = [NSObject new];
        __block id kept;
        id token = [object aspect_hookSelector:@selector(answer) withOptions:AspectPositionAfter
                                    usingBlock:^(id info) {
                                        check_ordinary(kept = info);
                                        CHECK([info valueForKey:@"instance"] == object);
                                    } error:NULL];
        CHECK([object answer] == 42);
        check_ordinary(token);
        weak_token = token, weak_info = kept;
        CHECK(weak_token && weak_info);
        CHECK([[token valueForKey:@"remove"] boolValue] && ![token remove]);
    }
    CHECK(!weak_token && !weak_info);
}
