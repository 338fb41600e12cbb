# shellcheck shell=bash
# find_package(objrt), in prefixes that were staged and then moved.
needs cmake cmake --version && needs ninja-build ninja --version && needs_driver || return 0
[[ -z $TARGET ]] || return 0
# The runner removes it.
away=$(mktemp -d)
prefix="$away/it's moved" sdk_prefix="$away/with Base"
unset MAKEFLAGS OBJRT_CLANG CC CXX

# Without Cargo, `make install` takes what is built.
make_built() { make -s CARGO=none BUILD="$BUILD" "$@"; }

# install_and_move FOLDER PREFIX LIBDIR
install_and_move() {
    make_built install DESTDIR="$away/stage" PREFIX="$2" LIBDIR="$2/$3" && mv "$away/stage$2" "$1"
}
# A prefix with a space gets no gnustep folder.
installed() { once cmake-prefix install_and_move "$prefix" "/no base" lib; }
installed_with_base() {
    once cmake-sdk install_and_move "$sdk_prefix" /nowhere "lib/$(cc -print-multiarch)"
}

# configure PROJECT OPTION...: the log is left in $out/log, on one line.
configure() {
    installed || return
    cmake -S "c-tests/cmake/$1" -B "$out/my build" -DCMAKE_PREFIX_PATH="$prefix" "${@:2}" 2>&1 |
        tr -s ' \n' ' ' | tee "$out/log"
    return "${PIPESTATUS[0]}"
}

# plain LANGUAGES SOURCE LIBRARIES OPTION...
plain() { configure plain -DLANGUAGES="$1" -DSOURCE="$(realpath "$2")" -DLIBRARIES="$3" "${@:4}"; }

# prints PATTERN: the program does, where it is built and where it is installed. An empty entry in
# its run path would be the current folder.
prints() {
    cmake --build "$out/my build" && cmake --install "$out/my build" --prefix "$out/usr" || return
    local text
    text=$(HOME=$away run "$out/my build/program") && grep -x "$1" <<<"$text" &&
        rm -r "$out/my build" && text=$(HOME=$away run "$out/usr/bin/program") &&
        grep -x "$1" <<<"$text" &&
        ! readelf -d "$out/usr/bin/program" | grep 'PATH.*\(\[:\|::\|:]\)'
}

builds_c() {
    plain C c-tests/install/traced.c "$1" && prints '.*' &&
        [[ $(readelf -d "$out/usr/bin/program" | grep -c 'NEEDED.*libobjrt') == "$2" ]]
}
check "cmake: C with GCC" builds_c objrt::objrt 1
check "cmake: C with the static library" builds_c objrt::static 0

# builds_mixed RUNTIME CLANG OPTION...
builds_mixed() {
    OBJC=$2 OBJCXX=${2/clang/clang++} configure mixed -DRUNTIME="$1" "${@:3}" &&
        prints 'Counter 2 Counter C++'
}
check "cmake: four languages, linked by GCC" builds_mixed objrt::objc clang-19

# CMake may choose the llvm-ar of another version, which cannot read the bitcode.
links_with_lld() {
    CC=$1 CXX=${1/clang/clang++} LDFLAGS=-fuse-ld=${1/clang/lld} builds_mixed objrt::objc "$1" \
        -GNinja -DCMAKE_C_FLAGS=-flto -DCMAKE_OBJC_FLAGS='-O2 -flto' \
        -DCMAKE_AR="$(type -P ar)" -DCMAKE_RANLIB="$(type -P true)" &&
        readelf -p .comment "$out/usr/bin/program" | grep "LLD ${1#clang-}"
}
check "cmake: four languages, with clang 19, Ninja, lld and LTO" links_with_lld clang-19
needs clang-22 clang-22 --version && needs lld-22 ld.lld-22 --version &&
    check "cmake: four languages, with clang 22, Ninja, lld and LTO" links_with_lld clang-22

lays_out_classes_as_c() {
    CC=clang-19 CFLAGS='-DFIRST=Tanker -DSECOND=Truck -DTHIRD=Vehicle' \
        plain C c-tests/layout/any-order.m objrt::objc && prints '.*'
}
check "cmake: a .m file in a project of C gets the plug-in" lays_out_classes_as_c

enables_objc_later() {
    OBJC=clang-19 plain C c-tests/cc/hello.m 'objrt::objc;objrt::static' -DLATER_LANGUAGE=OBJC &&
        prints hello && ! readelf -d "$out/usr/bin/program" | grep 'NEEDED.*libobjrt'
}
check "cmake: Objective-C enabled after find_package, with the static library" enables_objc_later

# layers_once RUNTIME OPTION...
layers_once() {
    OBJC=clang-19 configure layered -DRUNTIME="$1" "${@:2}" && cmake --build "$out/my build" &&
        [[ $(HOME=$away "$out/my build/program" 2>&1 | sort | xargs) == 'category class used' ]] &&
        readelf -d "$out/my build/liblibrary.so" | grep SONAME &&
        LD_LIBRARY_PATH=$out/usr/lib prints used
}
check "cmake: a static library under a shared one is loaded once" layers_once objrt::objc

