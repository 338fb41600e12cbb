// A class that is compiled for another ABI.
#import <objc/NSObject.h>

@interface Other : NSObject {
  @public
    long shared;
}
+ (int)depth;
- (int)depth;
// Sends `selector` with a record of its own ABI.
+ (SEL)ask:(id)object;
+ (void)raise;
+ (id)catchFrom:(id)object;
@end

@interface NSObject (Asked)
- (SEL)selector;
- (void)fail;
@end
