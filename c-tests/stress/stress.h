// What the parts of the stress program share. Every method returns its argument plus one, and
// counts that it ran; every hook lets the call through exactly once.
#ifndef STRESS_H
#define STRESS_H

#include "check.h"
#include <objc/aspects.h>
#include <pthread.h>
#include <stdatomic.h>

enum { CLASSES = 4, SELECTORS = 3, OBJECTS = 16 };

// Base, Middle, Leaf below it, and Sibling below Base. They live for ever.
extern Class classes[CLASSES];
// Only the search for instances uses it.
extern Class sought_class;
extern SEL selectors[SELECTORS];

// What has been made and not yet ended. Each is back at zero between rounds.
extern _Atomic long live_objects, live_hooks;

// This thread's seeded generator.
extern _Thread_local unsigned random_state;
static inline unsigned pick(unsigned count) { return rand_r(&random_state) / 16 % count; }

// world.c: the shared classes and objects.
void make_world(void);
void empty_world(void);
id new_object(Class cls);
id retain_shared_object(void);
long base_method(id self, SEL sel, long value);
void checked_send(id object, SEL sel);
void replace_shared_object(void);
void load_weak_reference(void);

// hooks.c
aspect_token_t add_hook(Class cls, id object, SEL sel);
void add_guard(Class cls, SEL sel);
void swap_shared_hook(aspect_token_t token);
void remove_shared_hooks(void);
extern _Thread_local long guard_runs;

// actions.c: does one random thing.
void act(void);
extern bool is_forked_child;

// throwing.cc, if it is linked: throws a C++ exception, and gives whether a send threw one.
__attribute__((weak)) void throw_exception(void);
__attribute__((weak)) bool send_throws(id object, SEL sel, long value);

// The arguments that ask the method, or the guard, to throw.
enum { METHOD_THROWS = -1, GUARD_THROWS = -2 };

#endif
