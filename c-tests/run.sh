#!/usr/bin/env bash
# Runs the suites that are named, or all of c-tests/suites/, JOBS tests at a time. `make check`
# calls this. A suite is a shell fragment that uses the functions here and in jobs.sh, as
# docs/testing.md describes.
set -u
shopt -s nullglob
source c-tests/jobs.sh
source c-tests/report.sh

RUN=${RUN:-} TEST=${TEST:-}
# For what tests share on purpose. It is empty when a run starts.
shared=$BUILD/check/shared
outside_target=$(realpath -m "${CARGO_TARGET_DIR:-target}/outside")

# check NAME COMMAND...: starts one test, with an empty folder of its own in $out.
check() {
    local test_id machine_lock
    name_test "$1"
    [[ ${OBJRT_TEST_PREFIX:-}$1 == *"${ONLY:-}"* && $test_id == "${TEST:-$test_id}" ]] || return 0
    start_job
    # A runner that was killed outright could not end its suites.
    kill -0 "$OBJRT_TEST_RUNNER" 2>/dev/null || { end_job && exit; }
    tell start
    run_test "$@" &
    exec {machine_lock}>&-
}

# name_test NAME: sets test_id, which is safe as a path and as an argument of make.
name_test() {
    local stem=${1#"$suite: "}
    stem=${stem//[^[:alnum:]_.+]/ }
    local IFS=' ' words
    read -ra words <<<"${stem:0:100}"
    IFS=- stem=$suite/${words[*]}
    test_id=$stem${stem_uses[$stem]:+.${stem_uses[$stem]}}
    stem_uses[$stem]=$((${stem_uses[$stem]:-0} + 1))
}
declare -A stem_uses

# run_test NAME COMMAND...
run_test() {
    # Bash ignores these in a background job, and the test's programs would inherit that.
    trap - INT QUIT
    local out=$BUILD/check/$test_id
    rm -rf "$out" && mkdir -p "$out"
    local TIMEFORMAT="%1U %1S $test_id"
    # The inner braces put what the shell says of a crash in the log.
    if { time { ("${@:2}"); } >"$out.log" 2>&1; } 2>>"$BUILD/check/times"; then
        tell ok "$1" "$out/summary"
    else
        describe_failure "$out.log" "TEST=$test_id" >"$out/summary"
        tell FAIL "$1" "$out/summary"
    fi
    tell stop
    end_job
}

# needs PACKAGE COMMAND...: succeeds if the command does; if not, the suite should return.
needs() {
    "${@:2}" >/dev/null 2>&1 && return 0
    lacks "the Debian package $1"
}

# needs_gnustep: like `needs`, for the Base that `make gnustep` builds.
needs_gnustep() {
    [[ -f $BUILD/gnustep/built-from ]] || lacks "the Base that clang builds: run make gnustep"
}

# needs_driver: like `needs`, for objrt-cc. Sets `driver`, and `target_flags`
# for the architecture under test.
needs_driver() {
    needs clang-19 clang-19 --version || return
    needs lld-19 ld.lld-19 --version || return
    driver=$PWD/build/bin/objrt-cc
    [[ -x $driver ]] || lacks "this machine's objrt-cc: run make" || return
    read -ra target_flags <<<"${CLANG#clang-19}"
    export OBJRT_CLANG=clang-19
}

# is_refused "PATTERN" COMMAND...: it aborts, with one line on stderr.
is_refused() {
    ulimit -c 0
    "${@:2}" 2>"$out/stderr"
    local status=$?
    cat "$out/stderr"
    [[ $status == 134 && $(grep -c '^objrt: ' "$out/stderr") == 1 ]] && grep -qE "$1" "$out/stderr"
}

# lacks WHAT: reports a skip, and fails.
lacks() {
    local result=skip
    [[ ${CI:-} != true ]] || result=FAIL
    tell $result "$suite: needs $1"
    return 1
}

# first_snippet PAGE LANGUAGE
first_snippet() {
    awk -v fence="\`\`\`$2" '$0 == fence { on = 1; next } on && /^```/ { exit } on' "$1"
}

# The executable that a source file is built into.
program_of() {
    local name=${1%.*}
    echo "$out/${name//\//-}"
}

# run PROGRAM ARGUMENT...: under $RUN, an emulator or a checker, if there is one.
run() {
    # shellcheck disable=SC2086
    timeout 300 $RUN "$@"
}

# alone_if_threaded ARGUMENT...: a race needs its threads to run at the same time, and one that
# yields to a busy compiler takes minutes. The arguments that are not source files are ignored.
alone_if_threaded() {
    local argument
    for argument; do
        if [[ -f $argument ]] && grep -qIE 'pthread_create|\brace\(|"race\.h"' "$argument"; then
            go_alone
            return
        fi
    done
}

# build_c SOURCE FLAG...
build_c() {
    local source=$1
    shift
    # shellcheck disable=SC2086
    $CC $PROGRAM_FLAGS -Ic-tests "$source" -o "$(program_of "$source")" "$@" $PROGRAM_LIBS
}

# run_c SOURCE FLAG...
run_c() {
    build_c "$@" && alone_if_threaded "$1" && run "$(program_of "$1")"
}

# build_shared_c SOURCE: builds it once for all the tests that run it.
build_shared_c() { out=$shared once "$1" build_c "$1" -ldl -lm; }
shared_program_of() { out=$shared program_of "$1"; }

# run_shared_c SOURCE
run_shared_c() {
    build_shared_c "$1" && alone_if_threaded "$1" && run "$(shared_program_of "$1")"
}

# outside COMMAND...: builds another copy of the source with the profile `quick`. It has a target
# folder apart, since Cargo could mistake the copy for this one. These builds test the packaging, so
# they are not optimized, and a copy's path is always new, so incremental state would go unused.
outside() {
    in_turn outside env -u MAKEFLAGS CARGO_TARGET_DIR="$outside_target" \
        CARGO_PROFILE_QUICK_OPT_LEVEL=0 CARGO_INCREMENTAL=0 "$@"
}

# run_suite NAME: a suite that stops short of its end is a failure, since it may have lost tests.
run_suite() {
    trap - INT QUIT
    local suite=$1
    if [[ ! -f c-tests/suites/$suite.sh ]]; then
        tell FAIL "suite $suite exists"
        return
    fi
    trap 'wait; tell FAIL "$suite: the suite stopped early"' EXIT
    bash -n "c-tests/suites/$suite.sh" || exit
    # shellcheck disable=SC1090
    source "c-tests/suites/$suite.sh"
    trap - EXIT
    wait
}

# The suites take turns for slots, so that their long builds all start early.
run_suites() {
    local suite
    rm -rf "$shared" "$BUILD/check/times" && mkdir -p "$shared" || return
    for suite; do
        run_suite "$suite" &
    done
    wait
}

if [[ -n $TEST ]]; then
    suites=("${TEST%%/*}")
elif (($# > 0)); then
    mapfile -t suites < <(printf '%s\n' "$@" | sort -u)
else
    mapfile -t suites < <(basename -s .sh c-tests/suites/*.sh)
fi

# A nested run uses the slots and the report of the run around it.
if [[ -n ${OBJRT_TEST_PREFIX:-} ]]; then
    run_suites "${suites[@]}" </dev/null
    exit
fi

JOBS=${JOBS:-$(nproc)}
if [[ ! $JOBS =~ ^[1-9][0-9]{0,3}$ ]]; then
    echo "JOBS must be a number from 1 to 9999, not '$JOBS'" >&2
    exit 2
fi
export CARGO_BUILD_JOBS=${CARGO_BUILD_JOBS:-$JOBS}

mkdir -p "$BUILD/check" && exec {build_lock}>"$BUILD/check/lock" || exit
if ! flock --nonblock "$build_lock"; then
    echo "waiting for another make check in $BUILD"
    flock "$build_lock"
fi

OBJRT_TEST_RUN=$(mktemp -d) || exit
export OBJRT_TEST_RUN OBJRT_TEST_RUNNER=$$ TMPDIR=$OBJRT_TEST_RUN/tmp
# Bash runs this when a signal ends it, too.
trap '[[ -z ${tests:-} ]] || end_tree "$tests"; rm -rf "$OBJRT_TEST_RUN"' EXIT
trap 'exit 131' QUIT
mkdir "$TMPDIR" && mkfifo "$OBJRT_TEST_RUN"/{slots,results} || exit
# A pipe keeps its contents, and has no end, only while something has it open.
exec {slots}<>"$OBJRT_TEST_RUN/slots" {results}<>"$OBJRT_TEST_RUN/results"
for ((slot = 0; slot < JOBS; slot++)); do return_slot; done

# In a process group of their own the tests miss Ctrl-C, so end_tree finds every parent alive.
set -m
{
    set +m
    run_suites "${suites[@]}"
    tell end
} </dev/null {build_lock}>&- &
tests=$!
set +m
disown

report
status=$?
tests=
exit $status
