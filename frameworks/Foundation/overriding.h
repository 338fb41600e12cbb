// How Base is corrected from outside. A category's method takes the place of Base's of the same name.
// Where Base's is still needed, the category's is named `objrt_NAME`, and `+load` exchanges the two.

#import <Foundation/Foundation.h>
#import <objc/runtime.h>

#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"

// After this, NAME runs the category's method, and `objrt_NAME` runs Base's. Both must be the class's
// own, and not inherited. It sends no message, so the class is not initialized.
#define OBJRT_WRAP(cls, name)                                                     \
    method_exchangeImplementations(class_getInstanceMethod(cls, @selector(name)), \
                                   class_getInstanceMethod(cls, @selector(objrt_##name)))

// The address of one of Base's private ivars.
static inline void *objrt_ivar(id object, const char *name) {
    Ivar ivar = class_getInstanceVariable(object_getClass(object), name);
    NSCAssert(ivar, @"this version of Base has no ivar %s in %@", name, [object class]);
    return (char *)object + ivar_getOffset(ivar);
}
