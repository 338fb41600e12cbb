# Tests send their results down a pipe to the one process that prints and counts them, so that no
# two reports mix. run.sh includes this.

# tell KIND [NAME [FILE]]: the file, if it exists, is shown under the name.
tell() {
    local name=${2:-}
    printf '%s\t%s\t%s\n' "$1" "${OBJRT_TEST_PREFIX:-}${name//[$'\t\n']/ }" "${3:-}" \
        >"$OBJRT_TEST_RUN/results"
}

# rerun_command SELECTION: with the settings that this run was given.
rerun_command() {
    local setting
    printf 'make check'
    for setting in ${SETTINGS:-}; do
        [[ -z ${!setting:-} ]] || printf ' %s=%q' "$setting" "${!setting//\$/\$\$}"
    done
    echo " $1"
}

# describe_failure LOG SELECTION
describe_failure() {
    tail -n 40 "$1" | awk 1
    echo "log:   $1"
    echo "rerun: $(rerun_command "$2")"
}

indent() { sed 's/^/      /'; }

# Prints the results until the run ends, and then the totals.
report() {
    local kind name file started=0 ended=0 passed=0 skipped=0 failures=()
    while IFS=$'\t' read -r kind name file && [[ $kind != end ]]; do
        case $kind in
        start) started=$((started + 1)) && continue ;;
        stop) ended=$((ended + 1)) && continue ;;
        ok) passed=$((passed + 1)) ;;
        skip) skipped=$((skipped + 1)) ;;
        FAIL) failures+=("$(echo "FAIL  $name" && tail -n 2 "${file:-/dev/null}" | indent)") ;;
        esac
        printf '%-6s%s\n' "$kind" "$name"
        [[ ! -f $file ]] || indent <"$file"
    done <"$OBJRT_TEST_RUN/results"
    ((started == ended)) || failures+=("FAIL  $((started - ended)) ended without a result")

    # By now the first failures have scrolled away.
    ((${#failures[@]} == 0)) || printf '%s\n' '' "${failures[@]}"
    ((skipped == 0)) || echo "$skipped skipped"
    echo "$passed passed, ${#failures[@]} failed"
    ((${#failures[@]} == 0 && passed > 0))
}
