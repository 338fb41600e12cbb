// Base's exceptions pass through hooks, locks and pools, and reach its handler if nothing catches them.
#include "counter.h"
#include <objc/objc-sync.h>
#include <unistd.h>

@interface Counter (Failing)
@end
@implementation Counter (Failing)
- (void)fail {
    [[Counter new] autorelease];
    [[NSArray array] objectAtIndex:1];
}
@end

static int befores, afters;

static void count(aspect_info_t *info, void *counter) { ++*(int *)counter; }

static void pass_on(aspect_info_t *info, void *context) { aspect_invokeOriginal(info); }

static void refuse(aspect_info_t *info, void *context) {
    [NSException raise:@"Refused" format:@"by hook %d", 7];
}

static void uncaught(NSException *exception) {
    _exit([[exception reason] isEqual:@"by hook 7"] ? 0 : 1);
}

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    Counter *counter = [Counter new];
    SEL fail = @selector(fail);
    EXPECT(aspect_hookObject(counter, fail, AspectPositionBefore, count, &befores, NULL, NULL));
    EXPECT(aspect_hookObject(counter, fail, AspectPositionAfter, count, &afters, NULL, NULL));
    EXPECT(aspect_hookClass([Counter class], fail, AspectPositionInstead, pass_on, NULL, NULL, NULL));

    volatile int has_finished = 0;
    NSString *volatile name = nil;
    @try {
        @try {
            [NSAutoreleasePool new];
            @synchronized(counter) { [counter fail]; }
        } @catch (NSString *other) {
            EXPECT(!"a string was caught");
        } @finally {
            has_finished = 1;
        }
    } @catch (NSException *exception) {
        name = [exception name];
    }
    EXPECT([name isEqual:NSRangeException] && has_finished && befores == 1 && afters == 0);
    EXPECT(objc_sync_exit(counter) == OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
    [pool release];
    EXPECT(deaths == 1);

    pool = [NSAutoreleasePool new];
    EXPECT(aspect_hookObject(counter, @selector(setValue:), AspectPositionBefore, refuse, NULL, NULL, NULL));
    @try {
        [counter setValue:[NSNumber numberWithInt:1] forKey:@"value"];
    } @catch (NSException *exception) {
        name = [exception name];
    }
    EXPECT([name isEqual:@"Refused"] && counter->value == 0);

    NSSetUncaughtExceptionHandler(uncaught);
    [counter setValue:1];
    return 1;
}
