# objrt-trace, on real processes. A program's `//>` comments are the tree that it must give.
source c-tests/trace/common.sh
ending=$(shared_program_of c-tests/trace/programs/ending.c)
busy=$(shared_program_of c-tests/trace/programs/busy.c)
out=$shared build_c c-tests/trace/programs/ending.c
out=$shared build_c c-tests/trace/programs/busy.c
absent=$PWD/$shared/absent

# gives_tree SOURCE COMMAND...: a stalled program has a result on a line of its own, so join those.
gives_tree() {
    go_alone
    exits 0 --exclude-selector initialize -- "${@:2}" &&
        sed -E 's/^\[[0-9]+\] //; s/^\[[0-9:]+\]/thread/; s/0x[0-9a-f]{5,}/0x/g' "$out/err" |
        grep -v "^objrt-trace: --exclude" | sed -zE 's/(\n(thread)? *)([-+][^\n]*\))\1([=<])/\1\3 \4/g
            s/^((thread)? *)([-+][^\n]*\))\n\1([=<])/\1\3 \4/' | diff <(sed -n 's|^ *//> ||p' "$1") -
}
c_tree() { build_c "$1" && gives_tree "$1" "$(program_of "$1")"; }
for source in c-tests/trace/trees/*.c; do
    check "$source" c_tree "$source"
done

# ends HOW STATUS
ends() {
    ulimit -c 0
    says "$2" "+[Ending end:](Ending, \"$1\")" "$ending" "$1" && has "$out/err" "] <no return>" &&
        [[ $(<"$out/out") == inside ]] &&
        exits "$2" --count "$ending" "$1" && counted "$out/err" Ending +end: 1
}
check "trace: exit" ends exit 3
check "trace: _exit" ends _exit 4
check "trace: a crash" ends crash 139
check "trace: SIGKILL" ends kill 137

# signalled SIGNAL STATUS: cat ends only when the program has.
signalled() {
    mkfifo "$out/pipe"
    "$tracer" -o "$out/tree" "$ending" wait >"$out/pipe" &
    local pid=$!
    { read -r && kill "-$1" $pid && timeout 20 cat; } <"$out/pipe" || return
    wait $pid
    [[ $? == "$2" ]] && { [[ $1 == KILL ]] || has "$out/tree" "<no return>"; }
}
check "trace: passes on a signal that is handled" signalled USR1 10
check "trace: passes on a fatal signal" signalled TERM 143
check "trace: takes the program with it when killed" signalled KILL 137

inherits_signals() {
    trap '' PIPE
    diff <(grep -E '^Sig(Blk|Ign)' /proc/self/status) \
        <("$tracer" grep -E '^Sig(Blk|Ign)' /proc/self/status)
}
check "trace: the program inherits signal state" inherits_signals

state_of() { sed 's/.*) \(.\).*/\1/' "/proc/$1/stat"; }
# becomes STATE PID
becomes() {
    local attempt
    for attempt in {1..200}; do
        [[ $(state_of "$2") == "$1" ]] && return
        sleep 0.05
    done
    echo "process $2 is not in state $1 after $attempt looks" && return 1
}
# stops_and_goes_on SIGNAL WHO: the program stops itself, and the tracer or the program is continued.
stops_and_goes_on() {
    # With job control, the job's process group is not orphaned, and can be stopped.
    set -m
    "$tracer" sh -c "echo \$\$ >$out/pid; kill -$1 \$\$; exit 7" 2>"$out/err" &
    local pid=$!
    set +m
    becomes T $pid || return
    if [[ $2 == tracer ]]; then kill -CONT $pid; else kill -CONT "$(<"$out/pid")"; fi
    timeout 20 tail --pid=$pid -s 0.05 -f /dev/null && wait $pid
    [[ $? == 7 ]]
}
check "trace: stops with the program, and continues it" stops_and_goes_on TSTP tracer
check "trace: goes on when the program does" stops_and_goes_on STOP program

