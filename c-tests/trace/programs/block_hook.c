// For --load: a block hook with a __block variable, in a program that links Base before the runtime.
#include <objc/aspects.h>
#include <objc/runtime.h>
#include <stdio.h>

__attribute__((constructor)) static void install(void) {
    __block int calls = 40;
    aspect_hookClassWithBlock(objc_getClass("XADPath"), sel_registerName("encodingName"), 0,
                              (id)^{ fprintf(stderr, "call %d\n", ++calls); }, NULL);
}
