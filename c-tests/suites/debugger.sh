# gdb and lldb unwind through sends, hooks and forwarding.
needs gdb gdb --version || return 0
debugged=c-tests/debugger/backtraces.c

# backtraces SCRIPT FLAG...: a line for each, of the program's own functions and of any unknown frame.
backtraces() {
    build_c $debugged -O0 -g "${@:2}" &&
        timeout 300 gdb -nx -batch -iex 'set debuginfod enabled off' -ex 'set width 0' \
            -ex 'set print frame-arguments none' -x "$1" "$(program_of $debugged)" 2>&1 |
        awk '/^#0 / && seen++ { print line; line = "" }
            /^#.* at .*backtraces\.c:|^#.* \?\? / { line = line (line ? " " : "") ($3 == "in" ? $4 : $2) }
            /^Backtrace stopped/ { line = line " stopped" }
            END { print line }'
}

at_landmarks() {
    backtraces c-tests/debugger/backtraces.gdb | diff - c-tests/debugger/backtraces.expected
}

at_every_instruction() {
    backtraces c-tests/debugger/steps.gdb "$@" >"$out/steps" &&
        grep -q '^landmark handler' "$out/steps" &&
        ! grep -Evx '((((landmark )?(method|handler) )?sender )?stepped )?main' "$out/steps"
}

check "gdb backtraces through a send, a hook and a forwarded call" at_landmarks
check "gdb backtraces at every instruction of a send and a hook" at_every_instruction
check "gdb backtraces at every instruction of a near send" \
    at_every_instruction "$BUILD/lib/objrt/near-sends.o"

needs lldb-19 lldb-19 --version || return 0

# Some containers do not let lldb turn address randomization off.
in_lldb() {
    build_c $debugged -O0 -g &&
        timeout 300 lldb-19 --no-lldbinit --batch -o 'settings set target.disable-aslr false' \
            -o 'settings set symbols.enable-external-lookup false' \
            -o 'breakpoint set --name landmark --command bt --auto-continue true' \
            -o 'breakpoint set --name stepped' -o run -o kill "$(program_of $debugged)" >"$out/stacks"
    awk '/frame #0: .*`landmark/ { if (seen++) print line; line = "" }
        /frame #0: .*`stepped/ { exit }
        /frame #.* at backtraces\.c:/ {
            sub(/.*`/, ""); sub(/[ (].*/, ""); line = line (line ? " " : "") $0
        }
        END { print line }' "$out/stacks" | diff - c-tests/debugger/backtraces.expected
}
check "lldb backtraces through a send, a hook and a forwarded call" in_lldb
