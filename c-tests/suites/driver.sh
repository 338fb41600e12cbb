# shellcheck shell=bash disable=SC2086 # the paths have no spaces
# objrt-cc with what a build from Xcode passes, with LTO and sanitizers, and under Meson.
needs_driver || return 0
sources=c-tests/driver
hello=c-tests/cc/hello.m

objrt_cc() { "$driver" -Wall -Wextra -Werror "$@"; }
greets() { [[ $(run "$@") == hello ]]; }
builds() { objrt_cc "$@" -o "$out/program" && greets "$out/program"; }

# refuses TEXT ARGUMENT...: the build fails, and objrt-cc says this.
refuses() {
    ! objrt_cc "${@:2}" -o "$out/program" 2>"$out/stderr" && cat "$out/stderr" &&
        grep -qF -- "objrt-cc: error: $1" "$out/stderr"
}

# What Darwin's driver adds.

has_darwins_types() {
    objrt_cc -fobjc-arc -S -emit-llvm $sources/darwin_defaults.m -o - |
        grep 'store <16 x float>.*align 16' &&
        objrt_cc --target=aarch64-linux-gnu -fsyntax-only -x c - <<<'int is[(char)-1 < 0 ? 1 : -1];'
}
check "driver: Darwin's defaults" builds -fobjc-arc $sources/darwin_defaults.m
check "driver: Darwin's alignment and char" has_darwins_types

# Libraries and frameworks.

# kit PATH FLAG...: the library, from an object that was compiled with no flag.
kit() {
    mkdir -p "$out/Kit" "$(dirname "$out/$1")" && cp $sources/kit.h "$out/Kit" &&
        objrt_cc -c $sources/kit.m -o "$out/kit.o" &&
        objrt_cc -dynamiclib "$out/kit.o" "${@:2}" -o "$out/$1"
}

from_a_dylib() {
    kit lib/libKit.dylib -install_name @rpath/libKit.dylib -headerpad_max_install_names &&
        builds -I"$out" $sources/uses_kit.m -L"$out/lib" -lKit -Wl,-search_paths_first \
            -Xlinker -rpath -Xlinker @executable_path/lib &&
        mv "$out/lib" "$out/program" "$out/Kit" && greets "$out/Kit/program"
}

from_a_framework() {
    local form
    kit libKit.so && objrt_cc -F "$out" -c $sources/uses_kit.m -o "$out/main.o" || return
    for form in "-framework Kit" -Wl,-framework,Kit "-Wl,-framework -Wl,Kit" \
        "-Xlinker -framework -Xlinker Kit"; do
        builds $form -F"$out" -F"$out/missing" -Wl,--as-needed "$out/main.o" || return
    done
    builds "$out/main.o" -L"$out" -framework Kit &&
        refuses "-weak_framework Kit is not supported" "$out/main.o" -F"$out" -weak_framework Kit
}

from_a_framework_folder() {
    kit Kit.framework/Kit -install_name @rpath/Kit.framework/Kit &&
        mv "$out/Kit" "$out/Kit.framework/Headers" &&
        builds -F "$out" $sources/uses_kit.m -framework Kit
}

wants_definitions() {
    local source='int missing(void); int call(void) { return missing(); }' kind
    for kind in -dynamiclib -bundle; do
        ! objrt_cc $kind -x c - -o "$out/library" <<<"$source" 2>"$out/stderr" &&
            grep 'undefined.*missing' "$out/stderr" &&
            objrt_cc $kind -undefined dynamic_lookup -x c - -o "$out/library" <<<"$source" || return
    done
}

as_a_bundle() {
    objrt_cc -bundle $hello -o "$out/plugin" && $CC c-tests/cc/host.c -o "$out/host" &&
        greets "$out/host" "$out/plugin"
}

has_symbol() { nm "${@:2}" "$out/program" | grep " $1\$"; }

