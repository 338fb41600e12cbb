# Threads doing everything at once, for a few seconds; `make stress` runs it for longer.
# stress FLAG...
stress() {
    local sources=(c-tests/stress/*.c) seconds=${STRESS_SECONDS:-3}
    # What glibc's per-thread cache holds counts as in use, and creeps up for minutes.
    export GLIBC_TUNABLES=glibc.malloc.tcache_count=0
    # shellcheck disable=SC2086
    $CC $PROGRAM_FLAGS -fexceptions -Ic-tests "${sources[@]}" "$@" -o "$out/stress" $PROGRAM_LIBS &&
        go_alone && timeout $((seconds + 300)) $RUN "$out/stress" "$seconds" "${SEED:-1}" || return
    [[ -z ${STRESS_SECONDS:-} ]] || tail -n 2 "$out.log" >"$out/summary"
}

stress_with_exceptions() {
    # shellcheck disable=SC2086
    $CXX $PROGRAM_FLAGS -c c-tests/stress/throwing.cc -o "$out/throwing.o" &&
        stress "$out/throwing.o" -lstdc++
}

if needs g++ $CXX --version; then
    check "stress, with exceptions" stress_with_exceptions
else
    check stress stress
fi
