// Sends that miss and then hit, one of them to super.
#import <objc/NSObject.h>

@interface Bell : NSObject
@end

@implementation Bell
- (int)ring:(int)times { return times; }
@end

@interface BellTower : Bell
@end

@implementation BellTower
- (int)ring:(int)times { return [super ring:times * 2]; }
@end

int main(void) {
    BellTower *tower = [BellTower new];
    return [tower ring:1] + [tower ring:2] + [tower ring:3] != 12;
}
