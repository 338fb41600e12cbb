// A block that Base keeps outlives the frame that made it, and ends with its keeper.
#import <Foundation/Foundation.h>

#import "objc/objc-check.h"

static __weak id witness;
static int calls;

static void called(id captured) {
    CHECK(captured == witness && [captured isEqual:@"captured"]);
    calls++;
}

static __attribute__((noinline)) void overwrite_stack(void) {
    volatile char bytes[8192];
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = -1;
}

static __attribute__((noinline)) id make_in_own_frame(id (^make)(id captured)) {
    @autoreleasepool {
        id captured = [@"captured" mutableCopy];
        witness = captured;
        return make(captured);
    }
}

static void check_kept(const char *name, int expected, id (^make)(id captured), void (^use)(id keeper)) {
    puts(name);
    calls = 0;
    @autoreleasepool {
        id keeper = make_in_own_frame(make);
        overwrite_stack();
        CHECK(witness);
        use(keeper);
    }
    CHECK(calls == expected);
}

static void check_owned(const char *name, int expected, id (^make)(id captured), void (^use)(id keeper)) {
    check_kept(name, expected, make, use);
    CHECK(!witness);
}

static void retained_by_base(void) {
    check_owned("predicate", 1, ^(id it) {
        return [NSPredicate predicateWithBlock:^BOOL(UNUSED id object, UNUSED id bindings) { return called(it), YES; }];
    }, ^(NSPredicate *predicate) { CHECK([predicate evaluateWithObject:@1]); });
    check_owned("comparator", 1, ^(id it) {
        return [NSSortDescriptor sortDescriptorWithKey:@"self" ascending:YES
                                            comparator:^(UNUSED id a, UNUSED id b) { return called(it), NSOrderedSame; }];
    }, ^(NSSortDescriptor *descriptor) { [descriptor compareObject:@1 toObject:@2]; });
    // The run loop keeps the timer.
    check_kept("timer", 1, ^(id it) {
        return [NSTimer scheduledTimerWithTimeInterval:100 repeats:NO block:^(UNUSED NSTimer *timer) { called(it); }];
    }, ^(NSTimer *timer) { [timer fire]; });
    check_owned("deallocator", 1, ^(id it) {
        return [[NSData alloc] initWithBytesNoCopy:"bytes" length:5
                                       deallocator:^(UNUSED void *bytes, UNUSED NSUInteger length) { called(it); }];
    }, ^(NSData *data) { CHECK(data); });
}

static void copied_by_base(void) {
    check_owned("operation", 2, ^(id it) {
        NSOperation *operation = [NSBlockOperation blockOperationWithBlock:^{ called(it); }];
        operation.completionBlock = ^{ called(it); };
        return operation;
    }, ^(NSOperation *operation) { [operation start]; });
    NSNotificationCenter *center = NSNotificationCenter.defaultCenter;
    check_kept("observer", 1, ^(id it) {
        return [center addObserverForName:@"kept" object:nil queue:nil
                               usingBlock:^(UNUSED NSNotification *notification) { called(it); }];
    }, ^(id observer) {
        [center postNotificationName:@"kept" object:nil];
        [center removeObserver:observer];
    });
#if GNUSTEP_BASE_MINOR_VERSION >= 31
    check_owned("thread", 1, ^(id it) {
        return [[NSThread alloc] initWithBlock:^{ called(it); }];
    }, ^(NSThread *thread) { ((void (^)(void))[thread valueForKey:@"target"])(); });
#endif
}

static void only_stored_by_base(void) {
    check_owned("progress", 3, ^(id it) {
        NSProgress *progress = [[NSProgress alloc] initWithParent:nil userInfo:nil];
        [progress setPausingHandler:^{ FAIL("%p was replaced", it); }];
        [progress setPausingHandler:^{ called(it); }];
        [progress setResumingHandler:^{ called(it); }];
        [progress setCancellationHandler:^{ called(it); }];
        return progress;
    }, ^(NSProgress *progress) { [progress pause], [progress resume], [progress cancel]; });
    // 1.28 leaks the enumerator.
    check_kept("enumerator", 0, ^(id it) {
        return [NSFileManager.defaultManager enumeratorAtURL:[NSURL fileURLWithPath:NSHomeDirectory()]
                                  includingPropertiesForKeys:nil options:0
                                                errorHandler:^BOOL(UNUSED NSURL *url, UNUSED NSError *error) { return called(it), YES; }];
    }, ^(NSEnumerator *enumerator) { CHECK(enumerator.nextObject); });
#if GNUSTEP_BASE_MINOR_VERSION >= 31
    check_kept("task", 1, ^(id it) {
        return [NSTask launchedTaskWithExecutableURL:[NSURL fileURLWithPath:@"/bin/sleep"] arguments:@[ @"0.2" ]
                                               error:NULL terminationHandler:^{ called(it); }];
    }, ^(NSTask *task) { [task waitUntilExit]; });
#endif
}

int main(int count, UNUSED char **arguments) {
    @autoreleasepool {
        retained_by_base();
        copied_by_base();
        only_stored_by_base();
        // ARC may ignore the result of `objc_retain`, so for this code it copies nothing.
        void *(*volatile retain)(void *) = (void *)objc_retain;
        __unsafe_unretained void (^block)(void) = ^{ calls = count; };
        CHECK(retain((__bridge void *)block) == (__bridge void *)block);
    }
}
