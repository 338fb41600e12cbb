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
        "${compiler[@]}" -O2 -fPIC -ffunction-sections -c "$sources/$part.m" -o "$folder/$part.o" || return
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

# Archives.

lacks_function() { ! nm "$out/program" | grep spare_function; }
has_function() { nm "$out/program" | grep spare_function; }

# takes_definitions KIND LINKER: the archive is named twice, as CMake may do.
takes_definitions() {
    local flags=(-fuse-ld="$2")
    [[ $1 != *-lto ]] || flags+=(-flto=thin -rdynamic)
    parts_for "$1" && finds "" "${flags[@]}" "$parts/libparts.a" &&
        finds "category class" "${flags[@]}" -L"$parts" -lparts -Wl,-ObjC "$parts/libparts.a" &&
        lacks_function
}

for linker in "${linkers[@]}"; do
    for kind in apple gcc gnustep-2.2; do
        check "ld: -ObjC, $kind, $linker" takes_definitions $kind "$linker"
    done
    check "ld: -ObjC, bitcode, $linker" takes_definitions apple-lto "$linker"
done
check "ld: -ObjC, gcc bitcode" takes_definitions gcc-lto lld
check "ld: -ObjC, gnustep-2.2 bitcode" takes_definitions gnustep-2.2-lto lld

from_thin_archive() {
    parts_for apple && mkdir "$out/lib" && cp "$parts"/{category,function}.o "$out" &&
        ar rcsT "$out/lib/thin.a" "$out"/{category,function}.o &&
        finds category -Xlinker -ObjC "$out/lib/thin.a" && lacks_function
}

from_stripped_archive() {
    parts_for "$1" && "$($CC -print-prog-name=objcopy)" -x "$parts/libparts.a" "$out/parts.a" &&
        finds "category class" -Wl,-ObjC "$out/parts.a"
}

in_a_partial_link() {
    parts_for apple && objrt_cc -r -Wl,-ObjC "$parts/libparts.a" -o "$out/all.o" &&
        finds "category class" "$out/all.o" && lacks_function
}

keeps_members_hidden() {
    parts_for apple && objrt_cc -fuse-ld="$1" -shared -Wl,-ObjC,--exclude-libs,libparts.a \
        "$parts/libparts.a" -o "$out/plugin.so" &&
        nm "$out/plugin.so" | grep Unnamed && ! nm -D "$out/plugin.so" | grep Unnamed
}

lists_lasting_members() {
    parts_for apple &&
        finds "category class" -Wl,-ObjC,--dependency-file="$out/inputs" "$parts/libparts.a" &&
        grep libparts.a "$out/inputs" && ! grep /proc/ "$out/inputs"
}

loads_all() {
    parts_for apple && finds "category class" -L"$parts" -lparts -Wl,-all_load -lparts -lm "$@" &&
        has_function
}

# The first mention would take the function's member, and a whole archive would then repeat it.
loads_one() {
    parts_for apple && ar rcs "$out/one.a" "$parts"/{category,function}.o &&
        ar rcs "$out/other.a" "$parts/class.o" &&
        finds category -fuse-ld="$1" -u spare_function "$out/one.a" "$out/other.a" \
            -Wl,-force_load,"$PWD/$out/one.a"
}

without_index() {
    parts_for gcc-lto && ar rcS "$out/parts.a" "$parts"/{category,class,function}.o &&
        finds class -fuse-ld=lld -u "OBJC_CLASS_\$_Unnamed" "$out/parts.a"
}

from_lone_objects() {
    parts_for gcc && local objects=("-Wl,--start-lib" "$parts"/{category,class,function}.o "-Wl,--end-lib")
    finds "" -fuse-ld="$1" "${objects[@]}" &&
        finds class -fuse-ld="$1" -u "OBJC_CLASS_\$_Unnamed" "${objects[@]}" &&
        finds "category class" -fuse-ld="$1" -Wl,-ObjC "${objects[@]}" && lacks_function
}

check "ld: -ObjC, a thin archive" from_thin_archive
for abi in apple gcc gnustep-2.2; do
    check "ld: -ObjC, a stripped archive, $abi" from_stripped_archive $abi
done
check "ld: -ObjC with -r" in_a_partial_link
check "ld: -ObjC with a dependency file" lists_lasting_members
check "ld: -all_load" loads_all
check "ld: -all_load with -static" loads_all -static -lstdc++
for linker in "${linkers[@]}"; do
    check "ld: -ObjC with --exclude-libs, $linker" keeps_members_hidden "$linker"
    check "ld: -force_load, $linker" loads_one "$linker"
done
check "ld: an archive with no index" without_index
check "ld: --start-lib, gold" from_lone_objects gold
check "ld: --start-lib, lld" from_lone_objects lld

# What the real linker does by itself. Each case needs a stand-in, which only a link that was
# understood gets.

compile_shapes() {
    mkdir -p "$shapes" &&
        $CLANG -fobjc-runtime=gcc -Iinclude -fPIC -shared c-tests/cc/shape.m -o "$shapes/libshape.so" &&
        objrt_cc -w -Dmain=anchor -c c-tests/cc/square.m -o "$shapes/square.o" &&
        ar rcs "$shapes/square.a" "$shapes/square.o"
}
have_shapes() { shapes=$PWD/$shared/ld-shapes && once ld-shapes compile_shapes; }

# takes_anchor FLAG...
takes_anchor() {
    parts_for apple && have_shapes &&
        objrt_cc "$census" "$@" "$shapes/square.a" "$shapes/libshape.so" -o "$out/program" &&
        nm "$out/program" | grep 'T anchor'
}

