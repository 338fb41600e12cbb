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
check c-tests/headers/old_prototypes.c run_c c-tests/headers/old_prototypes.c
needs g++ c++ --version && check "headers as C++17" each_header c++ -x c++ -std=c++17
needs clang-19 clang-19 --version || return 0

# bindings_match INCLUDE: objrt-sys declares what the headers in that folder do.
bindings_match() {
    $CARGO run --locked -q -p objrt-bindings "$1" "$out/generated.rs" &&
        diff -u crates/sys/src/generated.rs "$out/generated.rs"
}
check "objrt-sys matches the headers (make headers)" bindings_match include

finds_drift() {
    local report
    cp -r include "$out/drifted" &&
        sed -i 's/^BOOL aspect_remove(/int aspect_remove(/' "$out/drifted/objc/aspects.h" || return
    report=$(bindings_match "$out/drifted") && return 1
    grep '^+.*) -> c_int;' <<<"$report"
}
check "objrt-sys does not match a header that has changed" finds_drift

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
check "c-tests/headers/dialects.c, for Apple's ABI" \
    in_both_dialects clang-19 -x objective-c -fobjc-runtime=macosx-10.15
for language in objective-c objective-c++; do
    check "headers as $language, for Apple's ABI" \
        each_header clang-19 -x $language -fobjc-runtime=macosx-10.15 -fblocks -fobjc-arc
done

# run_as COMPILER LANGUAGE FLAG...
run_as() {
    CC="$1 -x $2 ${*:3}" PROGRAM_FLAGS="-Wall -Wextra -Werror -Iinclude" run_c c-tests/headers/apple.c
}
check "c-tests/headers/apple.c, as C" run_as "$CC" c -std=c11 -pedantic
check "c-tests/headers/apple.c, as C for libobjc2" run_as "$CC" c -DGNUSTEP_RUNTIME
check "c-tests/headers/apple.c, as C++" run_as clang-19 c++ -pedantic
for abi in gcc gnustep-2.2 "macosx-10.15 -fobjc-arc"; do
    check "c-tests/headers/apple.c, for $abi" run_as clang-19 objective-c "-fobjc-runtime=$abi"
done
needs gobjc gcc -x objective-c -fsyntax-only /dev/null || return 0
check "c-tests/headers/apple.c, by GCC" run_as gcc objective-c

# beside_base COMPILER...: Base defines some of the same macros, and a system folder would hide that.
beside_base() {
    local ours='objc/NSObjCRuntime.h objc/objc-api.h objc/objc-auto.h' order
    for order in "$ours Foundation/Foundation.h" "Foundation/Foundation.h $ours"; do
        # shellcheck disable=SC2086
        printf '#import <%s>\n' $order | "$@" -x objective-c -Wall -Wextra -Werror \
            -Wno-expansion-to-defined -Iinclude -I/usr/include/GNUstep -fsyntax-only - || return
    done
}
needs libgnustep-base-dev test -f /usr/include/GNUstep/Foundation/Foundation.h || return 0
check "headers beside Base's, by GCC" beside_base gcc
check "headers beside Base's, by clang" beside_base clang-19 -fobjc-runtime=gcc
