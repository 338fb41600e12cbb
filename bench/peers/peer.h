// Any Objective-C runtime, opened with dlopen, and the rows that are timed on it.
#ifndef PEER_H
#define PEER_H

#include <objc/accessors.h>
#include <objc/blocks.h>
#include <objc/message.h>
#include <objc/objc-arc.h>
#include <objc/objc-gcc.h>
#include <objc/objc-gnustep.h>
#include <objc/objc-sync.h>
#include <stdbool.h>

#include "../measure.h"

// The header makes this name a macro, which cannot name a field.
#undef objc_msgSend_stret

#define PEER_FUNCTIONS(F)                                                                            \
    F(sel_registerName) F(sel_getName) F(sel_isEqual) F(sel_registerTypedName)                       \
    F(sel_registerTypedName_np) F(sel_getTypedSelector) F(sel_getTypeEncoding) F(sel_getType_np)     \
    F(sel_copyTypedSelectorList) F(sel_copyTypes_np) F(sel_copyTypedSelectors_np) F(objc_getClass)   \
    F(objc_lookUpClass) F(objc_getMetaClass) F(objc_get_class) F(objc_getClassList)                  \
    F(objc_copyClassList) F(objc_allocateClassPair) F(objc_registerClassPair)                        \
    F(objc_disposeClassPair) F(objc_alloc_init) F(class_getName) F(class_getSuperclass)              \
    F(class_isMetaClass) F(class_getInstanceSize) F(class_getVersion) F(class_addMethod)             \
    F(class_replaceMethod) F(class_getInstanceMethod) F(class_getClassMethod)                        \
    F(class_getMethodImplementation) F(class_respondsToSelector) F(class_copyMethodList)             \
    F(class_addIvar) F(class_getInstanceVariable) F(class_copyIvarList) F(class_addProperty)         \
    F(class_replaceProperty) F(class_getProperty) F(class_copyPropertyList) F(class_addProtocol)     \
    F(class_conformsToProtocol) F(class_copyProtocolList) F(class_createInstance) F(method_getName)  \
    F(method_getImplementation) F(method_getTypeEncoding) F(method_getNumberOfArguments)             \
    F(method_copyReturnType) F(method_copyArgumentType) F(method_getReturnType)                      \
    F(method_getArgumentType) F(method_setImplementation) F(method_exchangeImplementations)          \
    F(method_getTypedSelector_np) F(ivar_getName) F(ivar_getOffset) F(ivar_getTypeEncoding)          \
    F(property_getName) F(property_getAttributes) F(property_copyAttributeValue)                     \
    F(property_copyAttributeList) F(objc_allocateProtocol) F(objc_registerProtocol)                  \
    F(objc_getProtocol) F(objc_copyProtocolList) F(protocol_addMethodDescription)                    \
    F(protocol_addProperty) F(protocol_addProtocol) F(protocol_getName) F(protocol_isEqual)          \
    F(protocol_conformsToProtocol) F(protocol_getMethodDescription)                                  \
    F(protocol_copyMethodDescriptionList) F(protocol_getProperty) F(protocol_copyPropertyList)       \
    F(protocol_copyProtocolList) F(object_getClass) F(object_setClass) F(object_getClassName)        \
    F(object_getIndexedIvars) F(object_getIvar) F(object_setIvar) F(object_getInstanceVariable)      \
    F(object_setInstanceVariable) F(object_copy) F(object_dispose) F(object_getRetainCount_np)       \
    F(objc_msg_lookup) F(objc_msg_lookup_super) F(objc_msg_lookup_sender) F(objc_msg_lookup2)        \
    F(objc_msgSend_stret) F(objc_get_slot) F(objc_get_slot2) F(objc_slot_lookup_version)             \
    F(objc_retain) F(objc_release) F(objc_retain_fast_np) F(objc_release_fast_np)                    \
    F(objc_storeStrong) F(objc_autorelease) F(objc_autoreleaseReturnValue)                           \
    F(objc_retainAutoreleasedReturnValue) F(objc_autoreleasePoolPush) F(objc_autoreleasePoolPop)     \
    F(objc_initWeak) F(objc_storeWeak) F(objc_destroyWeak) F(objc_copyWeak) F(objc_moveWeak)         \
    F(objc_loadWeak) F(objc_loadWeakRetained) F(objc_setAssociatedObject)                            \
    F(objc_getAssociatedObject) F(objc_removeAssociatedObjects) F(objc_sync_enter) F(objc_sync_exit) \
    F(objc_getProperty) F(objc_setProperty) F(objc_setProperty_atomic) F(objc_setProperty_nonatomic) \
    F(objc_getPropertyStruct) F(objc_setPropertyStruct) F(objc_copyStruct)                           \
    F(objc_getCppObjectAtomic) F(_Block_copy) F(_Block_release) F(_Block_object_assign)              \
    F(_Block_object_dispose) F(block_getType_np) F(objc_retainBlock) F(imp_implementationWithBlock)  \
    F(imp_getBlock) F(imp_removeBlock) F(objc_sizeof_type) F(objc_alignof_type)                      \
    F(objc_promoted_size) F(objc_skip_typespec) F(objc_skip_argspec) F(objc_skip_offset)             \
    F(objc_skip_type_qualifiers) F(objc_get_type_qualifiers) F(objc_layout_structure)                \
    F(objc_layout_structure_next_member) F(objc_mutex_allocate) F(objc_mutex_lock)                   \
    F(objc_mutex_trylock) F(objc_mutex_unlock) F(objc_condition_allocate) F(objc_condition_signal)   \
    F(objc_condition_broadcast) F(objc_thread_id) F(objc_thread_set_data) F(objc_thread_get_data)    \
    F(objc_malloc) F(objc_free)

// A function that the runtime lacks is NULL.
extern struct peer {
#define DECLARE(name) __typeof__(name) *name;
    PEER_FUNCTIONS(DECLARE)
#undef DECLARE
    IMP send;
    void *stack_block_class;
    Class root;
} peer;

// GCC's runtime has no objc_msgSend, and sends in two steps.
#define SEND(type, receiver, sel, ...) \
    ((type)(peer.send ? peer.send : peer.objc_msg_lookup(receiver, sel)))(receiver, sel, ##__VA_ARGS__)

struct row {
    const char *name;
    double (*measure)(void);  // Zero if the runtime cannot do it.
    double goal;              // The most that objrt should take, as a share of the best peer.
};

extern const struct row ROWS[];
extern const size_t ROW_COUNT;

enum { MOST_FUNCTIONS = 256 };

// Times single functions, one after another. Each has the same index on every runtime.
void time_functions(const char **names, double *figures);

// Whether a row's name has the text of the variable ONLY, if that is set.
bool is_wanted(const char *name);

void write_chart(const char *path, const double *shares);

#endif
