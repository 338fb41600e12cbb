// A subclass of GNUstep Base's NSObject that counts its deaths.
#include "../gcc/expect.h"
#import <Foundation/Foundation.h>
#include <objc/aspects.h>
#include <objc/invocation.h>
#include <objc/message.h>
#include <objc/objc-arc.h>

// From 1.31 on, Base moves weak variables, which so hold a record and not the object's address.
#if GNUSTEP_BASE_MINOR_VERSION >= 31
#define IS_CLEARED(weak) (!objc_loadWeakRetained(&weak) && !weak)
#else
#define IS_CLEARED(weak) (!weak)
#endif

static int deaths;

@interface Counter : NSObject {
  @public
    int value;
    void (*while_dying)(void);
}
@end

@implementation Counter
- (int)value {
    return value;
}
- (void)setValue:(int)newValue {
    value = newValue;
}
- (void)dealloc {
    if (while_dying) while_dying();
    value = -1;
    __atomic_fetch_add(&deaths, 1, __ATOMIC_SEQ_CST);
    [super dealloc];
}
@end

// One of the runtime's own objects, which takes a Counter with it when it dies.
static inline id own_object(void) {
    id object = objrt_invocationCreate(objrt_signatureWithTypes("v@:"));
    Counter *witness = [Counter new];
    objc_setAssociatedObject(object, "witness", witness, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    [witness release];
    return object;
}
