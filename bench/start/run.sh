#!/usr/bin/env bash
# shellcheck shell=bash
# run.sh BUILD [PEER]: a short program from `objrt-cc --foundation`, beside the same on libobjc2.
# That runs BUILD's Base too, but not the frameworks, which need objrt.
set -euo pipefail
if [[ $# -lt 1 || $# -gt 2 || ! -e ${2:-$1} ]]; then
    echo "usage: $0 BUILD [path/to/libobjc.so]" >&2
    exit 2
fi
build=$(realpath "$1")
config=$build/gnustep/bin/gnustep-config
if [[ ! -x $config || $# == 1 ]]; then
    echo "skip  a program's start: needs make gnustep, and PEER"
    exit
fi
source=$(dirname "$0")/start.m out=$build/bench/start
mkdir -p "$out"
ln -sf "$(realpath "$2")" "$out/libobjrt.so.0"

# compare LABEL FLAG...
compare() {
    PATH=$build/gnustep/bin:$PATH "$build/bin/objrt-cc" --foundation -O2 "${@:2}" "$source" -o "$out/objrt"
    # shellcheck disable=SC2046 # the flags are separate words
    $("$config" --variable=CC) $("$config" --objc-flags) -O2 "${@:2}" "$source" -o "$out/peer" \
        "-Wl,-rpath,$out:$("$config" --variable=GNUSTEP_LOCAL_LIBRARIES)" $("$config" --base-libs)
    "$build/bench/load" "$out/objrt" "$out/peer" "$1"
}

printf '%-44s %10s %10s %7s\n' "from exec to exit, ms of CPU" objrt peer ratio
compare "a program that makes one string"
compare "a program that sends no message" -DEMPTY
