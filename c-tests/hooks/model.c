// Random sequences of hook, remove, swizzle, add method, observe, set class, release and send,
// with each call's trail compared to that of a simple model. An argument gives another first seed.
#include "literal.h"
#include "trail.h"

enum { SEEDS = 60, STEPS = 250, CLASSES = 10, OBJECTS = 4, SELECTORS = 2, NONE = -1 };

// An IMP. It notes its number, then runs the body that it swizzled, or else calls `super`.
typedef struct Body {
    int number, owner, selector;
    struct Body *swizzled;
    IMP imp, original;
} Body;

typedef struct {
    int number, cls, object, selector, releases;
    unsigned options;
    bool is_installed, has_run;
    aspect_token_t token;
} Hook;

static struct { Class real; int parent; Body *methods[SELECTORS]; } classes[CLASSES];
static struct { id real; int cls; } objects[OBJECTS];
static Body bodies[STEPS + SELECTORS];
static Hook hooks[STEPS];
static int class_count, body_count, hook_count;
static SEL selectors[SELECTORS];
static unsigned seed, state;
static char actual[8192], expected[8192];

static int pick(int count) { return rand_r(&state) / 16 % count; }

static void append(char *to, char kind, int number) {
    sprintf(to + strlen(to), "%c%d ", kind, number);
}

static bool inherits(int cls, int ancestor) {
    return cls != NONE && (cls == ancestor || inherits(classes[cls].parent, ancestor));
}

// The model: one dispatch, with the hooks that were there when it began.
typedef struct { Hook *hooks[STEPS]; int count, owner, selector; } Dispatch;

static void predict(int cls, int selector, int object);

static bool is_due(Hook *hook, unsigned position) {
    if ((hook->options & AspectPositionFilter) != position || hook->has_run) return false;
    if (hook->options & ONCE) hook->has_run = true, hook->is_installed = false;
    append(expected, 'h', hook->number);
    return true;
}

static void predict_from(Dispatch *call, int next) {
    for (; next < call->count; next++) {
        if (!is_due(call->hooks[next], INSTEAD)) continue;
        // An instead hook runs the original never (1 in 8), twice (1 in 32) or once.
        int number = call->hooks[next]->number;
        if (number % 8 != 7) predict_from(call, next + 1);
        if (number % 32 == 9) predict_from(call, next + 1);
        return;
    }
    for (Body *body = classes[call->owner].methods[call->selector]; body; body = body->swizzled) {
        append(expected, 'b', body->number);
    }
    if (call->owner) predict(classes[call->owner].parent, call->selector, NONE);
}

static void predict(int cls, int selector, int object) {
    Dispatch call = {.owner = cls, .selector = selector};
    while (!classes[call.owner].methods[selector]) call.owner = classes[call.owner].parent;
    for (int own = 0; own < 2; own++) {
        for (Hook *hook = hooks; hook < hooks + hook_count; hook++) {
            bool applies = own ? object != NONE && hook->object == object
                               : inherits(cls, hook->cls) && inherits(hook->cls, call.owner);
            if (applies && hook->is_installed && hook->selector == selector) {
                call.hooks[call.count++] = hook;
            }
        }
    }
    for (int i = 0; i < call.count; i++) is_due(call.hooks[i], BEFORE);
    predict_from(&call, 0);
    for (int i = 0; i < call.count; i++) is_due(call.hooks[i], AFTER);
}

// The real thing.
static void run_body(Literal *block, id self) {
    Body *body = block->captured;
    append(actual, 'b', body->number);
    if (body->swizzled) {
        ((void (*)(id, SEL))body->original)(self, selectors[body->selector]);
    } else if (body->owner) {
        send_super(self, selectors[body->selector], classes[body->owner].real);
    }
}

static void run_hook(aspect_info_t *info, void *context) {
    int number = ((Hook *)context)->number;
    append(actual, 'h', number);
    if (number % 8 != 7) aspect_invokeOriginal(info);
    if (number % 32 == 9) aspect_invokeOriginal(info);
}

static void release_hook(void *context) { ((Hook *)context)->releases++; }
static Class disguise(METHOD) { return classes[0].real; }

// Adds a method if the class has none of its own, and otherwise swizzles the one that it has.
static void add_body(int cls, int selector) {
    Body *body = &bodies[body_count], **method = &classes[cls].methods[selector];
    *body = (Body){.number = body_count++, .owner = cls, .selector = selector, .swizzled = *method};
    body->imp = imp_implementationWithBlock(BLOCK(run_body, "v@?@", body));
    IMP looked_up = class_getMethodImplementation(classes[cls].real, selectors[selector]);
    IMP replaced = class_replaceMethod(classes[cls].real, selectors[selector], body->imp, "v@:");
    CHECK(replaced == (*method ? (*method)->imp : NULL));
    body->original = pick(2) ? looked_up : replaced;
    *method = body;
}

