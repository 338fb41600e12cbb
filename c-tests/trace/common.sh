# What the tracer's suites share.
tracer=$PWD/$BUILD/bin/objrt-trace

trace() { timeout 120 "$tracer" "$@"; }

# has FILE TEXT...: shows the file if any text is not in it.
has() {
    local file=$1 text
    for text in "${@:2}"; do
        grep -qF -- "$text" "$file" || { head -n 30 "$file" && echo "lacks: $text" && return 1; }
    done
}

# exits STATUS ARGUMENT...: the tracer's stderr is left in $out/err.
exits() {
    trace "${@:2}" >"$out/out" 2>"$out/err"
    [[ $? == "$1" ]] || { head "$out/err" && echo "the status is not $1" && return 1; }
}

# says STATUS TEXT ARGUMENT...
says() { exits "$1" "${@:3}" && has "$out/err" "$2"; }

# counted FILE CLASS SELECTOR CALLS: and own time is within total time.
counted() {
    awk -v row="$2 $3 $4" '$1 " " $2 " " $3 == row && $5 <= $4 { found = 1 } END { exit !found }' \
        "$1" || ! cat "$1"
}
