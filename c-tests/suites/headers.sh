# The headers match the Rust source, and each compiles alone.
headers_are_current() {
    $CARGO run --locked -q -p objrt-headers "$out/headers" && diff -ru include/objc "$out/headers"
}
check "headers match the source (make headers)" headers_are_current

# each_header COMPILER FLAG...
each_header() {
    for header in include/objc/*.h; do
        echo "#include <${header#include/}>" |
            "$@" -Wall -Wextra -Werror -Iinclude -fsyntax-only - || return
    done
}
check "headers as C11" each_header $CC -x c -std=c11 -pedantic
needs g++ c++ --version && check "headers as C++17" each_header c++ -x c++ -std=c++17
needs clang-19 clang-19 --version || return 0
for arc in -fobjc-arc -fno-objc-arc; do
    check "headers as Objective-C, $arc" \
        each_header clang-19 -x objective-c -fobjc-runtime=gnustep-2.2 -fblocks $arc
done
