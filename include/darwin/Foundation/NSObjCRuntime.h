// GNUstep Base's header of this name, and what Darwin's has beyond it. Every header of Base includes
// this one. Standing in front of <Foundation/Foundation.h> instead would make `__has_include` find
// a Foundation where there is none.

#include_next <Foundation/NSObjCRuntime.h>

#ifndef OBJRT_DARWIN_FOUNDATION_NSOBJCRUNTIME_H
#define OBJRT_DARWIN_FOUNDATION_NSOBJCRUNTIME_H

#include <Availability.h>
#include <AvailabilityMacros.h>
#include <Block.h>
#include <TargetConditionals.h>
#include <objc/NSObjCRuntime.h>

// Base's does nothing, so a call of such a method would compile.
#undef NS_UNAVAILABLE
#define NS_UNAVAILABLE UNAVAILABLE_ATTRIBUTE

// Base's lacks `extern "C"`, so Objective-C++ would not find the function.
#undef FOUNDATION_EXPORT
#define FOUNDATION_EXPORT OBJC_EXTERN

// Base gives the keys of a plain `NSDictionary *` the type `id<NSCopying>`, where Darwin has `id`.
// It would refuse `enumerateKeysAndObjectsUsingBlock:^(NSString *key, ...)`. Only keys use the
// second of these macros directly.
#undef GS_GENERIC_TYPE
#undef GS_GENERIC_TYPE_F
#define GS_GENERIC_TYPE(parameter) parameter
#define GS_GENERIC_TYPE_F(parameter, fallback) id

// A CoreFoundation has its own, and Foundation.h includes it.
#if !__has_include(<CoreFoundation/CoreFoundation.h>)
enum { kNilOptions = 0 };
#endif

// Base, or the program, may have any of the rest already.
#ifndef TRUE
#define TRUE 1
#endif
#ifndef FALSE
#define FALSE 0
#endif
#ifndef FOUNDATION_EXTERN
#define FOUNDATION_EXTERN OBJC_EXTERN
#endif
#ifndef FOUNDATION_IMPORT
#define FOUNDATION_IMPORT OBJC_EXTERN
#endif
#ifndef FOUNDATION_STATIC_INLINE
#define FOUNDATION_STATIC_INLINE static __inline__
#endif
#ifndef NS_INLINE
#define NS_INLINE static __inline__
#endif
#ifndef NS_REQUIRES_SUPER
#define NS_REQUIRES_SUPER __attribute__((objc_requires_super))
#endif
#ifndef NS_NOESCAPE
#define NS_NOESCAPE __attribute__((noescape))
#endif
#ifndef NS_RETURNS_INNER_POINTER
#define NS_RETURNS_INNER_POINTER __attribute__((objc_returns_inner_pointer))
#endif
#ifndef NS_VALID_UNTIL_END_OF_SCOPE
#define NS_VALID_UNTIL_END_OF_SCOPE __attribute__((objc_precise_lifetime))
#endif
#ifndef NS_RELEASES_ARGUMENT
#define NS_RELEASES_ARGUMENT __attribute__((ns_consumed))
#endif
#ifndef NS_REPLACES_RECEIVER
#define NS_REPLACES_RECEIVER __attribute__((ns_consumes_self, ns_returns_retained))
#endif
#ifndef NS_PROTOCOL_REQUIRES_EXPLICIT_IMPLEMENTATION
#define NS_PROTOCOL_REQUIRES_EXPLICIT_IMPLEMENTATION \
    __attribute__((objc_protocol_requires_explicit_implementation))