from_a_file_list() {
    objrt_cc -c $hello -o "$out/a b.o" &&
        objrt_cc -c -x c - -o "$out/idle.o" <<<'void idle(void) {}' &&
        printf '\xef\xbb\xbfa b.o\r\nidle.o\r\n' >"$out/list" &&
        builds -filelist "$out/list,$out" -Xlinker -export_dynamic && has_symbol idle -D &&
        builds -filelist "$out/list,$out" -dead_strip -Wl,-map,"$out/map" && ! has_symbol idle &&
        grep -q 'a b.o' "$out/map"
}

keeps_a_named_class() {
    objrt_cc -c $sources/kit.m -o "$out/kit.o" && ar rcs "$out/kit.a" "$out/kit.o" &&
        builds $hello "$out/kit.a" && ! has_symbol kit_word &&
        builds $hello "$out/kit.a" -ObjC && has_symbol kit_word &&
        builds $hello "$out/kit.a" -all_load && has_symbol kit_word &&
        builds $hello -force_load "$out/kit.a" && has_symbol kit_word &&
        builds $hello "$out/kit.a" "-Wl,-u,_OBJC_CLASS_\$_Kit" && has_symbol kit_word
}

reads_mach_o_names() {
    objrt_cc -c $sources/kit.m -o "$out/kit.o" && ar rcs "$out/kit.a" "$out/kit.o" &&
        builds $hello "$out/kit.a" -Wl,-u,_kit_word && has_symbol kit_word &&
        echo 'void begin(void) {} void _own(void) {} void own(void) {}' >"$out/start.c" &&
        refuses "-init _begin" $hello "$out/start.c" -Wl,-init,_begin &&
        refuses "-e _main" $hello -Wl,-e,_main &&
        builds $hello "$out/start.c" -Wl,-init,_own
}

compiles_c_as_objective_c() { cp $hello "$out/hello.c" && builds -ObjC "$out/hello.c"; }

chooses_the_cpu() {
    objrt_cc -Xarch_arm64 -DRIGHT=1 -Xarch_x86_64 -DRIGHT=0 -arch arm64 -c -x c - -o "$out/arm.o" \
        <<<'int is[RIGHT ? 1 : -1];' &&
        objrt_cc -arch x86_64 -c -x c /dev/null -o "$out/intel.o" &&
        readelf -h "$out/arm.o" | grep AArch64 && readelf -h "$out/intel.o" | grep X86-64 &&
        refuses "a second -arch" -arch arm64 -arch x86_64 $hello
}

refuses_by_name() {
    local line
    for line in "-framework NoSuchKit" "-weak_framework NoSuchKit" "-arch i386" \
        -mmacosx-version-min=11.0 -miphoneos-version-min=12.0 "-target arm64-apple-macos11" \
        "-isysroot /SDKs/MacOSX.sdk" "-current_version 1" "-exported_symbols_list list" -weak-lz \
        "-undefined dynamic_lookup" "-filelist missing" -fobjc-abi-version=1 "-init start"; do
        refuses "${line%% *}" $hello $line || return
    done
    for line in -sectcreate,a,b,c -platform_version,macos,11,11 -dependency_info,file -dylib \
        -framework,NoSuchKit -U,_name; do
        refuses "${line%%,*}" $hello -Wl,$line || return
    done
    refuses "-rpath @executable_path" -dynamiclib $hello -rpath @executable_path
}

check "driver: -dynamiclib, -install_name and @executable_path" from_a_dylib
check "driver: -framework in each form" from_a_framework
check "driver: a framework's own folder" from_a_framework_folder
check "driver: a library's symbols must be defined" wants_definitions
check "driver: -bundle" as_a_bundle
check "driver: -filelist, -dead_strip and -export_dynamic" from_a_file_list
check "driver: bare -ObjC and its kin reach the linker" keeps_a_named_class
check "driver: symbols with Mach-O's underscore" reads_mach_o_names
check "driver: -ObjC makes a C file Objective-C" compiles_c_as_objective_c
check "driver: -arch" chooses_the_cpu
check "driver: refuses by name" refuses_by_name

