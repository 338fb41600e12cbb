// Apple's initializer of a notification. Base 1.31 has only the class methods.

#import "overriding.h"

@implementation NSNotification (Darwin)

- (instancetype)initWithName:(NSNotificationName)name object:(id)object userInfo:(NSDictionary *)userInfo {
    // A subclass keeps these itself, as at Apple.
    if (![self isKindOfClass:objc_getClass("GSNotification")]) return self;
    [self release];
    return [[NSNotification notificationWithName:name object:object userInfo:userInfo] retain];
}

@end
