// objrt_watchObjects reports each birth, change of class and death, and can keep the dead.
#include "check.h"

static char story[256];
static Class kept;

static Class tell(UNUSED id object, Class from, Class to, void *context) {
    CHECK(context == story);
    sprintf(story + strlen(story), "%s>%s ", from ? class_getName(from) : "", to ? class_getName(to) : "");
    return kept;
}

#define CHECK_STORY(expected) ({ CHECK_TEXT(story, expected); *story = 0; })

static id corpse;

int main(void) {
    Class a = make_class("NSObject", "A"), b = make_class("A", "B"), dead = make_class(NULL, "Dead");
    CHECK(!objrt_watchObjects(NULL, NULL) && objrt_watchObjects(tell, story));
    CHECK(!objrt_watchObjects(tell, NULL));
    CHECK_ERROR("already");

    id object = SEND(id, a, "new"), copy = object_copy(object, 0);
    object_setClass(object, b), object_setClass(object, b);
    objc_release(object), object_dispose(copy);
    CHECK_STORY(">A >A A>B B> A> ");

    // Memory of the program's own may hold anything at first.
    static _Alignas(16) long memory[2] = {0x1230};
    object_setClass((id)memory, a), object_setClass((id)memory, b);
    object_setClass((id)memory, (Class)0xdeadface);
    CHECK_STORY(">A A>B B> ");
    memory[0] = 0;
    objc_destructInstance(objc_constructInstance(a, memory));
    CHECK_STORY(">A A> ");

    kept = dead;
    objc_release(corpse = SEND(id, a, "new"));
    CHECK(object_getClass(corpse) == dead);
    CHECK_STORY(">A A> ");
}
