// Lets an exception from a queued message reach whoever runs the run loop, as Apple's does. Base 1.31 logs
// it and goes on, so a test that threw there would pass.

#import "../Foundation/overriding.h"

@interface GSRunLoopPerformer : NSObject
@end

@implementation GSRunLoopPerformer (Darwin)

// Base would lose the messages that are queued behind this one, so the exception waits for them.
- (void)fire {
    id target = *(id *)objrt_ivar(self, "target"), argument = *(id *)objrt_ivar(self, "argument");
    @try {
        [target performSelector:*(SEL *)objrt_ivar(self, "selector") withObject:argument];
    } @catch (id thrown) {
        NSRunLoop *loop = NSRunLoop.currentRunLoop;
        [loop performInModes:@[ loop.currentMode ?: NSDefaultRunLoopMode ] block:^{ @throw thrown; }];
    }
}

@end

// A message from another thread. One of the above fires it.
@interface GSPerformHolder : NSObject
@end

@implementation GSPerformHolder (Darwin)

+ (void)load {
    OBJRT_WRAP(self, fire);
}

- (void)objrt_fire {
    // Base hands the exception to a sender that waits.
    if (*(id *)objrt_ivar(self, "lock")) return [self objrt_fire];
    id receiver = *(id *)objrt_ivar(self, "receiver"), argument = *(id *)objrt_ivar(self, "argument");
    [receiver performSelector:*(SEL *)objrt_ivar(self, "selector") withObject:argument];
}

@end
