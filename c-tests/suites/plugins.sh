# shellcheck shell=bash disable=SC2154
# Plug-ins from objrt-cc, beside the other runtimes that they or their hosts bring.
needs_driver || return 0
here=c-tests/plugins

# image NAME ARGUMENT...
image() {
    "$driver" -Wall -Wextra -Werror -Ic-tests -fPIC "${@:2}" -o "$out/$1"
}
# host FLAG...: a C program that does not link the runtime.
host() {
    $CLANG -Wall -Wextra -Werror "$here"/host.c "$@" -ldl -o "$out/host"
}

two_runtimes='there are two runtimes, in .*/program and in '
static_host() {
    image plugin.so -shared "$here"/plain.m && image program "$here"/plain.m "$BUILD/lib/libobjrt.a" &&
        PLUGIN=$out/plugin.so run "$out/program" 2>"$out/stderr" &&
        [[ $(grep -c . "$out/stderr") == 1 ]] && grep "$two_runtimes.*libobjrt.so" "$out/stderr"
}
check "plug-ins: a host with the static library" static_host

static_plugin() {
    image plugin.so -shared "$here"/plain.m "$BUILD/lib/libobjrt.a" && image program "$here"/plain.m &&
        PLUGIN=$out/plugin.so is_refused 'two runtimes, in .*libobjrt.so.0 and in .*/plugin.so' \
            run "$out/program"
}
check "plug-ins: a plug-in with the static library" static_plugin

libdispatch=$(realpath -m "${LIBDISPATCH:-$BUILD/libdispatch}")
if needs libdispatch test -f "$libdispatch/lib/libBlocksRuntime.so"; then
    its_blocks=(-isystem "$libdispatch/include" -L"$libdispatch/lib" "-Wl,-rpath,$libdispatch/lib"
        -ldispatch -lBlocksRuntime)
    # with_queue HOST-FLAG...
    with_queue() {
        host "$@" && image plain.so -shared "$here"/plain.m &&
            image queue.so -shared -fobjc-arc "$here"/queue.m "${its_blocks[@]}" &&
            run "$out/host" "$out/queue.so" && run "$out/host" "$out/plain.so" "$out/queue.so"
    }
    check "plug-ins: libdispatch's blocks runtime in the plug-in" with_queue
    check "plug-ins: libdispatch's blocks runtime in use by the host" \
        with_queue -DUSES_BLOCKS -fblocks "${its_blocks[@]}"
fi

needs libc++-19-dev test -f /usr/lib/llvm-19/lib/libc++.a || return 0
with_libcxx=(-stdlib=libc++ -fobjc-arc -fobjc-arc-exceptions -x objective-c++)

later_libunwind() {
    host && image plain.so -shared "$here"/plain.m &&
        image cxx.so -shared "${with_libcxx[@]}" c-tests/exceptions/catching.m -l:libunwind.so.1 &&
        run "$out/host" "$out/plain.so" "$out/cxx.so"
}
check "plug-ins: a later one brings LLVM's libunwind" later_libunwind

earlier_libunwind() {
    host && image first.so -shared "$here"/plain.m -Wl,--no-as-needed -l:libunwind.so.1 &&
        image second.so -shared "$here"/plain.m && run "$out/host" "$out"/{first,second}.so 2>&1 |
        grep 'some of the process is bound to a libunwind'
}
check "plug-ins: two kinds of unwinder are reported" earlier_libunwind

# glibc ends a thread with libgcc's unwinder, which must therefore be the one in force.
thread_exit() {
    image program "${with_libcxx[@]}" c-tests/exceptions/thread_exit.m && run "$out/program"
}
check "plug-ins: a thread ends beside libc++" thread_exit