# A gnustep-config that names one more pair of folders.
beside_base() {
    mkdir "$out/bin" && kit libKit.so &&
        printf '#!/bin/sh\necho "-I%s -L%s" && exec %s "$@"\n' "$PWD/$out" "$PWD/$out" \
            "$(command -v gnustep-config)" >"$out/bin/gnustep-config" &&
        chmod +x "$out/bin/gnustep-config" &&
        PATH=$PWD/$out/bin:$PATH builds -include Foundation/Foundation.h $sources/uses_kit.m \
            -weak_framework Kit
}

links_foundation() {
    objrt_cc -framework Foundation -c c-tests/cc/foundation.m -o "$out/main.o" &&
        builds "$out/main.o" -framework Foundation && builds "$out/main.o" -fobjc-link-runtime &&
        builds c-tests/cc/foundation.m -Wl,-weak_framework,Foundation
}

if needs libgnustep-base-dev gnustep-config --objc-flags; then
    check "driver: -framework Foundation" links_foundation
    check "driver: a framework beside Base" beside_base
fi

# What a Linux build passes.

# with_lto FLAG...: in one step and in two.
with_lto() {
    objrt_cc -O2 "$1" -c -x c - -o "$out/word.o" <<<'const char *word(void) { return "hello"; }' &&
        builds -O2 -fobjc-arc "$@" $sources/mixed.m "$out/word.o" &&
        objrt_cc -O2 -fobjc-arc "$1" -c $sources/mixed.m -o "$out/main.o" &&
        builds -O2 "$@" "$out/main.o" "$out/word.o"
}

# The function of C is inlined into the ARC code.
with_whole_lto() { with_lto "$@" && ! has_symbol word; }

finds_a_wrong_cast() {
    objrt_cc -fsanitize="$1" -c $sources/wrong_cast.mm -o "$out/main.o" &&
        objrt_cc -fsanitize="$1" "$out/main.o" -o "$out/program" &&
        ASAN_OPTIONS=detect_leaks=0 run "$out/program" 2>&1 | grep "downcast of address" &&
        ASAN_OPTIONS=detect_leaks=0 builds -fsanitize="$1" $hello &&
        objrt_cc -fsanitize="$1" -dynamiclib $sources/wrong_cast.mm -o "$out/library"
}

refuses_packing() {
    ! objrt_cc -fpack-struct=4 -fsyntax-only $hello 2>"$out/stderr" &&
        grep -e '-fpack-struct is not supported' "$out/stderr" && builds -fpack-struct=8 $hello &&
        objrt_cc -fpack-struct -fsyntax-only c-tests/cc/host.c
}

# Its one long word is more than the kernel lets a command have.
from_a_long_response_file() {
    printf -- '-dead_strip\r\n"%s"\r\n-DLONG=%0200000d\r\n' $hello 1 >"$out/arguments" &&
        builds "@$out/arguments"
}

check "driver: ARC beside C's bitcode" with_lto -flto
check "driver: ARC beside C's bitcode, lld" with_lto -flto=thin -fuse-ld=lld
if needs clang-22 clang-22 --version && needs lld-22 ld.lld-22 --version; then
    OBJRT_CLANG=clang-22 check "driver: ARC with LTO" with_whole_lto -flto
    OBJRT_CLANG=clang-22 check "driver: ARC with LTO, lld" with_whole_lto -flto -fuse-ld=lld
    OBJRT_CLANG=clang-22 check "driver: ARC with thin LTO" with_lto -flto=thin -fuse-ld=lld
fi
if needs libclang-rt-19-dev test -d "$(clang-19 -print-resource-dir)/lib"; then
    for sanitizers in undefined address,undefined; do
        check "driver: -fsanitize=$sanitizers in Objective-C++" finds_a_wrong_cast $sanitizers
    done
fi
check "driver: -fno-use-init-array" builds -fno-use-init-array -fuse-ld=lld $hello
check "driver: -fpack-struct" refuses_packing
check "driver: a long response file with an option of Darwin's" from_a_long_response_file

with_meson() {
    CC=$driver OBJC=$driver OBJCXX=$driver meson setup "$out" $sources/meson &&
        ninja -j1 -C "$out" && greets "$out/main"
}
needs meson meson --version && check "driver: Meson" with_meson
