# objrt-cc. For another CPU, this machine's driver cross-compiles the tests that link.
needs_driver || return 0
sources=c-tests/cc

objrt_cc() { "$driver" "${target_flags[@]}" -Wall -Wextra -Werror "$@"; }

# greets PROGRAM ARGUMENT...
greets() {
    local output
    output=$(run "$@") && echo "$output" && [[ $output == hello ]]
}

# builds ARGUMENT...: the program links, and greets.
builds() { objrt_cc "$@" -o "$out/program" && greets "$out/program"; }

# refuses TEXT COMMAND...: the command fails with status 1, and says this.
refuses() {
    "${@:2}" 2>"$out/stderr"
    local status=$?
    cat "$out/stderr"
    [[ $status == 1 ]] && grep -qF -- "$1" "$out/stderr"
}

needs_library() { readelf -d "$out/program" | grep "NEEDED.*\[$1"; }

in_two_steps() { objrt_cc -c "$1" -o "$out/main.o" && builds "$out/main.o" "${@:2}"; }

with_no_more_libraries() {
    builds -fobjc-arc "$@" && needs_library libobjrt &&
        ! needs_library 'lib\(stdc++\|m\.\|objc\.\)'
}

with_static_runtime() { builds $sources/hello.m "$@" && ! needs_library libobj; }

check "cc: links only the runtime" with_no_more_libraries $sources/hello.m
check "cc: -lobjc means objrt" with_no_more_libraries $sources/hello.m -lobjc
check "cc: Objective-C++ objects get the C++ library" in_two_steps $sources/hello.mm
check "cc: -static-libstdc++" with_no_more_libraries $sources/hello.mm -static-libstdc++
check "cc: -static" builds -static $sources/hello.mm
check "cc: the user's libobjrt.a" with_static_runtime "$BUILD/lib/libobjrt.a"
check "cc: -Bstatic -lobjc" with_static_runtime -Wl,-Bstatic -lobjc -Wl,-Bdynamic

# Stand-ins.

# compile_shape RUNTIME: as an object, an archive and a shared library.
compile_shape() {
    local folder=$shared/cc-$1
    mkdir -p "$folder" &&
        $CLANG -fobjc-runtime="$1" -fPIC -Iinclude -c $sources/shape.m -o "$folder/shape.o" &&
        ar rcs "$folder/libshape.a" "$folder/shape.o" &&
        $CLANG -shared "$folder/shape.o" -o "$folder/libshape.so"
}

# shape_for RUNTIME: sets $shapes to the folder with those files.
shape_for() { shapes=$PWD/$shared/cc-$1 && once "cc-$1" compile_shape "$1"; }

# from_file RUNTIME FILE FLAG...
from_file() { shape_for "$1" && builds $sources/square.m "$shapes/$2" "${@:3}"; }

# from_library RUNTIME FLAG...
from_library() {
    shape_for "$1" &&
        builds $sources/square.m -L"$shapes" -Wl,--as-needed -lshape -rpath "$shapes" "${@:2}"
}

for runtime in gcc gnustep-2.2; do
    for linker in bfd lld; do
        flags=(-fuse-ld=$linker -Wl,--gc-sections,--fatal-warnings -s)
        # With any driver, lld would drop an empty section whose bounds this ABI's objects use.
        [[ $runtime/$linker != gnustep-2.2/lld ]] || flags+=(-z nostart-stop-gc)
        check "cc: a $runtime class in a library, $linker" from_library $runtime "${flags[@]}"
        check "cc: a $runtime class in an archive, $linker" \
            from_file $runtime libshape.a "${flags[@]}" -fno-pic -no-pie
    done
done
check "cc: stand-ins with -static" from_file gcc libshape.a -static
check "cc: stand-ins with gold" from_library gcc -fuse-ld=gold
check "cc: stand-ins with -flto" from_library gcc -flto -O2
check "cc: stand-ins with -flto=thin, lld" from_library gnustep-2.2 -flto=thin -fuse-ld=lld

in_a_plugin() {
    shape_for gcc && objrt_cc -shared -fPIC -Wl,-z,defs $sources/square.m "$shapes/libshape.so" \
        -o "$out/plugin.so" && ! nm -D "$out/plugin.so" | grep '\$_Shape' &&
        $CC $sources/host.c -o "$out/host" && greets "$out/host" "$out/plugin.so"
}

through_a_script() {
    shape_for gcc && echo "/* Not ELF. */ GROUP(\"$shapes/libshape.so\")" >"$out/libscript.so" &&
        builds $sources/square.m -L"$out" -Wl,--as-needed -lscript
}

