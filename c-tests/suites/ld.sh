# shellcheck shell=bash
# objrt-cc's linker, with each real one.
needs_driver || return 0
sources=c-tests/ld
linkers=(bfd gold lld)

objrt_cc() { "$driver" "${target_flags[@]}" -Wall -Wextra -Werror "$@"; }

# compile_parts KIND: an ABI, and perhaps -lto. Makes objects, libraries, and an archive of them all.
compile_parts() {
    local folder=$shared/ld-$1 part compiler
    case ${1%-lto} in
        apple) compiler=(objrt_cc) ;;
        *) read -ra compiler <<<"$CLANG -fobjc-runtime=${1%-lto} -Iinclude" ;;
    esac
    [[ $1 != *-lto ]] || compiler+=(-flto=thin)
    mkdir -p "$folder" || return
    for part in category class function; do
        "${compiler[@]}" -O2 -fPIC -c "$sources/$part.m" -o "$folder/$part.o" || return
        [[ $1 == *-lto ]] || $CLANG -shared -s "$folder/$part.o" -o "$folder/lib$part.so" || return
    done
    ar rcs "$folder/libparts.a" "$folder"/{category,class,function}.o
}

# parts_for KIND: sets $parts to the folder with those files, and $census to the program's object.
parts_for() {
    parts=$PWD/$shared/ld-$1 census=$shared/ld-census.o
    once "ld-$1" compile_parts "$1" && once ld-census objrt_cc -c "$sources/census.m" -o "$census"
}

# finds "PARTS" ARGUMENT...: the census links with these arguments, and finds just those parts.
finds() {
    local output
    objrt_cc "$census" "${@:2}" -o "$out/program" && output=$(run "$out/program") &&
        echo "$output" && [[ $output == "has${1:+ $1}" ]]
}

# Shared libraries.

stays_as_needed() {
    parts_for "$1" && finds "category class" -fuse-ld="$2" -L"$parts" -rpath "$parts" \
        -Wl,--as-needed -lcategory -lclass -lfunction -lresolv &&
        readelf -d "$out/program" >"$out/needs" && ! grep libresolv "$out/needs" &&
        { [[ $1 != apple ]] || ! grep libfunction "$out/needs"; }
}

for linker in "${linkers[@]}"; do
    for abi in apple gcc gnustep-2.2; do
        check "ld: --as-needed keeps classes and categories, $abi, $linker" \
            stays_as_needed $abi "$linker"
    done
done

# Response files.

# reads_file ENCODING FORMAT: both clang's file and the linker's have this form.
reads_file() {
    local folder=$out/"#a b'c\\d\"" && mkdir "$folder" && parts_for apple &&
        cp "$parts/category.o" "$folder/c.o" && cp "$parts/class.o" "$out/#.o" || return
    # shellcheck disable=SC2059
    saved() { printf "$2" "$3" | iconv -t "$1" >"$out/$4"; }
    saved "$@" "'$out/#a b\\'c\\\\d\"'/c.o" inner && saved "$@" "@$out/inner $out/#.o" outer &&
        finds "category class" -Wl,@"$out/outer" && finds "category class" @"$out/outer"
}

check "ld: a response file with CRLF" reads_file UTF-8 '%s\r\n'
check "ld: a response file with a BOM" reads_file UTF-8 '\xef\xbb\xbf%s'
check "ld: a response file in UTF-16" reads_file UTF-16 '%s\r\n'

# Marks for protected branches. Debian 12's start files have none.

keeps_marks() {
    local flag=-fcf-protection marks='IBT, SHSTK'
    [[ $(objrt_cc -dumpmachine) != aarch64* ]] || flag=-mbranch-protection=standard marks='BTI, PAC'
    $CLANG -fobjc-runtime=gcc -Iinclude -fPIC -shared c-tests/cc/shape.m -o "$out/libshape.so" &&
        objrt_cc -fuse-ld="$1" $flag -fPIC -shared -nostartfiles c-tests/cc/square.m \
            "$PWD/$out/libshape.so" -o "$out/plugin.so" &&
        nm "$out/plugin.so" | grep ' t objc_msgSend$' &&
        readelf -n "$out/plugin.so" | grep "$marks" &&
        $CC c-tests/cc/host.c -o "$out/host" && [[ $(run "$out/host" "$out/plugin.so") == hello ]]
}

for linker in bfd lld; do
    check "ld: near calls and stand-ins keep the marks, $linker" keeps_marks $linker
done
