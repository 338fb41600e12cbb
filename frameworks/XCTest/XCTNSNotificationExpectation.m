// Observes a notification from its making until its wait ends.

#import <XCTest/XCTNSNotificationExpectation.h>

#import "Expectations.h"

@implementation XCTNSNotificationExpectation

- (instancetype)initWithName:(NSString *)name
                      object:(id)object
          notificationCenter:(NSNotificationCenter *)center {
    NSString *description =
        [NSString stringWithFormat:@"Expect notification '%@' from %@", name, object ?: @"any object"];
    if (!(self = [super initWithDescription:description])) return nil;
    _notificationName = [name copy];
    _observedObject = object;
    _notificationCenter = center;
    [center addObserver:self selector:@selector(objrt_receive:) name:name object:object];
    return self;
}

- (instancetype)initWithName:(NSString *)name object:(id)object {
    return [self initWithName:name object:object notificationCenter:NSNotificationCenter.defaultCenter];
}

- (instancetype)initWithName:(NSString *)name {
    return [self initWithName:name object:nil];
}

- (void)objrt_receive:(NSNotification *)notification {
    XCNotificationExpectationHandler handler = self.handler;
    if (!handler || handler(notification)) [self fulfill];
}

- (void)objrt_endWait {
    [super objrt_endWait];
    [_notificationCenter removeObserver:self];
}

- (void)dealloc {
    [self objrt_endWait];
}

@end
