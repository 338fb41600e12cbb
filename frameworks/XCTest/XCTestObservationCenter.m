// Keeps the observers, and calls them under one lock, since issues come from any thread.

#import <XCTest/XCTIssue.h>
#import <objc/message.h>

#import "Observers.h"

@implementation XCTestObservationCenter {
    NSMutableArray<id<XCTestObservation>> *_observers;
    NSUInteger _suspensions;
}

+ (XCTestObservationCenter *)sharedTestObservationCenter {
    static XCTestObservationCenter *center;
    static dispatch_once_t once;
    dispatch_once(&once, ^{ center = [XCTestObservationCenter new]; });
    return center;
}

- (instancetype)init {
    if ((self = [super init])) _observers = [NSMutableArray array];
    return self;
}

- (void)addTestObserver:(id<XCTestObservation>)observer {
    @synchronized(self) {
        if ([_observers indexOfObjectIdenticalTo:observer] == NSNotFound) [_observers addObject:observer];
    }
}

- (void)removeTestObserver:(id<XCTestObservation>)observer {
    @synchronized(self) {
        [_observers removeObjectIdenticalTo:observer];
    }
}

// Private at Apple. Specta's and Quick's own tests run failing specs inside it.
- (void)_suspendObservationForBlock:(void (^)(void))block {
    @synchronized(self) {
        _suspensions++;
    }
    @try {
        block();
    } @finally {
        @synchronized(self) {
            _suspensions--;
        }
    }
}

+ (void)objrt_inReverse:(BOOL)reverse tell:(void (^)(id observer))tell {
    XCTestObservationCenter *center = self.sharedTestObservationCenter;
    @synchronized(center) {
        if (center->_suspensions) return;
        NSArray *observers = [center->_observers copy];
        for (id observer in reverse ? observers.reverseObjectEnumerator : observers.objectEnumerator)
            tell(observer);
    }
}

static BOOL sendIfKnown(id observer, SEL selector, id first, id second) {
    if (![observer respondsToSelector:selector]) return NO;
    ((void (*)(id, SEL, id, id))(void *)objc_msgSend)(observer, selector, first, second);
    return YES;
}

+ (void)objrt_send:(SEL)selector with:(id)first with:(id)second {
    [self objrt_inReverse:NO tell:^(id observer) { sendIfKnown(observer, selector, first, second); }];
}

+ (void)objrt_sendInReverse:(SEL)selector with:(id)object {
    [self objrt_inReverse:YES tell:^(id observer) { sendIfKnown(observer, selector, object, nil); }];
}

+ (void)objrt_sendIssue:(XCTIssue *)issue of:(id)test by:(SEL)selector or:(SEL)older {
    XCTSourceCodeLocation *location = issue.sourceCodeContext.location;
    [self objrt_inReverse:NO tell:^(id observer) {
        if (sendIfKnown(observer, selector, test, issue) || ![observer respondsToSelector:older]) return;
        ((void (*)(id, SEL, id, id, id, NSUInteger))(void *)objc_msgSend)(
            observer, older, test, issue.compactDescription, location.objrt_filePath, location.lineNumber);
    }];
}

@end
