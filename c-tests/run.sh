#!/usr/bin/env bash
# Runs the suites that are named, or all of c-tests/suites/, and counts. `make check` calls this.
# A suite is a shell fragment that uses the functions below.
set -u
shopt -s nullglob

out=$BUILD/tests
mkdir -p "$out"
passed=0 failed=0 skipped=0
RUN=${RUN:-}
# Cargo's folder for builds of other copies of the source, which it could mistake for this one.
outside_target=$(realpath -m "${CARGO_TARGET_DIR:-target}/outside")

# check NAME COMMAND...: one test, whose output is shown if it fails.
check() {
    local name=$1
    shift
    [[ $name == *"${ONLY:-}"* ]] || return 0
    if ("$@") >"$out/log" 2>&1 </dev/null; then
        passed=$((passed + 1))
        echo "ok    $name"
    else
        failed=$((failed + 1))
        echo "FAIL  $name"
        tail -n 40 "$out/log" | sed 's/^/      /'
    fi
}

# needs PACKAGE COMMAND...: succeeds if the command does; if not, the suite should return.
needs() {
    local package=$1
    shift
    "$@" >/dev/null 2>&1 </dev/null && return 0
    if [[ ${CI:-} == true ]]; then
        failed=$((failed + 1))
        echo "FAIL  $suite: needs the Debian package $package"
    else
        skipped=$((skipped + 1))
        echo "skip  $suite: needs the Debian package $package"
    fi
    return 1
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

# build_c SOURCE FLAG...
build_c() {
    local source=$1
    shift
    # shellcheck disable=SC2086
    $CC $PROGRAM_FLAGS -Ic-tests "$source" -o "$(program_of "$source")" "$@" $PROGRAM_LIBS
}

# run_c SOURCE FLAG...
run_c() {
    build_c "$@" && run "$(program_of "$1")"
}

suites=("$@")
[[ $# -gt 0 ]] || mapfile -t suites < <(basename -s .sh c-tests/suites/*.sh)
for suite in "${suites[@]}"; do
    if [[ -f c-tests/suites/$suite.sh ]]; then
        # shellcheck disable=SC1090
        source "c-tests/suites/$suite.sh"
    else
        check "suite $suite exists" false
    fi
done

[[ $skipped == 0 ]] || echo "$skipped skipped"
echo "$passed passed, $failed failed"
[[ $failed == 0 && $passed -gt 0 ]]
