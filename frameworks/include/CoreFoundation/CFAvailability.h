// CoreFoundation's macros for declarations.

#ifndef OBJRT_CFAVAILABILITY_H
#define OBJRT_CFAVAILABILITY_H

#include <AvailabilityMacros.h>
#include <TargetConditionals.h>

#ifdef __cplusplus
#define CF_EXTERN_C_BEGIN extern "C" {
#define CF_EXTERN_C_END }
#else
#define CF_EXTERN_C_BEGIN
#define CF_EXTERN_C_END
#endif

#define CF_EXPORT extern
#define CF_INLINE static __inline__
#define CF_NOESCAPE __attribute__((noescape))
#define CF_WARN_UNUSED_RESULT __attribute__((warn_unused_result))
#define CF_ASSUME_NONNULL_BEGIN _Pragma("clang assume_nonnull begin")
#define CF_ASSUME_NONNULL_END _Pragma("clang assume_nonnull end")

// What ARC is told. Between the first two, a function gives its result away only if its name has
// Create or Copy in it.
#define CF_IMPLICIT_BRIDGING_ENABLED _Pragma("clang arc_cf_code_audited begin")
#define CF_IMPLICIT_BRIDGING_DISABLED _Pragma("clang arc_cf_code_audited end")
#define CF_BRIDGED_TYPE(name) __attribute__((objc_bridge(name)))
#define CF_BRIDGED_MUTABLE_TYPE(name) __attribute__((objc_bridge_mutable(name)))
#define CF_RELEASES_ARGUMENT __attribute__((cf_consumed))
#ifndef CF_CONSUMED
#define CF_CONSUMED __attribute__((cf_consumed))
#endif
#ifndef CF_RETURNS_RETAINED
#define CF_RETURNS_RETAINED __attribute__((cf_returns_retained))
#endif
#ifndef CF_RETURNS_NOT_RETAINED
#define CF_RETURNS_NOT_RETAINED __attribute__((cf_returns_not_retained))
#endif

// `typedef CF_ENUM(type, name) {...}`, or `CF_ENUM(type) {...}`.
#define CF_ENUM(...) OBJRT_CF_THIRD(__VA_ARGS__, OBJRT_CF_NAMED_ENUM, OBJRT_CF_UNNAMED_ENUM, )(__VA_ARGS__)
#define CF_CLOSED_ENUM(type, name) CF_ENUM(type, name)
#define OBJRT_CF_THIRD(first, second, third, ...) third
#define OBJRT_CF_UNNAMED_ENUM(type) enum : type

// C++ gives an integer for `a | b`, and would not take that as the enumeration. Only Objective-C lets a
// typedef declare an enumeration with its type.
#if defined(__OBJC__)
#define OBJRT_CF_NAMED_ENUM(type, name) enum name : type name; enum name : type
#else
#define OBJRT_CF_NAMED_ENUM(type, name) type name; enum : type
#endif
#ifdef __cplusplus
#define CF_OPTIONS(type, name) type name; enum : type
#else
#define CF_OPTIONS(type, name) CF_ENUM(type, name)
#endif

// These speak of Swift and of versions of Apple's systems, so they do nothing here.
#define CF_AVAILABLE(...)
#define CF_AVAILABLE_IOS(...)
#define CF_AVAILABLE_MAC(...)
#define CF_DEPRECATED(...)
#define CF_DEPRECATED_IOS(...)
#define CF_DEPRECATED_MAC(...)
#define CF_ENUM_AVAILABLE(...)
#define CF_ENUM_DEPRECATED(...)
#define CF_SWIFT_NAME(...)
#define CF_SWIFT_UNAVAILABLE(...)
#define CF_REFINED_FOR_SWIFT
#define CF_STRING_ENUM
#define CF_EXTENSIBLE_STRING_ENUM
#define CF_TYPED_ENUM
#define CF_TYPED_EXTENSIBLE_ENUM

#endif
