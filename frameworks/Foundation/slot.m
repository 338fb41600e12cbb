// Reads and writes the items of pointer collections.

#import "slot.h"

#import <objc/objc-arc.h>

#import "overriding.h"

@interface NSConcretePointerFunctions : NSPointerFunctions
@end

@implementation NSConcretePointerFunctions (Darwin)

+ (void)load {
    OBJRT_WRAP(self, initWithOptions:);
}

// Base 1.31 retains objects even in opaque memory.
- (id)objrt_initWithOptions:(NSPointerFunctionsOptions)options __attribute__((objc_method_family(init))) {
    self = [self objrt_initWithOptions:options];
    if ((options & 0xFF) == NSPointerFunctionsOpaqueMemory)
        self.acquireFunction = NULL, self.relinquishFunction = NULL;
    return self;
}

@end

SlotRules objrt_slot_rules(NSPointerFunctions *functions) {
    if (![functions isKindOfClass:NSConcretePointerFunctions.class])
        functions = [NSPointerFunctions pointerFunctionsWithOptions:0];
    return *(SlotRules *)objrt_ivar(functions, "_x");
}

NSPointerFunctions *objrt_slot_functions(const SlotRules *rules) {
    NSPointerFunctions *functions = [NSPointerFunctions pointerFunctionsWithOptions:0];
    *(SlotRules *)objrt_ivar(functions, "_x") = *rules;
    return functions;
}

void *objrt_slot_read(const SlotRules *rules, void **slot) {
    return objrt_slots_are_weak(rules) ? objc_loadWeak((id *)slot) : *slot;
}

void objrt_slot_write(const SlotRules *rules, void **slot, const void *item) {
    if (objrt_slots_are_weak(rules)) return (void)objc_storeWeak((id *)slot, (id)item);
    void *old = *slot;
    BOOL copies = (rules->options & NSPointerFunctionsCopyIn) != 0;
    *slot = item && rules->acquire ? rules->acquire(item, rules->size, copies) : (void *)item;
    if (old && rules->relinquish) rules->relinquish(old, rules->size);
}

BOOL objrt_slot_is_dead(const SlotRules *rules, void **slot) {
    if (!objrt_slots_are_weak(rules)) return NO;
    id held = objc_loadWeakRetained((id *)slot);
    [held release];
    return !held;
}

BOOL objrt_slot_holds(const SlotRules *rules, void **slot, const void *item) {
    BOOL weak = objrt_slots_are_weak(rules);
    void *held = weak ? objc_loadWeakRetained((id *)slot) : *slot;
    BOOL equal = held == item || (held && item && rules->equal && rules->equal(held, item, rules->size));
    if (weak) [(id)held release];
    return equal;
}
