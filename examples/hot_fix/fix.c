// The fix, built as a shared library: a year that ends a century leaps only every 400 years.
#include <objc/aspects.h>

void fix_leap_year(aspect_info_t *info, __attribute__((unused)) void *context) {
    int year;
    aspect_getArgument(info, 2, &year);
    if (year % 100 == 0) {
        aspect_setReturnValue(info, &(BOOL){year % 400 == 0});
    } else {
        aspect_invokeOriginal(info);
    }
}
