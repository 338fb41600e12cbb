// What a mock library needs of NSProxy and of forwarding.
// flags: -framework XCTest
#import <XCTest/XCTest.h>
#import <objc/runtime.h>

#import "../foundation/expect.h"

@interface Tests : XCTestCase
@end
@implementation Tests
@end

@interface Mock : NSProxy <NSLocking> {
  @public
    id result, lastTarget;
}
@end

@implementation Mock
- (void)lock {}
- (void)unlock {}
- (NSString *)description { return @"a mock"; }
- (BOOL)respondsToSelector:(SEL)selector { return [NSObject instancesRespondToSelector:selector]; }
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
    return [NSObject instanceMethodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
    lastTarget = invocation.target;
    if (invocation.selector != @selector(copy)) return;
    [invocation setReturnValue:&result];
}
@end

int main(void) {
    @autoreleasepool {
        Class cls = Mock.class;
        CHECK([cls isSubclassOfClass:NSProxy.class] && ![cls isSubclassOfClass:NSObject.class]);
        CHECK([cls conformsToProtocol:@protocol(NSLocking)] && ![cls conformsToProtocol:@protocol(NSCoding)]);
        CHECK([cls instancesRespondToSelector:@selector(lock)] && ![cls isProxy]);
        CHECK([cls instanceMethodSignatureForSelector:@selector(lock)].numberOfArguments == 2);

        Mock *mock = [[Mock alloc] autorelease];
        CHECK(![mock isKindOfClass:NSString.class] && mock->lastTarget == mock);
        CHECK_SAME(([NSString stringWithFormat:@"%@", mock]), @"a mock");
        CHECK_SAME([(id)mock debugDescription], @"a mock");
        CHECK_RAISES(NSInvalidArgumentException, [(id)mock doesNotRecognizeSelector:@selector(length)]);
        CHECK_RAISES(NSInvalidArgumentException, object_setClass(@100000, NSObject.class));

        mock->result = [[NSObject new] autorelease];
        @autoreleasepool {
            [[(id)mock copy] release];
        }
        CHECK_EQUAL([mock->result retainCount], 1);

        CHECK_SAME([NSValue valueWithBytes:&(int){42} objCType:@encode(int)], @42);
        CHECK_SAME([NSValue valueWithRange:NSMakeRange(2, 4)].description, @"NSRange: {2, 4}");
    }
}
