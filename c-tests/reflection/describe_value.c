// objrt_describeValue writes any value as text, whatever its pointers point at.
#include "check.h"
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *described(const char *type, const void *value) {
    static char text[8192];
    size_t length = objrt_describeValue(type, value, text, sizeof text);
    CHECK_EQUAL(length, strlen(text));
    return text;
}

static const char *pointer(const char *type, const void *value) { return described(type, &value); }

static const char *with_address(const char *format, const void *address) {
    static char text[64];
    snprintf(text, sizeof text, format, address);
    return text;
}

static void numbers_and_aggregates(void) {
    CHECK_TEXT(described("c", &(signed char){-1}), "-1");
    CHECK_TEXT(described("rQ16", &(uint64_t){UINT64_MAX}), "18446744073709551615");
    CHECK_TEXT(described("B", &(bool){true}), "true");
    CHECK_TEXT(described("f", &(float){0.1f}), "0.1");
    CHECK_TEXT(described("D", &(long double){-1.5L}), "-1.5");
    CHECK_TEXT(described("jd", (double[]){1, 2}), "1.0 + 2.0i");
    CHECK_TEXT(described("v", NULL), "");
    CHECK_TEXT(described("(?=i[4c])", &(int){0x102}), "<bytes 02 01 00 00>");
    struct { char tag; short pair[2]; const char *name; } record = {1, {2, 3}, "four"};
    CHECK_TEXT(described("{?=c[2s]*}", &record), "{1, [2, 3], \"four\"}");

    static struct { int many[1000], last; } large = {.last = 7};
    CHECK_TEXT(described("{?=[1000i]i}", &large),
               "{[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ...], 7}");
    static char huge[1 << 20];
    CHECK(strlen(described("[16[16[16[16[16c]]]]]", huge)) < 4500);
}

static void objects_and_selectors(void) {
    Class cls = make_class("NSObject", "Thing");
    id thing = class_createInstance(cls, 0);
    CHECK_TEXT(pointer("@", nil), "nil");
    CHECK_TEXT(pointer("@", thing), with_address("<Thing %p>", thing));
    CHECK_TEXT(pointer("#", cls), "Thing");
    CHECK_TEXT(pointer(":", sel_registerName("a:b:")), "@selector(a:b:)");
    CHECK_TEXT(pointer(":", NULL), "NULL");

    objc_release(thing);
    CHECK(strstr(pointer("@", thing), with_address("%p", thing)));
    objc_disposeClassPair(cls);
    CHECK_TEXT(pointer("#", cls), with_address("%p", cls));
    CHECK_TEXT(pointer("#", make_class("NSObject", "Other")), "Other");
}

static void built_in_strings(void) {
    void *pool = objc_autoreleasePoolPush();
    const char *texts[][2] = {{"", "@\"\""}, {"5 €\n", "@\"5 €\\n\""}};
    for (int i = 0; i < 2; i++) {
        id string = SEND(id, objc_getClass("NSString"), "stringWithUTF8String:", texts[i][0]);
        CHECK_TEXT(pointer("@", string), texts[i][1]);
    }
    id blank = objc_autorelease(class_createInstance(objc_getClass("ObjrtString"), 0));
    CHECK_TEXT(pointer("@", blank), with_address("<ObjrtString %p>", blank));
    objc_autoreleasePoolPop(pool);
}

static void control_characters(void) {
    CHECK_TEXT(pointer("*", "\033[2J\n\"\\ é\xff\xc2\x9b"), "\"\\x1b[2J\\n\\\"\\\\ é\\xff\\u{9b}\"");
    CHECK_TEXT(pointer("#", make_class("NSObject", "A\033")), "A\\x1b");
    CHECK_TEXT(pointer(":", sel_registerName("\r")), "@selector(\\r)");
}

static void dangling_pointers(void) {
    long page = sysconf(_SC_PAGESIZE);
    char *start = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char *end = start + page;
    CHECK(mprotect(end, page, PROT_NONE) == 0);
    memset(start, 'x', page);

    errno = EDOM;
    const void *wild[] = {end, end + 1, (void *)8, (void *)12, (void *)-8, (void *)-1};
    for (size_t i = 0; i < sizeof wild / sizeof *wild; i++) {
        for (const char *type = "@#:*"; *type; type++)
            CHECK_TEXT(pointer(type, wild[i]), with_address("%p", wild[i]));
        CHECK_TEXT(described("q", wild[i]), "?");
    }
    CHECK_EQUAL(errno, EDOM);
    CHECK_ERROR("cannot be read");
    for (const char *type = "@#:"; *type; type++)
        CHECK_TEXT(pointer(type, end - 8), with_address("%p", end - 8));
    CHECK_TEXT(pointer("*", end - 3), "\"xxx\"...");
    CHECK_TEXT(described("c", end - 1), "120");
    CHECK_TEXT(described("q", end - 4), "?");
    CHECK_TEXT(described("i", NULL), "?");
    CHECK(strstr(described("{?=[512c]i}", end - 512), "...], ?}"));
}

static void bad_encodings(void) {
    const char *bad[] = {NULL, "", "?", "{Opaque}", "{?=i", "[99999999999999999999i]", "\033"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        CHECK_TEXT(described(bad[i], &(long){0}), "?");
        CHECK_ERROR("type encoding");
    }
}

static void short_buffers(void) {
    const char *value = "a€", *cuts[] = {"", "\"", "\"a", "\"a", "\"a", "\"a€", "\"a€\""};
    CHECK_EQUAL(objrt_describeValue("*", &value, NULL, 0), 6);
    CHECK_EQUAL(objrt_describeValue("*", &value, NULL, 100), 6);
    for (size_t size = 0; size <= 7; size++) {
        char text[] = "########";
        CHECK_EQUAL(objrt_describeValue("*", &value, text, size), 6);
        CHECK_EQUAL(text[size], '#');
        if (size > 0) CHECK_TEXT(text, cuts[size - 1]);
    }
}

int main(void) {
    numbers_and_aggregates();
    objects_and_selectors();
    built_in_strings();
    control_characters();
    dangling_pointers();
    bad_encodings();
    short_buffers();
}
