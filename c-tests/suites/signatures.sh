# Random signatures through every way of making a call, with the compiler as the judge.
here=c-tests/signatures seed=${SEED:-1}

generate() { $CARGO run --locked -q -p objrt-signatures -- "$@"; }

signatures() {
    local source=$out/signatures-$seed.c
    generate --seed "$seed" --count 300 >"$source" &&
        run_c "$source" -Wno-psabi -I$here $here/{driver,values}.c
}
check "300 random signatures" signatures

# AArch64 passes a vector of over 16 bytes by address, on any CPU.
widest=64 vector_flags=()
if [[ $($CC -dumpmachine) == x86_64-* ]]; then
    if [[ -z $RUN ]] && grep -qw avx512f /proc/cpuinfo; then
        vector_flags=(-mavx512f)
    elif grep -qw avx /proc/cpuinfo; then
        widest=32 vector_flags=(-mavx)
    else
        widest=16
    fi
fi

# watched LANGUAGE SEED COUNT COMPILER...
watched() {
    # shellcheck disable=SC2086
    generate --watched "$1" --seed "$2" --count "$3" --widest-vector $widest >"$out/methods" &&
        "${@:4}" $PROGRAM_FLAGS -O1 -g0 "${vector_flags[@]}" -Wno-psabi -I$here \
            -c -x "$1" "$out/methods" -o "$out/methods.o" &&
        run_c $here/watcher.c $here/values.c "$out/methods.o"
}
# shellcheck disable=SC2086
check "128 watched methods in C" watched c "$seed" 128 $CC

needs clang-19 clang-19 --version || return 0
for abi in gnustep-2.2 macosx-10.15; do
    # shellcheck disable=SC2086
    check "64 watched methods in Objective-C++, $abi" watched objective-c++ $((++seed)) 64 \
        $CLANG -fobjc-runtime=$abi -fobjc-arc -fblocks -fno-exceptions -fno-objc-exceptions
done
