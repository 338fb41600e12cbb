#!/usr/bin/env bash
# fetch-debian13.sh FOLDER: unpacks Debian 13's GNUstep Base there, with the libraries that it needs,
# unless that has been done. Nothing is installed. FOLDER/link-flags has what a program must be
# linked with.
set -euo pipefail
source "$(dirname "$0")/../../make/gnustep/apt.sh"

# All that Base links to, but GCC's runtime. Its own dependencies would bring a compiler too.
libraries=(libavahi-client3 libffi8 libgcc-s1 libgnutls30t64 libicu76 libxml2 libxslt1.1 zlib1g)

mkdir -p "${1:?name a folder}"
cd "$1"
[[ ! -f link-flags ]] || exit 0
mirror=$(debian_mirror)
[[ -n $mirror ]] || { echo "apt has no Debian mirror to download from" >&2 && exit 1; }

echo "downloading Debian 13's GNUstep Base"
rm -rf apt
fetch_lists "deb [target=Packages] $mirror trixie main"
private_apt install -y --download-only --no-install-recommends "${libraries[@]}"
private_apt download libgnustep-base1.31 libgnustep-base-dev
mv libgnustep-base*.deb apt/cache/archives
for package in apt/cache/archives/*.deb; do
    dpkg-deb --extract "$package" .
done
rm -rf apt

# Base needs a newer C library than this system's may be, and so that one's dynamic linker.
folder=$PWD/usr/lib/$(gcc -print-multiarch)
echo "-Wl,--dynamic-linker=$(echo "$folder"/ld-linux*),--allow-shlib-undefined" \
    "-Wl,--disable-new-dtags,-rpath,$folder" >link-flags
