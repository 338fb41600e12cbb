// No symbol asks for this member of the archive.
#import "counter.h"

@implementation Counter (Twice)
- (void)twice:(void (^)(void))block {
    block();
    block();
}
@end
