// What Apple's <objc/runtime.h> brings with it.
#include <objc/runtime.h>

#if !TARGET_OS_LINUX || TARGET_OS_OSX || __MAC_10_15 != 101500
#error "the target and the versions are unknown"
#endif

API_DEPRECATED("", ios(2.0, 8.0)) void discard(__unsafe_unretained id object, va_list rest);
void older(void) DEPRECATED_MSG_ATTRIBUTE("use discard");

ssize_t count_methods(Class cls) {
    unsigned count;
    free(class_copyMethodList(cls, &count));
    return count;
}
