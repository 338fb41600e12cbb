# shellcheck shell=bash
# objrt-gdb and objrt-lldb step into sends and show objects, for each ABI.
needs gdb gdb --version || return 0
needs python3-lldb-19 lldb-19 --batch -o 'script import lldb' || return 0
needs gobjc gcc -x objective-c -fsyntax-only /dev/null || return 0
needs_driver || return 0
shapes=c-tests/debugger/shapes.m
bin=$PWD/$BUILD/bin lib=$PWD/$BUILD/lib
flags=(-g -Wall -Wextra -Werror -Wno-cast-function-type -Wno-objc-root-class "$shapes")
export OBJRT_LLDB=lldb-19

build_apple() { "$driver" "${flags[@]}" "$@"; }
build_gnustep2() {
    clang-19 -fobjc-runtime=gnustep-2.2 -Iinclude "${flags[@]}" -L"$lib" -lobjrt -Wl,-rpath,"$lib" "$@"
}
build_gcc() {
    gcc -Wno-objc-root-class -c c-tests/debugger/root.m -o "$out/root.o" &&
        gcc -std=gnu11 "${flags[@]}" "$out/root.o" -L"$lib/objrt" -lobjc -Wl,-rpath,"$lib/objrt" "$@"
}
build_gcc_base() {
    gcc -std=gnu11 -DWITH_BASE -DGNUSTEP -fconstant-string-class=NSConstantString \
        -isystem /usr/include/GNUstep "${flags[@]}" -L"$lib/objrt" -lobjc -lgnustep-base \
        -Wl,--disable-new-dtags,-rpath,"$lib/objrt" "$@"
}
build_apple_base() {
    PATH=$PWD/$BUILD/gnustep/bin:$PATH "$driver" --foundation -DWITH_BASE "${flags[@]}" "$@"
}

# in_gdb, in_lldb ARGUMENT...: runs the commands on stdin, even after a crash or an error. `where`
# prints a line's number and its function, `say` prints its text, and `to-sender` goes up from the crash.
in_gdb() {
    local commands
    mapfile -t commands < <(
        sed 's/^where$/python f = gdb.selected_frame(); print("@", f.find_sal().line, f.name())/
            s/^to-sender$/python next(it for it in __import__("objrt_gdb").frames() if "crash" in (it.name() or "")).select()/
            s/^say \(.*\)/python print("@@ \1")/; s/^/--eval-command=/')
    timeout 300 "$bin/objrt-gdb" -nx -batch -iex 'set debuginfod enabled off' "${commands[@]}" \
        "$out/program" "$@" 2>&1
}
in_lldb() {
    sed 's/^where$/script print("@", lldb.frame.line_entry.line, lldb.frame.name)/
        s/^to-sender$/script lldb.thread.SetSelectedFrame(next(it.idx for it in lldb.thread if "crash" in it.name))/
        s/^say \(.*\)/script print("@@ \1")/; s/^break /b /' >"$out/commands"
    # Some containers do not let lldb turn address randomization off.
    timeout 300 "$bin/objrt-lldb" --no-lldbinit --batch -O 'settings set target.disable-aslr false' \
        -O 'settings set symbols.enable-external-lookup false' \
        -o "command source --stop-on-error false --stop-on-continue false $out/commands" \
        -k quit "$out/program" "$@" 2>&1 | grep -v '^(lldb)'
}

# The functions that make a send, each with the lines on which its steps must stop.
sends() {
    awk -F'[ (]' '/^static void .*\{$/ { name = $3 } sub(/.*steps: /, "") { print name, $0 }' "$shapes" |
        grep -v "^${left_out:-none} "
}
line_of() { grep -n "line: $1$" "$shapes" | cut -d: -f1; }

# An instead hook stands between its method and the sender, and a send to nil has no method.
finishes() {
    case $1 in
    by_instead_hook | by_super) echo 2 ;;
    to_nil) echo 0 ;;
    *) echo 1 ;;
    esac
}

stepping_commands() {
    local name lines line
    sends | awk '{ print "break", $1 }'
    echo run
    while read -r name lines; do
        for line in $lines; do
            printf 'step\nwhere\n' && echo "@ $(line_of "$line") " >&3
        done
        for ((line = $(finishes "$name"); line > 0; line--)); do echo finish; done
        printf 'where\ncontinue\n' && echo "@ [0-9]* $name" >&3
    done < <(sends) 3>"$out/expected"
}

stepped_right() {
    local expected found
    [[ $(grep -c '^@ ' "$1") == $(wc -l <"$out/expected") ]] || return
    while IFS='|' read -r expected found; do
        [[ $found =~ ^$expected ]] || { echo "expected $expected, found $found" && return 1; }
    done < <(grep '^@ ' "$1" | paste -d'|' "$out/expected" -)
}

# Each line of values.txt has a command, and a pattern for all that it prints.
value_commands() { awk -F' => ' '{ print "say " NR; print $1 } END { print "say end" }' "$1"; }

showed_right() {
    awk -F' => ' 'FILENAME == ARGV[1] { command[NR] = $1; pattern[NR] = $2; next }
        /^@@ / { at = substr($0, 4); next }
        { shown[at] = shown[at] $0 " " }
        END {
            for (at in pattern) if (shown[at] !~ pattern[at]) { print command[at] ": " shown[at]; failed = 1 }
            exit failed
        }' "$1" "$2"
}

