#!/usr/bin/env bash
# shellcheck shell=bash
# build-symbolic.sh FOLDER: builds GNUstep Base 1.31.1 there as Ubuntu does, with GCC and
# -Bsymbolic-functions, unless that has been done. Such a Base calls its own blocks runtime and weak
# functions, whatever else the process has. Nothing is installed. FOLDER/link-flags has what a
# program must be linked with.
set -euo pipefail

mkdir -p "${1:?name a folder}"
folder=$(realpath "$1")
[[ ! -f $folder/link-flags ]] || exit 0
cd "$(dirname "$0")/../.."
tarball=$(bash make/gnustep/download.sh build/gnustep-work/downloads base)

echo "building GNUstep Base with -Bsymbolic-functions"
rm -rf "$folder/source" && mkdir "$folder/source"
tar -xf "$tarball" -C "$folder/source" --strip-components=1 --no-same-owner
cd "$folder/source"
# The system's gnustep-make does the work. What the tests do not use is left out, to save time.
isolated() { env -i HOME="$PWD" PATH=/usr/bin:/bin LDFLAGS=-Wl,-Bsymbolic-functions "$@"; }
if ! {
    isolated ./configure --disable-{icu,libdispatch,nsurlsession,tls,xml,xslt,zeroconf} &&
        isolated make -C Source -j"$(nproc)" install DESTDIR="$folder" OPTFLAG='-O0 -g0 -w' \
            GNUSTEP_INSTALLATION_DOMAIN=SYSTEM GNUSTEP_SYSTEM_HEADERS=/include GNUSTEP_SYSTEM_LIBRARIES=/lib
} >log 2>&1; then
    tail -n 30 log >&2
    exit 1
fi
cd "$folder"
rm -rf source
echo "-Wl,--disable-new-dtags,-rpath,$folder/lib" >link-flags
