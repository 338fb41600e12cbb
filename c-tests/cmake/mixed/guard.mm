#import <objc/NSObject.h>
#include <stdexcept>

// Says what the function throws.
extern "C" const char *thrown_by(void (*function)(void)) {
    try {
        function();
    } catch (NSObject *object) {
        return object_getClassName(object);
    } catch (const std::exception &) {
        return "C++";
    }
    return "nothing";
}