within_limits() {
    local source=c-tests/trace/programs/threads.c
    go_alone
    build_c $source -O2 -D_FORTIFY_SOURCE=2 && ulimit -v 2000000 -f 100000 -s 8192 &&
        exits 0 --count --flame "$out/flame.svg" "$(program_of $source)" &&
        counted "$out/err" Deep +down: 440022
}
check "trace: many threads and deep recursion under ulimit" within_limits

# The ways in which the tracer watches calls.
modes=("--tree" "-o OUT/tree" "--count" "--flame OUT/flame.svg" "--chrome OUT/chrome.json"
    "--count --method *[*?*]" "-o OUT/tree --beneath -[*?ring*] --depth 1")
# in_mode MODE COMMAND...: in a mode, OUT is the test's folder, and ? a space in a pattern.
in_mode() {
    local options
    read -ra options <<<"${1//OUT/$out}"
    exits 0 "${options[@]//\?/ }" -- "${@:2}"
}

build_interrupted() {
    local source=c-tests/trace/programs/interrupted.c room=4096
    [[ $PROFILE == release ]] || room=16384
    build_c $source -DROOM=$room -Wl,-z,now && interrupted=$(program_of $source)
}
in_malloc() { build_interrupted && in_mode "$1" "$interrupted" new; }
for mode in "${modes[@]}"; do
    check "trace: a signal inside malloc, $mode" in_malloc "$mode"
done
names_callers_in_handler() {
    in_malloc --backtrace && [[ $(grep -c 'from -\[Bell ring:::]' "$out/err") == 4 ]] &&
        has "$out/err" "from libc.so.6+0x"
}
check "trace: a signal inside malloc, --backtrace" names_callers_in_handler

counts_signals() {
    build_interrupted && exits 0 --count --flame "$out/flame.svg" "$interrupted" busy &&
        counted "$out/err" Bell -ring::: "$(<"$out/out")" && counted "$out/err" Bell -echo: "$(<"$out/out")"
}
check "trace: counts the calls of a signal that interrupts it" counts_signals
shows_signals() {
    build_interrupted && exits 0 -o "$out/tree" "$interrupted" busy && ! grep -m 1 'no return' "$out/tree" &&
        [[ $(grep -c 'ring:::](<Bell .*@selector(echo:), {0.25, "UTC", \[1, 0' "$out/tree") == $(<"$out/out") ]]
}
check "trace: shows the calls of a signal that interrupts it" shows_signals
# A call that the jump leaves is closed by the next, so none is deeper than a handler's inner call.
survives_jumps() {
    build_interrupted && exits 0 --count "$interrupted" jump && counted "$out/err" Bell -keepBusy 1 &&
        exits 0 -o "$out/tree" "$interrupted" jump && ! grep -m 1 -E '^[^ ]+ {10}' "$out/tree"
}
check "trace: a signal handler that leaves by siglongjmp" survives_jumps

uses_no_stack() {
    local source=c-tests/trace/programs/stack_use.c
    build_c $source && ulimit -s 8192 && in_mode "$1" "$(program_of $source)" &&
        run "$(program_of $source)" | diff - "$out/out"
}
for mode in "${modes[@]:1:3}" "${modes[5]}"; do
    check "trace: uses none of a method's stack, $mode" uses_no_stack "$mode"
done

file_too_large() { ulimit -f 4 && says 125 "File too large" -o "$out/tree" "$busy" 1 1000 1; }
check "trace: a tree past ulimit -f" file_too_large

with_asan() {
    # shellcheck disable=SC2086
    gcc $PROGRAM_FLAGS -Ic-tests -fsanitize=address c-tests/trace/programs/busy.c -o "$out/busy" $PROGRAM_LIBS &&
        exits 0 --count --objects "$out/busy" 2 3 4 && counted "$out/err" Busy +down: 48
}
needs libasan8 test -f "$(gcc -print-file-name=libasan.so)" &&
    check "trace: a program with AddressSanitizer" with_asan

counts_exactly() {
    go_alone
    exits 0 --count -o "$out/table" "$busy" 4 20000 3 &&
        counted "$out/table" Busy +down: 480000 && counted "$out/table" Busy +other 3 &&
        awk '$2 == "+down:" { exit !($4 > 0 && $4 == $5) }' "$out/table"
}
check "trace: counts across threads, a fork and recursion" counts_exactly

