#!/usr/bin/env bash
# sends.sh BUILD: compiled sends on the shared library, with and without the image's own hit paths.
set -euo pipefail

if [[ $# != 1 || ! -x $1/bin/objrt-cc ]]; then
    echo "usage: $0 BUILD" >&2
    exit 2
fi
if ! "$1/bin/objrt-cc" --version &>/dev/null; then
    echo "skip  compiled sends: needs the Debian package clang-19"
    exit 0
fi
out=$1/bench/compiled
mkdir -p "$out"
compile=("$1/bin/objrt-cc" -O2 -falign-loops=64 -Wall -Wextra -Werror "$(dirname "$0")/send.m")
"${compile[@]}" -o "$out/send-near"
"${compile[@]}" -Wl,--no-near-calls -o "$out/send-far"

"$out/send-near" "as objrt-cc links it"
"$out/send-far" "with --no-near-calls"
