// Observers are called in the order that they were added, and what they raise reaches the poster.
#import "expect.h"

static NSMutableString *heard;

@interface Listener : NSObject
@end
@implementation Listener
- (void)hear:(NSNotification *)notification { [heard appendString:notification.name]; }
@end

int main(void) {
    @autoreleasepool {
        NSNotificationCenter *center = [NSNotificationCenter new];
        id sender = [NSObject new];
        id (^listen)(NSString *, NSString *, id) = ^(NSString *mark, NSString *name, id object) {
            return [center addObserverForName:name object:object queue:nil
                                   usingBlock:^(UNUSED NSNotification *note) { [heard appendString:mark]; }];
        };
        NSString * (^post)(NSString *, id) = ^(NSString *name, id object) {
            heard = [NSMutableString string];
            [center postNotificationName:name object:object];
            return heard;
        };
        __weak id first;
        @autoreleasepool {
            first = listen(@"1", @"a", nil);
            listen(@"2", nil, sender), listen(@"3", @"a", sender), listen(@"4", @"a", nil);
            Listener *listener = [Listener new];
            [center addObserver:listener selector:@selector(hear:) name:nil object:nil];
            CHECK_SAME(post(@"a", sender), @"1234a");
            [center removeObserver:first name:@"b" object:nil];
            CHECK_SAME(post(@"a", nil), @"14a");
            [center removeObserver:first];
        }
        CHECK(!first);
        CHECK_SAME(post(@"a", sender), @"234");

        [center addObserverForName:@"raise" object:nil queue:nil usingBlock:^(UNUSED NSNotification *note) {
            [NSException raise:NSRangeException format:@"from an observer"];
        }];
        listen(@"late", @"raise", nil);
        CHECK_RAISES(NSRangeException, post(@"raise", nil));
        CHECK_SAME(heard, @"");

        // One that is removed during a post does not get it.
        __block id second;
        __weak NSNotificationCenter *same = center;
        [center addObserverForName:@"remove" object:nil queue:nil
                        usingBlock:^(UNUSED NSNotification *note) { [same removeObserver:second]; }];
        second = listen(@"x", @"remove", nil);
        CHECK_SAME(post(@"remove", nil), @"");

        [center addObserverForName:@"queued" object:nil queue:[NSOperationQueue new]
                        usingBlock:^(UNUSED NSNotification *note) {
                            [heard appendString:NSThread.isMainThread ? @"here" : @"there"];
                        }];
        CHECK_SAME(post(@"queued", nil), @"there");
    }
}
