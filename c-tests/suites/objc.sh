# Objective-C compiled by clang. A test named arc-* or manual-* is built only with or without ARC.
needs clang-19 clang-19 --version || return 0

# objc VERSION ARGUMENT...: compiles, for the CPU that $CC compiles for.
objc() {
    local version=$1 direct=
    shift
    [[ $version == 2.2 ]] && direct=-DHAS_DIRECT_METHODS
    # shellcheck disable=SC2086
    clang-19 --target="$objc_target" -fobjc-runtime="gnustep-$version" -fblocks -gdwarf-4 $direct \
        -Wall -Wextra -Werror -pthread -Iinclude -Ic-tests "$@" ${objc_libs:-$PROGRAM_LIBS}
}
objc_target=$($CC -dumpmachine)

# run_objc SOURCE VERSION FLAG...
run_objc() {
    local source=$1 version=$2 program cxx=()
    program=$(program_of "$source")
    shift 2
    [[ $source == *.mm ]] && cxx=(--driver-mode=g++)
    objc "$version" "${cxx[@]}" "$@" "$source" -o "$program" &&
        alone_if_threaded "$source" && run "$program"
}

# Every pair of a version, a level and a way of counting is in one of these.
objc_builds=(
    "2.0 -O0 -fobjc-arc" "2.0 -O2 -fno-objc-arc" "2.1 -O0 -fno-objc-arc" "2.1 -O2 -fobjc-arc"
    "2.2 -O0 -fobjc-arc" "2.2 -O2 -fobjc-arc" "2.2 -O2 -fno-objc-arc"
)
in_each_build() {
    for build in "${objc_builds[@]}"; do
        case "$1 $build" in */arc-*-fno-objc-arc | */manual-*-fobjc-arc) continue ;; esac
        echo "gnustep-$build"
        # shellcheck disable=SC2086
        run_objc "$1" $build || return
    done
}
for source in c-tests/objc/*.{m,mm}; do
    check "$source" in_each_build "$source"
done
check examples/demo.m run_objc examples/demo.m 2.2 -O2 -fobjc-arc

# in_each_test "TEST..." FLAG...
in_each_test() {
    local tests=$1
    shift
    for name in $tests; do
        run_objc "c-tests/objc/$name.m" 2.2 -O2 "$@" || return
    done
}
check "objc: not position-independent" \
    in_each_test "strings hooks isa-ivar manual-own-classes" -fno-pic -no-pie
check "objc: calls without a PLT" in_each_test arc-return-handshake -fobjc-arc -fno-plt
check "objc: legacy dispatch" \
    in_each_test "sends forwarding hooks" -Xclang -fobjc-dispatch-method=legacy
statically() {
    objc_libs="$BUILD/lib/libobjrt.a -ldl -lm" in_each_test "hooks isa-ivar manual-own-classes"
}
check "objc: static library" statically

# objc_library SOURCE NAME FLAG...
objc_library() {
    objc 2.2 -Ic-tests/objc -fPIC -shared "c-tests/objc/images/$1" -o "$out/lib$2.so" "${@:3}"
}
# objc_program SOURCE FLAG...
objc_program() {
    objc 2.2 -Ic-tests/objc "c-tests/objc/images/$1" -o "$out/${1%.m}" \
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
for flags in "-O0 -fno-objc-arc" "-O2 -fobjc-arc"; do
    # shellcheck disable=SC2086
    check "objc: a superclass grows, $flags" superclass_grows $flags
    # shellcheck disable=SC2086
    check "objc: across images, $flags" across_images $flags
done

opens_an_image() {
    objc_library opened.m opened && objc_program opener.m -rdynamic -ldl &&
        LIBRARY=$out/libopened.so run "$out/opener"
}
check "objc: +load opens an image" opens_an_image

bad_images_are_reported() {
    objc_library unknown-version.c future && objc_program orphan.m -lfuture &&
        ! run "$out/orphan" 2>"$out/report" &&
        grep 'libfuture.so is ignored: its ABI version, 7, is unknown' "$out/report" &&
        grep 'class Orphan is used, but its superclass Future is not loaded' "$out/report"
}
check "objc: an unknown ABI version and a missing superclass" bad_images_are_reported

encodings_match_headers() {
    awk -f c-tests/objc/encodings/as_protocols.awk include/objc/NSObject{,+Aspects}.h \
        >"$out/declared.h" && run_objc c-tests/objc/encodings/built_in.m 2.2 -Ic-tests/objc -I"$out"
}
check "objc: built-in methods have the encodings of their declarations" encodings_match_headers
