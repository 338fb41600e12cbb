// The functions of Darwin's libc that glibc lacks.
#include "threads.h"
#include <malloc.h>
#include <stdint.h>

static void check_own_stack(void) {
    for (int i = 0; i < 2; i++) {
        uintptr_t top = (uintptr_t)pthread_get_stackaddr_np(pthread_self());
        uintptr_t here = (uintptr_t)&top;
        CHECK(here < top && top - here < pthread_get_stacksize_np(pthread_self()) / 2);
    }
}

static void *on_another_thread(__unused void *argument) {
    CHECK(!pthread_main_np());
    check_own_stack();
    return NULL;
}

int main(void) {
    // The result is volatile, or the compiler would take the allocation to succeed and drop it.
    char *volatile text = (char *)reallocf(strdup("kept"), 1 << 20);
    CHECK(text && !strcmp(text, "kept"));
    size_t mapped = mallinfo2().hblkhd;
    text = (char *)reallocf(text, PTRDIFF_MAX);
    CHECK(!text && mallinfo2().hblkhd < mapped);
    text = (char *)reallocf(strdup("freed once"), 0);
    free(text);

    char buffer[6] = "";
    CHECK(strlcpy(buffer, "abcdefgh", sizeof buffer) == 8 && !strcmp(buffer, "abcde"));
    CHECK(strlcpy(buffer, "xy", 0) == 2 && !strcmp(buffer, "abcde"));
    CHECK(strlcpy(buffer, "xy", sizeof buffer) == 2 && !strcmp(buffer, "xy"));
    CHECK(strlcat(buffer, "12345", sizeof buffer) == 7 && !strcmp(buffer, "xy123"));
    CHECK(strlcat(buffer, "z", 2) == 3 && !strcmp(buffer, "xy123"));

    int numbers[] = {2, 3, 1}, direction = -1;
    qsort_b(numbers, 3, sizeof *numbers, ^(const void *left, const void *right) {
        return direction * (*(const int *)left - *(const int *)right);
    });
    CHECK(numbers[0] == 3 && numbers[1] == 2 && numbers[2] == 1);

    CHECK(pthread_main_np() == 1);
    check_own_stack();
    on_threads(1, on_another_thread);
}