loses_nothing() {
    go_alone
    exits 0 -o "$out/tree" "$busy" 4 3000 3 && [[ $(grep -c 'down:' "$out/tree") == 72000 ]] &&
        [[ $(grep 'down:' "$out/tree" | cut -d' ' -f1 | sort -u | wc -l) == 8 ]]
}
check "trace: a tree larger than the queue" loses_nothing
check "trace: deep recursion" says 0 "(19999) +[Busy down:](Busy, 1)" "$busy" 1 1 20000
reader_leaves() { trace "$busy" 2 20000 2 2>&1 | head -n 1 && [[ ${PIPESTATUS[0]} == 0 ]]; }
check "trace: the program outlives the trace's reader" reader_leaves

# selects "SELECTORS" OPTION...
selects() {
    exits 0 --count -o "$out/table" "${@:2}" "$busy" 1 1 1 &&
        diff <(echo "$1") <(awk 'NR > 1 { print $2 }' "$out/table" | sort | xargs)
}
check "trace: --class" selects "+down: +other" --class 'B*'
check "trace: --selector" selects "+down: +initialize" --selector 'd?wn:' --selector '[hi]nit*'
check "trace: exclusions" selects "+other" --exclude-class 'NS*' --exclude-selector '*:'

small=("$busy" 1 1 1)
check "trace: no Objective-C" says 1 "false does not use Objective-C" false
check "trace: no such class" says 0 "--class 'Z*' matches no class" --class 'Z*' "${small[@]}"
check "trace: no such selector" says 0 "'z' matches no selector" --selector z "${small[@]}"
check "trace: no such method" says 0 "match no method" --class Odd --selector other "${small[@]}"
check "trace: no call" says 0 "no traced method was called" --selector hash "${small[@]}"
check "trace: a blacklisted selector" says 0 "retain is not traced" --selector retain "${small[@]}"
check "trace: a refused signature" says 0 "not traced: -[Odd malformed:]" "${small[@]}"
check "trace: a bad pattern" says 2 "is not a pattern" --class '[' true
check "trace: no program" says 127 "cannot run" "$absent"
check "trace: not a program" says 126 "cannot run" "$PWD/$shared"
check "trace: no output folder" says 125 "cannot write" -o "$absent/file" true
check "trace: a full disk" says 125 "No space left" -o /dev/full "${small[@]}"
check "trace: no library to load" says 125 "cannot load" --load "$absent" true
check "trace: not a library" says 125 "--load: " --load Makefile true

relocated() {
    local prefix="$PWD/$out/a b:c"
    mkdir -p "$prefix" && cp -a "$BUILD"/{bin,lib} "$prefix" &&
        ln -s "$prefix/bin/objrt-trace" "$out" && tracer=$out/objrt-trace &&
        says 0 "+[Busy other]" sh -c '"$@" && grep -q "a b:c/lib/objrt/" /proc/$$/maps' - "${small[@]}" &&
        rm "$prefix/lib/objrt/libobjrt-trace.so" && says 125 "cannot find" true
}
check "trace: finds its libraries beside itself" relocated

# charts "CALL" ARGUMENT...
charts() {
    go_alone
    trace --chrome "$out/chrome.json" "${@:2}"
    python3 c-tests/trace/chrome.py "$out/chrome.json" >"$out/calls" && has "$out/calls" "$1"
}
charts_signals() { build_interrupted && charts '[2, "-[Bell echo:]", "0.25"]' "$interrupted" busy; }
charts_odd_names() {
    build_c "$1" && charts '"+[E\u001b[2J say\"\n\ufffd:]"' "$(program_of "$1")"
}
if needs python3 python3 --version; then
    check "trace: --chrome" charts '[2, "+[Busy down:]", "1"]' "$busy" 3 500 3
    check "trace: --chrome after SIGKILL" charts '[0, "+[Ending end:]", "no return"]' "$ending" kill
    check "trace: --chrome under signals" charts_signals
    check "trace: --chrome escapes names" charts_odd_names c-tests/trace/trees/escapes.c
