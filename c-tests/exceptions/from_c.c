// C cannot catch: it gets a report, or for a misuse that changes nothing, only the reason.
#include "child.h"
#include <objc/objc-exception.h>

static void send_unknown(void) { SEND(void, SEND(id, make_class(NULL, "Bare"), "new"), "fly"); }
static void send_to_instance(void) { SEND(void, SEND(id, objc_getClass("NSObject"), "new"), "fly"); }
static void rethrow_nothing(void) { objc_exception_rethrow(NULL); }

int main(void) {
    check_aborts(send_unknown, "+[Bare new]: unrecognized selector sent to class 0x");
    check_aborts(send_to_instance, "NSInvalidArgumentException: -[NSObject fly]: "
                                   "unrecognized selector sent to instance 0x");
    check_aborts(rethrow_nothing, "objc_terminate");

    CHECK(!SEND(id, objc_getClass("NSMethodSignature"), "signatureWithObjCTypes:", (char *)"v@:{"));
    CHECK_ERROR("offset");
    CHECK(!objc_begin_catch(NULL));
    objc_end_catch();
    CHECK_ERROR("not handling an exception");
}
