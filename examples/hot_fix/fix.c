// The fix, built as a shared library: a year that ends a century leaps only every 400 years.
#include <objc/typed.h>

void fix_leap_year(aspect_info_t *info, __attribute__((unused)) void *context) {
    int year = ASPECT_ARGUMENT(info, 2, int);
    if (year % 100 == 0) {
        ASPECT_SET_RESULT(info, BOOL, year % 400 == 0);
    } else {
        aspect_invokeOriginal(info);
    }
}
