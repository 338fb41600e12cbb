#include <stdio.h>

void use(void) {
    puts("used");
}
