// Exceptions for the stress program, which C can neither throw nor catch.
#include <objc/message.h>

namespace {
struct Thrown {};
}

extern "C" void throw_exception() { throw Thrown(); }

extern "C" bool send_throws(id object, SEL sel, long value) {
    try {
        reinterpret_cast<long (*)(id, SEL, long)>(objc_msgSend)(object, sel, value);
    } catch (const Thrown &) {
        return true;
    }
    return false;
}