# wanted_by_a_member AR-FLAGS LINKER-FLAG
wanted_by_a_member() {
    shape_for gcc && objrt_cc -c $sources/square.m -o "$out/square.o" &&
        ar "$1" "$out/square.a" "$out/square.o" &&
        builds "$shapes/libshape.a" "$2" "$out/square.a" -Wl,--no-whole-archive
}

unused_member_takes_nothing() {
    shape_for gcc && objrt_cc -c -w -Dmain=unused $sources/square.m -o "$out/square.o" &&
        ar rcs "$out/square.a" "$out/square.o" &&
        builds $sources/hello.m "$out/square.a" "$shapes/libshape.a" &&
        ! nm "$out/program" | grep Shape
}

after_a_partial_link() {
    shape_for gcc && objrt_cc -r $sources/square.m "$shapes/shape.o" -o "$out/both.o" &&
        nm "$out/both.o" | grep 'U objc_msgSend' && builds "$out/both.o"
}

lists_only_lasting_inputs() {
    from_file gcc shape.o -Wl,--dependency-file="$out/inputs" && ! grep /proc/ "$out/inputs"
}

links_the_same_twice() {
    shape_for gcc && objrt_cc -c $sources/square.m -o "$out/square.o" &&
        builds "$out/square.o" "$shapes/shape.o" && mv "$out/program" "$out/first" &&
        builds "$out/square.o" "$shapes/shape.o" && cmp "$out/first" "$out/program"
}

check "cc: a plug-in's stand-ins are hidden" in_a_plugin
check "cc: a class behind a linker script" through_a_script
check "cc: a class that an archive's member wants" wanted_by_a_member rcs -Wl,--no-whole-archive
check "cc: a class that a whole thin archive wants" wanted_by_a_member rcsT -Wl,--whole-archive
check "cc: a member that stays out takes no class" unused_member_takes_nothing
check "cc: -r adds nothing" after_a_partial_link
check "cc: a dependency file names lasting inputs" lists_only_lasting_inputs
check "cc: the same inputs give the same program" links_the_same_twice
check "cc: a missing class is the linker's error" \
    refuses 'undefined reference to `OBJC_CLASS_$_Shape' builds $sources/square.m

