// What Apple's NSObject has and Base's lacks.

#import <Foundation/NSObject.h>

@interface NSObject (Darwin)
/// The object's `description`, unless its class has more to tell a debugger.
@property(readonly, copy) NSString *debugDescription;
/// The class's `description`.
+ (NSString *)debugDescription;
@end
