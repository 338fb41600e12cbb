# shellcheck shell=bash
# What a hooked call leaves as it was: the stack, errno, references, and the way back to its caller.
here=c-tests/calls

# The tests count on tail calls, and on frame pointers.
in_c() { run_c "$1" -O2 -fno-omit-frame-pointer "${@:2}"; }
for source in "$here"/*.c; do
    check "$source" in_c "$source"
done
check "$here/thread_exit.c, with -fexceptions" in_c $here/thread_exit.c -fexceptions

needs_driver || return 0

# compiled SOURCE FLAG...: a test named arc-* is built with ARC.
compiled() {
    local arc=-fno-objc-arc
    [[ $1 == */arc-* ]] && arc=-fobjc-arc
    "$driver" "${target_flags[@]}" -O2 -gdwarf-4 $arc -Wall -Wextra -Werror -Wno-unused-parameter \
        -pthread -Ic-tests "$@" -o "$out/program" && HOME=$PWD/$out run "$out/program"
}
for source in "$here"/*.mm "$here"/objc/*.m; do
    check "$source" compiled "$source"
done

# The rest needs libraries that are installed for the host alone.
[[ -z $RUN ]] || return 0

llvm_unwinder=/usr/lib/llvm-19/lib/libunwind.so
if needs libunwind-19-dev test -f $llvm_unwinder; then
    first=("-Wl,--no-as-needed,-rpath,${llvm_unwinder%/*}" "$llvm_unwinder")
    for source in "$here"/{tail_calls,backtraces,thread_exit}.c; do
        check "LLVM's unwinder: $source" in_c "$source" "${first[@]}"
    done
    check "LLVM's unwinder: $here/exceptions.mm" compiled $here/exceptions.mm "${first[@]}"
fi

# check_base NAME FLAG...
check_base() {
    for source in "$here"/objc/*.m; do
        check "$1: $source" compiled "$source" --foundation "${@:2}"
    done
}
source c-tests/bases.sh
with_each_base check_base
