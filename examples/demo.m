// Audits, guards and discounts a shop's checkout without editing the class.
//
//     clang -fobjc-runtime=gnustep-2.2 -fobjc-arc -fblocks demo.m -lobjrt

#import <objc/NSObject.h>
#include <stdio.h>

@interface Cart : NSObject
@property(nonatomic) NSString *owner;
@property(nonatomic, readonly) int cents;
- (void)add:(NSString *)item cents:(int)cents;
@end

@implementation Cart
- (void)add:(NSString *)item cents:(int)cents {
    printf("  %s buys %s\n", self.owner.UTF8String, item.UTF8String);
    _cents += cents;
}
@end

static Cart *cart_of(NSString *owner) {
    Cart *cart = [Cart new];
    cart.owner = owner;
    return cart;
}

static id<AspectToken> hook(id target, AspectOptions position, id block) {
    NSError *error;
    id<AspectToken> token = [target aspect_hookSelector:@selector(add:cents:)
                                            withOptions:position
                                             usingBlock:block
                                                  error:&error];
    if (!token) fprintf(stderr, "%s\n", error.localizedDescription.UTF8String);
    return token;
}

int main(void) {
    @autoreleasepool {
        Cart *guest = cart_of(@"a guest"), *member = cart_of(@"a member");

        puts("Every cart is audited, and refuses a negative price:");
        id<AspectToken> audit = hook(Cart.class, AspectPositionAfter, ^(id<AspectInfo> info) {
            printf("  audit: the total is %d\n", [info.instance cents]);
        });
        hook(Cart.class, AspectPositionInstead, ^(id<AspectInfo> info, NSString *item, int cents) {
            if (cents >= 0) [info.originalInvocation invoke];
            else printf("  refused: %s for %d\n", item.UTF8String, cents);
        });
        [guest add:@"tea" cents:400];
        [guest add:@"a refund" cents:-900];

        puts("One cart pays half:");
        hook(member, AspectPositionBefore, ^(id<AspectInfo> info, NSString *item, int cents) {
            printf("  discount on %s\n", item.UTF8String);
            cents /= 2;
            [info.originalInvocation setArgument:&cents atIndex:3];
        });
        [member add:@"tea" cents:400];

        puts("The audit is removed:");
        [audit remove];
        [guest add:@"cake" cents:300];

        return guest.cents == 700 && member.cents == 200 ? 0 : 1;
    }
}
