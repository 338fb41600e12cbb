// Steps that do not go by a plain call and return. Build it optimized.
#import <objc/NSObject.h>
#include <objc/aspects.h>

@interface Jumper : NSObject
- (void)jump;
- (void)land;
@end

@interface Jumper (Added)
- (void)block;
@end

static volatile int sink;

@implementation Jumper
- (void)jump { [self land]; }
- (void)land { sink = 1; }
@end

static void after(aspect_info_t *info, void *context) { sink = info == context; }

__attribute__((optnone)) static void send_both(Jumper *jumper) {
    [jumper jump];
    [jumper block];
}

int main(void) {
    class_addMethod([Jumper class], @selector(block), imp_implementationWithBlock(^{ sink = 2; }), "v@:");
    aspect_hookClass([Jumper class], @selector(land), AspectPositionAfter, after, NULL, NULL, NULL);
    send_both([Jumper new]);
    return 0;
}
