// Gives every NSObject a `nickname` property. The class is registered and can gain no ivar, so the
// value is an associated object, which is released with its owner.
#include <objc/objc-arc.h>
#include <objc/typed.h>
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
    OBJRT_ADD_METHOD(cls, "nickname", nickname, id);
    OBJRT_ADD_METHOD(cls, "setNickname:", set_nickname, void, id);
    // The declaration is for code that finds properties by reflection.
    objc_property_attribute_t attributes[] = {{"T", "@\"NSString\""}, {"C", ""}, {"N", ""}};
    class_addProperty(cls, "nickname", attributes, 3);
}

int main(void) {
    Class cls = objc_getClass("NSObject");
    add_nickname(cls);
    printf("nickname is %s\n", property_getAttributes(class_getProperty(cls, "nickname")));

    id dog = OBJRT_SEND(id, cls, "new"), watched;
    void *pool = objc_autoreleasePoolPush();
    id rex = OBJRT_SEND(id, objc_getClass("NSString"), "stringWithUTF8String:", "Rex");
    OBJRT_SEND(void, dog, "setNickname:", rex);
    objc_autoreleasePoolPop(pool);

    id name = OBJRT_SEND(id, dog, "nickname");
    if (!objc_initWeak(&watched, name)) return 1;
    printf("the dog is called %s\n", OBJRT_SEND(const char *, name, "UTF8String"));
    objc_release(dog);
    id survivor = objc_loadWeakRetained(&watched);
    printf("without the dog, its nickname is %s\n", survivor ? "still there" : "gone");
    objc_destroyWeak(&watched);
    return survivor != nil;
}
