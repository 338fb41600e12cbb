// Every selector of one name is the same key of an association, and no key is read through.
#import "objc-check.h"

@interface Tagged : NSObject
@end
@implementation Tagged
- (id)tag { return objc_getAssociatedObject(self, _cmd); }
- (void)setTag:(id)tag { objc_setAssociatedObject(self, @selector(tag), tag, OBJC_ASSOCIATION_ASSIGN); }
@end

int main(void) {
    Tagged *object = [Tagged new];
    [object setTag:object];
    CHECK([object tag] == object);
    Method method = class_getInstanceMethod(object_getClass(object), @selector(tag));
    SEL names[] = {sel_registerName("tag"), method_getName(method)};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        CHECK(objc_getAssociatedObject(object, names[i]) == object);
    objc_setAssociatedObject(object, names[1], nil, OBJC_ASSOCIATION_ASSIGN);
    CHECK(![object tag]);

    [object setTag:object];
    SEL tag = @selector(tag), other = @selector(setTag:);
    const void *others[] = {NULL, (void *)8, (void *)-8L, (const char *)(void *)tag + 8, other};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        CHECK(!objc_getAssociatedObject(object, others[i]));
}
