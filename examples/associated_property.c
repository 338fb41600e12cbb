// Gives every NSObject a `nickname` property. The class is registered and can gain no ivar, so the
// value is an associated object, which is released with its owner.
#include <objc/message.h>
#include <objc/objc-arc.h>
#include <objc/runtime.h>
#include <stdio.h>

static char nickname_key;

static id nickname(id self, SEL _cmd) {
    (void)_cmd;
    return objc_getAssociatedObject(self, &nickname_key);
}

static void set_nickname(id self, SEL _cmd, id value) {
    (void)_cmd;
    objc_setAssociatedObject(self, &nickname_key, value, OBJC_ASSOCIATION_COPY_NONATOMIC);
}

static void add_nickname(Class cls) {
    class_addMethod(cls, sel_registerName("nickname"), (IMP)nickname, "@@:");
    class_addMethod(cls, sel_registerName("setNickname:"), (IMP)set_nickname, "v@:@");
    // The declaration is for code that finds properties by reflection.
    objc_property_attribute_t attributes[] = {{"T", "@\"NSString\""}, {"C", ""}, {"N", ""}};
    class_addProperty(cls, "nickname", attributes, 3);
}

static id send(id receiver, const char *name, const void *argument) {
    return ((id(*)(id, SEL, const void *))objc_msgSend)(receiver, sel_registerName(name), argument);
}

int main(void) {
    Class cls = objc_getClass("NSObject");
    add_nickname(cls);
    printf("nickname is %s\n", property_getAttributes(class_getProperty(cls, "nickname")));

    id dog = send((id)cls, "new", NULL), watched;
    void *pool = objc_autoreleasePoolPush();
    send(dog, "setNickname:", send((id)objc_getClass("NSString"), "stringWithUTF8String:", "Rex"));
    objc_autoreleasePoolPop(pool);

    if (!objc_initWeak(&watched, send(dog, "nickname", NULL))) return 1;
    printf("the dog is called %s\n", (char *)send(send(dog, "nickname", NULL), "UTF8String", NULL));
    objc_release(dog);
    id survivor = objc_loadWeakRetained(&watched);
    printf("without the dog, its nickname is %s\n", survivor ? "still there" : "gone");
    objc_destroyWeak(&watched);
    return survivor != nil;
}
