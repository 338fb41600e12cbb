// Any Objective-C runtime, opened with dlopen, and the rows that are timed on it.
#ifndef PEER_H
#define PEER_H

#include <objc/objc-arc.h>
#include <objc/objc-sync.h>
#include <stdbool.h>

#include "../measure.h"

#define PEER_FUNCTIONS(F)                                                                      \
    F(sel_registerName) F(objc_getClass) F(objc_allocateClassPair) F(objc_registerClassPair)   \
    F(class_addMethod) F(class_getInstanceMethod) F(class_respondsToSelector)                  \
    F(method_setImplementation) F(class_createInstance) F(object_dispose) F(objc_retain)       \
    F(objc_release) F(objc_autorelease) F(objc_autoreleasePoolPush) F(objc_autoreleasePoolPop) \
    F(objc_initWeak) F(objc_loadWeakRetained) F(objc_setAssociatedObject)                      \
    F(objc_getAssociatedObject) F(objc_sync_enter) F(objc_sync_exit)

// A function that the runtime lacks is NULL.
extern struct peer {
#define DECLARE(name) __typeof__(name) *name;
    PEER_FUNCTIONS(DECLARE)
#undef DECLARE
    IMP send;
    IMP (*look_up)(id, SEL);
    Class root;
} peer;

// GCC's runtime has no objc_msgSend, and sends in two steps.
#define SEND(type, receiver, sel, ...) \
    ((type)(peer.send ? peer.send : peer.look_up(receiver, sel)))(receiver, sel, ##__VA_ARGS__)

struct row {
    const char *name;
    double (*measure)(void);  // Zero if the runtime cannot do it.
    double goal;              // The most that objrt should take, as a share of the best peer.
};

extern const struct row ROWS[];
extern const size_t ROW_COUNT;

void write_chart(const char *path, const double *shares);

#endif
