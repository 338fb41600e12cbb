// Opens each library in turn, and runs its `main`. With USES_BLOCKS it has its own blocks runtime,
// whose copies must outlive the arrival of objrt's.
#include <dlfcn.h>
#include <stdio.h>

#ifdef USES_BLOCKS
#include <Block.h>
#include <malloc.h>
#endif

static int run_each(char **paths) {
    for (; *paths; paths++) {
        void *library = dlopen(*paths, RTLD_NOW);
        if (!library) return fprintf(stderr, "%s\n", dlerror());
        int (*its_main)(void) = dlsym(library, "main");
        if (its_main()) return 1;
    }
    return 0;
}

int main(int count, char **arguments) {
#ifdef USES_BLOCKS
    // So large that it is mapped by itself, and `mallinfo2` tells whether it is alive.
    struct { char bytes[1 << 18]; } large = {{7}};
    int (^early)(void) = Block_copy(^{ return (int)large.bytes[0]; });
    (void)Block_copy(early);
    size_t mappings = mallinfo2().hblks;
    if (run_each(arguments + 1)) return 1;
    (void)Block_copy(early);
    for (int references = 3; references > 0; references--) {
        if (mallinfo2().hblks < mappings || early() != 7) return 2;
        mappings = mallinfo2().hblks;
        Block_release(early);
    }
    return mallinfo2().hblks == mappings - 1 ? 0 : 3;
#endif
    return count < 2 || run_each(arguments + 1);
}
