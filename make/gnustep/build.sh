#!/usr/bin/env bash
# build.sh BUILD [TARBALL...]: builds libdispatch, gnustep-make and GNUstep Base on the library in
# BUILD/lib, and installs them in BUILD/gnustep. `make gnustep` calls this.
set -euo pipefail

build=$(realpath "$1")
scripts=$PWD/make/gnustep
prefix=$build/gnustep
work=$build/gnustep-work
# Written last, so a build that was cut short is never taken for a whole one.
stamp=$prefix/built-from
clang=${CLANG:-clang-19}
clangxx=$(sed -E 's/(.*)clang/\1clang++/' <<<"$clang")
jobs=${JOBS:-$(nproc)}

fail() {
    echo "make gnustep: $1" >&2
    exit 1
}

# choose_tarballs [TARBALL...]: sets make_tarball, base_tarball and dispatch_tarball.
choose_tarballs() {
    local tarball downloads
    if (($# == 0)); then
        downloads=$(bash "$scripts/download.sh" "$work/downloads" make base)
        # shellcheck disable=SC2086 # the path has no spaces
        set -- $downloads
    fi
    make_tarball='' base_tarball='' dispatch_tarball=''
    for tarball; do
        [[ -f $tarball ]] || fail "there is no file $tarball"
        case ${tarball##*/} in
            *dispatch*) dispatch_tarball=$tarball ;;
            *base*) base_tarball=$tarball ;;
            *make*) make_tarball=$tarball ;;
        esac
    done
    [[ -n $make_tarball && -n $base_tarball && ($# == 2 || $# == 3 && -n $dispatch_tarball) ]] ||
        fail "GNUSTEP_TARBALLS must name two files, one with 'make' in its name and one with 'base', and may name one with 'dispatch'"
    : "${dispatch_tarball:=$(bash "$scripts/download.sh" "$work/downloads" dispatch)}"
    [[ -n $dispatch_tarball ]]
}

# All that the result depends on. The prefix is among it, since GNUstep's makefiles name it.
ingredients() {
    echo "$prefix $clang"
    cat "$0" "$scripts/libdispatch.sh" frameworks/Dispatch/vtables.[ch] \
        "$make_tarball" "$base_tarball" "$dispatch_tarball" | sha256sum
}

require_packages() {
    local missing=() program pair
    command -v "$clang" >/dev/null || missing+=("${clang##*/}")
    for program in g++ cmake pkg-config; do
        command -v $program >/dev/null || missing+=("$program")
    done
    for pair in libffi:libffi-dev libxml-2.0:libxml2-dev libxslt:libxslt1-dev icu-i18n:libicu-dev \
        gnutls:libgnutls28-dev libcurl:libcurl4-gnutls-dev zlib:zlib1g-dev; do
        pkg-config --exists "${pair%:*}" 2>/dev/null || missing+=("${pair#*:}")
    done
    ((${#missing[@]} == 0)) || fail "needs these Debian packages: apt-get install ${missing[*]}"
}

# GNUstep takes settings from the environment and the home folder, and make passes its own down.
# What is built finds its libraries from its own path, so that `make install` can copy it.
isolated() {
    env -i HOME="$work" PATH="$prefix/bin:$PATH" TMPDIR="${TMPDIR:-/tmp}" \
        PKG_CONFIG_PATH="${PKG_CONFIG_PATH:-}" \
        CC="$clang" OBJC="$clang" CXX="$clangxx" OBJCXX="$clangxx" \
        CPPFLAGS="-I$prefix/include" LDFLAGS="-L$prefix/lib -Wl,--enable-new-dtags" \
        LD_RUN_PATH='$ORIGIN/../lib' LD_LIBRARY_PATH="$prefix/lib" "$@"
}

show_progress() {
    local line count=0
    while IFS= read -r line; do
        if [[ $line == *'Compiling file'* ]] && ((++count % 25 == 0)); then
            echo "      $count files compiled"
        fi
    done
}

# step TITLE FOLDER COMMAND...
step() {
    echo "[$((++steps_begun))/6] $1"
    local log=$work/step-$steps_begun.log
    (cd "$work/$2" && isolated "${@:3}") 2>&1 | tee "$log" | show_progress && return
    tail -n 30 "$log" >&2
    fail "$1 failed; the whole log is $log"
}
steps_begun=0

# unpack TARBALL FOLDER FILE: the file is one that the right source has.
unpack() {
    rm -rf "${work:?}/$2" && mkdir "$work/$2"
    tar -xf "$1" -C "$work/$2" --strip-components=1 --no-same-owner &&
        [[ -f $work/$2/$3 ]] || fail "$1 is not a source tarball of $2"
}

# Links, so that Base always runs on the library that `make` last built.
link_runtime() {
    local name
    mkdir -p "$prefix/include" "$prefix/lib"
    ln -sr include/objc "$prefix/include/objc"
    ln -s objc/blocks.h "$prefix/include/Block.h"
    for name in libobjc.so libobjrt.so libobjrt.so.0; do
        ln -s ../../lib/libobjrt.so.0 "$prefix/lib/$name"
    done
}

[[ $prefix =~ ^[[:alnum:]/._+@-]+$ ]] ||
    fail "gnustep-make cannot work in a path with spaces or punctuation, such as '$prefix'"
[[ $jobs =~ ^[1-9][0-9]*$ ]] || fail "JOBS must be a number, not '$jobs'"
mkdir -p "$work"
exec {lock}>"$work/lock"
flock --nonblock "$lock" || { echo "waiting for another make gnustep" && flock "$lock"; }

require_packages
choose_tarballs "${@:2}"
if ingredients | cmp -s - "$stamp"; then
    echo "$1/gnustep is up to date"
    exit
fi

unpack "$make_tarball" gnustep-make configure
unpack "$base_tarball" gnustep-base configure
unpack "$dispatch_tarball" libdispatch dispatch/dispatch.h
rm -rf "$prefix"
link_runtime
step "building libdispatch" libdispatch bash "$scripts/libdispatch.sh" "$prefix" "$jobs"
# Naming the flag keeps configure from taking an installed libobjc2 from pkg-config.
step "configuring gnustep-make" gnustep-make ./configure --prefix="$prefix" --with-layout=fhs \
    --with-config-file="$prefix/etc/GNUstep/GNUstep.conf" --with-library-combo=ng-gnu-gnu \
    --with-runtime-abi=gnustep-2.2 --with-objc-lib-flag=-lobjc
step "installing gnustep-make" gnustep-make make install
step "configuring Base" gnustep-base ./configure --enable-nsurlsession \
    --with-config-file=../etc/GNUstep/GNUstep.conf --disable-importing-config-file
step "compiling Base, which takes a few minutes" gnustep-base make -j"$jobs"
step "installing Base" gnustep-base make install
# Users' programs, which may be anywhere, need the whole path.
echo "AUXILIARY_LDFLAGS += -Wl,-rpath,$prefix/lib" >"$prefix/share/GNUstep/Makefiles/Additional/objrt.make"
ingredients >"$stamp"
rm -rf "$work/gnustep-make" "$work/gnustep-base" "$work/libdispatch"
echo "built $1/gnustep: $1/gnustep/bin/gnustep-config gives its flags"
