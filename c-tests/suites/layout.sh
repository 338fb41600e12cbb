# shellcheck shell=bash
# Files that implement a class and its superclass, where clang takes ivar offsets for constants.
needs_driver || return 0
# shellcheck source=/dev/null
source c-tests/bases.sh
flags=(-Wall -Wextra -Werror)
backwards=(-DFIRST=Tanker -DSECOND=Truck -DTHIRD=Vehicle)

# runs ARGUMENT...
runs() { "$driver" "${flags[@]}" "$@" -o "$out/program" && run "$out/program"; }

# in_order FIRST SECOND THIRD FLAG...
in_order() { runs -DFIRST="$1" -DSECOND="$2" -DTHIRD="$3" "${@:4}" c-tests/layout/any-order.m; }
backwards() { runs "${backwards[@]}" "$@" c-tests/layout/any-order.m; }

for order in "Tanker Truck Vehicle" "Tanker Vehicle Truck" "Truck Tanker Vehicle" \
    "Truck Vehicle Tanker" "Vehicle Tanker Truck"; do
    # shellcheck disable=SC2086
    check "layout: $order" in_order $order
done
check "layout: a bit-field is read before its class is implemented" \
    in_order Vehicle Truck Tanker -DEARLY_ACCESS
check "layout: after @class NSObject, optimized" backwards -DFORWARD -O2 -g
check "layout: the program's own NSObject" backwards -DOWN_ROOT

keeps_cxx_names() {
    backwards -x objective-c++ && nm "$out/program" | grep _Z11same_objectP8NSObject
}
check "layout: Objective-C++" keeps_cxx_names

from_standard_input() { runs "$@" -Ic-tests/layout -x objective-c - <c-tests/layout/any-order.m; }
check "layout: standard input" from_standard_input "${backwards[@]}"
check "layout: a file in order, from standard input" \
    from_standard_input -DFIRST=Vehicle -DSECOND=Truck -DTHIRD=Tanker

# With one job, clang compiles in the driver's own process.
compiled_alone() {
    local source="$out/with space.m"
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' c-tests/layout/any-order.m; } >"$source"
    for object in first second; do
        "$driver" "${flags[@]}" "${backwards[@]}" -Ic-tests/layout -g -MD -c "$source" -o "$out/$object.o" || return
    done
    cmp "$out/first.o" "$out/second.o" && grep classes.h "$out/first.d" &&
        ! grep /proc/ "$out/first.d" && runs "$out/first.o"
}
check "layout: -c gives the same object twice, and lists its headers" compiled_alone

with_precompiled_header() {
    "$driver" -x objective-c-header c-tests/layout/classes.h -o "$out/classes.pch" &&
        sed '/"classes.h"/d' c-tests/layout/any-order.m >"$out/source.m" &&
        runs "${backwards[@]}" -include-pch "$out/classes.pch" "$out/source.m"
}
check "layout: a precompiled header" with_precompiled_header

macro_in_another_folder() {
    mkdir "$out/macros" && grep '^#define IMPLEMENT' c-tests/layout/any-order.m >"$out/macros/macro.h" &&
        sed -e 's/^#define IMPLEMENT.*/#include <macro.h>/' -e 's/^@implementation/@ implementation/' \
            c-tests/layout/any-order.m >"$out/source.m" &&
        "$driver" "${backwards[@]}" -Ic-tests/layout -I "$out/macros" -c "$out/source.m" -o "$out/source.o" &&
        runs "$out/source.o"
}
check "layout: a macro from another folder" macro_in_another_folder

# The pragma would be lost in a precompiled header.
keeps_weak_alias() {
    { cat c-tests/layout/any-order.m && echo '#pragma weak other_name = same_object'; } >"$out/source.m"
    "$driver" "${backwards[@]}" -Ic-tests/layout "$out/source.m" -o "$out/program" &&
        nm "$out/program" | grep 'W other_name' &&
        is_refused "class Truck was compiled for a Vehicle " run "$out/program"
}
check "layout: a weak alias is not dropped" keeps_weak_alias

reports_once() {
    ! backwards -Dmain=7 2>"$out/stderr" && cat "$out/stderr" &&
        [[ $(grep -c 'any-order.m:[0-9:]* error' "$out/stderr") == 1 ]]
}
check "layout: an error is reported once" reports_once

keeps_saved_warnings() {
    { cat c-tests/layout/any-order.m && echo '#warning for an editor'; } >"$out/source.m"
    "$driver" "${backwards[@]}" -Ic-tests/layout --serialize-diagnostics "$out/saved" -lm \
        -c "$out/source.m" -o "$out/source.o" 2>"$out/stderr" && cat "$out/stderr" &&
        grep -a 'for an editor' "$out/saved" && [[ $(grep -c 'input unused' "$out/stderr") == 1 ]]
}
check "layout: warnings are saved, and the driver's come once" keeps_saved_warnings

