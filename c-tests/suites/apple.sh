# Apple's ABI through objrt-cc, with each Foundation and with none. The objc and exceptions suites
# run their own tests on this ABI too.
needs_driver || return 0
tests=c-tests/apple
images=$tests/images

objrt_cc() {
    "$driver" "${target_flags[@]}" -D_GNU_SOURCE= -Wall -Wextra -Werror -pthread -Ic-tests "$@"
}
builds_and_runs() { objrt_cc "$@" -o "$out/program" && HOME=$PWD/$out run "$out/program"; }

# at_each_level SOURCE FLAG...: a test named arc-* is built with ARC alone, and others both ways.
at_each_level() {
    local without_arc=-fno-objc-arc
    [[ $1 == */arc-* ]] && without_arc=-fobjc-arc
    builds_and_runs "$@" -O0 $without_arc && builds_and_runs "$@" -O2 -fobjc-arc
}
for source in $tests/*.m; do
    check "$source" at_each_level "$source"
done

library() { objrt_cc -fPIC -shared "$images/$1.m" -o "$out/lib$1.so" "${@:2}"; }
with_libraries() { builds_and_runs "$@" -L"$out" -Wl,-rpath,"$PWD/$out"; }

opens_plugin() {
    library plugin "$@" && objrt_cc "$images/host.m" -rdynamic "$@" -o "$out/host" &&
        run "$out/host" "$PWD/$out/libplugin.so"
}
from_an_archive() {
    objrt_cc -c "$images/plugin.m" "$@" -Qunused-arguments -o "$out/plugin.o" &&
        ar rcs "$out/libplugin.a" "$out/plugin.o" &&
        with_libraries "$images/unreferenced.m" "$@" -Wl,--whole-archive -lplugin -Wl,--no-whole-archive
}
for linker in bfd lld; do
    small=(-fuse-ld=$linker -O2 -ffunction-sections -fdata-sections -Wl,--gc-sections,-z,start-stop-gc -s)
    check "$linker, stripped: a plug-in" opens_plugin "${small[@]}"
    check "$linker, stripped: an archive" from_an_archive "${small[@]}"
    check "$linker, stripped: describe.m" builds_and_runs c-tests/objc/describe.m "${small[@]}"
done
for lto in full thin; do
    check "with $lto LTO" builds_and_runs $images/{unreferenced,plugin}.m -flto=$lto -fuse-ld=lld -O2
done
check "with ARC and LTO" builds_and_runs $tests/arc-results.m -fobjc-arc -flto -fuse-ld=lld -O2

own_class_after_runtime() {
    library own_string && echo 'int main(void) {}' >"$out/main.c" &&
        with_libraries "$out/main.c" -Wl,--no-as-needed -lobjrt -lown_string
}
check "a library's own class of a built-in name" own_class_after_runtime

# objrt-cc always puts the runtime last.
own_class_loses_its_symbols() {
    # shellcheck disable=SC2086
    library own_string && echo 'int main(void) {}' | $CC -x c - -x none -o "$out/program" -Wl,--no-as-needed \
        $PROGRAM_LIBS "$PWD/$out/libown_string.so" && run "$out/program"
}
check "a library's own class of a built-in name, after the runtime" own_class_loses_its_symbols

own_string_class=($images/string_class.m -fno-constant-cfstrings -fconstant-string-class=Motto)
check "literals of the program's own class" builds_and_runs "${own_string_class[@]}"
check "literals with -fno-constant-cfstrings" at_each_level $tests/literals.m -fno-constant-cfstrings
check "literals as clang emits them for -fno-constant-cfstrings" \
    at_each_level $tests/literals.m -Xclang -fno-constant-cfstrings

future_symbols() {
    library future_symbols "$@" && objrt_cc -DHOST $images/future_symbols.m -o "$out/host" &&
        run "$out/host" "$PWD/$out/libfuture_symbols.so"
}
check "the symbols of a future class" future_symbols
check "the symbols of a future class, hidden" future_symbols -fvisibility=hidden

# fails_to_link TEXT ARGUMENT...
fails_to_link() { ! objrt_cc "${@:2}" -o "$out/program" 2>"$out/stderr" && grep -F -- "$1" "$out/stderr"; }
check "class symbols, not PIE" builds_and_runs $tests/class-symbols.m -fPIC -no-pie
check "class symbols, static" builds_and_runs $tests/class-symbols.m -fno-pic -static
check "class symbols in code that is not position-independent" \
    fails_to_link 'compile it with -fPIC' $tests/class-symbols.m -fno-pic -no-pie

# other_abi ABI FLAG...: compiles other.m.
other_abi() {
    # shellcheck disable=SC2086
    $CLANG -fobjc-runtime="$1" -fexceptions -fPIC -Iinclude "$images/other.m" "${@:2}"
}
# shellcheck disable=SC2086
other_library() { other_abi "$1" -shared -o "$out/libother.so" $PROGRAM_LIBS; }
beside_library() { other_library "$1" && with_libraries "$images/mixed.m" -lother; }
in_one_image() {
    other_abi "$1" -c -o "$out/other.o" && builds_and_runs "$images/mixed.m" "$out/other.o" &&
        builds_and_runs "$out/other.o" "$images/mixed.m"
}
# other_symbols ABI FLAG...
other_symbols() {
    other_library "$1" && with_libraries $images/other_symbols.m -lother "${@:2}" &&
        other_abi "$1" -c -o "$out/other.o" && builds_and_runs $images/other_symbols.m "$out/other.o" "${@:2}"
}
other_symbols_without_pie() {
    other_library gcc && fails_to_link 'link with -pie' $images/other_symbols.m -fPIC -no-pie "$out/libother.so"
}
# refuses_address TEXT FILE DECLARATION: that takes the address of a class of GCC's.
refuses_address() {
    echo "extern const char OBJC_CLASS_\$_Other; $3 = {0, &OBJC_CLASS_\$_Other};" >"$out/$2" &&
        other_library gcc && fails_to_link "$1" -shared -fPIC "$out/$2" "$out/libother.so"
}
check "a class's address in an image with no Objective-C" \
    refuses_address 'no Objective-C' table.c 'const void *table[]'
check "a class's address in a thread-local variable" \
    refuses_address 'at run time' table.m '__thread const void *table[]'
check "a class's address in a packed struct" \
    refuses_address 'at run time' table.m 'struct __attribute__((packed)) { char c; const void *p; } table'
copies_a_class() {
    library other && with_libraries $images/other_symbols.m -lother -fno-pic -no-pie
}
check "the symbols of a library's class, copied into the program" copies_a_class
check "the symbols of another ABI's class, not PIE" other_symbols_without_pie
for abi in gnustep-2.2 gcc; do
    check "the symbols of a class for $abi" other_symbols $abi -O2 -Wl,--gc-sections
    check "the symbols of a class for $abi, packed relocations" \
        other_symbols $abi -fuse-ld=lld -Wl,-z,pack-relative-relocs,-z,now
    check "beside a library for $abi" beside_library $abi
    check "in one image with $abi" in_one_image $abi
done

superclass_is_gone() {
    beside_library gnustep-2.2 &&
        echo 'int nothing;' | $CLANG -x c - -shared -o "$out/libother.so" &&
        is_refused 'class Heir is used, but its superclass Other is not loaded' run "$out/program"
}
check "a superclass that its library no longer has" superclass_is_gone

# imports_weakly COMMAND...: the command builds libother.so, which later loses its class.
imports_weakly() {
    "$@" && objrt_cc "$images/weak_heir.m" -L"$out" -Wl,-rpath,"$PWD/$out",--no-as-needed -lother \
        -o "$out/program" && run "$out/program" there &&
        echo 'int nothing;' | $CLANG -x c - -shared -o "$out/libother.so" && run "$out/program"
}
check "a weakly imported class" imports_weakly library other
check "a weakly imported class of another ABI" imports_weakly other_library gnustep-2.2

builds_on_the_program() {
    library too_early && echo '#include <objc/runtime.h>
        int main(void) { return !objc_getClass("Eager"); }' \
        >"$out/main.c" && with_libraries "$out/main.c" $images/other.m -Wl,--no-as-needed -ltoo_early &&
        USE_EARLY=1 is_refused 'class Other is used, but is not loaded' run "$out/program"
}
check "a library that builds on the program's class" builds_on_the_program

subclasses_its_host() {
    echo '#include <dlfcn.h>
        int main(int count, char **arguments) {
            void *plugin = dlopen(arguments[count - 1], RTLD_NOW);
            return !plugin || ((int (*)(void))dlsym(plugin, "test"))();
        }' >"$out/host.c"
    # shellcheck disable=SC2086
    other_abi gcc "$out/host.c" -rdynamic -o "$out/host" $PROGRAM_LIBS &&
        library mixed -Dmain=test -Wl,-bundle_loader,"$out/host" &&
        run "$out/host" "$PWD/$out/libmixed.so"
}
check "a plug-in subclasses its host's class of another ABI" subclasses_its_host

[[ -z $TARGET ]] || return 0

other_symbols_with_gold() {
    other_library gcc && fails_to_link 'gold ignores' $images/other_symbols.m -fuse-ld=gold "$out/libother.so"
}
check "the symbols of another ABI's class, with gold" other_symbols_with_gold

traces_a_library() {
    library plugin && objrt_cc "$images/unreferenced.m" -Wl,--no-as-needed "$PWD/$out/libplugin.so" \
        -o "$out/program" && "$BUILD/bin/objrt-trace" --selector 'ready' -- "$out/program" 2>&1 |
        grep -F '+[Plugin ready](Plugin) = @"literal"'
}
check "objrt-trace sees a library's +load send messages" traces_a_library

# A library that knows nothing of Base, and is started before it, still gets Base's classes.
before_base() {
    library plugin && echo '#import <Foundation/Foundation.h>
        int main(void) { return ![[NSClassFromString(@"Plugin") new] isKindOfClass:NSObject.class]; }' \
        >"$out/main.m" &&
        with_libraries --foundation "$out/main.m" -Wl,--no-as-needed -lgnustep-base -lplugin "$@"
}

# check_base NAME FLAG...
check_base() {
    local source
    for source in $tests/{,foundation/}*.m; do
        check "$1: ${source#$tests/}" at_each_level "$source" --foundation "${@:2}"
    done
    for source in c-tests/gnustep/{,blocks/block_hooks}*.m "$tests"/manual/*.m; do
        check "$1: $source" without_arc "$source" --foundation "${@:2}"
    done
    check "$1: -fno-constant-cfstrings" \
        at_each_level $tests/literals.m --foundation -fno-constant-cfstrings "${@:2}"
    check "$1: literals of the program's own class" \
        builds_and_runs "${own_string_class[@]}" --foundation "${@:2}"
    check "$1: @import" with_modules --foundation "${@:2}"
    check "$1: a library that is started before it" before_base "${@:2}"
}
# Every Base shares the one cache, as it would a user's.
with_modules() {
    builds_and_runs $images/modules.m -fobjc-arc -fmodules -fmodules-cache-path="$shared/modules" "$@"
}
without_arc() {
    objrt_cc "$@" -O1 -Wno-unused-parameter -o "$out/program" &&
        alone_if_threaded "$1" && HOME=$PWD/$out run "$out/program"
}

source c-tests/bases.sh
with_each_base check_base

# The Base of `make gnustep` has a libdispatch of its own, which the frameworks suite tests.
check_main_queue() {
    [[ $1 == "clang's Base" ]] && return
    check "$1: libdispatch's main queue" builds_and_runs $images/main_queue.m --foundation -fobjc-arc \
        -isystem "$libdispatch/include" -L"$libdispatch/lib" -ldispatch -Wl,-rpath,"$libdispatch/lib" "${@:2}"
}
libdispatch=$(realpath -m "${LIBDISPATCH:-$BUILD/libdispatch}")
if [[ -f $libdispatch/lib/libdispatch.so ]] ||
    lacks "libdispatch: run micromamba create -p $PWD/$BUILD/libdispatch -c conda-forge libdispatch"; then
    with_each_base check_main_queue
fi

check_blocks_and_weak_references() {
    local source
    for source in $tests/foundation/arc-{kept-blocks,weak-keys,collections}.m; do
        check "$1: ${source#$tests/}" builds_and_runs "$source" --foundation -O2 -fobjc-arc "${@:2}"
    done
}
with_symbolic_base check_blocks_and_weak_references
