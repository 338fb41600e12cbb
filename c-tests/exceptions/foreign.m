// Another language's exception runs @finally, is caught by @catch (...) alone, and is deleted once.
#include "tracked.h"
#include <unwind.h>

static int deleted, finished;

static void delete_foreign(UNUSED _Unwind_Reason_Code reason, struct _Unwind_Exception *foreign) {
    deleted++;
    free(foreign);
}

__attribute__((noinline)) static void throw_foreign(void) {
    struct _Unwind_Exception *foreign = (struct _Unwind_Exception *)calloc(1, sizeof *foreign);
    foreign->exception_class = 42;
    foreign->exception_cleanup = delete_foreign;
    _Unwind_RaiseException(foreign);
    FAIL("nothing caught it");
}

int main(void) {
    @try {
        @try {
            @try {
                throw_foreign();
            } @catch (id object) {
                FAIL("it is not an object");
            } @finally {
                finished++;
            }
        } @catch (...) {
            finished++;
            @throw;
        }
    } @catch (...) {
        CHECK_EQUAL(deleted, 0);
        finished++;
    }
    CHECK_EQUAL(finished, 3);
    CHECK_EQUAL(deleted, 1);
}
