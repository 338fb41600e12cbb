# The prefix header and include/darwin, with the flags that objrt-cc gives to clang.
needs clang-19 clang-19 --version || return 0
tests=c-tests/darwin
debian13=$(realpath -m "${DEBIAN13:-$BUILD/debian13}")
libdispatch=$(realpath -m "${LIBDISPATCH:-$BUILD/libdispatch}")

darwin_cc() {
    $CLANG -fobjc-runtime=macosx-10.15 -fblocks -isystem include -isystem include/darwin \
        -include objc/objrt-prefix.h -Wall -Wextra -Werror "$@"
}

# runs_as LANGUAGE SOURCE FLAG...
runs_as() {
    local extra=()
    [[ $1 == objective-c* ]] && extra+=(-fobjc-arc)
    [[ $1 == *++ ]] && extra+=(-lstdc++)
    # shellcheck disable=SC2086
    darwin_cc -O2 -pthread -x "$1" "$2" -o "$out/program" "${@:3}" "${extra[@]}" $PROGRAM_LIBS &&
        run "$out/program"
}

for language in c objective-c c++; do
    for source in $tests/*.c; do
        check "$source, as $language" runs_as $language "$source"
    done
    for source in $tests/compiled/*.c; do
        check "$source, as $language" darwin_cc -x $language -fsyntax-only "$source"
    done
done
check "$tests/once.c, as objective-c++" runs_as objective-c++ $tests/once.c
check "$tests/libc.c, unoptimized" runs_as c $tests/libc.c -O0

# in_dialect FLAG...: the headers that any program may include, whether or not it is Darwin's.
in_dialect() {
    printf '#include <%s>\n' stdlib.h string.h pthread.h spawn.h Block.h TargetConditionals.h \
        os/lock.h libkern/OSAtomic.h dispatch/dispatch.h | darwin_cc "$@" -pedantic -fsyntax-only -
}
for dialect in "c -std=c89" "c -std=c11" "c++ -std=c++98" "c++ -std=c++20"; do
    # shellcheck disable=SC2086
    check "darwin: the headers as $dialect" in_dialect -x $dialect
done

assembles() { echo '__unused: nop' | darwin_cc -x assembler-with-cpp -c - -o "$out/object.o"; }
check "darwin: the prefix header leaves assembly alone" assembles

diagnoses() {
    darwin_cc -fobjc-arc -Wno-error -Xclang -verify -fsyntax-only "$@" $tests/compiled/diagnostics.m
}
check "$tests/compiled/diagnostics.m" diagnoses

# The rest needs libraries that are installed only for this machine's CPU.
[[ $CLANG == *--target* ]] && return 0

# with_base FOLDER
with_base() {
    local base=(-DOBJRT_FOUNDATION -isystem "$1") source=$tests/compiled/foundation.m
    compiles() { darwin_cc "${base[@]}" -fsyntax-only "$@" $source; }
    compiles -fobjc-arc &&
        compiles -fobjc-arc -x objective-c++ -include AvailabilityMacros.h -include dispatch/dispatch.h &&
        compiles -DWITH_ASPECTS -include objc/NSObject.h &&
        compiles -fobjc-arc -DWITH_ASPECTS '-DAFTER=<objc/NSObject.h>' &&
        diagnoses "${base[@]}"
}
needs libgnustep-base-dev test -f /usr/include/GNUstep/Foundation/Foundation.h &&
    check "darwin: the installed Base's headers" with_base /usr/include/GNUstep
{ [[ -f $debian13/link-flags ]] ||
    lacks "Debian 13's Base: run c-tests/gnustep/fetch-debian13.sh $BUILD/debian13"; } &&
    check "darwin: Debian 13's Base's headers" \
        with_base "$debian13/usr/include/$(gcc -print-multiarch)/GNUstep"
needs_gnustep &&
    check "darwin: the headers of the Base that clang builds" with_base "$BUILD/gnustep/include"

# The program then takes dispatch_once from the library.
with_libdispatch() {
    runs_as objective-c $tests/once.c -isystem "$libdispatch/include" -L"$libdispatch/lib" -ldispatch \
        -Wl,-rpath,"$libdispatch/lib" && nm -u "$out/program" | grep -qw dispatch_once
}
[[ -f $libdispatch/lib/libdispatch.so ]] ||
    lacks "libdispatch: run micromamba create -p $PWD/$BUILD/libdispatch -c conda-forge libdispatch" ||
    return 0
check "$tests/once.c, with libdispatch" with_libdispatch
