#!/usr/bin/env bash
# shellcheck shell=bash source-path=SCRIPTDIR
# download.sh FOLDER PART...: puts the upstream tarball of each part (make, base or dispatch) in the
# folder, unless it is there, and prints their paths. They are Debian 13's. It asks the mirror that
# this machine's apt uses, needs no privileges, and leaves apt's own state alone.
set -euo pipefail
# shellcheck disable=SC1091
source "$(dirname "$0")/apt.sh"

release=trixie
declare -A pinned=(
    [make]='93ca320b706279ebca53760da89d4c3f2bbc547f4723967140a34346d9f04c24  gnustep-make_2.9.3.orig.tar.gz'
    [base]='e7546f1c978a7c75b676953a360194a61e921cb45a4804497b4f346a460545cd  gnustep-base_1.31.1.orig.tar.gz'
    [dispatch]='bdbd5826945ffad905cdd6a1b108d03748d165ba75c359671d04ed14bc560736  swiftlang_6.0.3.orig.tar.xz'
)

fail() {
    echo "make gnustep: $1" >&2
    echo 'To use your own sources: make gnustep GNUSTEP_TARBALLS="make.tar.gz base.tar.gz dispatch.tar.gz"' >&2
    exit 1
}

is_intact() { sha256sum --check --status <<<"${pinned[$1]}" 2>/dev/null; }

# download PART
download() {
    local mirror tarball=${pinned[$1]##* }
    is_intact "$1" && return
    command -v apt-get >/dev/null || fail "there is no apt-get to download the sources with"
    mirror=$(debian_mirror)
    [[ -n $mirror ]] || fail "apt has no Debian mirror to download the sources from"
    echo "downloading $tarball from Debian's $release" >&2
    rm -f "$tarball"
    mkdir -p apt
    if ! {
        fetch_lists "deb-src $mirror $release main" &&
            private_apt source --download-only --tar-only "${tarball%%_*}"
    } >apt/log 2>&1; then
        tail -n 10 apt/log >&2
        fail "the download failed"
    fi
    is_intact "$1" || fail "$PWD/$tarball does not have the expected checksum"
}

# Debian has libdispatch only inside all of Swift, which is 218 MB. Just that folder is kept.
take_libdispatch() {
    local swift=${pinned[dispatch]##* } folder=swift-corelibs-libdispatch
    download dispatch
    rm -rf $folder
    tar -xf "$swift" --strip-components=1 --no-same-owner --wildcards "*/$folder/*"
    tar -czf "$1.new" $folder
    mv "$1.new" "$1"
    rm -r "$swift" $folder
}

mkdir -p "$1"
cd "$1"
for part in "${@:2}"; do
    tarball=${pinned[$part]##* }
    if [[ $part == dispatch ]]; then
        tarball=libdispatch-from-${tarball%.orig*}.tar.gz
        [[ -f $tarball ]] || take_libdispatch "$tarball"
    else
        download "$part"
    fi
    echo "$PWD/$tarball"
done
rm -rf apt
