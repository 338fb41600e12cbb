// The built-in classes, for Objective-C. C and C++ get only the C types.
//
// A project that has its own copy of the Aspects library defines OBJRT_NO_ASPECTS, and this header
// then leaves that library's names alone.
//
// `objrt-cc --foundation` defines OBJRT_FOUNDATION, and this header then gives that Foundation's
// classes in place of the built-in ones.

#ifndef OBJC_NSOBJECT_H
#define OBJC_NSOBJECT_H

#include <objc/NSObjCRuntime.h>
#include <objc/runtime.h>

#if defined(OBJRT_FOUNDATION) && defined(__OBJC__)
#import <Foundation/Foundation.h>
#else

// Zones are ignored.
typedef struct _NSZone NSZone;

// What `for (x in collection)` keeps between its calls of the collection.
typedef struct {
    unsigned long state;
    id OBJC_UNRETAINED *itemsPtr;
    unsigned long *mutationsPtr;
    unsigned long extra[5];
} NSFastEnumerationState;

#ifdef __OBJC__

#ifdef __clang__
#define OBJC_INNER_POINTER __attribute__((objc_returns_inner_pointer))
#define OBJC_INSTANCETYPE instancetype
#else
#define OBJC_INNER_POINTER
#define OBJC_INSTANCETYPE id
#endif

// GCC's ABI fixes the offsets of a subclass's ivars as it is compiled, so they must leave room for
// the state of a built-in class.
#ifdef OBJRT_GCC_ABI
#define OBJRT_STATE(words) { @private void *_state[words]; }
#else
#define OBJRT_STATE(words)
#endif

@class NSError, NSInvocation, NSMethodSignature, NSString;

@protocol NSObject
- (OBJC_INSTANCETYPE)self;
- (Class)class;
@property(readonly) Class superclass;
@property(readonly) NSUInteger hash;
- (BOOL)isEqual:(id)object;
- (BOOL)isProxy;
@property(readonly, copy) NSString *description;

- (BOOL)isKindOfClass:(Class)cls;
- (BOOL)isMemberOfClass:(Class)cls;
- (BOOL)conformsToProtocol:(Protocol *)protocol;
- (BOOL)respondsToSelector:(SEL)selector;

- (id)performSelector:(SEL)selector;
- (id)performSelector:(SEL)selector withObject:(id)object;
- (id)performSelector:(SEL)selector withObject:(id)first withObject:(id)second;

- (OBJC_INSTANCETYPE)retain OBJC_ARC_UNAVAILABLE;
- (oneway void)release OBJC_ARC_UNAVAILABLE;
- (OBJC_INSTANCETYPE)autorelease OBJC_ARC_UNAVAILABLE;
- (NSUInteger)retainCount OBJC_ARC_UNAVAILABLE;
- (NSZone *)zone OBJC_ARC_UNAVAILABLE;
@optional
@property(readonly, copy) NSString *debugDescription;
@end

@protocol NSCopying
- (id)copyWithZone:(NSZone *)zone;
@end

@protocol NSMutableCopying
- (id)mutableCopyWithZone:(NSZone *)zone;
@end

@protocol NSFastEnumeration
- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState *)state
                                  objects:(id OBJC_UNRETAINED *)buffer
                                    count:(NSUInteger)count;
@end

OBJC_ROOT_CLASS
@interface NSObject <NSObject> {
    Class isa;
}
+ (void)load;
+ (void)initialize;

+ (OBJC_INSTANCETYPE)new;
+ (OBJC_INSTANCETYPE)alloc;
+ (OBJC_INSTANCETYPE)allocWithZone:(NSZone *)zone;
- (OBJC_INSTANCETYPE)init;
- (void)dealloc;
// Sends copyWithZone:.
- (id)copy;
// Sends mutableCopyWithZone:.
- (id)mutableCopy;

+ (Class)class;
+ (Class)superclass;
+ (NSString *)description;
+ (BOOL)isSubclassOfClass:(Class)cls;
+ (BOOL)conformsToProtocol:(Protocol *)protocol;
+ (BOOL)instancesRespondToSelector:(SEL)selector;
+ (IMP)instanceMethodForSelector:(SEL)selector;
- (IMP)methodForSelector:(SEL)selector;

+ (BOOL)resolveInstanceMethod:(SEL)selector;
+ (BOOL)resolveClassMethod:(SEL)selector;
- (id)forwardingTargetForSelector:(SEL)selector;
+ (NSMethodSignature *)instanceMethodSignatureForSelector:(SEL)selector;
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector;
- (void)forwardInvocation:(NSInvocation *)invocation;
- (void)doesNotRecognizeSelector:(SEL)selector;
@end

// A root class that forwards nearly everything. It has no init.
OBJC_ROOT_CLASS
@interface NSProxy <NSObject> {
    Class isa;
}
+ (id)alloc;
+ (id)allocWithZone:(NSZone *)zone;
+ (Class)class;
- (void)dealloc;
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector;
- (void)forwardInvocation:(NSInvocation *)invocation;
@end

