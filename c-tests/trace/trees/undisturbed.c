// A program cannot tell that it is traced by its arguments, errno, resolvers, hooks or descriptors.
#include "check.h"
#include <errno.h>
#include <fcntl.h>
#include <objc/aspects.h>
#include <stdarg.h>
#include <unistd.h>

static void never(METHOD) { FAIL("%s was sent", sel_getName(_cmd)); }
static int swap_errno(METHOD, UNUSED id junk) { return errno == EDOM ? errno = ERANGE : 0; }
static void count(UNUSED aspect_info_t *info, void *calls) { ++*(int *)calls; }

static double sum(METHOD, int pairs, ...) {
    va_list list;
    va_start(list, pairs);
    double total = 0;
    while (pairs--) {
        total += va_arg(list, int);
        total += va_arg(list, double);
    }
    va_end(list);
    return total;
}

int main(void) {
    Class shy = make_class("NSObject", "Shy"), cls = make_class("NSObject", "U");
    const char *sels[] = {"initialize", "resolveInstanceMethod:", "resolveClassMethod:", "class"};
    for (int i = 0; i < 4; i++) ADD_CLASS_METHOD(shy, sels[i], never, "v@:");
    ADD_METHOD(shy, "description", never, "@@:");
    ADD_CLASS_METHOD(cls, "swap:", swap_errno, "i@:@");
    ADD_CLASS_METHOD(cls, "sum:", sum, "d@:i");

    SEND(int, cls, "swap:", shy);
    //> +[U swap:](U, Shy) = 0
    errno = EDOM;
    CHECK(SEND(int, cls, "swap:", (id)8) == ERANGE && errno == ERANGE);
    //> +[U swap:](U, 0x8) = 34
    errno = 0;

#define FOUR 1, 0.5, 2, 0.5, 3, 0.5, 4, 0.5
#define SIXTEEN FOUR, FOUR, FOUR, FOUR
#define SIXTY_FOUR SIXTEEN, SIXTEEN, SIXTEEN, SIXTEEN
    double (*send)(Class, SEL, int, ...) = (double (*)(Class, SEL, int, ...))objc_msgSend;
    send(cls, sel_registerName("sum:"), 256, SIXTY_FOUR, SIXTY_FOUR, SIXTY_FOUR, SIXTY_FOUR);
    //> +[U sum:](U, 256) = 768.0

    // The tracer has a hook on the superclass, and the program's own hooks still obey the rule.
    int calls = 0;
    Class sub = make_class("U", "Sub");
    SEL sel = sel_registerName("swap:");
    CHECK(aspect_hookClass(object_getClass((id)sub), sel, 0, count, &calls, NULL, NULL));
    CHECK(!aspect_hookClass(object_getClass((id)cls), sel, 0, count, &calls, NULL, NULL));

    for (int descriptor = 2; descriptor < 256; descriptor++) close(descriptor);
    int ends[2];
    CHECK(pipe(ends) == 0 && fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0);
    for (int descriptor = ends[1] + 1; descriptor < 256; descriptor++) dup2(ends[1], descriptor);
    SEND(int, sub, "swap:", (id)nil);
    //> +[U swap:](Sub, nil) = 0
    CHECK(calls == 1 && read(ends[0], &calls, 1) == -1);
}
