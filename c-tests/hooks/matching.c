// aspect_hookMatching, and patterns on their own.
#include "trail.h"
#include <stdarg.h>

static Class animal, dog;

NOTING_METHOD(body)
static void dog_speak(METHOD) { note("bark"), send_super(self, _cmd, dog); }

static long count_objects(METHOD, id first, ...) {
    va_list rest;
    long count = 0;
    va_start(rest, first);
    for (id next = first; next; next = va_arg(rest, id)) count += next == self;
    va_end(rest);
    return count;
}

static void note_method(aspect_info_t *info, UNUSED void *context) {
    char name[80];
    Class owner = aspect_getMethodClass(info);
    snprintf(name, sizeof name, "%c%s.%s", class_isMetaClass(owner) ? '+' : '-',
             class_getName(owner), sel_getName(aspect_getSelector(info)));
    note(name);
}

static aspect_token_t hook(const char *pattern, unsigned options, aspect_handler_t handler) {
    aspect_error_t error;
    aspect_token_t token = aspect_hookMatching(pattern, options, handler, "hook", NULL, &error);
    if (!token) FAIL("%s", error.message);
    return token;
}

static void check_malformed(const char *pattern, const char *reason) {
    aspect_error_t error;
    int releases = 0;
    CHECK(!aspect_hookMatching(pattern, AFTER, do_nothing, &releases, count_release, &error));
    CHECK(error.code == AspectErrorInvalidArgument && !releases);
    CHECK_ERROR(reason);
    CHECK(!objrt_patternCreate(pattern));
    CHECK_ERROR(reason);
}

static void refusals(void) {
    check_malformed(NULL, "NULL");
    check_malformed("", "offset 0: expected -, + or *");
    check_malformed("[Dog speak]", "offset 0");
    check_malformed("-Dog speak]", "offset 1: expected [");
    check_malformed("-[Dog speak", "offset 11: expected ] at the end");
    check_malformed("-[Dog]", "offset 5: expected a space");
    check_malformed("-[ speak]", "offset 2: expected a glob for the class");
    check_malformed("-[Dog ]", "offset 6: expected a glob for the selector");
    check_malformed("-[Dog a: b:]", "offset 8: a selector has no spaces");
    check_malformed("-[D[o speak]", "offset 3: expected ] to close");
    check_malformed("-[Dog a**]", "** is not a glob");
    check_malformed("-[Dog \xff]", "offset 6: expected UTF-8");
    static char huge[100000];
    check_malformed(memset(huge, '*', sizeof huge - 1), "offset 1024");
    CHECK(!aspect_hookMatching("-[Dog *]", AFTER, NULL, NULL, NULL, NULL));
}

static void matches_names(void) {
    objrt_pattern_t *pattern = objrt_patternCreate("-[[A-D]?g sp*]");
    CHECK(objrt_patternMatches(pattern, dog, SELECTOR("speak")));
    CHECK(objrt_patternMatches(pattern, dog, NULL) && objrt_patternMatches(pattern, Nil, SELECTOR("sp")));
    CHECK(!objrt_patternMatches(pattern, animal, NULL) && !objrt_patternMatches(pattern, dog, SELECTOR("eat")));
    CHECK(!objrt_patternMatches(pattern, object_getClass((id)dog), NULL));
    CHECK(!objrt_patternMatches(NULL, dog, NULL));
    objrt_patternFree(pattern), objrt_patternFree(NULL);
}

int main(void) {
    animal = make_class("NSObject", "Animal"), dog = make_class("Animal", "Dog");
    ADD_METHOD(animal, "speak", body, "v@:");
    ADD_METHOD(animal, "eat", body, "v@:");
    ADD_METHOD(animal, "unreadable", body, "");
    ADD_METHOD(animal, "count:", count_objects, "q@:@");
    ADD_METHOD(dog, "speak", dog_speak, "v@:");
    ADD_CLASS_METHOD(animal, "eat", body, "v@:");
    id some = SEND(id, animal, "new"), rex = SEND(id, dog, "new");
    CHECK_SEND(rex, "eat", "body");
    refusals();
    matches_names();

    // The class has the method, its own or inherited. Its superclass is left alone.
    int releases = 0;
    aspect_token_t token = aspect_hookMatching("-[Do* *e*]", BEFORE, note_method, &releases, count_release, NULL);
    CHECK_SEND(rex, "eat", "-Animal.eat body");
    CHECK_SEND(rex, "speak", "-Dog.speak bark body");
    CHECK_SEND(some, "eat", "body");
    CHECK_SEND(dog, "eat", "body");
    CHECK_SEND(rex, "unreadable", "body");
    CHECK(!aspect_copyClassHookList(dog, NULL));

    // It neither obeys the hierarchy rule nor sets it off.
    aspect_token_t plain = hook_class(animal, "eat", BEFORE, note_label, "plain");
    CHECK_SEND(rex, "eat", "-Animal.eat plain body");
    unhook(plain);

    Class dove = make_class("Animal", "Dove");
    id later = SEND(id, dove, "new");
    CHECK_SEND(later, "eat", "-Animal.eat body");
    ADD_METHOD(dove, "eat", body, "v@:");
    ADD_METHOD(dove, "perch", body, "v@:");
    CHECK_SEND(later, "eat", "-Dove.eat body");
    CHECK_SEND(later, "perch", "-Dove.perch body");
    objc_release(later);
    CHECK_TRAIL("-NSObject.dealloc");
    objc_disposeClassPair(dove);
    CHECK(aspect_isInstalled(token) && !releases);
    unhook(token);
    CHECK_EQUAL(releases, 1);
    CHECK_SEND(rex, "eat", "body");

    // Once for each method that runs, however many classes on the way match.
    token = hook("*[* *ea*]", BEFORE, note_method);
    CHECK_SEND(rex, "eat", "-Animal.eat body");
    CHECK_SEND(dog, "eat", "+Animal.eat body");
    CHECK_SEND(rex, "speak", "-Dog.speak bark -Animal.speak body");
    unhook(token);
    token = hook("-[Animal sp*]", BEFORE | AspectOptionOverrides, note_method);
    CHECK_SEND(rex, "speak", "-Dog.speak bark body");
    unhook(token);
    token = hook("-[* *ea*]", INSTEAD | ONCE, note_label);
    CHECK_SEND(rex, "speak", "hook bark body");
    CHECK(!aspect_isInstalled(token));

    // Methods that the runtime would not send are sent, and a list of objects arrives whole.
    id weak;
    token = hook("-[Dog allowsWeak*]", BEFORE, note_method);
    objc_initWeak(&weak, rex), objc_destroyWeak(&weak);
    CHECK_TRAIL("-NSObject.allowsWeakReference");
    unhook(token);
    token = hook("*[* *]", AFTER, do_nothing);
    CHECK_EQUAL(((long (*)(id, SEL, id, ...))objc_msgSend)(rex, SELECTOR("count:"), rex, rex, rex, rex, rex, rex, rex, rex, rex, rex, nil), 10);
    objc_release(some), objc_release(rex);
    unhook(token);
}
