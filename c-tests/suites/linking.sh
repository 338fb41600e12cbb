# The ways to get the library into a program.
opened_late() {
    PROGRAM_LIBS=-ldl build_c c-tests/linking/opened_late.c && go_alone &&
        run "$(program_of c-tests/linking/opened_late.c)" "$BUILD/lib/libobjrt.so"
}
check "linking: dlopen" opened_late
check "linking: shared, before constructors" run_c c-tests/linking/ready_early.c

# A static link keeps only what is named, so it must not lose the start-up code or the classes.
for source in c-tests/{linking/ready_early,reflection/class_lists,memory/block_imps}.c; do
    PROGRAM_LIBS="$BUILD/lib/libobjrt.a -ldl -lm" check "linking: static, $source" run_c "$source"
done

stack_is_not_executable() {
    readelf --program-headers --wide "$BUILD/lib/libobjrt.so" | grep -E 'GNU_STACK.* RW  '
}
check "linking: the stack is not executable" stack_is_not_executable
