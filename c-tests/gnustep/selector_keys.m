// Every selector of one name is the same key of an association, under GCC's ABI too.
#include "counter.h"

SEL sel_registerTypedName(const char *name, const char *types);

@interface Tagged : NSObject
@end
@implementation Tagged
- (id)tag { return objc_getAssociatedObject(self, _cmd); }
- (void)setTag:(id)tag { objc_setAssociatedObject(self, @selector(tag), tag, OBJC_ASSOCIATION_ASSIGN); }
@end

int main(void) {
    Tagged *object = [Tagged new];
    [object setTag:object];
    EXPECT([object tag] == object);
    Method method = class_getInstanceMethod(object_getClass(object), @selector(tag));
    SEL names[] = {sel_registerName("tag"), method_getName(method),
                   sel_registerTypedName("tag", "i@:")};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        EXPECT(objc_getAssociatedObject(object, names[i]) == object);
    return 0;
}