with_no_temporary_folder() {
    TMPDIR=$out/absent "$driver" "${backwards[@]}" -Ic-tests/layout -x objective-c -c /dev/stdin \
        -o "$out/source.o" <c-tests/layout/any-order.m && runs "$out/source.o"
}
check "layout: /dev/stdin, with no temporary folder" with_no_temporary_folder

related() { runs "$@" c-tests/layout/related.m; }
check "layout: a subclass first, with no macro" related
check "layout: a superclass under another name" related -DALIAS

# The driver then gives -cc1 a response file of its own.
with_a_long_command() {
    { seq -f '-DUNUSED_MACRO_%.0f' 12000 && printf '%s\n' "'-DQUOTED=\"a b\\\\n\"'"; } >"$out/flags" &&
        related "@$out/flags"
}
check "layout: a long command line" with_a_long_command

# in_cxx FLAG...
in_cxx() { runs "$@" c-tests/layout/initializers.mm; }
check "layout: C++ initializers keep their order" in_cxx -g
check "layout: C++ initializers, with -save-temps" in_cxx -save-temps=obj
never_reorders() { is_refused "class Square was compiled for a Shape " in_cxx -DC_FUNCTION_BETWEEN; }
check "layout: C++ initializers are not reordered to keep ivars apart" never_reorders

keeps_alias() {
    { cat c-tests/layout/related.m && echo 'int other_name(void) __attribute__((alias("main")));'; } >"$out/source.m"
    "$driver" -Ic-tests/layout "$out/source.m" -o "$out/program" && nm "$out/program" | grep 'T other_name'
}
check "layout: an alias is not dropped" keeps_alias

# Each time that clang's driver starts, it prints its target.
unrelated_classes_compile_once() {
    sed 's/: Shape/: NSObject/; /ALIAS/,/else/d; /endif/d' c-tests/layout/related.m >"$out/source.m" &&
        "$driver" -v -w -Ic-tests/layout -c "$out/source.m" -o "$out/source.o" 2>"$out/stderr" &&
        [[ $(grep -c '^Target' "$out/stderr") == 1 ]]
}
check "layout: unrelated classes and categories are compiled once" unrelated_classes_compile_once

check "layout: a superclass in another file" runs c-tests/layout/superclass.m c-tests/layout/subclasses.m
check "layout: a superclass in another file, with LTO" \
    runs -flto -fuse-ld=lld c-tests/layout/subclasses.m c-tests/layout/superclass.m

with_base() { check "layout: $1" backwards --foundation -DFORWARD "${@:2}"; }
with_each_base with_base
with_modules() { backwards --foundation -DMODULES -fmodules -fmodules-cache-path="$out/modules"; }
needs libgnustep-base-dev gnustep-config --objc-flags && check "layout: @import" with_modules

# plain_clang ARGUMENT...
plain_clang() {
    # shellcheck disable=SC2086
    clang-19 -fobjc-runtime=macosx-10.15 -Iinclude "${flags[@]}" "$@" -o "$out/program" $PROGRAM_LIBS
}

# stops CLASS SUPERCLASS FIRST SECOND THIRD FLAG...
stops() {
    plain_clang -DFIRST="$3" -DSECOND="$4" -DTHIRD="$5" "${@:6}" c-tests/layout/any-order.m &&
        is_refused "class $1 was compiled for a $2 " run "$out/program"
}
check "layout: plain clang, two levels" stops Tanker Truck Vehicle Tanker Truck
check "layout: plain clang, backwards" stops Truck Vehicle Tanker Truck Vehicle
check "layout: plain clang, read-only offsets" stops Truck Vehicle Tanker Vehicle Truck
check "layout: plain clang, an early access" stops Truck Vehicle Vehicle Truck Tanker -DEARLY_ACCESS

plainly_runs() { plain_clang "$@" && run "$out/program"; }
check "layout: plain clang, in order" \
    plainly_runs -DFIRST=Vehicle -DSECOND=Truck -DTHIRD=Tanker c-tests/layout/any-order.m
check "layout: plain clang, a superclass in another file" \
    plainly_runs c-tests/layout/subclasses.m c-tests/layout/superclass.m

# Clang 22 lays out a class again, and then disagrees with the offsets that it has emitted.
needs clang-22 clang-22 --version || return 0
OBJRT_CLANG=clang-22 check "layout: clang 22" backwards
