// An object in memory that the program brings is never taken for one that the runtime allocated,
// whatever lies before it and whatever lived at its address earlier.
#include "check.h"
#include <objc/objc-sync.h>
#include <sys/mman.h>
#include <unistd.h>

enum { WORDS = 4, KEEP = OBJC_ASSOCIATION_RETAIN_NONATOMIC };

static Class cls;

static void use_fully(id object) {
    id weak, value = class_createInstance(cls, 0);
    CHECK(objc_retain(object) == object && SEND(size_t, object, "retainCount") == 2);
    objc_release(object);
    CHECK(!objc_getAssociatedObject(object, &cls));
    objc_setAssociatedObject(object, &cls, value, KEEP);
    CHECK(objc_initWeak(&weak, object) == object);
    CHECK(!objc_sync_enter(object) && !objc_sync_exit(object));
    objc_destructInstance(object);
    CHECK(!weak && SEND(size_t, value, "retainCount") == 1);
    objc_release(value);
}

// The bytes before the object are a copy of those before a real instance, and must not change.
static void after_a_lookalike(char *place) {
    id real = class_createInstance(cls, 0);
    char before[16];
    memcpy(before, (char *)real - sizeof before, sizeof before);
    memcpy(place - sizeof before, before, sizeof before);
    memset(place, 0, WORDS * sizeof(id));
    object_setClass((id)place, cls);
    use_fully((id)place);
    CHECK(!memcmp(place - sizeof before, before, sizeof before));
    objc_release(real);
}

static void leave_without_destructing(void *memory) {
    id object = objc_constructInstance(cls, memset(memory, 0, WORDS * sizeof(id)));
    objc_retain(objc_retain(object));
    objc_setAssociatedObject(object, &cls, (id)cls, OBJC_ASSOCIATION_ASSIGN);
    memset(memory, 0, WORDS * sizeof(id));
}

int main(void) {
    cls = objc_allocateClassPair(objc_getClass("NSObject"), "Cell", 0);
    CHECK(class_addIvar(cls, "rest", (WORDS - 1) * sizeof(id), 3, "[3q]"));
    objc_registerClassPair(cls);
    objc_release(class_createInstance(cls, 0));

    size_t page = sysconf(_SC_PAGESIZE);
    char *guard = mmap(NULL, 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char *slab = guard + page;
    CHECK(!mprotect(slab, page, PROT_READ | PROT_WRITE));
    CHECK(!object_setClass((id)slab, cls));
    use_fully((id)slab);
    after_a_lookalike(slab + 64);
    after_a_lookalike(slab + 136);

    // One object may lie inside another, from its second word on.
    id host = class_createInstance(cls, 64);
    use_fully(objc_constructInstance(cls, (char *)host + 8));
    CHECK_EQUAL(SEND(size_t, host, "retainCount"), 1);

    // The memory of an instance of ours can hold a second one, and is then freed as usual.
    memset(objc_destructInstance(host), 0, WORDS * sizeof(id));
    use_fully(objc_constructInstance(cls, host));
    object_dispose(host);

    leave_without_destructing(slab);
    use_fully(objc_constructInstance(cls, slab));
    leave_without_destructing(slab);
    object_setClass((id)slab, cls);
    use_fully((id)slab);

    // Most allocators give the next instance this very block, after room for its header.
    char *block = malloc(16 + WORDS * sizeof(id));
    leave_without_destructing(block + 16);
    free(block);
    id next = class_createInstance(cls, 0);
    use_fully(next);
    object_dispose(next);
}
