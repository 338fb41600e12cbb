#!/usr/bin/env bash
# download.sh FOLDER: puts the upstream tarballs of Debian 13's gnustep-make and gnustep-base in the
# folder, unless they are there, and prints their paths. It asks the mirror that this machine's apt
# uses, needs no privileges, and leaves apt's own state alone.
set -euo pipefail
source "$(dirname "$0")/apt.sh"

release=trixie
checksums='93ca320b706279ebca53760da89d4c3f2bbc547f4723967140a34346d9f04c24  gnustep-make_2.9.3.orig.tar.gz
e7546f1c978a7c75b676953a360194a61e921cb45a4804497b4f346a460545cd  gnustep-base_1.31.1.orig.tar.gz'
mapfile -t tarballs < <(awk '{ print $2 }' <<<"$checksums")

fail() {
    echo "make gnustep: $1" >&2
    echo "To use your own sources: make gnustep GNUSTEP_TARBALLS=\"${tarballs[*]}\"" >&2
    exit 1
}

are_intact() { sha256sum --check --status <<<"$checksums" 2>/dev/null; }

download() {
    local mirror
    command -v apt-get >/dev/null || fail "there is no apt-get to download the sources with"
    mirror=$(debian_mirror)
    [[ -n $mirror ]] || fail "apt has no Debian mirror to download the sources from"
    echo "downloading the sources from Debian's $release" >&2
    rm -rf apt "${tarballs[@]}"
    mkdir apt
    if ! {
        fetch_lists "deb-src $mirror $release main" &&
            private_apt source --download-only --tar-only gnustep-make gnustep-base
    } >apt/log 2>&1; then
        tail -n 10 apt/log >&2
        fail "the download failed"
    fi
    rm -rf apt
    are_intact || fail "the downloads in $PWD do not have the expected checksums"
}

mkdir -p "$1"
cd "$1"
are_intact || download
printf '%s\n' "${tarballs[@]/#/$PWD/}"
