# The ways to get the library into a program.
opened_late() {
    PROGRAM_LIBS=-ldl build_c c-tests/linking/opened_late.c && go_alone &&
        run "$(program_of c-tests/linking/opened_late.c)" "$BUILD/lib/libobjrt.so"
}
check "linking: dlopen" opened_late
check "linking: shared, before constructors" run_c c-tests/linking/ready_early.c

# A static link keeps only what is named, so it must not lose the start-up code or the classes.
for source in c-tests/{linking/ready_early,reflection/class_lists,memory/block_imps}.c; do
    PROGRAM_LIBS="$BUILD/lib/libobjrt.a -ldl -lm" check "linking: static, $source" run_c "$source"
done

stack_is_not_executable() {
    readelf --program-headers --wide "$BUILD/lib/libobjrt.so" | grep -E 'GNU_STACK.* RW  '
}
check "linking: the stack is not executable" stack_is_not_executable

for flags in "-fPIE -pie" "-fno-pic -no-pie" "-fno-pic -no-pie -Wl,-z,now"; do
    # shellcheck disable=SC2086
    check "linking: the forwarding IMPs, $flags" run_c c-tests/linking/forward_imp_address.c $flags
done

needs clang-19 clang-19 --version || return 0
here=c-tests/linking
linking_target=$($CC -dumpmachine)
gnustep="clang-19 --target=$linking_target -fobjc-runtime=gnustep-2.2 -gdwarf-4"
clang_for_gcc="clang-19 --target=$linking_target -fobjc-runtime=gcc -gdwarf-4"

# build NAME "COMPILER" ARGUMENT...
build() {
    # shellcheck disable=SC2086
    $2 $PROGRAM_FLAGS -Ic-tests "${@:3}" -o "$out/$1" $PROGRAM_LIBS
}
# as_program "COMPILER" ARGUMENT...
as_program() {
    build program "$@" && run "$out/program"
}
# as_plugin "COMPILER" ARGUMENT...: a C program opens it, and has no other use for the runtime.
as_plugin() {
    build plugin.so "$@" -shared -fPIC && PROGRAM_LIBS=-ldl build_c $here/run_plugin.c &&
        run "$(program_of $here/run_plugin.c)" "$out/plugin.so"
}

# before_initializers "COMPILER" NAME
before_initializers() {
    local sources=("$here"/early/{first.c,no_classes.m,classes.m})
    check "linking: early initializers, $2" as_program "$1" "${sources[@]}"
    check "linking: early initializers, $2, -O0 -no-pie" \
        as_program "$1" -O0 -fno-pic -no-pie "${sources[@]}"
    check "linking: early initializers, $2, in a plug-in" as_plugin "$1" "${sources[@]}"
    PROGRAM_LIBS="$BUILD/lib/libobjrt.a -ldl -lm" \
        check "linking: early initializers, $2, static library" as_program "$1" "${sources[@]}"
}
before_initializers "$gnustep" gnustep-2.2
before_initializers "$clang_for_gcc" "clang for GCC's ABI"

protocol_in_load() {
    build libplug.so "$gnustep" -shared -fPIC $here/protocols/library.m &&
        "$@" "$gnustep" $here/protocols/user.m -L"$out" -lplug -Wl,-rpath,"$PWD/$out"
}
check "linking: a library's +load uses the program's protocol" protocol_in_load as_program
protocol_of_plugin() {
    export IS_PLUGIN=1
    protocol_in_load as_plugin
}
check "linking: a library's +load uses a plug-in's protocol" protocol_of_plugin

for way in as_program as_plugin; do
    check "linking: a static unwinder in C frames, $way" \
        $way "$gnustep" -fexceptions -static-libgcc $here/unwinder/{through_c.m,cleanup.c}
done

if needs g++ $CXX --version; then
    first_throw() {
        build program "$CXX" $here/unwinder/first_throw.cc -Wno-cast-function-type "$@" &&
            run "$out/program" object && run "$out/program" value
    }
    check "linking: a static unwinder in C++" first_throw -static-libgcc
    check "linking: a static unwinder and C++ library" first_throw -static-libgcc -static-libstdc++
    for way in as_program as_plugin; do
        check "linking: a static unwinder in Objective-C++, $way" \
            $way "$gnustep --driver-mode=g++" -fblocks -static-libgcc -static-libstdc++ \
            -x objective-c++ c-tests/exceptions/catching.m
    done
fi

built_in=(c-tests/gcc/built_in_classes.m -fexceptions -fobjc-exceptions
    -fconstant-string-class=NSConstantString)
# built_in_classes "COMPILER" NAME
built_in_classes() {
    check "${built_in[0]}, $2" as_program "$1" "${built_in[@]}"
    check "${built_in[0]}, $2, in a plug-in" as_plugin "$1" "${built_in[@]}"
    check "linking: an NSObject of the program's own, $2" \
        as_program "$1" -w c-tests/gcc/own_root/{user,root}.m
}
built_in_classes "$clang_for_gcc" clang

# The rest needs compilers and libraries that are installed for the host alone.
[[ $linking_target == "$(uname -m)"-* ]] || return 0
needs gobjc gcc -x objective-c -fsyntax-only /dev/null || return 0
gobjc="gcc -std=gnu11"
before_initializers "$gobjc" GCC
built_in_classes "$gobjc" GCC

no_room() {
    build program "$gobjc" c-tests/gcc/no_room.m &&
        is_refused 'class Cramped has no room for .* NSException' run "$out/program"
}
check c-tests/gcc/no_room.m no_room

gcc_runtime_first() {
    build program "$gobjc" -Wno-objc-root-class $here/hooks_gcc_class.m -lobjc &&
        is_refused 'libobjc.so.4, is linked before objrt.*LD_LIBRARY_PATH' run "$out/program" &&
        LD_LIBRARY_PATH=$PWD/$BUILD/lib/objrt run "$out/program"
}
check "linking: GCC's runtime before objrt" gcc_runtime_first
gcc_runtime_second() {
    PROGRAM_LIBS+=" -Wl,--no-as-needed -lobjc" \
        as_program "$gobjc" -Wno-objc-root-class $here/hooks_gcc_class.m
}
check "linking: GCC's runtime after objrt" gcc_runtime_second

needs libgnustep-base-dev test -f /usr/include/GNUstep/Foundation/Foundation.h || return 0
# Base starts the runtime before its constructor has run, and brings GCC's runtime too.
base_before_objrt() {
    echo 'int main(void) {}' | $CC -x c - -o "$out/program" -Wl,--no-as-needed -lgnustep-base $PROGRAM_LIBS &&
        timeout 20 "$out/program"
}
check "linking: Base before objrt, with no library path" base_before_objrt

# meets_base "PATTERN" FLAG...
meets_base() {
    export HOME=$PWD/$out LD_LIBRARY_PATH=$PWD/$BUILD/lib/objrt
    PROGRAM_LIBS+=" -ldl ${*:2}" build program "$gnustep" $here/literal_meets_base.m &&
        is_refused "$1 was compiled with -fobjc-runtime=gnustep-2.x.*-fobjc-runtime=gcc" \
            run "$out/program"
}
check "linking: gnustep-2.x linked to GCC's Base" \
    meets_base /program -Wl,--no-as-needed -lgnustep-base
check "linking: gnustep-2.x opens GCC's Base" meets_base "sent getCharacters:"
