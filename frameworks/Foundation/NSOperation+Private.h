// What operations and their queues share.

#import <Foundation/Foundation.h>

@interface NSOperation (Private)
// Base's own.
- (void)_updateReadyState;

// Holds the lock under which Base announces changes. An observer that is added in the middle of an
// announcement would miss it.
- (void)objrt_whileUnchanging:(void (^)(void))work;

// Lets those that waited for the receiver become ready. Each is told once.
- (void)objrt_tellDependents;
@end
