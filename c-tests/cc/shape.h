#import <objc/NSObject.h>

// With this attribute, a file that catches the class expects its catch type to be elsewhere.
__attribute__((objc_exception))
@interface Shape : NSObject {
  @public
    long corners;
    long sides;
}
+ (const char *)greeting;
- (long)sides;
@end
