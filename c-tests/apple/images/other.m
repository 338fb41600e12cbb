#import "other.h"

@implementation Other
+ (int)depth { return 1; }
- (int)depth { return shared; }
+ (SEL)ask:(id)object { return [object selector]; }
+ (void)raise { @throw [self new]; }
+ (id)catchFrom:(id)object {
    @try {
        [object fail];
    } @catch (Other *thrown) {
        return thrown;
    }
    return nil;
}
@end
