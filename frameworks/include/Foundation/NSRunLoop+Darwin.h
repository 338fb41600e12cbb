// What Apple's NSRunLoop has and Base's lacks.

#import <CoreFoundation/CFRunLoop.h>
#import <Foundation/NSRunLoop.h>

@interface NSRunLoop (Darwin)
- (CFRunLoopRef)getCFRunLoop CF_RETURNS_NOT_RETAINED;
// Any thread may send these two.
- (void)performBlock:(void (^)(void))block;
- (void)performInModes:(NSArray<NSRunLoopMode> *)modes block:(void (^)(void))block;
@end
