# The C suite and the examples under memcheck: no errors, and nothing definitely lost.
[[ -z $RUN ]] || return 0
needs valgrind valgrind --version || return 0

# A child that aborts on purpose is not judged. Valgrind runs one thread at a time, so a race gains
# nothing from running alone.
memcheck() {
    export RUN="valgrind -q --error-exitcode=99 --leak-check=full --errors-for-leak-kinds=definite
        --show-leak-kinds=definite --fair-sched=yes --child-silent-after-fork=yes
        --read-inline-info=no"
    build_shared_c "$1" && run "$(shared_program_of "$1")"
}
for source in c-tests/{core,reflection,memory,forwarding,hooks}/*.c examples/*.c; do
    check "valgrind: $source" memcheck "$source"
done

sees_a_freed_object() {
    ! memcheck c-tests/checkers/use_after_release.c 2>"$out/report" && grep "free'd" "$out/report"
}
check "valgrind: sees the use of a freed object" sees_a_freed_object
