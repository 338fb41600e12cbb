#include <objc/runtime.h>
#include <stdio.h>

int count_twice(void);
void throw_counter(void);
void throw_text(void);
const char *thrown_by(void (*function)(void));

int main(void) {
    printf("%s %d %s %s\n", class_getName(objc_getClass("Counter")), count_twice(),
           thrown_by(throw_counter), thrown_by(throw_text));
}
