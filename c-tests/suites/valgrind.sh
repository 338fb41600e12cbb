# The C suite and the examples under memcheck: no errors, and nothing definitely lost.
[[ -z $RUN ]] || return 0
needs valgrind valgrind --version || return 0

# Leaves a log, and a mark if the program passed. A child that aborts on purpose is not judged.
memcheck() {
    local program
    program=$(program_of "$1")
    export RUN="valgrind -q --error-exitcode=99 --leak-check=full --errors-for-leak-kinds=definite
        --show-leak-kinds=definite --fair-sched=yes --child-silent-after-fork=yes
        --read-inline-info=no"
    rm -f "$program.clean"
    run_c "$1" -ldl -lm >"$program.memcheck" 2>&1 </dev/null && touch "$program.clean"
}

was_clean() {
    cat "$(program_of "$1").memcheck" && [[ -f $(program_of "$1").clean ]]
}

# Most of the time goes to valgrind's start, so each core takes a program.
sources=(c-tests/{core,reflection,memory,forwarding,hooks}/*.c examples/*.c)
for source in "${sources[@]}"; do
    [[ "valgrind: $source" == *"${ONLY:-}"* ]] || continue
    while (($(jobs -rp | wc -l) >= $(nproc))); do wait -n; done
    memcheck "$source" &
done
wait
for source in "${sources[@]}"; do
    check "valgrind: $source" was_clean "$source"
done