// Enough of a string for literals, descriptions and reasons.
@interface NSString : NSObject <NSCopying>
+ (OBJC_INSTANCETYPE)stringWithUTF8String:(const char *)text;
- (const char *)UTF8String OBJC_INNER_POINTER;
// In UTF-16 code units.
- (NSUInteger)length;
// The encoding must be 4, which is UTF-8. Any other gives 0.
- (NSUInteger)lengthOfBytesUsingEncoding:(int)encoding;
- (BOOL)isEqualToString:(NSString *)other;
@end

// For GCC's ABI, compile with -fconstant-string-class=NSConstantString.
@interface NSConstantString : NSString
#ifdef OBJRT_GCC_ABI
{
    const char *_text;
    unsigned _length;
}
#endif
@end

// Why something failed. For a hook that was refused, the code is one of the AspectError constants.
@interface NSError : NSObject OBJRT_STATE(7)
+ (OBJC_INSTANCETYPE)errorWithDomain:(NSString *)domain code:(NSInteger)code userInfo:(id)userInfo;
- (OBJC_INSTANCETYPE)initWithDomain:(NSString *)domain code:(NSInteger)code userInfo:(id)userInfo;
- (NSString *)domain;
- (NSInteger)code;
- (id)userInfo;
- (NSString *)localizedDescription;
@end

// The names of exceptions. They are literals, since symbols could clash with a Foundation's, so
// compare them with isEqual:.
#define NSGenericException @"NSGenericException"
#define NSInternalInconsistencyException @"NSInternalInconsistencyException"
#define NSInvalidArgumentException @"NSInvalidArgumentException"
#define NSRangeException @"NSRangeException"

@interface NSException : NSObject OBJRT_STATE(7)
+ (NSException *)exceptionWithName:(NSString *)name reason:(NSString *)reason userInfo:(id)userInfo;
- (OBJC_INSTANCETYPE)initWithName:(NSString *)name reason:(NSString *)reason userInfo:(id)userInfo;
- (NSString *)name;
- (NSString *)reason;
- (id)userInfo;
- (void)raise;
@end

@interface NSMethodSignature : NSObject OBJRT_STATE(3)
+ (NSMethodSignature *)signatureWithObjCTypes:(const char *)types;
// How many arguments there are, counting self and _cmd.
- (NSUInteger)numberOfArguments;
- (const char *)getArgumentTypeAtIndex:(NSUInteger)index;
- (const char *)methodReturnType;
- (NSUInteger)methodReturnLength;
- (NSUInteger)frameLength;
- (BOOL)isOneway;
@end

@interface NSInvocation : NSObject OBJRT_STATE(127)
+ (NSInvocation *)invocationWithMethodSignature:(NSMethodSignature *)signature;
- (NSMethodSignature *)methodSignature;
- (id)target;
- (void)setTarget:(id)target;
- (SEL)selector;
- (void)setSelector:(SEL)selector;
// Values are copied as bytes: under ARC, read an object into an __unsafe_unretained variable.
- (void)getArgument:(void *)buffer atIndex:(NSInteger)index;
- (void)setArgument:(void *)value atIndex:(NSInteger)index;
- (void)getReturnValue:(void *)buffer;
- (void)setReturnValue:(void *)value;
- (void)retainArguments;
- (BOOL)argumentsRetained;
- (void)invoke;
- (void)invokeWithTarget:(id)target;
- (void)invokeUsingIMP:(IMP)imp;
@end

OBJC_ARC_UNAVAILABLE
@interface NSAutoreleasePool : NSObject OBJRT_STATE(3)
+ (void)addObject:(id)object;
- (void)addObject:(id)object;
- (void)drain;
@end

#ifdef OBJRT_GCC_ABI
// Such code links only if it finds a symbol for each class that it names. The library cannot have
// them: a linker would then see no need for a Foundation that came after it. So this drops the
// demand, and tells the runtime that a class which the image does not define is the built-in one.
#ifdef __clang__
// Clang makes no reference to a class whose reference is defined already.
#define OBJRT_BUILT_IN(name)                                             \
    extern void *objrt_##name __asm__("__objc_class_ref_" #name);        \
    __attribute__((weak, visibility("hidden"))) void *objrt_##name = NULL
#else
#define OBJRT_BUILT_IN(name) __asm__(".weak __objc_class_name_" #name)
#endif
OBJRT_BUILT_IN(NSAutoreleasePool);
OBJRT_BUILT_IN(NSConstantString);
OBJRT_BUILT_IN(NSError);
OBJRT_BUILT_IN(NSException);
OBJRT_BUILT_IN(NSInvocation);
OBJRT_BUILT_IN(NSMethodSignature);
OBJRT_BUILT_IN(NSObject);
OBJRT_BUILT_IN(NSProxy);
OBJRT_BUILT_IN(NSString);

OBJC_BEGIN_DECLARATIONS
static void objrt_use_built_in_classes(void (*function_in_image)(void))
    __attribute__((weakref("__objrt_use_built_in_classes")));

#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"
#endif
__attribute__((constructor(100))) static void objrt_bind_this_image(void) {
    if (&objrt_use_built_in_classes) objrt_use_built_in_classes(objrt_bind_this_image);
}
#pragma GCC diagnostic pop
OBJC_END_DECLARATIONS
#endif

#endif

#endif

#ifndef OBJRT_NO_ASPECTS
#include <objc/NSObject+Aspects.h>
#endif

#endif
