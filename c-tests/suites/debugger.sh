# gdb unwinds through sends, hooks and forwarding.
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
