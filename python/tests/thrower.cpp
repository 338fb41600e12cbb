// The class Thrower, whose methods throw and catch in C++.
#include <objc/message.h>
#include <objc/runtime.h>

#include <stdexcept>
#include <string>

namespace shop {

long living;

struct Counted {
    Counted() { living++; }
    Counted(const Counted &) { living++; }
    virtual ~Counted() { living--; }
};

// Its `std::exception` is neither its first base nor at a fixed place.
struct SoldOut : Counted, virtual std::runtime_error {
    SoldOut() : std::runtime_error("no tea") {}
};

}  // namespace shop

namespace {

long sell(id, SEL) { throw shop::SoldOut(); }
long sell_again(id, SEL) { std::rethrow_exception(std::make_exception_ptr(shop::SoldOut())); }
long throw_number(id, SEL) { throw 7; }
long count_living(id, SEL) { return shop::living; }
long count_uncaught(id, SEL) { return std::uncaught_exceptions(); }

long catches(id, SEL, id target, SEL selector) {
    try {
        reinterpret_cast<long (*)(id, SEL)>(objc_msg_lookup(target, selector))(target, selector);
    } catch (const shop::SoldOut &) {
        return 1;
    }
    return 0;
}

template <typename Function>
void add(Class cls, const char *name, Function *function, const char *types = "q@:") {
    IMP imp = reinterpret_cast<IMP>(reinterpret_cast<void (*)()>(function));
    class_addMethod(cls, sel_registerName(name), imp, types);
}

__attribute__((constructor)) void define() {
    Class thrower = objc_allocateClassPair(objc_lookUpClass("NSObject"), "Thrower", 0);
    add(thrower, "sell", sell);
    add(thrower, "sellAgain", sell_again);
    add(thrower, "throwNumber", throw_number);
    add(thrower, "living", count_living);
    add(thrower, "uncaught", count_uncaught);
    add(thrower, "catchesFrom:for:", catches, "q@:@:");
    objc_registerClassPair(thrower);
}

}  // namespace
