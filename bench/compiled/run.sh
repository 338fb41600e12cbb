#!/usr/bin/env bash
# run.sh LIBOBJRT [PEER]: times programs compiled by clang on each shared library, with the ratios.
# Each program is compiled once and linked to each library. The runs alternate, and the best counts.
set -euo pipefail

if [[ $# -lt 1 || $# -gt 2 || ! -f $1 || ! -f ${2:-$1} ]]; then
    echo "usage: $0 path/to/libobjrt.so [path/to/libobjc.so]" >&2
    exit 2
fi
clang=${CLANG:-clang-19}
if ! command -v "$clang" >/dev/null; then
    echo "skip  compiled Objective-C: needs the Debian package clang-19"
    exit 0
fi
here=$(dirname "$(realpath "$0")")
out=${BUILD:-$here/../../build}/bench/compiled
mkdir -p "$out"

# compile SOURCE FLAG...
compile() {
    local source=$1 object
    shift
    object=$out/$(basename "$source" .m).o
    [[ $object -nt $source && $object -nt $here/root.h ]] ||
        "$clang" -fobjc-runtime=gnustep-2.2 -fblocks -Wall -Werror -I"$here" "$@" \
            -c "$source" -o "$object"
}

for count in 200 2000; do
    source=$out/classes-$count.m
    [[ $source -nt $here/classes.awk ]] || awk -v count=$count -f "$here/classes.awk" >"$source"
    compile "$source" -O0
done
compile "$here/enumerate.m" -O2
compile "$here/root.m" -O2
compile "$here/startup.m" -O2
compile "$here/arc.m" -O2 -fobjc-arc

libraries=("$@")
for index in "${!libraries[@]}"; do
    library=$(realpath "${libraries[index]}")
    link=("$out/root.o" "$library" "-Wl,-rpath,$(dirname "$library")")
    "$clang" "$out/startup.o" "$out/classes-2000.o" "${link[@]}" -o "$out/startup-$index"
    "$clang" "$out/arc.o" "${link[@]}" -o "$out/arc-$index"
done

# [goal=RATIO] measure PROGRAM RUNS LABEL [ARGUMENT]
measure() {
    for ((run = 0; run < $2; run++)); do
        for index in "${!libraries[@]}"; do
            figure=$("$out/$1-$index" "${@:4}") || {
                echo "$1 failed on ${libraries[index]}" >&2
                exit 1
            }
            echo "$index $figure"
        done
    done | awk -v label="$3" -v goal="${goal:-}" '
        !($1 in best) || $2 < best[$1] { best[$1] = $2 }
        END {
            printf "%-44s %10.1f", label, best[0]
            if (1 in best) printf " %10.1f %7.2f", best[1], best[0] / best[1]
            if (1 in best && goal) printf " %6.2f%s", goal, (best[0] > goal * best[1] ? "  missed" : "")
            print ""
        }'
}

printf '%-44s %10s' "compiled by clang" objrt
[[ $# == 1 ]] || printf ' %10s %7s %6s' peer ratio goal
echo
goal=1 measure startup 30 "2,000 classes of 20 methods, us to main"
goal=0.6 measure arc 7 "ARC tree, ns a node"

# throws LABEL FLAG...: the same object file on each library, and then objrt's own ABI on objrt.
throws() {
    local label=$1 goal=0.9 index library
    shift
    "$clang" -fobjc-runtime=gnustep-2.2 -O2 -Wall -Werror "$@" -c "$here/throw.m" -o "$out/throw.o"
    for index in "${!libraries[@]}"; do
        library=$(realpath "${libraries[index]}")
        "$clang" "$out"/{throw,root}.o "$library" "-Wl,-rpath,$(dirname "$library")" -o "$out/throw-$index"
    done
    measure throw 7 "throw, $label, 1 frame, ns" 1
    measure throw 7 "throw, $label, 6 frames, ns" 6
    library=$(realpath "${libraries[0]}")
    "$clang" "${apple[@]}" -O2 -Wall -Werror "$@" "$here/throw.m" "$out/root-apple.o" "$library" \
        "-Wl,-rpath,$(dirname "$library")" -o "$out/throw-0"
    measure throw 7 "  with objrt-cc's ABI on objrt, 1 frame" 1
    measure throw 7 "  with objrt-cc's ABI on objrt, 6 frames" 6
}
apple=(-fobjc-runtime=macosx-10.15 -I"$here" -I"$here/../../include" -include objc/objrt-constructor.h)
"$clang" "${apple[@]}" -O2 -c "$here/root.m" -o "$out/root-apple.o"
throws "no ARC" -fobjc-exceptions -fexceptions
throws "ARC" -fobjc-exceptions -fexceptions -fobjc-arc
throws "ARC with cleanups" -fobjc-exceptions -fexceptions -fobjc-arc -fobjc-arc-exceptions

# Only objrt has Apple's ABI. Its gnustep-2.2 loader takes the peer's column.
library=$(realpath "$1")
libraries=("$library" "$library")
[[ $out/abi-0 -nt $out/classes-2000.m && $out/abi-0 -nt $library ]] ||
    "$clang" "${apple[@]}" \
        "$here"/{startup,root}.m "$out/classes-2000.m" "$library" "-Wl,-rpath,$(dirname "$library")" -o "$out/abi-0"
cp "$out/startup-0" "$out/abi-1"
measure abi 30 "the classes for Apple's ABI and gnustep-2.2"

# Only objrt has this function. The classes are exported, as a library's are.
libraries=("$(realpath "$1")")
for count in 200 2000; do
    "$clang" "$out"/{enumerate,classes-$count,root}.o -rdynamic "${libraries[0]}" \
        "-Wl,-rpath,$(dirname "${libraries[0]}")" -o "$out/enumerate-$count-0"
    measure "enumerate-$count" 7 "enumerating $count classes, ns a class"
done
