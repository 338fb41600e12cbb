// Base's objects and the runtime's own can each carry the other, and let go of it as they die.
#include "counter.h"

@interface Standin : NSProxy
@end
@implementation Standin
@end

static char key;

static void check_owner(id owner, int own_deaths) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    id values[] = {[Counter new], own_object()};
    objc_setAssociatedObject(owner, &values[0], values[0], OBJC_ASSOCIATION_RETAIN);
    objc_setAssociatedObject(owner, &values[1], values[1], OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    deaths = 0;
    for (int i = 0; i < 2; i++) {
        objc_release(values[i]);
        EXPECT(objc_getAssociatedObject(owner, &values[i]) == values[i]);
    }
    NSMutableString *text = [NSMutableString stringWithString:@"as it was when copied"];
    objc_setAssociatedObject(owner, &key, text, OBJC_ASSOCIATION_COPY);
    [text appendString:@", and more"];
    EXPECT([objc_getAssociatedObject(owner, &key) isEqual:@"as it was when copied"]);
    [pool release];

    EXPECT(deaths == 0);
    objc_release(owner);
    EXPECT(deaths == 2 + own_deaths);
}

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    check_owner([Counter new], 1);
    check_owner(own_object(), 1);
    check_owner([NSMutableArray new], 0);
    check_owner([NSMutableString new], 0);
    check_owner([Standin alloc], 0);

    // The next object at the same address starts with nothing.
    for (int i = 0; i < 100; i++) {
        id owner = [NSObject new];
        EXPECT(!objc_getAssociatedObject(owner, &key));
        objc_setAssociatedObject(owner, &key, pool, OBJC_ASSOCIATION_ASSIGN);
        [owner release];
    }
    [pool release];
    return 0;
}
