# Exceptions and property accessors, from each language and compiler.
for source in c-tests/exceptions/*.c; do
    check "$source" run_c "$source"
done

# reports_unrecognized COMMAND...: it aborts, having said why.
reports_unrecognized() {
    ulimit -c 0
    "$@" 2>"$out/stderr"
    local status=$?
    cat "$out/stderr"
    [[ $status == 134 ]] &&
        grep -qF -- '-[NSObject fly]: unrecognized selector sent to instance 0x' "$out/stderr"
}

target=$($CC -dumpmachine)

from_rust() {
    rustc --edition 2024 -C link-args="$PROGRAM_LIBS" c-tests/exceptions/from_rust.rs \
        -o "$out/from_rust" && reports_unrecognized run "$out/from_rust"
}

# exceptions_gcc ARGUMENT...: GCC warns of the parameter in the setters that it writes.
exceptions_gcc() {
    # shellcheck disable=SC2086
    $CC -fobjc-exceptions -pthread -Wall -Wextra -Werror -Wno-unused-parameter "$@" \
        -o "$out/exceptions" $PROGRAM_LIBS &&
        alone_if_threaded "$@" && run "$out/exceptions"
}

# These compilers and libraries are installed for the host alone.
if [[ $target == "$(uname -m)"-* ]]; then
    check c-tests/exceptions/from_rust.rs from_rust
    needs python3 python3 --version && check c-tests/exceptions/from_python.py \
        reports_unrecognized python3 c-tests/exceptions/from_python.py "$BUILD/lib/libobjrt.so"
    if needs gobjc $CC -x objective-c -fsyntax-only /dev/null; then
        for flags in -O0 -O2; do
            check "c-tests/exceptions/gcc/catching.m $flags" \
                exceptions_gcc c-tests/exceptions/gcc/catching.m $flags
        done
    fi
fi

needs clang-19 clang-19 --version || return 0

# exceptions_clang ARGUMENT...
exceptions_clang() {
    # shellcheck disable=SC2086
    clang-19 --target="$target" $PROGRAM_FLAGS -gdwarf-4 -Ic-tests -fobjc-runtime="$abi" \
        -fblocks -fexceptions -Wno-unused-command-line-argument "$@" $PROGRAM_LIBS
}

# exceptions_program ARGUMENT...
exceptions_program() {
    exceptions_clang "$@" -o "$out/exceptions" && alone_if_threaded "$@" && run "$out/exceptions"
}

arc='-fobjc-arc -fobjc-arc-exceptions'
abis=(gnustep-2.2 macosx-10.15)
for abi in "${abis[@]}"; do
    for source in c-tests/exceptions/*.m; do
        for flags in -O0 "-O2 -fno-pic -no-pie" "-O0 $arc" "-O2 $arc"; do
            # shellcheck disable=SC2086
            check "$source $abi $flags" exceptions_program $flags "$source"
        done
    done
done

unloaded=c-tests/exceptions/unloaded
through_unloaded_code() {
    local room
    for room in 512 1024; do
        $CC -O2 -fomit-frame-pointer -shared -fPIC -DROOM=$room $unloaded/relay.c -o "$out/$room.so" || return
    done
    exceptions_clang -O2 $unloaded/host.m -o "$out/host" -ldl && run "$out/host" "$out"/{512,1024,512}.so
}
check $unloaded/host.m through_unloaded_code

# For Apple's ABI, clang gives such a file the personality routine of C++.
abi=gnustep-2.2 cleanups=c-tests/exceptions/cxx/cleanups_only.mm
check $cleanups exceptions_program $cleanups c-tests/exceptions/cxx/objc_frames.m

needs g++ $CXX --version || return 0

stopping=c-tests/exceptions/cxx/stopping.cc
check $stopping exceptions_program -std=c++20 $stopping -lstdc++

hidden=-Wl,--exclude-libs,ALL
mixing=(c-tests/exceptions/cxx/{mixing.mm,objc_frames.m,cxx_frames.cc})
# open_later LINK-FLAG...
open_later() {
    local host=c-tests/exceptions/cxx/open_later.c
    exceptions_clang -shared -fPIC "${mixing[@]}" "$@" -o "$out/mixing.so" &&
        build_c $host -ldl && run "$(program_of $host)" "$out/mixing.so"
}

for abi in "${abis[@]}"; do
    for flags in -O0 "-O2 $arc"; do
        for source in c-tests/exceptions/*.m; do
            # shellcheck disable=SC2086
            check "$source as Objective-C++ $abi $flags" \
                exceptions_program $flags -x objective-c++ "$source" -lstdc++
        done
        # shellcheck disable=SC2086
        check "${mixing[0]} $abi $flags" exceptions_program $flags "${mixing[@]}" -lstdc++
    done
    check "${mixing[0]} $abi with a static libstdc++" \
        exceptions_program "${mixing[@]}" -l:libstdc++.a
    check "${mixing[0]} $abi opened by a C program" open_later -lstdc++
    check "${mixing[0]} $abi with a hidden libstdc++" \
        exceptions_program "${mixing[@]}" -l:libstdc++.a $hidden
    check "${mixing[0]} $abi with a hidden libstdc++, in a plug-in" \
        open_later -l:libstdc++.a -static-libgcc $hidden
done

[[ $target == "$(uname -m)"-* ]] || return 0
needs libc++-19-dev test -f /usr/lib/llvm-19/lib/libc++.a || return 0

between_plugins() {
    local host=c-tests/exceptions/cxx/between_plugins.c library plugins=()
    for library in -lstdc++ -l:libstdc++.a "-stdlib=libc++ -lc++" "-stdlib=libc++ -l:libc++.a"; do
        plugins+=("$out/relay${#plugins[@]}.so")
        # shellcheck disable=SC2086
        exceptions_clang -shared -fPIC c-tests/exceptions/cxx/relay.mm $library $hidden \
            -o "${plugins[-1]}" || return
    done
    build_c $host -ldl && run "$(program_of $host)" "${plugins[@]}"
}

# Debian's -lc++ brings LLVM's libunwind, which then comes before libgcc's unwinder.
for abi in "${abis[@]}"; do
    check "${mixing[0]} $abi with libc++" exceptions_program -stdlib=libc++ "${mixing[@]}" -lc++
    check "${mixing[0]} $abi with a hidden libc++, in a plug-in" \
        open_later -stdlib=libc++ -l:libc++.a $hidden
    check "four C++ libraries in one process, $abi" between_plugins
done
