// A library from a compiler of the future, with a class that is never loaded.
#include <objc/runtime.h>

void *future_class[17] __asm__("._OBJC_CLASS_Future") = {[2] = "Future"};
static uint64_t sections[17] = {7};

__attribute__((constructor)) static void load(void) { __objc_load(sections); }