# debugs ABI: both debuggers step and show, and then both read gdb's core file.
debugs() {
    local values=c-tests/debugger/values.txt debugger
    "build_$1" -o "$out/program" || return
    # This Base has source, so there a step rightly stops in its `alloc`.
    [[ $1 != apple_base ]] || left_out=by_alloc_init
    cp $values "$out/live"
    [[ $1 == gcc ]] || printf '%s\n' 'po any => a shape, in its own words' 'po _next->_label => ^tiny $' \
        'print _label => @"a ."long." label"' 'print _next->_label => @"tiny"' >>"$out/live"
    [[ $1 == gcc ]] || echo 'po [[Shape new] description] => ^a shape, in its own words $' >>"$out/live"
    echo 'print [_next grow:[self grow:0] - 4] * 7 => [ ]21 $' >>"$out/live"
    echo 'po wild => <not an object 0x1230>' >>"$out/live"
    for debugger in gdb lldb; do
        { stepping_commands && value_commands "$out/live"; } >"$out/script"
        [[ $debugger != gdb || $1 == *_base ]] || echo "generate-core-file $out/core" >>"$out/script"
        "in_$debugger" <"$out/script" | tee "$out/$debugger"
        stepped_right "$out/$debugger" && showed_right "$out/live" "$out/$debugger" &&
            ! grep 'Traceback\|Python Exception\|Unable to determine' "$out/$debugger" || return
    done
    [[ $1 == *_base ]] && return
    { cat $values && echo 'po any => which a core file cannot'; } >"$out/dead"
    for debugger in gdb lldb; do
        value_commands "$out/dead" | "in_$debugger" --core "$out/core" | tee "$out/$debugger-core"
        showed_right "$out/dead" "$out/$debugger-core" || return
    done
    rm "$out/core"
}

check "gdb and lldb on code from objrt-cc" debugs apple
check "gdb and lldb on code for gnustep-2.2" debugs gnustep2
check "gdb and lldb on code from GCC" debugs gcc
needs libgnustep-base-dev gnustep-config --objc-flags &&
    check "gdb and lldb on code from GCC, with its Base" debugs gcc_base
needs_gnustep && check "gdb and lldb on code from objrt-cc, with clang's Base" debugs apple_base

# `make install` strips the library's debug information.
from_a_moved_prefix() {
    local away bin
    away=$(mktemp -d) && bin="$away/moved here/bin" && build_gnustep2 -o "$out/program" &&
        MAKEFLAGS='' make -s install-debugger PREFIX="$away/prefix" &&
        objcopy --strip-debug "$lib/libobjrt.so.0" "$away/prefix/lib/libobjrt.so.0" &&
        mv "$away/prefix" "$away/moved here" || return
    export LD_LIBRARY_PATH="$away/moved here/lib"
    for debugger in gdb lldb; do
        { stepping_commands && value_commands c-tests/debugger/values.txt; } >"$out/script"
        "in_$debugger" <"$out/script" | tee "$out/$debugger"
        stepped_right "$out/$debugger" && showed_right c-tests/debugger/values.txt "$out/$debugger" || return
    done
}
check "gdb and lldb from a moved prefix" from_a_moved_prefix

# The last step out of `land` returns into the hook's stub.
by_jumps() {
    "$driver" -g -O2 -Wall -Wextra -Werror c-tests/debugger/jumps.m -o "$out/program" || return
    printf '%s\n' '@ 17 ' '@ 18 ' '@ 2[45] send_both' '@ 29 .*block_invoke' >"$out/expected"
    for debugger in gdb lldb; do
        printf '%s\n' 'break send_both' run step where step where next where step where |
            "in_$debugger" | tee "$out/$debugger"
        stepped_right "$out/$debugger" || return
    done
}
check "gdb and lldb step through a tail call, out of a hook and into a block" by_jumps

without_debug_information() {
    build_apple -g0 -o "$out/program" || return
    # shellcheck disable=SC2016 # The dollar is the debugger's.
    echo 'print *(id)$rdi => <Shape 0x.*_sides = 0.*_action = [0x ]*NULL' >"$out/values"
    for debugger in gdb lldb; do
        { [[ $debugger == gdb ]] && echo "break *'-[Shape grow:]'" || echo 'breakpoint set -n "-[Shape grow:]"'; } >"$out/script"
        { echo run && value_commands "$out/values"; } >>"$out/script"
        "in_$debugger" <"$out/script" | tee "$out/$debugger"
        showed_right "$out/values" "$out/$debugger" || return
    done
}
[[ $(uname -m) != x86_64 ]] || check "gdb and lldb with no debug information" without_debug_information

says_what_is_missing() {
    OBJRT_GDB=no-gdb "$bin/objrt-gdb" 2>&1 | grep 'cannot find no-gdb' &&
        OBJRT_LLDB=no-lldb "$bin/objrt-lldb" 2>&1 | grep 'cannot find no-lldb' &&
        OBJRT_GDB=false "$bin/objrt-gdb" 2>&1 | grep 'cannot run Python' &&
        OBJRT_LLDB=false "$bin/objrt-lldb" 2>&1 | grep 'cannot run Python'
}
check "the launchers say what is missing" says_what_is_missing
