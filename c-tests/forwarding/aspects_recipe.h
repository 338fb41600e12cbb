// How the Aspects library hooks a method, from public calls alone: an `aspects__` alias for the
// method, _objc_msgForward in its place, and a forwardInvocation: that runs the callbacks kept in
// associated objects. One object gets a `_Aspects_` subclass. As in the library, a selector is
// hooked at one class of a hierarchy at most. For one thread at a time.
#ifndef ASPECTS_RECIPE_H
#define ASPECTS_RECIPE_H

#include <objc/encoding.h>
#include <objc/invocation.h>
#include <objc/message.h>
#include <objc/objc-arc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { RECIPE_AFTER, RECIPE_INSTEAD, RECIPE_BEFORE } RecipePosition;

// Invoking the invocation runs the original method.
typedef void (*RecipeCallback)(id invocation, void *context);

enum { RECIPE_CALLBACKS = 8 };

// The extra bytes of an object that is associated with the target, under the alias.
typedef struct {
    int count;
    struct {
        RecipePosition position;
        RecipeCallback callback;
        void *context;
    } entries[RECIPE_CALLBACKS];
} RecipeList;

// Under this key, a class has the number of its selectors that are forwarded.
static char recipe_forwarded_key;

static inline SEL recipe_alias(SEL sel) {
    const char *name = sel_getName(sel);
    char alias[sizeof "aspects__" + strlen(name)];
    return sel_registerName(strcat(strcpy(alias, "aspects__"), name));
}

