#!/usr/bin/env bash
# run.sh LIBDIR: Debian's plparse and lsar on GCC's runtime, and on the libobjc.so.4 in LIBDIR or
# in LIBDIR/objrt.
set -euo pipefail
here=$(dirname "$0")
[[ $# == 1 ]] || { echo "usage: $0 LIBDIR" >&2 && exit 2; }
library=$(realpath "$1")
[[ -e $library/libobjc.so.4 ]] || library=$library/objrt
[[ -e $library/libobjc.so.4 ]] || { echo "$0: $1 holds no libobjc.so.4" >&2 && exit 2; }
if ! command -v lsar >/dev/null || ! command -v plparse >/dev/null; then
    echo "skip  drop-in: needs the Debian packages unar and gnustep-base-runtime"
    exit
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Two processes, since a child's peak memory is never less than its parent's.
python3 "$here/generate.py" "$scratch"
python3 "$here/measure.py" "$library" "$scratch"
