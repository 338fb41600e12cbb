# The examples that need nothing but the library.
for source in examples/*.c; do
    check "$source" run_shared_c "$source"
done

hot_fix() {
    local fix=examples/hot_fix/fix.c program=examples/hot_fix/program.c
    build_c $fix -shared -fPIC && build_c $program -ldl &&
        run "$(program_of $program)" "$(program_of $fix)"
}
check examples/hot_fix hot_fix