// The zeroed bytes that are kept with `owner` under `key`; made if `size` is not zero.
static inline void *recipe_storage(id owner, const void *key, size_t size) {
    id holder = objc_getAssociatedObject(owner, key);
    if (!holder && size) {
        holder = class_createInstance(objc_getClass("NSObject"), size);
        objc_setAssociatedObject(owner, key, holder, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
        objc_release(holder);
    }
    return holder ? object_getIndexedIvars(holder) : NULL;
}

static inline int recipe_run(RecipeList *lists[2], RecipePosition position, id invocation) {
    int runs = 0;
    for (int side = 0; side < 2; side++) {
        for (int i = 0; lists[side] && i < lists[side]->count; i++) {
            if (lists[side]->entries[i].position != position) continue;
            lists[side]->entries[i].callback(invocation, lists[side]->entries[i].context);
            runs++;
        }
    }
    return runs;
}

static inline void recipe_forward_invocation(id self, SEL _cmd, id invocation);

// The forwardInvocation: that an instance of `cls` would have without the recipe.
static inline IMP recipe_original_forwarder(Class cls, SEL forward) {
    for (;; cls = class_getSuperclass(cls)) {
        IMP imp = class_getMethodImplementation(cls, forward);
        if (imp != (IMP)recipe_forward_invocation) return imp;
        IMP *replaced = recipe_storage((id)cls, recipe_alias(forward), 0);
        if (replaced && *replaced) return *replaced;
    }
}

static inline void recipe_forward_invocation(id self, SEL _cmd, id invocation) {
    SEL alias = recipe_alias(objrt_invocationGetSelector(invocation));
    RecipeList *lists[2] = {NULL, recipe_storage(self, alias, 0)};
    for (Class cls = object_getClass(self); cls && !lists[0]; cls = class_getSuperclass(cls)) {
        lists[0] = recipe_storage((id)cls, alias, 0);
    }
    if (!class_respondsToSelector(object_getClass(self), alias)) {
        IMP original = recipe_original_forwarder(object_getClass(self), _cmd);
        ((void (*)(id, SEL, id))original)(self, _cmd, invocation);
        return;
    }
    objrt_invocationSetSelector(invocation, alias);
    recipe_run(lists, RECIPE_BEFORE, invocation);
    if (!recipe_run(lists, RECIPE_INSTEAD, invocation)) objrt_invocationInvoke(invocation);
    recipe_run(lists, RECIPE_AFTER, invocation);
}

static inline bool recipe_is_subclass(Class cls) { return strstr(class_getName(cls), "_Aspects_"); }

static inline Class recipe_class(id self, __attribute__((unused)) SEL _cmd) {
    return class_getSuperclass(object_getClass(self));
}

static inline Class recipe_move_to_subclass(id object) {
    Class cls = object_getClass(object);
    if (recipe_is_subclass(cls)) return cls;
    char name[strlen(class_getName(cls)) + sizeof "_Aspects_"];
    Class subclass = objc_lookUpClass(strcat(strcpy(name, class_getName(cls)), "_Aspects_"));
    if (!subclass) {
        subclass = objc_allocateClassPair(cls, name, 0);
        class_addMethod(subclass, sel_registerName("class"), (IMP)recipe_class, "#@:");
        objc_registerClassPair(subclass);
    }
    object_setClass(object, subclass);
    return subclass;
}

static inline void recipe_start_forwarding(Class cls, SEL sel) {
    SEL forward = sel_registerName("forwardInvocation:");
    Method method = class_getInstanceMethod(cls, sel);
    const char *types = method_getTypeEncoding(method);
    IMP imp = method_getImplementation(method);
    if (imp != _objc_msgForward && imp != _objc_msgForward_stret) {
        class_replaceMethod(cls, recipe_alias(sel), imp, types);
    }
    class_replaceMethod(cls, sel,
                        objrt_returnsInMemory(types) ? _objc_msgForward_stret : _objc_msgForward,
                        types);
    if (++*(int *)recipe_storage((id)cls, &recipe_forwarded_key, sizeof(int)) > 1) return;
    // NULL, if the class only inherits the method.
    *(IMP *)recipe_storage((id)cls, recipe_alias(forward), sizeof(IMP)) =
        class_replaceMethod(cls, forward, (IMP)recipe_forward_invocation, "v@:@");
}

static inline void recipe_stop_forwarding(Class cls, SEL sel) {
    SEL forward = sel_registerName("forwardInvocation:");
    Method alias = class_getInstanceMethod(cls, recipe_alias(sel));
    class_replaceMethod(cls, sel, method_getImplementation(alias), method_getTypeEncoding(alias));
    if (--*(int *)recipe_storage((id)cls, &recipe_forwarded_key, 0) > 0) return;
    class_replaceMethod(cls, forward, recipe_original_forwarder(cls, forward), "v@:@");
}

// `target` is a class, for all its instances, or one object. False if there is no such method, or
// no room for the callback.
static inline bool recipe_hook(id target, SEL sel, RecipePosition position, RecipeCallback callback,
                               void *context) {
    bool is_class = object_isClass(target);
    if (!class_respondsToSelector(is_class ? (Class)target : object_getClass(target), sel)) {
        return false;
    }
    RecipeList *list = recipe_storage(target, recipe_alias(sel), sizeof *list);
    if (list->count == RECIPE_CALLBACKS) return false;
    if (!list->count) {
        recipe_start_forwarding(is_class ? (Class)target : recipe_move_to_subclass(target), sel);
        if (!is_class) ++*(int *)recipe_storage(target, &recipe_forwarded_key, sizeof(int));
    }
    list->entries[list->count].position = position;
    list->entries[list->count].callback = callback;
    list->entries[list->count++].context = context;
    return true;
}

// Removes all of the target's callbacks on `sel`. The subclass stays as it is, for other objects.
static inline void recipe_unhook(id target, SEL sel) {
    if (!recipe_storage(target, recipe_alias(sel), 0)) return;
    objc_setAssociatedObject(target, recipe_alias(sel), nil, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    if (object_isClass(target)) {
        recipe_stop_forwarding((Class)target, sel);
    } else if (!--*(int *)recipe_storage(target, &recipe_forwarded_key, 0)) {
        object_setClass(target, class_getSuperclass(object_getClass(target)));
    }
}

#endif
