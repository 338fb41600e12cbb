// The built-in classes, for Objective-C. C and C++ get only the C types.

#ifndef OBJC_NSOBJECT_H
#define OBJC_NSOBJECT_H

#include <limits.h>
#include <objc/aspects.h>
#include <objc/runtime.h>

typedef long NSInteger;
typedef unsigned long NSUInteger;
#define NSIntegerMin LONG_MIN
#define NSIntegerMax LONG_MAX
#define NSUIntegerMax ULONG_MAX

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
#define OBJC_ROOT_CLASS __attribute__((objc_root_class))
#define OBJC_INNER_POINTER __attribute__((objc_returns_inner_pointer))
#define OBJC_INSTANCETYPE instancetype
#else
#define OBJC_ROOT_CLASS
#define OBJC_INNER_POINTER
#define OBJC_INSTANCETYPE id
#endif

@class NSError, NSInvocation, NSMethodSignature, NSString;

@protocol NSObject
- (OBJC_INSTANCETYPE)self;
- (Class)class;
- (Class)superclass;
- (NSUInteger)hash;
- (BOOL)isEqual:(id)object;
- (BOOL)isProxy;
- (NSString *)description;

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
- (NSString *)debugDescription;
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
- (BOOL)isEqualToString:(NSString *)other;
@end

@interface NSConstantString : NSString
@end

// Why a hook was refused. The code is one of the AspectError constants.
@interface NSError : NSObject
- (NSString *)domain;
- (NSInteger)code;
- (NSString *)localizedDescription;
@end

// The names of exceptions. They are literals, since symbols could clash with a Foundation's, so
// compare them with isEqual:.
#define NSGenericException @"NSGenericException"
#define NSInternalInconsistencyException @"NSInternalInconsistencyException"
#define NSInvalidArgumentException @"NSInvalidArgumentException"
#define NSRangeException @"NSRangeException"

@interface NSException : NSObject
+ (NSException *)exceptionWithName:(NSString *)name reason:(NSString *)reason userInfo:(id)userInfo;
- (OBJC_INSTANCETYPE)initWithName:(NSString *)name reason:(NSString *)reason userInfo:(id)userInfo;
- (NSString *)name;
- (NSString *)reason;
- (id)userInfo;
- (void)raise;
@end

@interface NSMethodSignature : NSObject
+ (NSMethodSignature *)signatureWithObjCTypes:(const char *)types;
// How many arguments there are, counting self and _cmd.
- (NSUInteger)numberOfArguments;
- (const char *)getArgumentTypeAtIndex:(NSUInteger)index;
- (const char *)methodReturnType;
- (NSUInteger)methodReturnLength;
- (NSUInteger)frameLength;
- (BOOL)isOneway;
@end

@interface NSInvocation : NSObject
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
@interface NSAutoreleasePool : NSObject
+ (void)addObject:(id)object;
- (void)addObject:(id)object;
- (void)drain;
@end

#endif

#include <objc/NSObject+Aspects.h>

#endif
