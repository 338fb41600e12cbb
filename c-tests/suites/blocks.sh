# Blocks as clang compiles them, in plain C.
needs clang-19 clang-19 --version || return 0
for source in c-tests/blocks/*.c; do
    CC=$CLANG check "$source" run_c "$source" -fblocks
done
