// The macros that Apple's <objc/objc-api.h> gives to a program. <objc/objc.h> includes this.
//
// A definition that the program has made already is kept.

#ifndef OBJC_OBJRT_MACROS_H
#define OBJC_OBJRT_MACROS_H

// The generation of the runtime's API: the one with opaque classes.
#ifndef OBJC_API_VERSION
#define OBJC_API_VERSION 2
#endif

// There is no garbage collector.
#ifndef OBJC_NO_GC
#define OBJC_NO_GC 1
#endif
#ifndef OBJC_NO_GC_API
#define OBJC_NO_GC_API 1
#endif

// A header that Objective-C shares with C may use these.
#ifndef __OBJC__
#ifndef __strong
#define __strong
#endif
#ifndef __unsafe_unretained
#define __unsafe_unretained
#endif
#ifndef __autoreleasing
#define __autoreleasing
#endif
#endif

// GCC has these from version 14.
#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#ifndef __has_extension
#define __has_extension(feature) __has_feature(feature)
#endif

// BOOL is a char on every CPU, as it is in GNUstep.
#ifndef OBJC_BOOL_IS_CHAR
#define OBJC_BOOL_IS_CHAR 1
#endif
#ifndef OBJC_BOOL_DEFINED
#define OBJC_BOOL_DEFINED
#endif

// Declares a name with C linkage.
#ifndef OBJC_EXTERN
#ifdef __cplusplus
#define OBJC_EXTERN extern "C"
#else
#define OBJC_EXTERN extern
#endif
#endif

// Keeps a symbol visible under -fvisibility=hidden.
#ifndef OBJC_VISIBLE
#define OBJC_VISIBLE __attribute__((visibility("default")))
#endif

// Declares a name with C linkage that other images can use.
#ifndef OBJC_EXPORT
#define OBJC_EXPORT OBJC_EXTERN OBJC_VISIBLE
#endif

#ifndef OBJC_IMPORT
#define OBJC_IMPORT extern
#endif
#ifndef OBJC_INLINE
#define OBJC_INLINE __inline
#endif
#ifndef OBJC_NORETURN
#define OBJC_NORETURN __attribute__((noreturn))
#endif
#ifndef OBJC_COLD
#define OBJC_COLD __attribute__((cold))
#endif

// These attributes are clang's. GCC would warn of them.
#ifdef __clang__
#define OBJRT_CLANG_ATTRIBUTE(attribute) __attribute__((attribute))
#else
#define OBJRT_CLANG_ATTRIBUTE(attribute)
#endif

// Marks a class that is meant to have no superclass.
#ifndef OBJC_ROOT_CLASS
#define OBJC_ROOT_CLASS OBJRT_CLANG_ATTRIBUTE(objc_root_class)
#endif
#ifndef OBJC_NOESCAPE
#define OBJC_NOESCAPE OBJRT_CLANG_ATTRIBUTE(noescape)
#endif
#ifndef OBJC_NOT_TAIL_CALLED
#define OBJC_NOT_TAIL_CALLED OBJRT_CLANG_ATTRIBUTE(not_tail_called)
#endif
#ifndef OBJC_UNAVAILABLE
#define OBJC_UNAVAILABLE(message) OBJRT_CLANG_ATTRIBUTE(unavailable(message))
#endif

// Code that is written for libobjc2 knows this name as a macro without arguments.
#if !defined(OBJC_DEPRECATED) && !defined(GNUSTEP_RUNTIME) && !defined(__GNUSTEP_RUNTIME__)
#define OBJC_DEPRECATED(message) __attribute__((deprecated(message)))
#endif

// These speak of Apple's systems and of Swift, so they do nothing here.
#ifndef OBJC_AVAILABLE
#define OBJC_AVAILABLE(...)
#endif
#ifndef OBJC_OSX_AVAILABLE_OTHERS_UNAVAILABLE
#define OBJC_OSX_AVAILABLE_OTHERS_UNAVAILABLE(...)
#endif
#ifndef OBJC_OSX_DEPRECATED_OTHERS_UNAVAILABLE
#define OBJC_OSX_DEPRECATED_OTHERS_UNAVAILABLE(...)
#endif
#ifndef OBJC_SWIFT_UNAVAILABLE
#define OBJC_SWIFT_UNAVAILABLE(message)
#endif
#ifndef OBJC_REFINED_FOR_SWIFT
#define OBJC_REFINED_FOR_SWIFT
#endif
#ifndef OBJC_ARM64_UNAVAILABLE
#define OBJC_ARM64_UNAVAILABLE
#endif
#ifndef OBJC_GC_UNAVAILABLE
#define OBJC_GC_UNAVAILABLE
#endif
#ifndef OBJC_ISA_AVAILABILITY
#define OBJC_ISA_AVAILABILITY
#endif

// `typedef OBJC_ENUM(long, Color) { Red, Green };` makes Color a type of the size of long.
#ifndef OBJC_ENUM
#if defined(__cplusplus) || (defined(__clang__) && defined(__OBJC__))
// The first typedef uses up the caller's keyword, since C++ allows `enum name : type` only alone.
#define OBJC_ENUM(type, name)                           \
    type objrt_base_of_##name __attribute__((unused));  \
    enum name : type;                                   \
    typedef enum name name __attribute__((unused));     \
    enum name : type
#else
#define OBJC_ENUM(type, name) \
    type name;                \
    enum
#endif
#endif

// `typedef OBJC_OPTIONS(unsigned, Sides) { Left = 1, Right = 2 };` makes Sides a type that can hold
// `Left | Right`, which an enumeration of C++ cannot.
#ifndef OBJC_OPTIONS
#ifdef __cplusplus
#define OBJC_OPTIONS(type, name) \
    type name;                   \
    enum : type
#else
#define OBJC_OPTIONS(type, name) OBJC_ENUM(type, name)
#endif
#endif

#endif
