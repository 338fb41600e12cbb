// Takes the addresses of classes' symbols.
#import "objc/objc-check.h"
#import <objc/NSObject.h>

#define DECLARE_SYMBOLS(name) extern const char OBJC_CLASS_$_##name, OBJC_METACLASS_$_##name
#define SYMBOLS(name) {#name, &OBJC_CLASS_$_##name, &OBJC_METACLASS_$_##name}
#define CHECK_IN_CODE(name) CHECK(&OBJC_CLASS_$_##name == (__bridge const void *)objc_getClass(#name))

struct Symbols {
    const char *name;
    const void *class_symbol, *metaclass_symbol;
};

static void check_symbols(const volatile struct Symbols *symbols) {
    CHECK(symbols->class_symbol == (__bridge const void *)objc_getClass(symbols->name));
    CHECK(symbols->metaclass_symbol == (__bridge const void *)objc_getMetaClass(symbols->name));
}
