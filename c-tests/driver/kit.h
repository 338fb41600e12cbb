#import <objc/NSObject.h>

@interface Kit : NSObject {
  @public
    const char *word;
}
@end
