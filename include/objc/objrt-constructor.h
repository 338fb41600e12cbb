// Makes an image's classes and selectors ready before its initializers, as on Apple's platforms.
// <objc/objc.h> includes this, and it declares nothing for a program to use.
//
// Compilers register them from an ordinary constructor, which runs in link order. So this calls
// that constructor early, at a priority that programs may not use. Its usual call then does nothing.

#ifndef OBJC_OBJRT_CONSTRUCTOR_H
#define OBJC_OBJRT_CONSTRUCTOR_H

#include <objc/objc.h>

#ifdef __OBJC__

#if !defined(__OBJC_GNUSTEP_RUNTIME_ABI__) && !defined(__OBJC2__)
#define OBJRT_GCC_ABI 1
#endif

#if defined(__OBJC_GNUSTEP_RUNTIME_ABI__) && __OBJC_GNUSTEP_RUNTIME_ABI__ >= 20
// There is one constructor for the image, and the linker keeps one of these entries.
__asm__(".pushsection .init_array.00100, \"awG\", %init_array, objrt_load_image, comdat\n"
        ".p2align 3\n"
        ".quad .objcv2_load_function\n"
        ".popsection");
#endif

OBJC_BEGIN_DECLARATIONS

// For GCC's ABI each file has its own constructor, unless it holds nothing to register.
#if defined(OBJRT_GCC_ABI) && defined(__clang__)
__asm__(".ifndef objrt_has_module_alias\n"
        ".set objrt_has_module_alias, 1\n"
        ".weakref objrt_load_module, .objc_load_function\n"
        ".endif");
extern void objrt_load_module(void) __attribute__((weak));
#elif defined(OBJRT_GCC_ABI)
static void objrt_load_module(void) __attribute__((weakref("__objc_gnu_init")));
#else
static void (*const objrt_load_module)(void) = 0;
#endif

// These are weak, so that the file still links and runs with another runtime.
static void objrt_backtrace(void) __attribute__((weakref("_Unwind_Backtrace")));
static void objrt_prepare_file(void (*backtrace)(void), void (*load_module)(void))
    __attribute__((weakref("__objrt_prepare_file")));

#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"
#endif
__attribute__((constructor(99))) static void objrt_prepare_this_file(void) {
    if (&objrt_prepare_file) objrt_prepare_file(objrt_backtrace, objrt_load_module);
}
#pragma GCC diagnostic pop

OBJC_END_DECLARATIONS

#endif

#endif
