#!/usr/bin/env bash
# shellcheck shell=bash
# install-gnustep.sh install|uninstall BUILD DESTDIR PREFIX: puts what `make gnustep` has built in
# PREFIX/gnustep, or removes it. What users have added there with gnustep-make is left alone.
set -euo pipefail
umask 022

built=$2/gnustep
prefix=${4%/}/gnustep
root=$3$prefix
# Each file, link and folder that was installed, with a folder after what it holds.
manifest=$root/installed-by-objrt

skip() {
    echo "not installing $built, which objrt-test needs: $1" >&2
    exit
}

# A folder that is not empty stays.
remove() {
    [[ -f $manifest ]] || return 0
    (cd "$root" && xargs -0 rm -df -- <installed-by-objrt 2>/dev/null) || true
    [[ $(ls -A "$root") != installed-by-objrt ]] || rm -r "$root"
}

# stage FOLDER: makes a copy that needs neither the sources nor the build folder.
stage() {
    local old file config=etc/GNUstep
    read -r old _ <"$built/built-from"
    cp -R "$built/." "$1"
    rm -f "$1/built-from" "$1/include/objc" "$1/include/frameworks"
    ln -s ../../include/objrt/objc "$1/include/objc"
    cp -RL frameworks/include "$1/include/frameworks"
    # These lead to the runtime whatever LIBDIR is.
    for file in libobjc.so libobjrt.so libobjrt.so.0; do
        ln -sfn ../../lib/objrt/libobjrt.so.0 "$1/lib/$file"
    done
    # Base takes paths relative to its configuration, so it finds its resources in a prefix that
    # was moved. gnustep-make does not, and gets a copy.
    cp "$1/$config/GNUstep.conf" "$1/$config/make.conf"
    old=${old//./\\.}
    sed -i "s,=$old/,=../../," "$1/$config/GNUstep.conf"
    grep -rlIZ "$old" "$1" |
        xargs -0 sed -i "s,$old/$config/GNUstep\.conf,$old/$config/make.conf,g; s,$old,$prefix,g"
    for file in "$1"/lib/*.so*; do
        [[ -L $file ]] || objcopy --strip-debug "$file"
    done
    # Base ignores a configuration that others can write.
    chmod -R u+w,go=rX "$1"
}

if [[ $1 == uninstall ]]; then
    remove
    rm -f "$manifest"
    exit
fi

[[ -f $built/built-from ]] || exit 0
[[ $prefix =~ ^[[:alnum:]/._+@-]+$ ]] ||
    skip "gnustep-make cannot work in a path with spaces or punctuation, such as '$prefix'"
[[ -f $manifest || ! -e $root/bin/gnustep-config ]] || skip "$root has another GNUstep"

staged=$(mktemp -d)
trap 'rm -rf "$staged"' EXIT
stage "$staged"
remove
mkdir -p "$root"
find "$staged" -depth -mindepth 1 -printf '%P\0' >"$manifest"
cp -R --remove-destination "$staged/." "$root"
