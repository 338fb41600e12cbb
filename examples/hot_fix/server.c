// A server with a bug, which leap_year.py fixes while it runs. It answers each year that it reads.
#include <objc/objc-arc.h>
#include <objc/typed.h>
#include <stdio.h>

static BOOL is_leap(__attribute__((unused)) id self, __attribute__((unused)) SEL _cmd, int year) {
    return year % 4 == 0;
}

int main(void) {
    Class cls = objc_allocateClassPair(objc_getClass("NSObject"), "Calendar", 0);
    OBJRT_ADD_METHOD(cls, "isLeapYear:", is_leap, BOOL, int);
    objc_registerClassPair(cls);
    id calendar = class_createInstance(cls, 0);

    for (int year; scanf("%d", &year) == 1; fflush(stdout)) {
        BOOL answer = OBJRT_SEND(BOOL, calendar, "isLeapYear:", year);
        printf("%d is %s year\n", year, answer ? "a leap" : "a common");
    }
    objc_release(calendar);
}
