# The copy of a send's hit path that objrt-cc links into each image.
needs_driver || return 0

objrt_cc() {
    "$driver" "${target_flags[@]}" -D_GNU_SOURCE= -Wall -Wextra -Werror -Ic-tests "$@"
}

# counting FLAG...: builds the program that counts its far sends.
counting() {
    local names=(msgSend msgSendSuper2)
    [[ ${TARGET:-$(uname -m)} != x86_64* ]] || names+=(msgSend_stret)
    objrt_cc c-tests/cc/near.m "${names[@]/#/-Wl,--wrap=__objrt_far_}" "$@" -o "$out/program"
}
stays_near() { counting "$@" && run "$out/program"; }

has_copy() { nm "$1" | grep ' [tT] objc_msgSend$' && ! nm -D "$1" | grep ' objc_msgSend$'; }
has_no_copy() { nm "$1" >"$out/symbols" && ! grep 'objrt_compare_layouts' "$out/symbols"; }

in_a_plugin() {
    counting -shared -fPIC -Wl,-z,defs "$@" && has_copy "$out/program" &&
        echo '#include <dlfcn.h>
            int main(int count, char **arguments) {
                void *plugin = dlopen(arguments[1], RTLD_LAZY | RTLD_GLOBAL);
                return !plugin || ((int (*)(int, char **))dlsym(plugin, "main"))(1, arguments);
            }' | $CC -x c - -o "$out/host" && run "$out/host" "$out/program"
}

# A library that plain clang linked still gets the exported function.
beside_a_far_library() {
    # shellcheck disable=SC2086
    echo 'void objc_msgSend(void); void *address(void) { return objc_msgSend; }' |
        $CC -shared -fPIC -x c - -o "$out/libfar.so" $PROGRAM_LIBS &&
        stays_near -rdynamic -Wl,--no-as-needed "$PWD/$out/libfar.so" "$@" && has_copy "$out/program"
}

for linker in bfd lld; do
    flags=(-fuse-ld=$linker -Wl,--gc-sections,--fatal-warnings)
    check "near: a program, $linker" beside_a_far_library "${flags[@]}" -O2
    check "near: not PIE, $linker" stays_near "${flags[@]}" -fno-pic -no-pie
    check "near: a plug-in, $linker" in_a_plugin "${flags[@]}"
done

with_another_layout_word() { counting -Wl,--wrap=__objrt_cache_layout && run "$out/program" far; }
check "near: another layout word makes every send far" with_another_layout_word

# passes SOURCE: a test of the library's sends holds for the copy too.
passes() {
    objrt_cc -O2 -pthread "$1" -o "$out/program" && has_copy "$out/program" && alone_if_threaded "$1" &&
        run "$out/program"
}
for source in c-tests/{core/{caches_under_threads,nil_sends,variadic_sends},forwarding/awkward_types}.c; do
    check "near: $source" passes "$source"
done

# image_has TEST FLAG...
image_has() { objrt_cc "${@:2}" -o "$out/program" && $1 "$out/program" && run "$out/program"; }

after_partial_links() {
    objrt_cc -r c-tests/cc/hello.m -o "$out/first.o" && objrt_cc -r "$out/first.o" -o "$out/second.o" &&
        has_no_copy "$out/second.o" && image_has has_copy "$out/second.o"
}

sends_nothing() { image_has has_no_copy -x c - <<<'int main(void) {}'; }

keeps_the_programs_own() {
    echo 'int objc_msgSend(void) { return 0; }' >"$out/own.c" &&
        echo 'int objc_msgSend(void); int main(void) { return objc_msgSend(); }' >"$out/main.c" &&
        image_has has_no_copy "$out/main.c" "$out/own.c"
}

check "near: one copy after partial links" after_partial_links
check "near: with -flto" image_has has_copy c-tests/cc/hello.m -flto -fuse-ld=lld
check "near: --no-near-calls" image_has has_no_copy c-tests/cc/hello.m -Wl,--no-near-calls
check "near: no copy beside the static runtime" image_has has_no_copy c-tests/cc/hello.m -static
check "near: no copy in a program that sends nothing" sends_nothing
check "near: no copy beside the program's own objc_msgSend" keeps_the_programs_own

[[ -z $TARGET ]] || return 0

check "near: what an image with its own retain and release needs" run_c c-tests/cc/near_counts.c

# The later library has a class's cache and its info the other way round, so a copy that read them
# would crash.
# Cargo tells this build from those of the install suite by its setting for `debug`.
on_a_later_library() {
    local later
    later=$(mktemp -d) &&
        cp -r Cargo.* Makefile build.rs crates examples exports make python src tools "$later" &&
        sed -i 's/ pub(crate) cache: AtomicPtr<Cache>,/ info: Cell<*const ClassInfo>,/; t
            s/ info: Cell<.const ClassInfo>,/ pub(crate) cache: AtomicPtr<Cache>,/' "$later/src/abi/class.rs" &&
        outside make -s -C "$later" PROFILE=quick build/lib/libobjrt.so.0 \
            CARGO_FLAGS="--locked --profile quick --config profile.quick.package.objrt.debug=false" &&
        counting -O2 -Wl,--enable-new-dtags && run "$out/program" &&
        LD_LIBRARY_PATH=$later/build/lib run "$out/program" far
}
check "near: a program runs on a later library with another layout" on_a_later_library

# trace_of FLAG...: without the thread and the addresses.
trace_of() {
    objrt_cc c-tests/cc/near_traced.m "$@" -o "$out/program" &&
        "$BUILD/bin/objrt-trace" --class 'Bell*' -- "$out/program" 2>&1 |
        sed 's/^[^ ]* //; s/0x[0-9a-f]*//g'
}
traces_the_same() {
    trace_of -Wl,--no-near-calls >"$out/far" && trace_of >"$out/near" && has_copy "$out/program" &&
        diff "$out/far" "$out/near" && [[ $(grep -c 'ring:' "$out/near") -ge 6 ]]
}
check "near: objrt-trace prints the same" traces_the_same
