// Objects, selectors and strings that are none of those things do no harm.
#include "check.h"
#include <sys/mman.h>
#include <unistd.h>

static void nothing(METHOD) {}

int main(void) {
    Class cls = make_class("NSObject", "P");
    ADD_CLASS_METHOD(cls, "take:", nothing, "v@:@#:*");
    long page = sysconf(_SC_PAGESIZE);
    char *start = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char *end = start + page;
    CHECK(mprotect(end, page, PROT_NONE) == 0);
    memset(start, 'x', page);

    SEND(void, cls, "take:", end, end, end, end);
    //> +[P take:](P, 0x, 0x, 0x, 0x)
    SEND(void, cls, "take:", (id)1, (id)8, (SEL)3, (char *)-1);
    //> +[P take:](P, 0x1, 0x8, 0x3, 0x)
    SEND(void, cls, "take:", end - 8, end - 8, end - 8, end - 3);
    //> +[P take:](P, 0x, 0x, 0x, "xxx"...)
    SEND(void, cls, "take:", start, start, start, start);
    //> +[P take:](P, 0x, 0x, 0x, "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"...)
}