static void unswizzle(int cls, int selector) {
    Body **method = &classes[cls].methods[selector];
    if (!*method || !(*method)->swizzled) return;
    class_replaceMethod(classes[cls].real, selectors[selector], (*method)->original, "v@:");
    *method = (*method)->swizzled;
}

static int add_class(int parent, const char *superclass) {
    char name[32];
    snprintf(name, sizeof name, "Class%d", class_count);
    memset(&classes[class_count], 0, sizeof *classes);
    classes[class_count].real = make_class(superclass, name);
    classes[class_count].parent = parent;
    return class_count++;
}

static void set_class(int object, int cls) {
    object_setClass(objects[object].real, classes[cls].real);
    objects[object].cls = cls;
}

static void observe_object(int object, int selector) {
    if (class_count == CLASSES) return;
    int cls = add_class(objects[object].cls, object_getClassName(objects[object].real));
    ADD_METHOD(classes[cls].real, "class", disguise, "#@:");
    add_body(cls, selector);
    set_class(object, cls);
}

static void add_hook(int cls, int object, int selector) {
    unsigned options = pick(3) | (pick(4) ? 0 : ONCE) | (pick(2) ? 0 : HIERARCHY);
    bool is_refused = false;
    for (Hook *other = hooks; other < hooks + hook_count; other++) {
        is_refused |= !(options & HIERARCHY) && other->is_installed && other->cls != cls &&
                      other->selector == selector &&
                      (inherits(cls, other->cls) || inherits(other->cls, cls));
    }
    Hook *hook = &hooks[hook_count];
    *hook = (Hook){hook_count, cls, object, selector, .options = options, .is_installed = true};
    SEL sel = selectors[selector];
    hook->token =
        cls == NONE
            ? aspect_hookObject(objects[object].real, sel, options, run_hook, hook, release_hook, 0)
            : aspect_hookClass(classes[cls].real, sel, options, run_hook, hook, release_hook, 0);
    CHECK_EQUAL(!hook->token, is_refused);
    hook_count += !is_refused;
}

static void remove_hook(Hook *hook) {
    CHECK_EQUAL(aspect_remove(hook->token, NULL), hook->is_installed);
    hook->is_installed = false;
}

static void make_object(int object, int cls) {
    objects[object].real = SEND(id, classes[cls].real, "new");
    objects[object].cls = cls;
}

static void release_object(int object) {
    objc_release(objects[object].real);
    for (int i = 0; i < hook_count; i++) hooks[i].is_installed &= hooks[i].object != object;
}

static void send_and_compare(int object, int selector) {
    *actual = *expected = 0;
    predict(objects[object].cls, selector, object);
    ((void (*)(id, SEL))objc_msgSend)(objects[object].real, selectors[selector]);
    if (strcmp(actual, expected)) FAIL("seed %u: ran %s, not %s", seed, actual, expected);
}

static void check_state(int object) {
    bool is_hooked = false;
    for (Hook *hook = hooks; hook < hooks + hook_count; hook++) {
        CHECK_EQUAL(aspect_isInstalled(hook->token), hook->is_installed);
        CHECK_EQUAL(hook->releases, !hook->is_installed);
        is_hooked |= hook->is_installed && hook->object == object;
    }
    CHECK(is_hooked || object_getClass(objects[object].real) == classes[objects[object].cls].real);
}

static void step(void) {
    int cls = pick(class_count), object = pick(OBJECTS), selector = pick(SELECTORS);
    switch (pick(16)) {
    case 0: case 1: add_hook(cls, NONE, selector); break;
    case 2: case 3: add_hook(NONE, object, selector); break;
    case 4: case 5: case 6: if (hook_count) remove_hook(&hooks[pick(hook_count)]); break;
    case 7: add_body(cls, selector); break;
    case 8: case 9: unswizzle(cls, selector); break;
    case 10: if (!pick(3)) observe_object(object, selector); break;
    case 11: set_class(object, cls); break;
    case 12: release_object(object), make_object(object, cls); break;
    default: object = pick(OBJECTS);
    }
    send_and_compare(object, selector);
    check_state(object);
}

int main(int argc, char **argv) {
    selectors[0] = SELECTOR("m0");
    selectors[1] = SELECTOR("m1");
    unsigned first = argc > 1 ? atoi(argv[1]) : 1;
    for (seed = first; seed < first + SEEDS; seed++) {
        state = seed;
        class_count = body_count = hook_count = 0;
        add_class(NONE, "NSObject");
        add_class(0, "Class0");
        add_class(1, "Class1");
        add_class(0, "Class0");
        for (int i = 0; i < SELECTORS; i++) add_body(0, i);
        for (int i = 0; i < OBJECTS; i++) make_object(i, pick(class_count));

        for (int i = 0; i < STEPS; i++) step();

        for (int i = 0; i < OBJECTS; i++) release_object(i);
        while (class_count) objc_disposeClassPair(classes[--class_count].real);
        for (int i = 0; i < hook_count; i++) CHECK_EQUAL(hooks[i].releases, 1);
        for (int i = 0; i < body_count; i++) CHECK(imp_removeBlock(bodies[i].imp));
    }
}
