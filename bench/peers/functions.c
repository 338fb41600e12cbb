// The functions that a program may call in a loop, and that no row times. Each result is checked.
#include <string.h>

#include "subjects.h"

static const char **next_name;
static double *next_figure;

// Times a condition that must hold, if the runtime has the function and `is_possible`.
#define TIME_IF(is_possible, function, detail, ...)                            \
    do {                                                                       \
        *next_name++ = #function detail;                                       \
        if ((is_possible) && peer.function && is_wanted(#function detail))     \
            *next_figure = BEST_OF(12, 1000, VERIFY((__VA_ARGS__)));           \
        next_figure++;                                                         \
    } while (0)

#define TIME(...) TIME_IF(true, __VA_ARGS__)

static void time_selectors(void) {
    SEL sel = nth_selector(0), other = nth_selector(1), found[4];
    SEL (*typed_name)(const char *, const char *) = peer.sel_registerTypedName ?: peer.sel_registerTypedName_np;
    SEL typed = typed_name("step0:", STEP_TYPES);
    const char *types[4];
    unsigned count;
    TIME(sel_getName, "", peer.sel_getName(sel)[0] == 's');
    TIME(sel_isEqual, "", !peer.sel_isEqual(sel, other));
    TIME(sel_registerTypedName, "", peer.sel_registerTypedName("step0:", STEP_TYPES));
    TIME(sel_registerTypedName_np, "", peer.sel_registerTypedName_np("step0:", STEP_TYPES));
    TIME(sel_getTypeEncoding, "", peer.sel_getTypeEncoding(typed));
    TIME(sel_getType_np, "", peer.sel_getType_np(typed));
    TIME(sel_copyTypedSelectorList, "", freed(peer.sel_copyTypedSelectorList("step0:", &count)));
    TIME(sel_copyTypes_np, "", peer.sel_copyTypes_np("step0:", types, 4));
    TIME(sel_copyTypedSelectors_np, "", peer.sel_copyTypedSelectors_np("step0:", found, 4));
}

static bool make_and_dispose_of_class(void) {
    Class cls = peer.objc_allocateClassPair(peer.root, "BriefClass", 0);
    if (!cls) return false;
    peer.objc_registerClassPair(cls);
    peer.objc_disposeClassPair(cls);
    return true;
}

static void time_classes(void) {
    static Class all[256];
    for (int i = 0; i < 100; i++) subclass(peer.root, 0, 0, 0);
    Class cls = subclass(peer.root, 0, 0, 0);
    int total = peer.objc_getClassList(NULL, 0);
    VERIFY(total <= (int)COUNT_OF(all));
    const char *name = strdup(peer.class_getName(cls));
    unsigned count;
    TIME(objc_lookUpClass, "", peer.objc_lookUpClass(name) == cls);
    TIME(objc_lookUpClass, ", missing", !peer.objc_lookUpClass("AbsentClass"));
    TIME(objc_getClass, ", missing", !peer.objc_getClass("AbsentClass"));
    TIME(objc_get_class, "", peer.objc_get_class(name) == cls);
    TIME(objc_getMetaClass, "", peer.objc_getMetaClass(name));
    TIME(objc_getClassList, "", peer.objc_getClassList(all, total) == total);
    TIME(objc_copyClassList, "", freed(peer.objc_copyClassList(&count)));
    TIME(class_getName, "", peer.class_getName(cls));
    TIME(class_getSuperclass, "", peer.class_getSuperclass(cls) == peer.root);
    TIME(class_isMetaClass, "", !peer.class_isMetaClass(cls));
    TIME(class_getInstanceSize, "", peer.class_getInstanceSize(cls) == sizeof(id));
    TIME(class_getVersion, "", peer.class_getVersion(cls) >= 0);
    // GCC's runtime disposes only of a class that has not been registered.
    TIME_IF(peer.send, objc_disposeClassPair, ", and make", make_and_dispose_of_class());
}

static void time_methods(void) {
    Class cls = subclass(peer.root, 0, 1, 20);
    SEL sel = nth_selector(10), absent = nth_selector(20), of_class = nth_selector(21), wide = named("put:at:in:");
    peer.class_addMethod(((id)cls)->isa, of_class, (IMP)up, STEP_TYPES);
    peer.class_addMethod(cls, wide, (IMP)up, "@48@0:8@16{Point=dd}24^v40");
    VERIFY(SEND(Step, instance(cls), sel, 0) == 1);
    Method method = peer.class_getInstanceMethod(cls, sel), other = peer.class_getInstanceMethod(cls, wide);
    Method neighbour = peer.class_getInstanceMethod(cls, nth_selector(11));
    char type[32];
    TIME(class_getInstanceMethod, ", missing", !peer.class_getInstanceMethod(cls, absent));
    TIME(class_getClassMethod, "", peer.class_getClassMethod(cls, of_class));
    TIME(class_addMethod, ", present", !peer.class_addMethod(cls, sel, (IMP)up, STEP_TYPES));
    TIME(method_getName, "", peer.method_getName(method));
    TIME(method_getImplementation, "", peer.method_getImplementation(method) == (IMP)up);
    TIME(method_getTypeEncoding, "", peer.method_getTypeEncoding(method));
    TIME(method_getTypedSelector_np, "", peer.method_getTypedSelector_np(method));
    TIME(method_getNumberOfArguments, "", peer.method_getNumberOfArguments(method) == 3);
    TIME(method_getNumberOfArguments, ", a struct", peer.method_getNumberOfArguments(other) == 5);
    TIME(method_copyReturnType, "", freed(peer.method_copyReturnType(method)));
    TIME(method_copyArgumentType, "", freed(peer.method_copyArgumentType(method, 2)));
    TIME(method_getReturnType, "", peer.method_getReturnType(method, type, sizeof type), *type == 'q');
    TIME(method_getArgumentType, "", peer.method_getArgumentType(method, 2, type, sizeof type), *type);
    TIME(class_replaceMethod, "", peer.class_replaceMethod(cls, sel, (IMP)up, STEP_TYPES) == (IMP)up);
    TIME(method_exchangeImplementations, "", peer.method_exchangeImplementations(method, neighbour), true);
}

struct box {
    long corners[4];
};

static struct box unit_box(UNUSED id self, UNUSED SEL sel) { return (struct box){{0, 0, 1, 1}}; }
static id allocate(id cls, UNUSED SEL sel) { return peer.class_createInstance((Class)cls, 0); }
static id initialize(id self, UNUSED SEL sel) { return self; }

static void time_sends(void) {
    Class cls = subclass(peer.root, 0, 0, 0);
    SEL box = named("box");
    peer.class_addMethod(((id)cls)->isa, named("alloc"), (IMP)allocate, "@16@0:8");
    peer.class_addMethod(cls, named("init"), (IMP)initialize, "@16@0:8");
    peer.class_addMethod(cls, box, (IMP)unit_box, "{box=[4q]}16@0:8");
    id object = instance(cls);
    struct box (*send)(id, SEL) = (struct box (*)(id, SEL))peer.objc_msgSend_stret;
    TIME(objc_msgSend_stret, "", send(object, box).corners[3] == 1);
    TIME(objc_alloc_init, ", and dispose", peer.object_dispose(peer.objc_alloc_init(cls)), true);
}

static void time_look_ups(void) {
    id object = stepper();
    Class cls = object->isa;
    SEL sel = nth_selector(0);
    struct objc_super above = {object, cls};
    uint64_t version;
    TIME(objc_msg_lookup, "", peer.objc_msg_lookup(object, sel) == (IMP)up);
    TIME(objc_msg_lookup, ", nil", peer.objc_msg_lookup(nil, sel));
    TIME(objc_msg_lookup_super, "", peer.objc_msg_lookup_super(&above, sel) == (IMP)up);
    TIME(objc_msg_lookup_sender, "", peer.objc_msg_lookup_sender(&object, sel, nil));
    TIME(objc_msg_lookup2, "", peer.objc_msg_lookup2(&object, sel) == (IMP)up);
    TIME(objc_get_slot, "", peer.objc_get_slot(cls, sel)->method == (IMP)up);
    TIME(objc_get_slot2, "", peer.objc_get_slot2(cls, sel, &version)->method == (IMP)up);
    TIME(objc_slot_lookup_version, "", peer.objc_slot_lookup_version(&object, sel, &version)->method == (IMP)up);
}

static void time_objects(void) {
    Class cls = class_with_ivars();
    // For object_copy, libobjc2 takes the whole size and the others the extra bytes.
    size_t size = peer.class_getInstanceSize(cls);
    id object = peer.class_createInstance(cls, size), value = stepper();
    Ivar ivar = peer.class_getInstanceVariable(cls, "_owner");
    void *found;
    unsigned count;
    peer.object_setIvar(object, ivar, value);
    TIME(object_getClass, "", peer.object_getClass(object) == cls);
    TIME(object_getClassName, "", peer.object_getClassName(object));
    TIME(object_getIndexedIvars, "", peer.object_getIndexedIvars(object));
    TIME(object_setIvar, "", peer.object_setIvar(object, ivar, value), true);
    TIME(object_getIvar, "", peer.object_getIvar(object, ivar) == value);
    TIME(object_setInstanceVariable, "", peer.object_setInstanceVariable(object, "_owner", &value));
    TIME(object_getInstanceVariable, "", peer.object_getInstanceVariable(object, "_owner", &found));
    TIME(object_copy, ", and dispose", peer.object_dispose(peer.object_copy(object, size)), true);
    TIME(class_getInstanceVariable, "", peer.class_getInstanceVariable(cls, "_owner") == ivar);
    TIME(class_getInstanceVariable, ", missing", !peer.class_getInstanceVariable(cls, "_absent"));
    TIME(class_copyIvarList, "", freed(peer.class_copyIvarList(cls, &count)) && count == FIELD_COUNT);
    TIME(ivar_getName, "", peer.ivar_getName(ivar));
    TIME(ivar_getOffset, "", peer.ivar_getOffset(ivar) > 0);
    TIME(ivar_getTypeEncoding, "", peer.ivar_getTypeEncoding(ivar));
}

static const objc_property_attribute_t ATTRIBUTES[] = {{"T", "@\"NSString\""}, {"&", ""}, {"N", ""}, {"V", "_owner"}};

static void time_properties(void) {
    Class cls = class_with_ivars();
    for (int i = 0; peer.class_addProperty && i < FIELD_COUNT; i++)
        peer.class_addProperty(cls, FIELDS[i], ATTRIBUTES, COUNT_OF(ATTRIBUTES));
    objc_property_t property = peer.class_getProperty(cls, "owner");
    unsigned count;
    TIME_IF(property, class_getProperty, "", peer.class_getProperty(cls, "owner") == property);
    TIME_IF(property, class_copyPropertyList, "", freed(peer.class_copyPropertyList(cls, &count)));
    TIME_IF(property, property_getName, "", peer.property_getName(property));
    TIME_IF(property, property_getAttributes, "", peer.property_getAttributes(property));
    TIME_IF(property, property_copyAttributeValue, "", freed(peer.property_copyAttributeValue(property, "V")));
    TIME_IF(property, property_copyAttributeList, "", freed(peer.property_copyAttributeList(property, &count)));
    TIME_IF(property, class_replaceProperty, "", peer.class_replaceProperty(cls, "owner", ATTRIBUTES, COUNT_OF(ATTRIBUTES)), true);
}

// It has eight methods, and as many properties. Nil if the runtime cannot make protocols.
static Protocol *new_protocol(const char *name, Protocol *parent) {
    if (!peer.objc_allocateProtocol) return nil;
    Protocol *protocol = peer.objc_allocateProtocol(name);
    for (int i = 0; i < FIELD_COUNT; i++) {
        peer.protocol_addMethodDescription(protocol, nth_selector(i), STEP_TYPES, YES, YES);
        peer.protocol_addProperty(protocol, FIELDS[i], ATTRIBUTES, COUNT_OF(ATTRIBUTES), YES, YES);
    }
    if (parent) peer.protocol_addProtocol(protocol, parent);
    peer.objc_registerProtocol(protocol);
    return protocol;
}

static void time_protocols(void) {
    Protocol *parent = new_protocol("Readable", nil), *other = new_protocol("Printable", nil);
    Protocol *it = new_protocol("Editable", parent);
    Class cls = subclass(peer.root, 0, 0, 0);
    if (it) peer.class_addProtocol(cls, it);
    SEL sel = nth_selector(4);
    unsigned count;
    TIME_IF(it, objc_getProtocol, "", peer.objc_getProtocol("Editable") == it);
    TIME_IF(it, objc_copyProtocolList, "", freed(peer.objc_copyProtocolList(&count)));
    TIME_IF(it, class_conformsToProtocol, ", inherited", peer.class_conformsToProtocol(cls, parent));
    TIME_IF(it, class_conformsToProtocol, ", no", !peer.class_conformsToProtocol(cls, other));
    TIME_IF(it, class_copyProtocolList, "", freed(peer.class_copyProtocolList(cls, &count)));
    TIME_IF(it, protocol_getName, "", peer.protocol_getName(it));
    TIME_IF(it, protocol_isEqual, "", !peer.protocol_isEqual(it, other));
    TIME_IF(it, protocol_conformsToProtocol, "", peer.protocol_conformsToProtocol(it, parent));
    TIME_IF(it, protocol_getMethodDescription, "", peer.protocol_getMethodDescription(it, sel, YES, YES).name);
    TIME_IF(it, protocol_copyMethodDescriptionList, "", freed(peer.protocol_copyMethodDescriptionList(it, YES, YES, &count)));
    TIME_IF(it, protocol_getProperty, "", peer.protocol_getProperty(it, "owner", YES, YES));
    TIME_IF(it, protocol_copyPropertyList, "", freed(peer.protocol_copyPropertyList(it, &count)));
    TIME_IF(it, protocol_copyProtocolList, "", freed(peer.protocol_copyProtocolList(it, &count)));
}

static void time_references(void) {
    id objects[] = {stepper(), stepper()}, object = objects[0], strong = nil, weak = nil, copy, moved;
    void *pool = peer.objc_autoreleasePoolPush ? peer.objc_autoreleasePoolPush() : NULL;
    TIME(objc_retain_fast_np, ", and release", peer.objc_release_fast_np(peer.objc_retain_fast_np(object)), true);
    TIME(object_getRetainCount_np, "", peer.object_getRetainCount_np(object) == 1);
    TIME(objc_storeStrong, "", peer.objc_storeStrong(&strong, objects[pass & 1]), strong == objects[pass & 1]);
    TIME(objc_autoreleasePoolPush, ", and pop", peer.objc_autoreleasePoolPop(peer.objc_autoreleasePoolPush()), true);
    TIME(objc_autoreleaseReturnValue, ", and retain",
         peer.objc_retainAutoreleasedReturnValue(peer.objc_autoreleaseReturnValue(object)) == object);
    TIME(objc_storeWeak, "", peer.objc_storeWeak(&weak, objects[pass & 1]) == objects[pass & 1]);
    if (peer.objc_storeWeak) peer.objc_storeWeak(&weak, object);
    TIME(objc_loadWeak, "", peer.objc_loadWeak(&weak) == object);
    TIME(objc_initWeak, ", and destroy", peer.objc_initWeak(&copy, object), peer.objc_destroyWeak(&copy), true);
    TIME(objc_copyWeak, ", and destroy", peer.objc_copyWeak(&copy, &weak), peer.objc_destroyWeak(&copy), true);
    TIME(objc_moveWeak, ", and back", peer.objc_moveWeak(&moved, &weak), peer.objc_moveWeak(&weak, &moved), weak);
    if (peer.objc_destroyWeak) peer.objc_destroyWeak(&weak);
    if (pool) peer.objc_autoreleasePoolPop(pool);
}

static void time_associations(void) {
    id owner = stepper(), bare = stepper(), value = stepper();
    if (peer.objc_setAssociatedObject) peer.objc_setAssociatedObject(owner, &peer, value, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    TIME(objc_getAssociatedObject, "", peer.objc_getAssociatedObject(owner, &peer) == value);
    TIME(objc_getAssociatedObject, ", missing", !peer.objc_getAssociatedObject(bare, &peer));
    TIME(objc_setAssociatedObject, ", assign", peer.objc_setAssociatedObject(owner, FIELDS, value, OBJC_ASSOCIATION_ASSIGN), true);
    TIME(objc_setAssociatedObject, ", atomic", peer.objc_setAssociatedObject(owner, &value, value, OBJC_ASSOCIATION_RETAIN), true);
    TIME(objc_removeAssociatedObjects, ", and set", peer.objc_setAssociatedObject(owner, &peer, value, OBJC_ASSOCIATION_RETAIN_NONATOMIC),
         peer.objc_removeAssociatedObjects(owner), true);
}

static void copy_long(void *to, const void *from) { *(long *)to = *(const long *)from; }

static void time_accessors(void) {
    id owner = instance(class_with_ivars()), values[] = {stepper(), stepper()};
    ptrdiff_t offset = peer.ivar_getOffset(peer.class_getInstanceVariable(owner->isa, "_owner"));
    long from[4] = {1, 2, 3, 4}, to[4];
    // GCC's setter sends retain and release, which its root class lacks.
    bool counts = peer.objc_retain;
    TIME_IF(counts, objc_setProperty, "", peer.objc_setProperty(owner, NULL, offset, values[pass & 1], NO, 0), true);
    TIME(objc_setProperty_nonatomic, "", peer.objc_setProperty_nonatomic(owner, NULL, values[pass & 1], offset), true);
    TIME_IF(counts, objc_getProperty, "", peer.objc_getProperty(owner, NULL, offset, NO) != owner);
    TIME(objc_getPropertyStruct, "", peer.objc_getPropertyStruct(to, from, sizeof to, YES, NO), to[3] == 4);
    TIME(objc_setPropertyStruct, "", peer.objc_setPropertyStruct(to, from, sizeof to, YES, NO), to[3] == 4);
    TIME(objc_copyStruct, "", peer.objc_copyStruct(to, from, sizeof to, YES, NO), to[3] == 4);
    TIME(objc_getCppObjectAtomic, "", peer.objc_getCppObjectAtomic(to, from, copy_long), to[0] == 1);
}

static void time_blocks(void) {
    enum { CAPTURED_OBJECT = 3 };
    struct adder literal = adder_on_stack(1);
    id block = peer.imp_getBlock ? peer._Block_copy(&literal) : nil, object = stepper(), field;
    IMP imp = block ? peer.imp_implementationWithBlock(block) : NULL;
    TIME_IF(block, _Block_copy, ", on the heap", peer._Block_release(peer._Block_copy(block)), true);
    TIME_IF(block, objc_retainBlock, ", and release", peer.objc_release(peer.objc_retainBlock(block)), true);
    TIME_IF(block, _Block_object_assign, ", and dispose", peer._Block_object_assign(&field, object, CAPTURED_OBJECT),
            peer._Block_object_dispose(field, CAPTURED_OBJECT), field == object);
    TIME_IF(block, block_getType_np, "", peer.block_getType_np(block));
    TIME_IF(block, imp_getBlock, "", peer.imp_getBlock(imp) == block);
}

static int count_fields(const char *type) {
    struct objc_struct_layout layout;
    int count = 0;
    peer.objc_layout_structure(type, &layout);
    while (peer.objc_layout_structure_next_member(&layout)) count++;
    return count;
}

static void time_encodings(void) {
    static const char RECTANGLE[] = "{Rectangle={Point=dd}{Size=dd}}";
    TIME(objc_sizeof_type, "", peer.objc_sizeof_type(STEP_TYPES) == 8);
    TIME(objc_sizeof_type, ", a pointer", peer.objc_sizeof_type("^v16") == 8);
    TIME(objc_sizeof_type, ", a struct", peer.objc_sizeof_type(RECTANGLE) == 32);
    TIME(objc_alignof_type, "", peer.objc_alignof_type(STEP_TYPES) == 8);
    TIME(objc_promoted_size, "", peer.objc_promoted_size("i") == 8);
    TIME(objc_skip_typespec, "", *peer.objc_skip_typespec(STEP_TYPES) == '2');
    TIME(objc_skip_typespec, ", a struct", !*peer.objc_skip_typespec(RECTANGLE));
    TIME(objc_skip_argspec, "", *peer.objc_skip_argspec(STEP_TYPES) == '@');
    TIME(objc_skip_offset, "", *peer.objc_skip_offset("24@0:8") == '@');
    TIME(objc_skip_type_qualifiers, "", *peer.objc_skip_type_qualifiers("r*16") == '*');
    TIME(objc_get_type_qualifiers, "", peer.objc_get_type_qualifiers("r*16") == 1);
    TIME(objc_layout_structure, ", and walk", count_fields("{Record=iq@d}") == 4);
}

static void time_threads_and_locks(void) {
    objc_mutex_t mutex = peer.objc_mutex_allocate ? peer.objc_mutex_allocate() : NULL;
    objc_condition_t condition = mutex ? peer.objc_condition_allocate() : NULL;
    if (peer.objc_thread_set_data) peer.objc_thread_set_data(&peer);
    TIME(objc_mutex_lock, ", and unlock", peer.objc_mutex_lock(mutex) == 1 && peer.objc_mutex_unlock(mutex) == 0);
    TIME(objc_mutex_trylock, ", and unlock", peer.objc_mutex_trylock(mutex) == 1 && peer.objc_mutex_unlock(mutex) == 0);
    TIME(objc_condition_signal, "", peer.objc_condition_signal(condition) == 0);
    TIME(objc_condition_broadcast, "", peer.objc_condition_broadcast(condition) == 0);
    TIME(objc_thread_id, "", peer.objc_thread_id());
    TIME(objc_thread_get_data, "", peer.objc_thread_get_data() == &peer);
    TIME(objc_malloc, ", and free", peer.objc_free(peer.objc_malloc(32)), true);
}

void time_functions(const char **names, double *figures) {
    next_name = names, next_figure = figures;
    time_selectors();
    time_classes();
    time_methods();
    time_sends();
    time_look_ups();
    time_objects();
    time_properties();
    time_protocols();
    time_references();
    time_associations();
    time_accessors();
    time_blocks();
    time_encodings();
    time_threads_and_locks();
    VERIFY(next_name < names + MOST_FUNCTIONS);
}
