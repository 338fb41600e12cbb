// Linked before the Objective-C, with a constructor at the first priority that a program may use.
#include <stdlib.h>

int ask_a_class(void);

__attribute__((constructor(101))) static void earliest(void) {
    if (ask_a_class() != 42) abort();
}

__attribute__((constructor)) static void ordinary(void) {
    if (ask_a_class() != 42) abort();
}