says() { grep -qF "$1" "$out/log"; }

refuses_gcc() {
    ! plain C c-tests/cc/hello.m objrt::objc && says 'It needs clang, but the C compiler is' &&
        ! plain C examples/demo.c '' -DCOMPONENTS=objc && says 'objrt::objc: It needs clang' &&
        ! plain C examples/demo.c '' -DCOMPONENTS=cocoa && says 'no such component' &&
        OBJC=clang-19 plain 'C;OBJC' examples/demo.c objrt::objc -DOPTIONS=-xobjective-c \
            -DCOMPONENTS=objc &&
        cmake --build "$out/my build" 2>&1 | grep 'objrt needs clang for this file'
}
needs gobjc gcc -x objective-c -E /dev/null &&
    check "cmake: refuses GCC for Objective-C" refuses_gcc

refuses_without_base() {
    ! OBJC=clang-19 plain OBJC c-tests/cc/foundation.m objrt::foundation \
        -DOBJRT_GNUSTEP_CONFIG=OFF && says 'It needs GNUstep Base'
}
check "cmake: refuses objrt::foundation without a Base" refuses_without_base

finds() { plain C examples/demo.c objrt::objrt -DWANTED="$1"; }
compares_versions() {
    local version
    version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml | head -n 1)
    finds "$version;EXACT" && finds "${version%.*}" && finds 0.0.1...99 &&
        ! finds "$version.1" && ! finds 0.0.1 && ! finds "0.0.1...<$version"
}
check "cmake: compares versions" compares_versions

uninstalls() {
    local variables=(DESTDIR="$away/removed" PREFIX='/a b' LIBDIR='/a b/lib64')
    make_built install "${variables[@]}" && [[ -f "$away/removed/a b/lib64/libobjrt.a" ]] &&
        make_built uninstall "${variables[@]}" &&
        [[ -z $(find "$away/removed" ! -type d -o -name '*objrt*') ]] &&
        make_built install "${variables[@]}" LIBDIR=/elsewhere 2>&1 | grep 'under PREFIX'
}
check "cmake: uninstall removes it from LIBDIR" uninstalls

moves_for_pkg_config() {
    local flags
    installed && cp -a "$prefix" "$away/for pkg-config" || return
    export PKG_CONFIG_PATH="$away/for pkg-config/lib/pkgconfig"
    # shellcheck disable=SC2162 # pkg-config escapes spaces
    read -a flags < <(pkg-config --define-prefix --cflags --libs objrt-objc) &&
        clang-19 "${flags[@]}" c-tests/cc/hello.m -o "$out/program" && [[ $("$out/program") == hello ]]
}
needs pkg-config pkg-config --version &&
    check "cmake: pkg-config also follows a moved prefix" moves_for_pkg_config

uses_the_systems_base() {
    OBJC=clang-19 plain OBJC c-tests/cc/foundation.m objrt::foundation && prints hello
}
needs libgnustep-base-dev gnustep-config --objc-flags &&
    check "cmake: the system's Base" uses_the_systems_base

needs_gnustep || return 0
with_base() { installed_with_base && "$@" -DCMAKE_PREFIX_PATH="$sdk_prefix"; }

uses_its_own_base() {
    OBJC=clang-19 with_base plain OBJC c-tests/cmake/resources.m objrt::foundation &&
        prints "$sdk_prefix/gnustep/.*" &&
        HOME=$away "$sdk_prefix/bin/objrt-trace" "$out/usr/bin/program" 2>&1 | grep -F bundleForLibrary
}
check "cmake: the Base of make gnustep, with a multiarch LIBDIR" uses_its_own_base
check "cmake: four languages on Base" with_base builds_mixed objrt::foundation clang-19
LDFLAGS=-fuse-ld=lld-19 check "cmake: a shared library on Base, with lld" \
    with_base layers_once objrt::foundation

# clangd_check FILE: its trials of each refactoring are left out, since some fail in any file.
clangd_check() { clangd-19 --check="$1" --tweaks= --compile-commands-dir="$out/my build" 2>&1; }

# serves_clangd SOURCE LIBRARIES
serves_clangd() {
    local copy=$away/clangd-${1##*/}
    cp "$1" "$copy" &&
        OBJC=clang-19 with_base plain 'C;OBJC' "$copy" "$2" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON &&
        clangd_check "$copy" && echo 'void wrong(void) { objc_getClass(); }' >>"$copy" &&
        ! clangd_check "$copy" >"$out/report" && grep 'oo few arguments' "$out/report" &&
        grep 'completed, 1 errors' "$out/report"
}
if needs clangd-19 clangd-19 --version; then
    check "cmake: clangd, on Foundation" serves_clangd c-tests/cmake/resources.m objrt::foundation
    check "cmake: clangd, on C" serves_clangd c-tests/install/traced.c objrt::objrt
fi
