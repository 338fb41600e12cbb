#import <objc/NSObject.h>

@interface Counter : NSObject
@property int count;
@end

@interface Counter (Twice)
- (void)twice:(void (^)(void))block;
@end
