// A frame of C, whose personality routine is linked into the program with the unwinder.
static void count(int **cleanups) {
    ++**cleanups;
}

void call_with_cleanup(void (*body)(void), int *cleanups) {
    __attribute__((cleanup(count))) int *counter = cleanups;
    (void)counter;
    body();
}
