// Hooks a class of its own, which needs objrt to be the program's runtime.
#include "gcc/alone/root.h"
#include <objc/aspects.h>

static void count_call(aspect_info_t *info, void *calls) {
    *(int *)calls += aspect_getInstance(info) != nil;
}

int main(void) {
    int calls = 0;
    Class side = object_getClass((id)objc_getClass("Root"));
    EXPECT(aspect_hookClass(side, @selector(new), 0, count_call, &calls, NULL, NULL));
    EXPECT([Root new] && calls == 1);
    return 0;
}
