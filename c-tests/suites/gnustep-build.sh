# `make gnustep`: what it refuses, and what it leaves in build/gnustep.
needs clang-19 clang-19 --version || return 0

# refuses TEXT FOLDER TARBALL...: the build script fails with this text, and makes no prefix.
refuses() {
    mkdir -p "$2" && ! bash make/gnustep/build.sh "${@:2}" 2>"$out/errors" &&
        grep -F -- "$1" "$out/errors" && [[ ! -e $2/gnustep ]]
}

names_missing_packages() {
    PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$out refuses "libffi-dev libxml2-dev" "$out" &&
        CLANG=clang-0 refuses "apt-get install clang-0" "$out"
}
check "make gnustep names missing packages" names_missing_packages

refuses_spaces() { refuses "path with spaces" "$out/my build"; }
check "make gnustep refuses a path with spaces" refuses_spaces

needs_gnustep || return 0
gnustep_config=$BUILD/gnustep/bin/gnustep-config

refuses_bad_tarballs() {
    echo text | tee "$out/make.tar.gz" >"$out/base.tar.gz" &&
        refuses "there is no file" "$out" "$out/make.tar.gz" "$out/absent-base.tar.gz" &&
        refuses "must name two files" "$out" "$out/make.tar.gz" &&
        refuses "is not a source tarball" "$out" "$out/make.tar.gz" "$out/base.tar.gz"
}
check "make gnustep refuses bad tarballs" refuses_bad_tarballs

# build_for_base SOURCE FLAG...
build_for_base() {
    # shellcheck disable=SC2046
    clang-19 $("$gnustep_config" --objc-flags) -D_GNU_SOURCE -Wextra -Werror \
        -Wno-unused-parameter -Ic-tests "$@" -o "$out/program" $("$gnustep_config" --base-libs)
}

runs_with_arc() {
    build_for_base "$1" -fobjc-arc && HOME=$PWD/$out run "$out/program"
}
check c-tests/gnustep-build/features.m runs_with_arc c-tests/gnustep-build/features.m
check c-tests/gnustep-build/results.m runs_with_arc c-tests/gnustep-build/results.m
check c-tests/gnustep-build/sizes.m runs_with_arc c-tests/gnustep-build/sizes.m

reports_zombies() {
    build_for_base "$1" && HOME=$PWD/$out NSZombieEnabled=YES run "$out/program" 2>"$out/log" &&
        [[ $(grep -o 'NSObject [a-z]*]: message sent to deallocated' "$out/log" | cut -d] -f1) == \
            $'NSObject retain\nNSObject release' ]]
}
check c-tests/gnustep-build/zombies.m reports_zombies c-tests/gnustep-build/zombies.m

runs_without_arc() { build_for_base "$1" && HOME=$PWD/$out run "$out/program"; }
check c-tests/gnustep-build/weak_questions.m runs_without_arc c-tests/gnustep-build/weak_questions.m

# links_to_classes SOURCE: C, linked with objrt first and then with Base first.
links_to_classes() {
    local base=$PWD/$BUILD/gnustep/lib/libgnustep-base.so order
    for order in "$PROGRAM_LIBS $base" "$base"; do
        # shellcheck disable=SC2086
        run_c "$1" -Wl,--no-as-needed,-rpath,"${base%/*}" $order || return
    done
}
check c-tests/gnustep-build/class_symbols.c links_to_classes c-tests/gnustep-build/class_symbols.c

bursts=c-tests/gnustep-build/bursts.m seen=c-tests/gnustep-build/seen_by_checkers.m
survives_bursts() { build_for_base $bursts -pthread && go_alone && run "$out/program"; }
check $bursts survives_bursts

each_is_a_block() { build_for_base $seen && run "$out/program"; }
check $seen each_is_a_block

# gcc links it, since Debian's clang has its sanitizers in another package.
asan_sees_each_object() {
    build_for_base $seen -c -fsanitize=address -Qunused-arguments && mv "$out/program"{,.o} &&
        $CC -fsanitize=address "$out/program.o" -o "$out/program" -L"$BUILD/gnustep/lib" \
            -Wl,-rpath,"$PWD/$BUILD/gnustep/lib" -lgnustep-base $PROGRAM_LIBS &&
        ! setarch -R "$out/program" freed 2>"$out/report" && grep heap-use-after-free "$out/report"
}
check "AddressSanitizer sees each object beside Base" asan_sees_each_object

