// Freeing a long list, each node from the one before it, takes no more stack when it is hooked.
#include "arrangements.h"
#include "mortal.h"
#include "stacks.h"

enum { NODES = 50000, SPARE = 256 << 10 };

struct node {
    Class isa;
    id next;
};

static Class cls;
static SEL unlink_sel;
static char *top, *deepest;

static void unlink_next(METHOD) {
    deepest = __builtin_frame_address(0);
    objc_release(((struct node *)self)->next);
    KEEP_FRAME();
}

static void dealloc(METHOD) {
    CALL(void, self, unlink_sel);
    SEND_SUPER(void, "Mortal");
}

static void *free_a_list(UNUSED void *nothing) {
    id head = nil;
    for (int i = 0; i < NODES; i++) {
        struct node *node = (struct node *)class_createInstance(cls, sizeof(id));
        node->next = head, head = (id)node;
    }
    top = __builtin_frame_address(0);
    deaths = 0;
    objc_release(head);
    CHECK_EQUAL(deaths, NODES);
    return NULL;
}

int main(void) {
    mortal_class();
    cls = make_class("Mortal", "Node");
    ADD_METHOD(cls, "dealloc", dealloc, "v@:");
    ADD_METHOD(cls, "unlink", unlink_next, "v@:");
    unlink_sel = sel_registerName("unlink");
    run_thread(free_a_list, 256 << 20);
    size_t unhooked = top - deepest;

    struct hooks on_dealloc = install((id)cls, "dealloc", "b", watch);
    FOR_EACH_ARRANGEMENT(letters) {
        if (!is_in_place(letters)) continue;
        struct hooks hooks = install((id)cls, "unlink", letters, watch);
        run_thread(free_a_list, unhooked + SPARE);
        CHECK_EQUAL(take_runs(), NODES * (1 + hooks.count));
        uninstall(hooks);
    }
    uninstall(on_dealloc);
}
