# shellcheck shell=bash
# What a user sees with no debugger script: the report of an uncaught exception, a breakpoint on
# every throw, and `po`.
# shellcheck source=/dev/null
source c-tests/bases.sh
kitchen=(c-tests/crashes/kitchen.m -g -O0 -Wall -Wextra -Werror)

# reports FAILURE TEXT: the stripped program fails, with that text and then the methods.
reports() {
    ulimit -c 0
    ! HOME=$PWD/$out "$out/stripped" "$1" 2>"$out/stderr" && cat "$out/stderr" &&
        head -n 1 "$out/stderr" | grep -q "^objrt: uncaught exception.*$2" &&
        sed -nE 's/^objrt: +#[0-9]+ +(.\[Oven .*\]) at stripped\+0x[0-9a-f]+$/\1/p' "$out/stderr" |
        diff - <(printf '%s\n' '-[Oven heat:]' '+[Oven bake:]')
}

in_gdb() {
    HOME=$PWD/$out timeout 300 gdb -nx -batch -iex 'set debuginfod enabled off' -ex 'set breakpoint pending on' \
        -ex 'break objc_exception_throw' -ex 'ignore 1 99' -ex 'break pause_with' -ex 'run catch' \
        -ex 'info breakpoints' -ex 'delete' -ex 'po oven' "$@" "$out/kitchen" 2>&1 | tee "$out/gdb"
    grep -q 'already hit 4 times' "$out/gdb" && grep -qx 'a warm oven' "$out/gdb"
}

# fails COMPILER...
fails() {
    "$@" -o "$out/kitchen" && strip "$out/kitchen" -o "$out/stripped" &&
        reports raise 'Smoke: too hot' && reports throw '<Oven: 0x' && reports selector whistle &&
        reports mutation 'mutated'
}

beside_base() { fails "$@" && in_gdb; }

# Base's own function for `po` does not expect these.
alone() {
    fails "$@" && in_gdb -ex 'po other' -ex 'po *(void **)oven' -ex 'po &oven' &&
        tail -n 3 "$out/gdb" | sed -E 's/0x[0-9a-f]+/0x/' | diff - <(printf '%s\n' '<Shy 0x>' Oven 0x)
}

needs gdb gdb --version || return 0
if needs libgnustep-base-dev test -f /usr/include/GNUstep/Foundation/Foundation.h; then
    check "crashes: GCC, installed Base" beside_base gcc -std=gnu11 -DFOUNDATION -DGNUSTEP -fobjc-exceptions \
        -isystem /usr/include/GNUstep -fconstant-string-class=NSConstantString "${kitchen[@]}" \
        -L"$BUILD/lib/objrt" -lobjc -lgnustep-base -Wl,--disable-new-dtags,-rpath,"$PWD/$BUILD/lib/objrt"
fi
needs_driver || return 0
check "crashes: objrt-cc" alone "$driver" "${kitchen[@]}"
# shellcheck disable=SC2086
check "crashes: gnustep-2.2" alone clang-19 -fobjc-runtime=gnustep-2.2 -fexceptions -Iinclude "${kitchen[@]}" $PROGRAM_LIBS

check_base() { check "crashes: objrt-cc, $1" beside_base "$driver" --foundation -DFOUNDATION "${kitchen[@]}" "${@:2}"; }
with_each_base check_base