# Valgrind cannot read all of clang's debugging information.
valgrind_sees_each_object() {
    local base
    build_for_base $seen -g0 && base=$(ldd "$out/program" | awk '/libgnustep-base/ { print $3 }') &&
        objcopy --strip-debug "$base" "$out/${base##*/}" &&
        LD_LIBRARY_PATH=$out:$BUILD/gnustep/lib valgrind -q --read-inline-info=no "$out/program" freed \
            2>"$out/report" && grep "inside a block of size 64 free'd" "$out/report"
}
needs valgrind valgrind --version && check "valgrind sees each object beside Base" valgrind_sees_each_object

builds_with_gnustep_make() {
    cp c-tests/gnustep-build/features.m "$out" &&
        printf '%s\n' 'include $(GNUSTEP_MAKEFILES)/common.make' 'TOOL_NAME = features' \
            'features_OBJC_FILES = features.m' "features_OBJCFLAGS = -fobjc-arc -D_GNU_SOURCE -I$PWD/c-tests" \
            'include $(GNUSTEP_MAKEFILES)/tool.make' >"$out/GNUmakefile" &&
        env -i PATH="$PATH" HOME="$PWD/$out" make -C "$out" \
            GNUSTEP_MAKEFILES="$("$gnustep_config" --variable=GNUSTEP_MAKEFILES)" &&
        HOME=$PWD/$out run "$out/obj/features"
}
check "a GNUmakefile builds a tool" builds_with_gnustep_make

tools_run() {
    echo '{ key = value; }' >"$out/list.plist" &&
        [[ $(HOME=$PWD/$out "$BUILD/gnustep/bin/plget" key <"$out/list.plist") == value ]]
}
check "Base's tools run with no variable set" tools_run

traces_a_tool() {
    echo '{ key = value; }' >"$out/list.plist" &&
        HOME=$PWD/$out "$BUILD/bin/objrt-trace" --class GSMutableDictionary -- \
            "$BUILD/gnustep/bin/plparse" "$out/list.plist" 2>&1 |
        grep 'setObject:forKey:](<GSMutableDictionary .*>, @"value", @"key")'
}
check "objrt-trace shows the messages of Base's tools" traces_a_tool

refuses_old_abi() {
    echo '@protocol P @end int main(void) { return !@protocol(P); }' >"$out/old.m" &&
        clang-19 -fobjc-runtime=gnustep-1.9 "$out/old.m" -o "$out/old" $PROGRAM_LIBS &&
        is_refused 'old was compiled with -fobjc-runtime=gnustep-1.x' run "$out/old"
}
check "gnustep-1.x is refused" refuses_old_abi

refuses_late_base() {
    printf '%s\n' '#import <objc/NSObject.h>' '#include <dlfcn.h>' '@interface Early : NSObject @end' \
        '@implementation Early @end' 'int main(int n, char **v) { return !dlopen(v[1], RTLD_NOW); }' |
        clang-19 -fobjc-runtime=gnustep-2.2 -Iinclude -x objective-c - -o "$out/early" $PROGRAM_LIBS &&
        is_refused 'early already uses .* built-in classes.*libgnustep-base' \
            run "$out/early" "$BUILD/gnustep/lib/libgnustep-base.so"
}
check "a Base that comes after the built-in classes are in use is refused" refuses_late_base

needs gnustep-base-runtime test -x /usr/bin/plparse || return 0
# two_bases PROGRAM LIBRARY
two_bases() {
    is_refused "Base for GCC's ABI, but .* is a Base for gnustep-2.x" \
        timeout 20 env HOME="$PWD/$out" LD_LIBRARY_PATH="$PWD/$BUILD/lib/objrt" LD_PRELOAD="$2" "$1"
}
check "two Bases are refused, GCC's loaded first" \
    two_bases /usr/bin/plparse "$PWD/$BUILD/gnustep/lib/libgnustep-base.so"
check "two Bases are refused, clang's loaded first" \
    two_bases "$BUILD/gnustep/bin/plparse" "$($CC -print-file-name=libgnustep-base.so)"
