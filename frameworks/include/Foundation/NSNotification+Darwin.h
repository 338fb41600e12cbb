// What Apple's notifications have and Base's lack.

#import <Foundation/NSNotification.h>

@interface NSNotification (Darwin)
- (instancetype)initWithName:(NSNotificationName)name object:(id)object userInfo:(NSDictionary *)userInfo;
@end
