// Sends, methods and a handler's values with no cast and no encoding, for C11 and C++11.
//
// Types that are not the method's raise NSInvalidArgumentException. For sends, NDEBUG leaves that
// check out. A selector is a string or a SEL. In C, an argument with a bare comma in it, such as a
// compound literal, needs parentheses round it.

#ifndef OBJC_TYPED_H
#define OBJC_TYPED_H

#include <objc/aspects.h>
#include <objc/message.h>
#include <objc/objrt-typed-core.h>

#ifdef __cplusplus
#include <objc/objrt-typed-cxx.h>
#else
#include <objc/objrt-typed-c.h>
#endif

// OBJRT_SEND(result type, receiver, selector, argument...) sends a message to an object or a class.
// A send to nil gives zero.
#define OBJRT_SEND(type, receiver, ...) OBJRT_SEND_AS(OBJRT_PLAIN, type, Nil, receiver, __VA_ARGS__)

// OBJRT_SEND_SUPER(result type, cls, self, selector, argument...) is `[super ...]` in an instance
// method or a class method of `cls`.
#define OBJRT_SEND_SUPER(type, cls, self, ...) OBJRT_SEND_AS(OBJRT_SUPER, type, cls, self, __VA_ARGS__)

// OBJRT_SEND_VARIADIC(result type, receiver, selector, argument...) sends a message that takes more
// arguments than its selector has colons. Nothing can check the types of those.
#define OBJRT_SEND_VARIADIC(type, receiver, ...) \
    OBJRT_SEND_AS(OBJRT_VARIADIC, type, Nil, receiver, __VA_ARGS__)

// OBJRT_ADD_METHOD(cls, selector, function, result type, argument type...) adds an instance method.
// The function takes `id self, SEL _cmd` first. Gives NO if the class has the method, or inherits
// one of other types.
#define OBJRT_ADD_METHOD(cls, name, function, ...) OBJRT_ADD_TO(cls, name, function, __VA_ARGS__)

// OBJRT_ADD_CLASS_METHOD(cls, selector, function, result type, argument type...) adds a class
// method. The function takes `Class self, SEL _cmd` first. Gives NO if the class has the method,
// or inherits one of other types.
#define OBJRT_ADD_CLASS_METHOD(cls, name, function, ...) \
    OBJRT_ADD_TO(objrt_metaclass(cls), name, function, __VA_ARGS__)

// An argument of the hooked call. `self` is 0 and `_cmd` is 1.
#define ASPECT_ARGUMENT(info, index, type) OBJRT_GET(info, objrt_argument(index), type)

// ASPECT_SET_ARGUMENT(info, index, type, value) changes an argument for the rest of the call.
#define ASPECT_SET_ARGUMENT(info, index, type, ...) \
    OBJRT_SET(info, objrt_argument(index), type, __VA_ARGS__)

// The result of the hooked call. It is zero until the method has run or a handler has set it.
#define ASPECT_RESULT(info, type) OBJRT_GET(info, OBJRT_RESULT, type)

// ASPECT_SET_RESULT(info, type, value) changes the result for later hooks and for the caller.
#define ASPECT_SET_RESULT(info, type, ...) OBJRT_SET(info, OBJRT_RESULT, type, __VA_ARGS__)

// OBJRT_STRUCT(type, field...) lets the macros above pass a struct. Write it once, at file scope,
// with the names of all the fields in order, and after that of any struct inside it.
#define OBJRT_STRUCT(type, ...) OBJRT_DECLARE(struct, "{", type, __VA_ARGS__)

// OBJRT_UNION(type, member...) lets the macros above pass a union. Write it once, at file scope,
// with the names of all the members.
#define OBJRT_UNION(type, ...) OBJRT_DECLARE(union, "(", type, __VA_ARGS__)

// Declares a struct or a union by its encoding, for one that has bit-fields or unnamed members.
#define OBJRT_ENCODED(type, encoding) OBJRT_DECLARE_ENCODED(type, encoding)

#endif
