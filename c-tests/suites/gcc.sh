# Programs compiled by GCC. Built against its own headers and library, each must pass on its
# runtime as well, which shows that the test expects what real programs do.
check c-tests/gcc/bad_input.c run_c c-tests/gcc/bad_input.c
needs gobjc gcc -x objective-c -fsyntax-only /dev/null || return 0
gobjc=(gcc -std=gnu11 -O1 -g -Wall -Wextra -Werror -pthread
    -Wno-cast-function-type -Wno-objc-root-class)

# on_both PROGRAM ARGUMENT...
on_both() {
    timeout 60 "$@" || { echo "(on GCC's own runtime)" && return 1; }
    export LD_LIBRARY_PATH=$PWD/$BUILD/lib/objrt
    ldd "$1" | grep -qF "$LD_LIBRARY_PATH/libobjc.so.4" && run "$@"
}

gcc_alone() {
    "${gobjc[@]}" "$1" -o "$(program_of "$1")" -lobjc && alone_if_threaded "$1" &&
        on_both "$(program_of "$1")"
}
for source in c-tests/gcc/alone/*.m; do
    check "$source" gcc_alone "$source"
done

# gcc_loading "MODULE..." "EXPECTED ORDER OF +load"
gcc_loading() {
    local folder=c-tests/gcc/loading module sources=()
    for module in $1; do sources+=("$folder/$module.m"); done
    "${gobjc[@]}" -shared -fPIC $folder/plugin.m -o "$out/gcc-plugin.so" &&
        "${gobjc[@]}" -rdynamic "${sources[@]}" -o "$out/gcc-loading" -lobjc -ldl &&
        on_both "$out/gcc-loading" "$out/gcc-plugin.so" "$2"
}
check "gcc modules, the root first" gcc_loading "main root child category" "root child category"
check "gcc modules, the root last" gcc_loading "child category main root" "root category child"

defined_twice() {
    "${gobjc[@]}" -shared -fPIC "$1" -o "$out/twin.so" &&
        "${gobjc[@]}" "$1" -o "$out/twice" -lobjc -ldl &&
        on_both "$out/twice" "$out/twin.so" 2>"$out/stderr" && ! grep . "$out/stderr"
}
check c-tests/gcc/defined_twice.m defined_twice c-tests/gcc/defined_twice.m