fi

# compiled_tree "LIBRARIES" COMPILER...
compiled_tree() {
    local source=c-tests/trace/programs/compiled.m
    # shellcheck disable=SC2086
    "${@:2}" -fobjc-exceptions -DPLUGIN -shared -fPIC $source -o "$out/plugin.so" $1 &&
        "${@:2}" -fobjc-exceptions -rdynamic $source -o "$out/compiled" $1 -ldl &&
        gives_tree $source "$out/compiled" "$out/plugin.so"
}
needs clang-19 clang-19 --version && check "trace: compiled by clang" \
    compiled_tree "$PROGRAM_LIBS" clang-19 -fobjc-runtime=gnustep-2.0 -Iinclude
needs gobjc gcc -x objective-c -fsyntax-only /dev/null && check "trace: compiled by GCC" \
    compiled_tree -lobjc gcc -Wno-attributes

# throws_alike WHAT: with nothing to catch it, no frame is unwound.
throws_alike() {
    ulimit -c 0
    # shellcheck disable=SC2086
    clang++-19 -fobjc-runtime=gnustep-2.2 -Wall -Wextra -Werror -Iinclude \
        c-tests/trace/programs/uncaught.mm -o "$out/uncaught" $PROGRAM_LIBS || return
    "$out/uncaught" "$1" >"$out/plain"
    says $? "<no return>" "$out/uncaught" "$1" && diff "$out/plain" "$out/out" && [[ ! -s $out/out ]] &&
        says 0 "<exception>" "$out/uncaught" "$1" caught && has "$out/out" unwound
}
if needs clang-19 clang++-19 --version; then
    check "trace: an object that nothing catches" throws_alike object
    check "trace: a C++ value that nothing catches" throws_alike value
fi

needs unar command -v lsar || return 0
archive=$PWD/$shared/files.tar
mkdir "$shared/files" && printf 12345 >"$shared/files/public" && printf 678 >"$shared/files/secret"
tar -cf "$archive" -C "$shared" files

lists_alike() {
    exits 0 "$@" lsar -l "$archive" && lsar -l "$archive" | diff - "$out/out"
}
lsar_tree() { lists_alike -o "$out/tree" && has "$out/tree" '@"files/secret"' "-[XADTarParser "; }
check "trace: lsar, as a tree" lsar_tree
check "trace: lsar, counted" lists_alike --count

# vetoes OPTION...
vetoes() {
    # shellcheck disable=SC2086
    $CC $PROGRAM_FLAGS -shared -fPIC examples/trace/unar-veto.c -o "$out/veto.so" &&
        export VETO=secret &&
        says 0 "unar wrote 5 bytes" "$@" --load "$out/veto.so" unar -o "$out/to" "$archive" &&
        [[ $(ls "$out/to/files") == public ]]
}
check "trace: examples/trace/unar-veto.c" vetoes --quiet
check "trace: --load beside the tracer's hooks" vetoes --count

loads_a_block_hook() {
    clang-19 -fblocks -Wall -Wextra -Werror -Iinclude -shared -fPIC \
        c-tests/trace/programs/block_hook.c -o "$out/block.so" &&
        says 0 "call 41" --quiet --load "$out/block.so" lsar "$archive"
}
needs clang-19 clang-19 --version && check "trace: --load with a block hook" loads_a_block_hook

observes_alike() {
    gcc -Wall -Wextra -Werror -Wno-unused-parameter -fobjc-exceptions \
        -fconstant-string-class=NSConstantString -isystem /usr/include/GNUstep \
        c-tests/trace/programs/observed.m -o "$out/observed" -lgnustep-base -lobjc &&
        "$out/observed" >"$out/plain" 2>&1 && has "$out/plain" changed &&
        exits 0 -o "$out/tree" "$out/observed" && cat "$out"/{out,err} | diff "$out/plain" -
}
needs libgnustep-base-dev test -f /usr/include/GNUstep/Foundation/Foundation.h &&
    check "trace: key-value coding on an observed object" observes_alike
