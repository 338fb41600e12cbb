# The C suite and the examples under memcheck: no errors, and nothing definitely lost.
[[ -z $RUN ]] || return 0
needs valgrind valgrind --version || return 0

# A child that aborts on purpose is not judged. Valgrind runs one thread at a time, so a race gains
# nothing from running alone.
valgrind="valgrind -q --error-exitcode=99 --leak-check=full --errors-for-leak-kinds=definite
    --show-leak-kinds=definite --fair-sched=yes --child-silent-after-fork=yes --read-inline-info=no"
memcheck() {
    export RUN=$valgrind
    build_shared_c "$1" && run "$(shared_program_of "$1")"
}
for source in c-tests/{core,reflection,memory,forwarding,hooks}/*.c examples/*.c; do
    check "valgrind: $source" memcheck "$source"
done

sees_a_freed_object() {
    ! memcheck c-tests/checkers/use_after_release.c 2>"$out/report" && grep "free'd" "$out/report"
}
check "valgrind: sees the use of a freed object" sees_a_freed_object

# Under a checker a method may run further down the stack, so no test of its depth is here.
memcheck_call() {
    export RUN=$valgrind
    build_c "$1" -O2 -fno-omit-frame-pointer && run "$(program_of "$1")"
}
for source in c-tests/calls/{backtraces,errno,moving_coroutines,thread_exit}.c; do
    check "valgrind: $source" memcheck_call "$source"
done

source c-tests/checkers/callers.sh
RUN="$valgrind --num-callers=50" check "valgrind: names the callers of a hooked method" \
    reports_name_callers 'direct_caller outer_caller'
