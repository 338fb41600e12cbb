# shellcheck shell=bash
# What `make gnustep` gives code from Apple's platforms. Each file in a folder of c-tests/frameworks
# is a program. It has ARC unless its name ends in _mrc, and a line `// flags: ...` gives it more.
needs_driver && needs_gnustep || return 0
[[ -z $TARGET ]] || return 0
PATH=$PWD/$BUILD/gnustep/bin:$PATH

runs_on_frameworks() {
    local flags
    read -ra flags < <(sed -n 's,^// flags: ,,p' "$1")
    [[ $1 == *_mrc.* ]] || flags+=(-fobjc-arc)
    "$driver" --foundation -O1 -g -Wall -Wextra -Werror -Ic-tests "$1" "${flags[@]}" \
        -o "$out/program" && alone_if_threaded "$1" && cd "$out" && HOME=$PWD run ./program
}
for source in c-tests/frameworks/*/*.{c,m,mm}; do
    check "$source" runs_on_frameworks "$source"
done
