# Blocks as clang compiles them, in plain C.
needs clang-19 clang-19 --version || return 0
for source in c-tests/blocks/*.c; do
    CC=$CLANG check "$source" run_c "$source" -fblocks
done

# behind_rival LINK-FLAG: for the rival and the program.
behind_rival() {
    $CC -shared -fPIC "$1" c-tests/blocks/rival/library.c -o "$PWD/$out/rival.so" &&
        CC=$CLANG run_c c-tests/blocks/rival/program.c -fblocks "$1" "$PWD/$out/rival.so"
}
check "another blocks runtime first, bound lazily" behind_rival -Wl,-z,lazy
check "another blocks runtime first, bound at once" behind_rival -Wl,-z,now
check "another blocks runtime first, its symbols beside its code" behind_rival -Wl,-z,noseparate-code

takes_addresses() {
    $CC -shared -fPIC "$1" c-tests/blocks/rival/library.c -o "$PWD/$out/rival.so" &&
        CC=$CLANG run_c c-tests/blocks/rival/takes_addresses.c -fblocks -fno-pic -no-pie "$PWD/$out/rival.so"
}
for style in gnu sysv; do
    check "another blocks runtime first, without PIE, $style hash" takes_addresses -Wl,--hash-style=$style
done
