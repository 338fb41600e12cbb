// Each copy of the unwinder can serve a frame while the other walks the stack, from the first
// exception of the process on. The argument says whose that is.
#include <objc/aspects.h>
#include <objc/message.h>
#include <objc/objc-exception.h>
#include <string>

static int destroyed;

struct Local {
    ~Local() { destroyed++; }
};

static void throw_object(aspect_info_t *info, void *) {
    objc_exception_throw(aspect_getInstance(info));
}

static void throw_value(aspect_info_t *, void *) {
    throw 7;
}

int main(int count, char **arguments) {
    if (count != 2) return 1;
    id object = class_createInstance(objc_getClass("NSObject"), 0);
    SEL hash = sel_registerName("hash");
    auto handler = arguments[1] == std::string("object") ? throw_object : throw_value;
    aspect_hookObject(object, hash, AspectPositionBefore, handler, nullptr, nullptr, nullptr);
    try {
        Local local;
        reinterpret_cast<size_t (*)(id, SEL)>(objc_msgSend)(object, hash);
    } catch (...) {
        return destroyed != 1;
    }
    return 1;
}
