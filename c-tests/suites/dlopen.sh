# A program that is not linked to the library, and opens it.
opens_the_library() {
    PROGRAM_LIBS=-ldl build_c "$1" && go_alone &&
        run "$(program_of "$1")" "$BUILD/lib/libobjrt.so"
}
check "dlopen and dlclose among threads" opens_the_library c-tests/languages/dlopen_among_threads.c
check "dlopen after the program's fork handlers" opens_the_library c-tests/languages/dlopen_and_fork.c