[[ ${#target_flags[@]} == 0 ]] || return 0

# The command line.

has_no_unused_arguments() {
    local step file
    echo 'int plain;' >"$out/plain.c" && echo '.text' | tee "$out/a.S" >"$out/b.s" || return
    for step in -c -E -S -M -fsyntax-only; do
        for file in $sources/hello.m "$out/plain.c" "$out/a.S"; do
            objrt_cc $step "$file" -o "$out/result" 2>"$out/stderr" && ! grep . "$out/stderr" ||
                return
        done
    done
    objrt_cc -c "$out/b.s" -o "$out/result" &&
        objrt_cc -x objective-c-header $sources/shape.h -o "$out/shape.pch"
}

answers_as_clang() {
    local question
    for question in '' -v --version -dumpmachine -print-search-dirs -print-prog-name=ld \
        missing.m --no-such-option -o; do
        diff <("$driver" $question 2>&1; echo $?) <(clang-19 $question 2>&1; echo $?) || return
    done
}

prints_its_command() {
    local program="$out/it's a \$program, \"quoted\""
    objrt_cc --print-command -fuse-ld=lld $sources/hello.m -o "$program" >"$out/command" &&
        [[ ! -e $program ]] && sh "$out/command" && greets "$program" &&
        readelf -p .comment "$program" | grep LLD &&
        objrt_cc -Wl,--print-command $sources/hello.m -o "$out/none" | grep libobjrt.so &&
        [[ ! -e $out/none ]]
}

reads_response_files() {
    shape_for gcc && cp "$shapes/libshape.a" "$out/a shape's.a" &&
        echo "\"$out/a shape's.a\"" >"$out/for-linker" &&
        echo "--ld-path=ld.lld-19 -Wl,@$out/for-linker" >"$out/inner" &&
        echo "$sources/square.m @$out/inner" >"$out/outer" &&
        builds "@$out/outer" && readelf -p .comment "$out/program" | grep LLD &&
        echo "@$out/circle" >"$out/circle" && refuses recursive objrt_cc "@$out/circle"
}

passes_over_bad_inputs() {
    objrt_cc -c $sources/hello.m -o "$out/hello.o" && head -c 200 "$out/hello.o" >"$out/cut.o" &&
        printf 'BC\xc0\xde\x65\x0c\0\0\xff\xff\xff\xff' >"$out/bitcode.o" &&
        refuses 'linker command failed' builds "$out/hello.o" "$out/cut.o" "$out/bitcode.o" &&
        ! grep panicked "$out/stderr"
}

# fake NAME SCRIPT: a program in $out/bin.
fake() {
    mkdir -p "$out/bin" && printf '#!/bin/sh\n%s\n' "$2" >"$out/bin/$1" && chmod +x "$out/bin/$1"
}
with_fakes() { OBJRT_CLANG='' PATH=$PWD/$out/bin "$driver" "$@"; }

finds_a_clang() {
    refuses 'Debian package clang-19' with_fakes &&
        fake clang 'echo 14.0.6' && refuses 'version 14, and objrt needs clang 15' with_fakes &&
        fake clang-9 'echo nine' && fake clang-16 'echo sixteen' && fake clang-100 'echo hundred' &&
        [[ $(with_fakes) == hundred ]] &&
        fake clang 'echo 15.0.7' && [[ $(with_fakes) == 15.0.7 ]] &&
        ln -sf "$driver" "$out/bin/clang" && [[ $(with_fakes) == hundred ]] &&
        OBJRT_CLANG=no-such-clang refuses 'Debian package clang-19' "$driver"
}

passes_on_the_end() {
    fake clang-19 'exit 7' && { with_fakes; [[ $? == 7 ]]; } &&
        fake clang-19 'kill -TERM $$' && { with_fakes; [[ $? == 143 ]]; }
}

asks_for_base() {
    fake clang-19 '' && refuses libgnustep-base-dev with_fakes --foundation &&
        fake gnustep-config 'echo -I/' && refuses libgnustep-base-dev with_fakes --foundation
}

explains_its_options() {
    local option
    for option in --foundation --print-command OBJRT_CLANG; do
        with_fakes --help | grep -- $option && sed 's/\\-/-/g' docs/objrt-cc.1 | grep -- $option ||
            return
    done
}

check "cc: no unused arguments" has_no_unused_arguments
check "cc: answers as clang does" answers_as_clang
check "cc: --print-command" prints_its_command
check "cc: response files" reads_response_files
check "cc: malformed inputs are the linker's to report" passes_over_bad_inputs
check "cc: finds a clang, or names the package" finds_a_clang
check "cc: passes on the status and the signal" passes_on_the_end
check "cc: with no Base, names the package" asks_for_base
check "cc: with no linker, says so" \
    refuses 'no linker ld.none' builds -fuse-ld=none $sources/hello.m
check "cc: --help" explains_its_options

# Build systems.

with_make() {
    cp $sources/project/* "$out" && MAKEFLAGS='' make -C "$out" CC="$driver" OBJC="$driver" &&
        greets "$out/main"
}

with_cmake() {
    export MAKEFLAGS='' CC=$driver OBJC=$driver OBJCXX=$driver
    cmake -S $sources/project -B "$out" && cmake --build "$out" && greets "$out/main"
}

check "cc: make" with_make
needs cmake cmake --version && check "cc: CMake" with_cmake

# Other runtimes, and Base.

# A library that was built on libobjc2 asks for its soname.
replaces_libobjc2() {
    shape_for gnustep-2.2 &&
        $CC -shared "$shapes/shape.o" -Wl,--no-as-needed "$BUILD/lib/objrt/stubs/libobjc.so.4.6" \
            -o "$out/libshape.so" && builds $sources/square.m "$PWD/$out/libshape.so"
}
check "cc: a library that needs libobjc2 gets objrt" replaces_libobjc2

foundation_plugin() {
    objrt_cc --foundation -fobjc-arc -shared -fPIC "$@" $sources/foundation.m -o "$out/plugin.so" &&
        $CC $sources/host.c -o "$out/host" && greets "$out/host" "$out/plugin.so"
}

foundation_in_two_steps() {
    objrt_cc --foundation -fobjc-arc -c $sources/foundation.m -o "$out/main.o" &&
        builds --foundation "$out/main.o" "$@"
}

keeps_base() {
    builds --foundation -Wl,--as-needed -x c - <<<'int puts(const char *);
        int main(void) { puts("hello"); }' && needs_library libgnustep-base
}

# check_base NAME: with the gnustep-config that is first on the path.
check_base() {
    local linker
    for linker in bfd lld; do
        check "cc: $1, $linker" foundation_in_two_steps -fuse-ld=$linker \
            -Wl,--as-needed,--gc-sections -lgnustep-base -lobjc
        check "cc: $1, a plug-in for a C host, $linker" foundation_plugin -fuse-ld=$linker
    done
    check "cc: $1, not PIE" builds --foundation -fobjc-arc -fno-pic -no-pie $sources/foundation.m
    check "cc: $1 stays linked" keeps_base
}

if needs libgnustep-base-dev test -f /usr/include/GNUstep/Foundation/Foundation.h; then
    PATH=/usr/bin:$PATH check_base "Debian's Base"
    check "cc: Base needs the shared runtime" \
        refuses 'needs the shared runtime' builds --foundation -static $sources/foundation.m
fi
needs_gnustep && PATH=$PWD/$BUILD/gnustep/bin:$PATH check_base "clang's Base"
