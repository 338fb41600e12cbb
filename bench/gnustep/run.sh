#!/usr/bin/env bash
# run.sh BUILD [PEER]: one binary of an application, on the Base in BUILD/gnustep, with objrt under it
# and then libobjc2.
set -euo pipefail
here=$(dirname "$0")
if [[ $# -lt 1 || $# -gt 2 || ! -e ${2:-$1} ]]; then
    echo "usage: $0 BUILD [path/to/libobjc.so]" >&2
    exit 2
fi
build=$(realpath "$1")
config=$build/gnustep/bin/gnustep-config
if [[ ! -x $config ]]; then
    echo "skip  GNUstep Base under ARC: run make gnustep"
    exit
fi

out=$build/bench/gnustep
mkdir -p "$out/peer"
# shellcheck disable=SC2046 # the flags are separate words
$("$config" --variable=CC) $("$config" --objc-flags) -O2 -fobjc-arc -Werror "$here/ledger.m" \
    -o "$out/ledger" $("$config" --base-libs)
libraries=("$build/lib")
if [[ $# == 2 ]]; then
    ln -sf "$(realpath "$2")" "$out/peer/libobjrt.so.0"
    libraries+=("$out/peer")
fi
HOME=$out python3 "$here/phases.py" "$out/ledger" "${libraries[@]}"
