# Objective-C compiled by clang. A test named arc-* or manual-* is built only with or without ARC.
needs clang-19 clang-19 --version || return 0

apple=macosx-10.15

# objc ABI ARGUMENT...: compiles, for the CPU that $CC compiles for.
objc() {
    local abi=$1 direct=
    shift
    [[ $abi == gnustep-2.[01] ]] || direct=-DHAS_DIRECT_METHODS
    # shellcheck disable=SC2086
    clang-19 --target="$objc_target" -fobjc-runtime="$abi" -fblocks -gdwarf-4 $direct \
        -Wall -Wextra -Werror -pthread -Iinclude -Ic-tests "$@" ${objc_libs:-$PROGRAM_LIBS}
}
objc_target=$($CC -dumpmachine)

# run_objc SOURCE ABI FLAG...
run_objc() {
    local source=$1 abi=$2 program cxx=()
    program=$(program_of "$source")
    shift 2
    [[ $source == *.mm ]] && cxx=(--driver-mode=g++)
    objc "$abi" "${cxx[@]}" "$@" "$source" -o "$program" &&
        alone_if_threaded "$source" && run "$program"
}

# Every pair of a version, a level and a way of counting is in one of these.
gnustep_builds=(
    gnustep-{"2.0 -O0 -fobjc-arc","2.0 -O2 -fno-objc-arc","2.1 -O0 -fno-objc-arc","2.1 -O2 -fobjc-arc"}
    gnustep-{"2.2 -O0 -fobjc-arc","2.2 -O2 -fobjc-arc","2.2 -O2 -fno-objc-arc"}
)
apple_builds=("$apple "{-O0,-O2}" "{-fobjc-arc,-fno-objc-arc})

# in_each_build SOURCE BUILD...
in_each_build() {
    for build in "${@:2}"; do
        case "$1 $build" in */arc-*-fno-objc-arc | */manual-*-fobjc-arc) continue ;; esac
        echo "$build"
        # shellcheck disable=SC2086
        run_objc "$1" $build || return
    done
}
for source in c-tests/objc/*.{m,mm}; do
    check "$source" in_each_build "$source" "${gnustep_builds[@]}"
    check "$source, Apple's ABI" in_each_build "$source" "${apple_builds[@]}"
done
# in_each_test "TEST..." FLAG...
in_each_test() {
    local tests=$1
    shift
    for name in $tests; do
        run_objc "c-tests/objc/$name.m" "$abi" -O2 "$@" || return
    done
}
statically() {
    objc_libs="$BUILD/lib/libobjrt.a -ldl -lm" in_each_test "hooks isa-ivar manual-own-classes"
}

# objc_library SOURCE NAME FLAG...
objc_library() {
    objc "$abi" -Ic-tests/objc -fPIC -shared "c-tests/objc/images/$1" -o "$out/lib$2.so" "${@:3}"
}
# objc_program SOURCE FLAG...
objc_program() {
    objc "$abi" -Ic-tests/objc "c-tests/objc/images/$1" -o "$out/${1%.m}" \
        -L"$out" -Wl,-rpath,"$PWD/$out",--no-as-needed "${@:2}"
}

superclass_grows() {
    objc_library ivars-base.m base "$@" && objc_library ivars-derived.m derived "$@" &&
        objc_program ivars.m "$@" -lderived -lbase && run "$out/ivars" || return
    for growth in 3 7 20 105; do
        objc_library ivars-base.m base "$@" -DGROWTH=$growth && run "$out/ivars" || return
    done
}
across_images() {
    objc_library host-library.m host "$@" && objc_library plugin.m plugin "$@" &&
        cp "$out/libplugin.so" "$out/libcopy.so" &&
        objc_program host.m "$@" -rdynamic -lhost -ldl &&
        run "$out/host" "$out"/lib{plugin,copy}.so
}

opens_an_image() {
    objc_library opened.m opened && objc_program opener.m -rdynamic -ldl &&
        LIBRARY=$out/libopened.so run "$out/opener"
}

bad_images_are_reported() {
    objc_library unknown-version.c future && objc_program orphan.m -lfuture &&
        ! run "$out/orphan" 2>"$out/report" &&
        grep 'libfuture.so is ignored: its ABI version, 7, is unknown' "$out/report" &&
        grep 'class Orphan is used, but its superclass Future is not loaded' "$out/report"
}

encodings_match_headers() {
    awk -f c-tests/objc/encodings/as_protocols.awk include/objc/NSObject{,+Aspects}.h \
        >"$out/declared.h" && run_objc c-tests/objc/encodings/built_in.m "$abi" -Ic-tests/objc -I"$out"
}

for abi in gnustep-2.2 $apple; do
    check "$abi: examples/demo.m" run_objc examples/demo.m "$abi" -O2 -fobjc-arc
    check "$abi: not position-independent" \
        in_each_test "strings hooks isa-ivar manual-own-classes" -fno-pic -no-pie
    check "$abi: calls without a PLT" in_each_test arc-return-handshake -fobjc-arc -fno-plt
    check "$abi: static library" statically
    for flags in "-O0 -fno-objc-arc" "-O2 -fobjc-arc"; do
        # shellcheck disable=SC2086
        check "$abi: a superclass grows, $flags" superclass_grows $flags
        # shellcheck disable=SC2086
        check "$abi: across images, $flags" across_images $flags
    done
    check "$abi: +load opens an image" opens_an_image
    check "$abi: built-in methods have the encodings of their declarations" encodings_match_headers
done

abi=gnustep-2.2
check "$abi: legacy dispatch" \
    in_each_test "sends forwarding hooks" -Xclang -fobjc-dispatch-method=legacy
check "$abi: an unknown ABI version and a missing superclass" bad_images_are_reported
