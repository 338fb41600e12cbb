// Makes an image's classes and selectors ready before its initializers, as on Apple's platforms.
// <objc/objc.h> includes this, and it declares nothing for a program to use.
//
// For Apple's ABI the compiler registers nothing, so this does. For the others it has an ordinary
// constructor, which runs in link order. So this calls that constructor early, at a priority that
// programs may not use. Its usual call then does nothing.

// A file of C needs it only for CFSTR, whose strings are those of Apple's ABI.
#if defined(__OBJC__) || defined(OBJRT_C_HAS_LITERALS)

#ifndef OBJC_OBJRT_CONSTRUCTOR_H
#define OBJC_OBJRT_CONSTRUCTOR_H

#if defined(__OBJC__) && !defined(__OBJC_GNUSTEP_RUNTIME_ABI__) && !defined(__OBJC2__)
#define OBJRT_GCC_ABI 1
#elif !defined(__OBJC_GNUSTEP_RUNTIME_ABI__)
#define OBJRT_APPLE_ABI 1
#endif

#if defined(__OBJC_GNUSTEP_RUNTIME_ABI__) && __OBJC_GNUSTEP_RUNTIME_ABI__ >= 20
// There is one constructor for the image, and the linker keeps one of these entries.
__asm__(".pushsection .init_array.00100, \"awG\", %init_array, objrt_load_image, comdat\n"
        ".p2align 3\n"
        ".quad .objcv2_load_function\n"
        ".popsection");
#endif

#ifdef __cplusplus
extern "C" {
#endif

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

// The image's C++ library, which may be a hidden one. These references link none in.
__asm__(".ifndef objrt_has_cxx_library\n"
        ".set objrt_has_cxx_library, 1\n"
        ".pushsection .data.rel.ro.objrt_cxx, \"awG\", %progbits, objrt_cxx_library, comdat\n"
        ".p2align 3\n"
        ".weak objrt_cxx_library\n"
        ".hidden objrt_cxx_library\n"
        "objrt_cxx_library:\n"
        ".irp name, __cxa_init_primary_exception, __gxx_personality_v0, __cxa_allocate_exception,"
        " __cxa_throw, __cxa_begin_catch, __cxa_end_catch, __cxa_rethrow, __cxa_get_globals,"
        " _ZSt9terminatev, _ZSt13set_terminatePFvvE\n"
        ".weakref objrt_weak\\name, \\name\n"
        ".quad objrt_weak\\name\n"
        ".endr\n"
        ".popsection\n"
        ".endif");
extern __attribute__((weak, visibility("hidden"))) const void *const objrt_cxx_library[];

// These are weak, so that the file still links and runs with another runtime.
static void objrt_backtrace(void) __attribute__((weakref("_Unwind_Backtrace")));
static void objrt_prepare_file(void (*backtrace)(void), void (*load_module)(void))
    __attribute__((weakref("__objrt_prepare_file")));
static void objrt_use_cxx_library(const void *const *table)
    __attribute__((weakref("__objrt_use_cxx_library")));

#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"
#endif
__attribute__((constructor(99))) static void objrt_prepare_this_file(void) {
    if (&objrt_use_cxx_library) objrt_use_cxx_library(objrt_cxx_library);
    if (&objrt_prepare_file) objrt_prepare_file(objrt_backtrace, objrt_load_module);
}
#pragma GCC diagnostic pop

#ifdef OBJRT_APPLE_ABI
// No code refers to the lists of definitions, so a linker that drops unused sections needs a reason
// to keep this file's.
__asm__(".irp list, objc_classlist, objc_nlclslist, objc_catlist\n"
        ".pushsection \\list, \"aw\", %progbits\n"
        "1:\n"
        ".popsection\n"
        ".pushsection .rodata.objrt_keep, \"aR\", %progbits\n"
        ".reloc ., BFD_RELOC_NONE, 1b\n"
        ".byte 0\n"
        ".popsection\n"
        ".endr");

// A null ends this file's classes, if it has any. By that the runtime tells where clang 19 or later
// has taken ivar offsets for constants.
#if __clang_major__ >= 19
__asm__(".pushsection objc_classlist, \"aw\", %progbits\n"
        "1:\n"
        ".subsection 1\n"
        "2: .skip ((1b - 2b) >> 32) & 8\n"
        ".popsection");
#endif

// The runtime reads the bounds in this order.
#define OBJRT_EACH_SECTION(each)                                                                   \
    each(objc_selrefs) each(objc_classrefs) each(objc_superrefs) each(objc_protorefs)              \
    each(objc_classlist) each(objc_nlclslist) each(objc_catlist) each(objc_protolist)              \
    each(cfstring) each(objrt_ivars)
#define OBJRT_DECLARE_BOUNDS(name) \
    extern __attribute__((weak, visibility("hidden"))) char __start_##name[], __stop_##name[];
#define OBJRT_BOUNDS(name) __start_##name, __stop_##name,
OBJRT_EACH_SECTION(OBJRT_DECLARE_BOUNDS)

// Only a file of Objective-C++ defines it.
extern __attribute__((weak, visibility("hidden"))) char objrt_cxx_marker;
#if defined(__cplusplus) && defined(__OBJC__)
char objrt_cxx_marker;
#endif

// One for the image. Its first word is the version of this layout.
extern __attribute__((visibility("hidden"))) const void *objrt_image[];
__attribute__((selectany)) const void *objrt_image[] = {
    (const void *)1, OBJRT_EACH_SECTION(OBJRT_BOUNDS) &objrt_cxx_marker};

__attribute__((visibility("default"))) void __objrt_load_image(const void **image);
__attribute__((constructor(100))) static void objrt_load_this_image(void) {
    __objrt_load_image(objrt_image);
}
#endif

#ifdef __cplusplus
}
#endif

#endif

#endif
