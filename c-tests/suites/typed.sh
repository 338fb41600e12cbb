# shellcheck shell=bash
# <objc/typed.h>, in each language and with each compiler.
here=c-tests/typed

# run_with SOURCE COMPILER...: check.h is not pedantic, so it is a system header here.
run_with() {
    # shellcheck disable=SC2086
    "${@:2}" -Wall -Wextra -Werror -pedantic -Wshadow -Wconversion -Wcast-function-type -Wno-psabi \
        -Iinclude -isystem c-tests "$1" -o "$out/program" $PROGRAM_LIBS && run "$out/program"
}

# refuses_mistakes COMPILER...
refuses_mistakes() {
    local number words count=0
    "$@" -Iinclude -fsyntax-only $here/wrong.c || return
    while read -r number words; do
        "$@" -Iinclude -fsyntax-only -DWRONG="$number" $here/wrong.c 2>"$out/errors" && return 1
        grep "error.*\($words\)" "$out/errors" || return
        count=$((count + 1))
    done < <(sed -n 's|^#.*WRONG == \([0-9]*\) // |\1 |p' $here/wrong.c)
    ((count > 0))
}

# shellcheck disable=SC2086
{
    check "$here/sends.c" run_with $here/sends.c $CC -std=c11
    check "$here/mismatches.c" run_with $here/mismatches.c $CC -std=c11
    check "$here/wrong.c" refuses_mistakes $CC
    needs g++ $CXX --version || return 0
    check "$here/sends.c, as C++" run_with $here/sends.c $CXX -x c++ -std=c++11
    check "$here/mismatches.c, as C++" run_with $here/mismatches.c $CXX -x c++ -std=c++11
    check "$here/wrong.c, as C++" refuses_mistakes $CXX -x c++
    needs clang-19 clang-19 --version || return 0
    check "$here/sends.c, by clang with NDEBUG" run_with $here/sends.c $CLANG -std=c11 -fblocks -DNDEBUG
    check "$here/sends.c, with ARC" \
        run_with $here/sends.c $CLANG -x objective-c -fobjc-runtime=gnustep-2.2 -fblocks -fobjc-arc
    check "$here/wrong.c, by clang" refuses_mistakes $CLANG
}
[[ -z $TARGET ]] || return 0

manual_works() { first_snippet docs/c.md c >"$out/first.c" && [[ $(run_c "$out/first.c" -Wno-unused-parameter) == 15 ]]; }
check docs/c.md manual_works

needs_driver || return 0
# shellcheck source=c-tests/bases.sh
source c-tests/bases.sh
run_with_base() {
    "$driver" --foundation -Wall -Wextra -Werror -Ic-tests $here/with_base.m -o "$out/program" "$@" &&
        HOME=$PWD/$out run "$out/program"
}
beside_base() { check "$here/with_base.m, $1" run_with_base "${@:2}"; }
with_each_base beside_base
