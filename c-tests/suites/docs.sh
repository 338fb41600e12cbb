# The whole programs in the documentation build, and print what it says.

# snippet_prints TEXT PAGE LANGUAGE COMPILER...
snippet_prints() {
    # shellcheck disable=SC2086
    first_snippet "$2" "$3" | "${@:4}" -Iinclude - -o "$out/snippet" $PROGRAM_LIBS &&
        [[ $(run "$out/snippet") == "$1" ]]
}

# driver_prints TEXT PAGE FLAG...
driver_prints() {
    first_snippet "$2" objc >"$out/snippet.m" &&
        "$BUILD/bin/objrt-cc" -Wall -Werror -fobjc-arc "${@:3}" "$out/snippet.m" -o "$out/snippet" &&
        [[ $(HOME=$PWD/$out run "$out/snippet") == "$1" ]]
}

check "docs: README.md" snippet_prints "twice: returned 42" README.md c $CC -x c
needs clang-19 clang-19 --version || return 0
snippet_clang=(clang-19 -fobjc-runtime=gnustep-2.2 -fobjc-arc -fblocks -x objective-c)
check "docs: objective-c.md" snippet_prints "hello, world" docs/objective-c.md objc "${snippet_clang[@]}"
check "docs: exceptions.md" snippet_prints "tray 2" docs/exceptions.md objc "${snippet_clang[@]}"
check "docs: objective-c.md, with objrt-cc" driver_prints "hello, world" docs/objective-c.md
needs libgnustep-base-dev gnustep-config --objc-flags || return 0
check "docs: objective-c.md, with a Foundation" driver_prints "hello, world" docs/objective-c.md --foundation
check "docs: README.md, with a Foundation" driver_prints "cake > tea" README.md --foundation
