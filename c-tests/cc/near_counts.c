// objrt-cc 0.1 linked copies of objc_retain and objc_release into each image. They are refused the
// header map, whatever their layout, and then pass every call to the library.
#include "mortal.h"

void *__objrt_header_map(const unsigned char *layout);
id __objrt_far_retain(id object);
void __objrt_far_release(id object), __objrt_far_last_release(id object);

// Such an image binds this as it loads.
void (*volatile last_release)(id) = __objrt_far_last_release;

int main(void) {
    CHECK(!__objrt_header_map((unsigned char[]){1, 48, 28, 5, 0x80, 0x40, 8, 30, 32, 25}));
    id object = new_mortal();
    CHECK(__objrt_far_retain(object) == object && retain_count(object) == 2);
    __objrt_far_release(object);
    CHECK_EQUAL(deaths, 0);
    __objrt_far_release(object);
    CHECK_EQUAL(deaths, 1);
}
