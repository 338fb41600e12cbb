# The headers match the Rust source, and each compiles alone.
headers_are_current() {
    $CARGO run --locked -q -p objrt-headers "$out/headers" && diff -ru include/objc "$out/headers"
}
check "headers match the source (make headers)" headers_are_current

# each_header COMPILER FLAG...
each_header() {
    for header in include/objc/*.h; do
        printf '#include <%s>\nextern int not_empty;\n' "${header#include/}" |
            "$@" -Wall -Wextra -Werror -Iinclude -fsyntax-only - || return
    done
}
check "headers as C11" each_header $CC -x c -std=c11 -pedantic
check "headers as C11, for libobjc2" each_header $CC -x c -std=c11 -pedantic -DGNUSTEP_RUNTIME

# in_both_dialects COMPILER FLAG...
in_both_dialects() {
    for dialect in -UGNUSTEP_RUNTIME -DGNUSTEP_RUNTIME; do
        "$@" $dialect -Wall -Wextra -Werror -Iinclude -fsyntax-only c-tests/headers/dialects.c || return
    done
}
check "c-tests/headers/dialects.c" in_both_dialects $CC
needs g++ c++ --version && check "headers as C++17" each_header c++ -x c++ -std=c++17
needs clang-19 clang-19 --version || return 0
for arc in -fobjc-arc -fno-objc-arc; do
    check "headers as Objective-C, $arc" \
        each_header clang-19 -x objective-c -fobjc-runtime=gnustep-2.2 -fblocks $arc
done
check "headers as Objective-C++, for libobjc2" \
    each_header clang-19 -x objective-c++ -fobjc-runtime=gnustep-2.2 -fobjc-arc -DGNUSTEP_RUNTIME
for abi in gcc gnustep-2.2; do
    check "c-tests/headers/dialects.c, for $abi" \
        in_both_dialects clang-19 -x objective-c -fobjc-runtime=$abi
done