# Square's member needs a stand-in, and a function from an archive that the linker has passed.
forces_a_subclass() {
    parts_for apple && have_shapes && ar rcs "$out/square.a" "$shapes/square.o" "$parts/function.o" &&
        echo 'int puts(const char *); int say(const char *text) { return puts(text); }' >"$out/say.c" &&
        $CC -fPIC -c "$out/say.c" -o "$out/say.o" && ar rcs "$out/say.a" "$out/say.o" &&
        "$($CC -print-prog-name=objcopy)" --redefine-sym puts=say "$out/square.a" &&
        finds "" -Wl,-ObjC "$out/say.a" "$shapes/libshape.so" "$out/square.a" "$@" &&
        nm "$out/program" | grep 'T anchor'
}

for linker in "${linkers[@]}"; do
    check "ld: -ObjC, a member with needs of its own, $linker" forces_a_subclass -fuse-ld="$linker"
done
check "ld: -ObjC, and a group at the end" forces_a_subclass -fuse-ld=gold -Wl,--start-group -lm -Wl,--end-group

by_script() {
    echo "$1" >"$out/script" && takes_anchor "$out/script"
}

for option in -u,anchor -uanchor --undefined=anchor --undefined,anchor --require-defined=anchor \
    -e,anchor --entry=anchor --defsym=other=anchor+4; do
    check "ld: $option takes a member" takes_anchor -Wl,$option
done
check "ld: --undefined-glob takes a member" takes_anchor -fuse-ld=lld '-Wl,--undefined-glob=anch*'
check "ld: EXTERN takes a member" by_script $'/* It\'s a script. */\r\nEXTERN(other anchor)\r\n'

# finds_shape FOLDER FLAG...: the library is in that folder of a sysroot.
finds_shape() {
    local root="$PWD/$out/a root"
    have_shapes && mkdir -p "$root/$1" "$root/usr/lib" && cp "$shapes/libshape.so" "$root/$1" &&
        echo "INPUT(/$1/libshape.so)" >"$root/usr/lib/libscript.so" &&
        objrt_cc -shared -Wl,--sysroot="$root" -fPIC c-tests/cc/square.m "${@:2}" -nostdlib \
            -o "$out/plugin.so" && nm "$out/plugin.so" | grep ' r OBJC_CLASS_._Shape'
}

check "ld: GNU ld's own folders" finds_shape usr/local/lib -lshape
check "ld: gold's own folders" finds_shape usr/lib -lshape -fuse-ld=gold
check "ld: a folder under the sysroot" finds_shape opt -Wl,-L=/opt -lshape -fuse-ld=lld
check "ld: a script under the sysroot" finds_shape opt -lscript

# Apple's other options.

# refuses TEXT ARGUMENT...: the link fails with this message, and leaves no program.
refuses() {
    objrt_cc "${@:2}" -o "$out/program" 2>"$out/stderr" && return 1
    cat "$out/stderr"
    grep -qF -- "$1" "$out/stderr" && [[ ! -e $out/program ]]
}

refuses_unlisted_options() {
    local option
    parts_for apple || return
    for option in -add_empty_section -function_starts -force_cpusubtype_ALL -objc_gc; do
        refuses "$option is not supported" "$census" -Wl,$option || return
    done
    finds "" -Wl,-uno_such_symbol,-call_shared,-execute
}

strips_dead_code() {
    parts_for gnustep-2.2 && finds "category class" -fuse-ld="$1" -Wl,-dead_strip,-all_load \
        "$parts/libparts.a" && lacks_function
}

runs_beside_library() {
    parts_for apple && cp "$parts/libclass.so" "$out" &&
        finds class -L"$out" -lclass -Wl,-rpath=@loader_path
}

check "ld: refuses Apple's rarer options by name" refuses_unlisted_options
check "ld: -force_load with no file" refuses 'no such file' "$sources/census.m" -Wl,-force_load
check "ld: -rpath=@loader_path" runs_beside_library
for linker in "${linkers[@]}"; do
    check "ld: -dead_strip keeps classes and categories, $linker" strips_dead_code "$linker"
done

# The addresses of classes.

runs() { objrt_cc "$@" -o "$out/program" && run "$out/program"; }

addresses_with_lto() {
    have_shapes && local link=("$@" -O2 -fPIC "$sources/address.m" "$shapes/libshape.so")
    refuses 'with -fno-lto' "${link[@]}" && runs "${link[@]}" -DIN_DATA &&
        mv "$out/program" "$out/first" && runs "${link[@]}" -DIN_DATA && cmp "$out/first" "$out/program"
}

addresses_in_symbolic_library() {
    local link=("$sources/address.m" "$PWD/$out/libshape.so")
    objrt_cc -shared -fPIC "$1" c-tests/cc/shape.m -o "$out/libshape.so" &&
        refuses 'with -fPIC' "${link[@]}" -fno-pic -no-pie && runs "${link[@]}" -fPIC -no-pie
}

check "ld: a class's address with -flto, bfd" addresses_with_lto -flto
check "ld: a class's address with -flto=thin, lld" addresses_with_lto -flto=thin -fuse-ld=lld
check "ld: a class's address with -Bsymbolic" addresses_in_symbolic_library -Wl,-Bsymbolic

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
    have_shapes && objrt_cc -fuse-ld="$1" $flag -fPIC -shared -nostartfiles c-tests/cc/square.m \
            "$shapes/libshape.so" -o "$out/plugin.so" &&
        nm "$out/plugin.so" | grep ' t objc_msgSend$' &&
        readelf -n "$out/plugin.so" | grep "$marks" &&
        $CC c-tests/cc/host.c -o "$out/host" && [[ $(run "$out/host" "$out/plugin.so") == hello ]]
}

for linker in bfd lld; do
    check "ld: near calls and stand-ins keep the marks, $linker" keeps_marks $linker
done
