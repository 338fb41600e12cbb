// Mutation during enumeration goes to the handler, and without one is fatal.
#include "subprocess.h"

static id reported;

static void note(id collection) { reported = collection; }
static void mutate(void) { objc_enumerationMutation((id)objc_getClass("NSObject")); }

int main(void) {
    objc_setEnumerationMutationHandler(note);
    mutate();
    CHECK(reported == (id)objc_getClass("NSObject"));
    objc_setEnumerationMutationHandler(NULL);
    CHECK_ABORTS_WITH(mutate, "mutated");
}
