// The interface of the Aspects library. <objc/NSObject.h> includes it; with a Foundation, import
// this after the Foundation's headers instead.

#ifndef OBJC_NSOBJECT_ASPECTS_H
#define OBJC_NSOBJECT_ASPECTS_H

#include <objc/aspects.h>

#ifndef __NSObject_h_GNUSTEP_BASE_INCLUDE
#include <objc/NSObject.h>
#endif

// A position, such as AspectPositionBefore, with any of the AspectOption flags.
typedef NSUInteger AspectOptions;

#ifdef __OBJC__

@class NSArray, NSError, NSInvocation;

#define AspectErrorDomain @"AspectErrorDomain"

// An installed hook. Letting go of the token leaves the hook in place.
@protocol AspectToken <NSObject>
// Removes the hook. Returns NO if it is already gone.
- (BOOL)remove;
@optional
// Pauses the hook or lets it run again. Returns NO if it is gone.
- (BOOL)setEnabled:(BOOL)enabled;
@end

// The first parameter of a hook's block: the call that is under way.
@protocol AspectInfo <NSObject>
- (id)instance;
// The call as an invocation. Invoking it from an instead hook runs the next instead hook, or the
// method.
- (NSInvocation *)originalInvocation;
// The boxed arguments, or nil in a process that has no Foundation. Retain the array to keep it after
// the block has returned.
- (NSArray *)arguments;
@optional
// What is being thrown past a hook with AspectOptionAlways, or nil.
- (id)exception;
// The class whose method the call runs.
- (Class)methodClass;
@end

@interface NSObject (Aspects)
// Hooks an instance method, for every instance. The block takes an id<AspectInfo> and then the
// method's arguments, and may leave any off the end. Gives nil and an error if it is refused.
+ (id<AspectToken>)aspect_hookSelector:(SEL)selector
                           withOptions:(AspectOptions)options
                            usingBlock:(id)block
                                 error:(NSError **)error;
// Hooks a method for this object alone. The block takes an id<AspectInfo> and then the method's
// arguments, and may leave any off the end. Gives nil and an error if it is refused.
- (id<AspectToken>)aspect_hookSelector:(SEL)selector
                           withOptions:(AspectOptions)options
                            usingBlock:(id)block
                                 error:(NSError **)error;
@end

// A proxy is hooked itself, also for the messages that it forwards.
@interface NSProxy (Aspects)
+ (id<AspectToken>)aspect_hookSelector:(SEL)selector
                           withOptions:(AspectOptions)options
                            usingBlock:(id)block
                                 error:(NSError **)error;
- (id<AspectToken>)aspect_hookSelector:(SEL)selector
                           withOptions:(AspectOptions)options
                            usingBlock:(id)block
                                 error:(NSError **)error;
@end

#endif

#endif
