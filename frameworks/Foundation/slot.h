// A slot is a word in which a collection keeps one item, as its NSPointerFunctions say. An empty slot is
// zero. Beside this Base a weak variable can be moved bytewise, so every slot can.

#import <Foundation/Foundation.h>

#pragma GCC visibility push(hidden)

// The layout of the ivar in which Base 1.31 keeps pointer functions. It has no getter for the options.
typedef struct {
    void *(*acquire)(const void *, NSUInteger (*size)(const void *), BOOL copies);
    NSString *(*describe)(const void *);
    NSUInteger (*hash)(const void *, NSUInteger (*size)(const void *));
    BOOL (*equal)(const void *, const void *, NSUInteger (*size)(const void *));
    void (*relinquish)(const void *, NSUInteger (*size)(const void *));
    NSUInteger (*size)(const void *);
    NSPointerFunctionsOptions options;
} SlotRules;

// Nil gives the rules for strong objects.
SlotRules objrt_slot_rules(NSPointerFunctions *functions);
NSPointerFunctions *objrt_slot_functions(const SlotRules *rules);

static inline BOOL objrt_slots_are_weak(const SlotRules *rules) {
    return (rules->options & 0xFF) == NSPointerFunctionsWeakMemory;
}

static inline BOOL objrt_slots_hold_objects(const SlotRules *rules) {
    NSPointerFunctionsOptions personality = rules->options & 0xFF00;
    return objrt_slots_are_weak(rules) || personality == NSPointerFunctionsObjectPersonality ||
           personality == NSPointerFunctionsObjectPointerPersonality;
}

// A weak item is autoreleased.
void *objrt_slot_read(const SlotRules *rules, void **slot);
// Gives up the item that was there. NULL empties the slot.
void objrt_slot_write(const SlotRules *rules, void **slot, const void *item);

// These two keep no weak item alive.
BOOL objrt_slot_is_dead(const SlotRules *rules, void **slot);
BOOL objrt_slot_holds(const SlotRules *rules, void **slot, const void *item);

#pragma GCC visibility pop
