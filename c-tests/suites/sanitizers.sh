# Programs built with a sanitizer, on the library as it is shipped.
[[ -z $RUN ]] || return 0

# sanitized SANITIZER SOURCE: some kernels place mappings where the sanitizers want their own.
sanitized() { RUN="setarch -R" run_c "$2" -fsanitize="$1"; }

for source in c-tests/memory/{own_memory,teardown_order,weak_references}.c; do
    ASAN_OPTIONS=detect_leaks=0 check "AddressSanitizer: $source" sanitized address "$source"
done

asan_sees_a_freed_object() {
    ! sanitized address c-tests/checkers/use_after_release.c 2>"$out/report" &&
        grep heap-use-after-free "$out/report"
}
check "AddressSanitizer: sees the use of a freed object" asan_sees_a_freed_object

# thread_sanitized FLAG...
thread_sanitized() {
    TSAN_OPTIONS=ignore_noninstrumented_modules=1 RUN="setarch -R" \
        run_c c-tests/checkers/ordered_by_the_runtime.c -fsanitize=thread "$@"
}
check "ThreadSanitizer: sees the runtime's locks and counts" thread_sanitized

tsan_sees_a_race() {
    ! thread_sanitized -DUNLOCKED 2>"$out/report" && grep "global 'total'" "$out/report"
}
check "ThreadSanitizer: still sees a race" tsan_sees_a_race

source c-tests/checkers/callers.sh
export ASAN_OPTIONS=detect_leaks=0 TSAN_OPTIONS=ignore_noninstrumented_modules=1
RUN="setarch -R" check "AddressSanitizer: names the callers of a hooked method" \
    reports_name_callers 'direct_caller outer_caller' -fsanitize=address
# It knows a function only by what that calls, so it misses one that calls into any plain library.
RUN="setarch -R" check "ThreadSanitizer: names the callers of a hooked method" \
    reports_name_callers '(direct_caller )?outer_caller' -fsanitize=thread

for source in c-tests/calls/{errno,moving_coroutines,thread_exit}.c; do
    check "AddressSanitizer: $source" sanitized address "$source"
done
for source in c-tests/calls/errno.c c-tests/hooks/{dead_receiver,release_callback}.c; do
    check "ThreadSanitizer: $source" sanitized thread "$source"
done
