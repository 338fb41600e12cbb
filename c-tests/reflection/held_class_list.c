// A class that is disposed of inside objrt_withClassList stays usable until that returns.
#include "check.h"

static void nothing(METHOD) {}

static void dispose_and_read(const Class *classes, unsigned count, void *doomed) {
    objc_disposeClassPair(doomed);
    CHECK(!objc_lookUpClass("Doomed"));
    // Freed records would be used again for this.
    make_class("NSObject", "Later");
    int found = 0;
    for (unsigned i = 0; i < count; i++) found += !strcmp(class_getName(classes[i]), "Doomed");
    CHECK_EQUAL(found, 1);
    Method *methods = class_copyMethodList(doomed, &count);
    CHECK_EQUAL(count, 1);
    free(methods);
}

int main(void) {
    Class doomed = make_class("NSObject", "Doomed");
    ADD_METHOD(doomed, "nothing", nothing, "v@:");
    CHECK(objrt_withClassList(dispose_and_read, doomed));
    CHECK(!objrt_withClassList(NULL, NULL));
}
