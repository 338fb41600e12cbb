#!/usr/bin/env bash
# counting.sh BUILD: one binary of counting.m for Debian 13's Base, on GCC's runtime and on objrt.
set -euo pipefail
debian13=${DEBIAN13:-$1/debian13} multiarch=$(gcc -print-multiarch)
if [[ ! -f $debian13/link-flags ]]; then
    echo "skip  counting: needs Debian 13's Base: run c-tests/gnustep/fetch-debian13.sh $debian13"
    exit
fi

program=$1/bench/counting
mkdir -p "$1/bench"
# shellcheck disable=SC2046
gcc -std=gnu11 -O2 -Wall -Wextra -Werror -Wno-unused-parameter -fobjc-exceptions -DGNUSTEP \
    -fconstant-string-class=NSConstantString -isystem "$debian13/usr/include/$multiarch/GNUstep" \
    "$(dirname "$0")/counting.m" -o "$program" $(<"$debian13/link-flags") \
    "$debian13/usr/lib/$multiarch/libgnustep-base.so" -lobjc
"$program" GCC
LD_LIBRARY_PATH=$1/lib/objrt "$program" objrt
