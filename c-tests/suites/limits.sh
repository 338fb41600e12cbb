# Programs that cap their own address space, which an emulator or a checker would need for itself.
[[ -z $RUN ]] || return 0
for source in c-tests/limits/*.c; do
    check "$source" run_c "$source"
done
