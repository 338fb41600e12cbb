// A malformed encoding is refused with its offset, and is never read past its end.
#include "check.h"
#include <objc/encoding.h>
#include <objc/invocation.h>
#include <sys/mman.h>
#include <unistd.h>

int main(void) {
    size_t page = sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED && !mprotect(pages + page, page, PROT_NONE));

    static const struct { const char *text; int offset; } cases[] = {
        {"", 0},      {"{", 1},      {"[9", 2}, {"^", 1},   {"{a=\"x", 5},
        {"(u=", 3},   {"b", 1},      {"@\"", 2}, {"{a=iZ}", 4}, {"[4611686018427387904q]", 0},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char *text = strcpy(pages + page - strlen(cases[i].text) - 1, cases[i].text), where[32];
        snprintf(where, sizeof where, "at offset %d:", cases[i].offset);
        size_t size = 1, align = 1;
        CHECK(!NSGetSizeAndAlignment(text, &size, &align) && size == 0 && align == 0);
        CHECK_ERROR(where);
        CHECK(!objrt_nextType(text) && !objrt_returnsInMemory(text));
        CHECK(!objc_getClass("SomethingElse") && !objrt_signatureWithTypes(text));
        CHECK_ERROR(where);
    }
    CHECK(!NSGetSizeAndAlignment("{Opaque}", NULL, NULL));
    CHECK_ERROR("layout");
}
