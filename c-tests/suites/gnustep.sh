# The runtime's own features on GNUstep Base: one set of tests, on each of four Bases.
source c-tests/bases.sh
tests=c-tests/gnustep
debian13=$(realpath -m "${DEBIAN13:-$BUILD/debian13}")
libdispatch=$(realpath -m "${LIBDISPATCH:-$BUILD/libdispatch}")
objrt="-L$BUILD/lib/objrt -lobjc"

# The functions below use these, which describe one Base:
#   base            its name in the report
#   compiler        the command that compiles Objective-C for it; block_compiler has blocks too
#   link_flags      what linking against it takes
#   library         its path

# compile SOURCE FLAG...
compile() {
    # shellcheck disable=SC2086
    $compiler -std=gnu11 -O1 -g -Wall -Wextra -Werror -Wno-unused-parameter -Wno-cast-function-type \
        -pthread "$@"
}

# link_and_run LIBRARIES ARGUMENT...: links $out/program.o with the libraries in that order.
link_and_run() {
    echo "linked with $1"
    export HOME=$PWD/$out LD_LIBRARY_PATH=$PWD/$BUILD/lib/objrt
    # shellcheck disable=SC2086
    $CC -pthread -rdynamic "$out/program.o" -o "$out/program" -Wl,--no-as-needed $link_flags $1 &&
        run ${launcher:-} "$out/program" "${@:2}"
}

# in_either_order SOURCE ARGUMENT...
in_either_order() {
    compile -c "$1" -o "$out/program.o" && alone_if_threaded "$1" &&
        link_and_run "$objrt $library" "${@:2}" && link_and_run "$library $objrt" "${@:2}"
}

with_zombies() { NSZombieEnabled=YES NSDeallocateZombies=YES in_either_order "$1"; }

# Such a program has its own addresses for functions, and its own copies of data.
without_pie() {
    compiler+=' -fno-pic' link_flags+=' -no-pie -Wl,-z,now' in_either_order "$1"
}

# The tracer's library needs the runtime, which so comes before everything else.
traced() {
    $CC -shared -fPIC -x c /dev/null -o "$out/empty.so" &&
        launcher="$BUILD/bin/objrt-trace --load $out/empty.so --count --" in_either_order "$1" \
            2>"$out/counts"
    local status=$?
    cat "$out/counts" && ((status == 0)) && grep -qE '^ *Counter +-dealloc ' "$out/counts"
}

with_bundle() {
    local bundle=$PWD/$out/Plugin.bundle
    mkdir -p "$bundle/Resources" &&
        echo '{ NSExecutable = Plugin; NSPrincipalClass = Plugin; }' >"$bundle/Resources/Info-gnustep.plist" &&
        compile -shared -fPIC $tests/loading/plugin.m -o "$bundle/Plugin" &&
        in_either_order $tests/loading/bundle.m "$bundle"
}

opened_late() {
    # shellcheck disable=SC2086
    $CC $PROGRAM_FLAGS -c $tests/loading/opened_late.c -o "$out/program.o" &&
        link_and_run "$objrt" "$library"
}

opened_together() {
    # shellcheck disable=SC2086
    $CC $PROGRAM_FLAGS -c $tests/loading/opened_together.c -o "$out/program.o" &&
        link_and_run "" "$library"
}

# libdispatch brings a blocks runtime of its own, which a program may name too.
with_libdispatch() {
    local dispatch=$libdispatch/lib/libdispatch.so blocks=$libdispatch/lib/libBlocksRuntime.so order
    link_flags+=" -Wl,-rpath,$libdispatch/lib"
    compile -c -idirafter "$libdispatch/include" "$1" -o "$out/program.o" || return
    for order in "$objrt $library $dispatch" "$dispatch $objrt $library" \
        "$dispatch $library $objrt" "$dispatch $blocks $library $objrt"; do
        link_and_run "$order" || return
    done
}

# The tests that every Base takes.
check_base() {
    local source
    for source in $tests/*.m; do
        check "$base: ${source#$tests/}" in_either_order "$source"
    done
    check "$base: weak_variables.m, without PIE" without_pie $tests/weak_variables.m
    check "$base: weak_variables.m, traced" traced $tests/weak_variables.m
    check "$base: loading/bundle.m" with_bundle
    check "$base: loading/opened_late.c" opened_late
    check "$base: loading/opened_together.c" opened_together

    needs clang-19 clang-19 --version || return 0
    local compiler=$block_compiler
    source=$tests/blocks/block_hooks.m
    check "$base: blocks/block_hooks.m" in_either_order $source
    check "$base: blocks/block_hooks.m, without PIE" without_pie $source
    [[ -f $libdispatch/lib/libdispatch.so ]] ||
        lacks "libdispatch: run micromamba create -p $PWD/$BUILD/libdispatch -c conda-forge libdispatch" ||
        return 0
    check "$base: blocks/dispatch.m" with_libdispatch $tests/blocks/dispatch.m
}

# For a Base that counts and frees its own objects.
check_self_counting() {
    local source
    for source in $tests/self_counting/*.m; do
        check "$base: ${source#$tests/}" in_either_order "$source"
    done
    check "$base: observing.m, with zombies" with_zombies $tests/observing.m
}

# Before 1.31, Base does not hold the observers of notifications weakly.
check_weak_collections() {
    local source=$tests/collections/weak.m
    check "$base: collections/weak.m" in_either_order $source
    check "$base: collections/weak.m, traced" traced $source
}

# use_gcc_abi HEADERS
use_gcc_abi() {
    local flags="-fobjc-exceptions -fconstant-string-class=NSConstantString -DGNUSTEP -Iinclude -isystem $1"
    compiler="gcc $flags"
    block_compiler="clang-19 -fobjc-runtime=gcc -fblocks $flags"
}

if needs gobjc gcc -x objective-c -fsyntax-only /dev/null; then
    if needs libgnustep-base-dev test -f /usr/include/GNUstep/Foundation/Foundation.h; then
        base="installed Base" link_flags='' library=$(gcc -print-file-name=libgnustep-base.so)
        use_gcc_abi /usr/include/GNUstep
        check_base
        check_self_counting
    fi

    if [[ -f $debian13/link-flags ]] ||
        lacks "Debian 13's Base: run $tests/fetch-debian13.sh $BUILD/debian13"; then
        base="Debian 13's Base" multiarch=$(gcc -print-multiarch)
        link_flags=$(<"$debian13/link-flags") library=$debian13/usr/lib/$multiarch/libgnustep-base.so
        use_gcc_abi "$debian13/usr/include/$multiarch/GNUstep"
        check_base
        check_self_counting
        check_weak_collections
    fi

    if needs_symbolic_base; then
        base="symbolic Base" link_flags=$(<"$symbolic/link-flags") library=$symbolic/lib/libgnustep-base.so
        use_gcc_abi "$symbolic/include"
        check_base
        check_self_counting
        check_weak_collections
    fi
fi

config=$BUILD/gnustep/bin/gnustep-config
if needs_gnustep; then
    base="clang's Base" folder=$($config --variable=GNUSTEP_LOCAL_LIBRARIES)
    library=$folder/libgnustep-base.so link_flags="-Wl,--enable-new-dtags,-rpath,$folder"
    compiler="$($config --variable=CC) -Iinclude -isystem $($config --variable=GNUSTEP_LOCAL_HEADERS)"
    compiler+=" $($config --objc-flags)"
    block_compiler=$compiler
    check_base
    check_weak_collections
fi
