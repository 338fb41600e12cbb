// What Apple's operations and their queues have and Base's lack.

#import <Foundation/NSBackgroundActivityScheduler.h>
#import <Foundation/NSOperation.h>
#import <dispatch/dispatch.h>

@interface NSOperation (Darwin)
@property(copy) NSString *name;
/// Chooses the priority of the dispatch queue that it runs on, in place of its own queue's choice.
@property NSQualityOfService qualityOfService;
@property(readonly, getter=isAsynchronous) BOOL asynchronous;
@property(readonly, getter=isCancelled) BOOL cancelled;
@property(readonly, getter=isConcurrent) BOOL concurrent;
@property(readonly, getter=isExecuting) BOOL executing;
@property(readonly, getter=isFinished) BOOL finished;
@property(readonly, getter=isReady) BOOL ready;
@end

@interface NSOperationQueue (Darwin)
/// Chooses the priority of the dispatch queues that its operations run on.
@property NSQualityOfService qualityOfService;
/// Where its operations run. It can be set only while there is none.
@property(assign) dispatch_queue_t underlyingQueue;
@property(getter=isSuspended) BOOL suspended;
/// The block runs after all the operations added so far, and before any that is added later.
- (void)addBarrierBlock:(void (^)(void))barrier;
@end