#endif
#ifndef NS_REQUIRES_PROPERTY_DEFINITIONS
#define NS_REQUIRES_PROPERTY_DEFINITIONS __attribute__((objc_requires_property_definitions))
#endif
#ifndef NS_AUTOMATED_REFCOUNT_WEAK_UNAVAILABLE
#define NS_AUTOMATED_REFCOUNT_WEAK_UNAVAILABLE __attribute__((objc_arc_weak_reference_unavailable))
#endif
#ifndef NS_WARN_UNUSED_RESULT
#define NS_WARN_UNUSED_RESULT __attribute__((warn_unused_result))
#endif
#ifndef NS_NONATOMIC_IOSONLY
#define NS_NONATOMIC_IOSONLY atomic
#endif
#ifndef NS_CLOSED_ENUM
#define NS_CLOSED_ENUM(type, name) NS_ENUM(type, name)
#endif
#ifndef NS_ERROR_ENUM
#define NS_ERROR_ENUM(domain, name) NS_ENUM(NSInteger, name)
#endif
#ifndef NS_HEADER_AUDIT_BEGIN
#define NS_HEADER_AUDIT_BEGIN(...) NS_ASSUME_NONNULL_BEGIN
#endif
#ifndef NS_HEADER_AUDIT_END
#define NS_HEADER_AUDIT_END(...) NS_ASSUME_NONNULL_END
#endif
#ifndef CF_RETURNS_RETAINED
#define CF_RETURNS_RETAINED __attribute__((cf_returns_retained))
#endif
#ifndef CF_RETURNS_NOT_RETAINED
#define CF_RETURNS_NOT_RETAINED __attribute__((cf_returns_not_retained))
#endif

// These speak of Swift and of versions of Apple's systems, so they do nothing here.
#ifndef NS_SWIFT_NAME
#define NS_SWIFT_NAME(...)
#endif
#ifndef NS_SWIFT_UNAVAILABLE
#define NS_SWIFT_UNAVAILABLE(...)
#endif
#ifndef NS_SWIFT_UNAVAILABLE_FROM_ASYNC
#define NS_SWIFT_UNAVAILABLE_FROM_ASYNC(...)
#endif
#ifndef NS_SWIFT_ASYNC
#define NS_SWIFT_ASYNC(...)
#endif
#ifndef NS_SWIFT_ASYNC_NAME
#define NS_SWIFT_ASYNC_NAME(...)
#endif
#ifndef NS_SWIFT_DISABLE_ASYNC
#define NS_SWIFT_DISABLE_ASYNC
#endif
#ifndef NS_SWIFT_NOTHROW
#define NS_SWIFT_NOTHROW
#endif
#ifndef NS_SWIFT_SENDABLE
#define NS_SWIFT_SENDABLE
#endif
#ifndef NS_SWIFT_NONSENDABLE
#define NS_SWIFT_NONSENDABLE
#endif
#ifndef NS_SWIFT_NONISOLATED
#define NS_SWIFT_NONISOLATED
#endif
#ifndef NS_SWIFT_UI_ACTOR
#define NS_SWIFT_UI_ACTOR
#endif
#ifndef NS_SWIFT_BRIDGED_TYPEDEF
#define NS_SWIFT_BRIDGED_TYPEDEF
#endif
#ifndef NS_REFINED_FOR_SWIFT
#define NS_REFINED_FOR_SWIFT
#endif
#ifndef NS_STRING_ENUM
#define NS_STRING_ENUM
#endif
#ifndef NS_EXTENSIBLE_STRING_ENUM
#define NS_EXTENSIBLE_STRING_ENUM
#endif
#ifndef NS_TYPED_ENUM
#define NS_TYPED_ENUM
#endif
#ifndef NS_TYPED_EXTENSIBLE_ENUM
#define NS_TYPED_EXTENSIBLE_ENUM
#endif
#ifndef NS_AVAILABLE_IOS
#define NS_AVAILABLE_IOS(...)
#endif
#ifndef NS_DEPRECATED_IOS
#define NS_DEPRECATED_IOS(...)
#endif
#ifndef NS_CLASS_AVAILABLE_IOS
#define NS_CLASS_AVAILABLE_IOS(...)
#endif
#ifndef NS_CLASS_DEPRECATED_IOS
#define NS_CLASS_DEPRECATED_IOS(...)
#endif
#ifndef NS_ENUM_AVAILABLE_IOS
#define NS_ENUM_AVAILABLE_IOS(...)
#endif
#ifndef NS_ENUM_DEPRECATED_IOS
#define NS_ENUM_DEPRECATED_IOS(...)
#endif
#ifndef NS_EXTENSION_UNAVAILABLE
#define NS_EXTENSION_UNAVAILABLE(...)
#endif
#ifndef NS_EXTENSION_UNAVAILABLE_IOS
#define NS_EXTENSION_UNAVAILABLE_IOS(...)
#endif
#ifndef NS_EXTENSION_UNAVAILABLE_MAC
#define NS_EXTENSION_UNAVAILABLE_MAC(...)
#endif

#endif
