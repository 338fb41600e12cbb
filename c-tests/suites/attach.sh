# shellcheck shell=bash
# objrt-trace --attach, on running programs that check their own health.
# shellcheck source=/dev/null
source c-tests/trace/common.sh
restless=$(shared_program_of c-tests/trace/programs/restless.c)
blocked=$(shared_program_of c-tests/trace/programs/blocked.c)
out=$shared build_c c-tests/trace/programs/restless.c
out=$shared build_c c-tests/trace/programs/blocked.c

# soon COMMAND...
soon() {
    local attempt
    for attempt in {1..2000}; do
        "$@" 2>/dev/null && return
        sleep 0.01
    done
    echo "not after $attempt looks: $*" && return 1
}
last_line_is() { [[ $(tail -n 1 "$out/program") == "$1" ]]; }
is_asleep() { grep -q '^State:.S' "/proc/$pid/status"; }
is_left() { ! grep -qx objrt-trace "/proc/$pid"/task/*/comm; }

# start COMMAND...: sets $pid. The program does not outlive a test that fails.
start() {
    "$@" >"$out/program" &
    pid=$!
    trap 'kill -KILL $(jobs -p) 2>/dev/null' EXIT
    soon last_line_is ready
}
ends_well() { kill -USR1 "$pid" && wait "$pid"; }

# attach OPTION...: sets $watcher, once its hooks are in place.
attach() {
    rm -f "$out/watched"
    "$tracer" --attach "$pid" "$@" 2>"$out/watched" &
    watcher=$!
    soon grep -q 'attached to process' "$out/watched" || ! cat "$out/watched"
}
detach() { kill -INT "$watcher" && wait "$watcher"; }
lists() { exits 0 --attach "$pid" --list --class "$1" && has "$out/out" "@interface $1"; }

can_trace() { [[ $(id -u) == 0 ]] || ! grep -qs '[123]' /proc/sys/kernel/yama/ptrace_scope; }
can_trace || lacks "the permission to trace: root, or kernel.yama.ptrace_scope=0" || return 0

answers() {
    start "$restless" idle classes throw || return
    attach --method '+[Restless *]' --exceptions || return
    soon grep -q 'Restless step:](Restless, 1)' "$out/watched" &&
        soon grep -q 'throws Restless' "$out/watched" && detach || return
    for _ in 1 2; do
        attach --count --objects --tree --flame "$out/flame.svg" --exclude-selector '*alloc*' &&
            soon awk '/-\[Passing step:/ { n++ } END { exit n < 3 }' "$out/watched" && detach &&
            grep -E '^Passing +-step: +[1-9]' "$out/watched" &&
            grep -E '^Passing +[1-9][0-9]* +[01] ' "$out/watched" && has "$out/flame.svg" step: || return
    done
    ends_well
}
check "attach: the tree, tables, flames and throws, one session after another" answers

# undoes SIGNAL
undoes() {
    start "$restless" idle || return
    local descriptors
    descriptors=$(ls "/proc/$pid/fd")
    attach --return '+[Restless step:]=7' --count && soon last_line_is "answer 7" &&
        kill "-$1" "$watcher" && soon last_line_is "answer 1" && soon is_left &&
        [[ $(ls "/proc/$pid/fd") == "$descriptors" ]] && ! grep memfd: "/proc/$pid/maps" &&
        lists Restless && ends_well
}
check "attach: leaves nothing behind" undoes TERM
check "attach: leaves nothing behind when it is killed" undoes KILL

frees_a_waiting_program() {
    start "$restless" malloc && attach --return '+[Restless step:]=7' --tree &&
        soon last_line_is "answer 7" && kill -STOP "$watcher" && soon is_asleep &&
        kill -KILL "$watcher" && soon last_line_is "answer 1" && ends_well
}
check "attach: a program that waits for a dead tracer goes on" frees_a_waiting_program

children_are_free() {
    start "$restless" fork && attach --return '+[Restless step:]=7' --method '+[Restless *]' &&
        soon awk '/step:/ { n++ } END { exit n < 5 }' "$out/watched" && ends_well && wait "$watcher"
}
check "attach: a child has no hooks, and the tracer ends with the program" children_are_free

# outlasts_workers SIGNAL
outlasts_workers() {
    start "$restless" workers && attach --return '+[Restless step:]=7' --count &&
        soon last_line_is "answer 7" && kill "-$1" "$watcher" && soon has_ended "$watcher" &&
        soon last_line_is "answer 1" && soon is_left && lists Restless && ends_well
}
has_ended() { ! grep -qs '^State:.[^Z]' "/proc/$1/status"; }
check "attach: a child that is forked meanwhile does not hold the hooks" outlasts_workers KILL
check "attach: a child that is forked meanwhile does not hold the tracer" outlasts_workers INT

# survives TIMES ACTIVITY...
survives() {
    local attempt
    start "$restless" "${@:2}" || return
    for ((attempt = 0; attempt < $1; attempt++)); do
        # The value is refused once the hooks of --count are in place, so each attach ends by itself.
        says 2 "cannot be nil" --attach "$pid" --count --objects --return '+[Restless step:]=nil' || return
    done
    ends_well
}
check "attach: 200 times to a busy program" survives 200 signals malloc dlopen classes setuid
for activity in malloc dlopen compute signals; do
    check "attach: to one thread that is busy with $activity" survives 5 $activity
done

waits_on() { start "$blocked" "$1" && soon is_asleep && lists Blocked && lists Blocked && ends_well; }
for call in read poll nanosleep epoll recv sigwaitinfo sigsuspend handler mutex; do
    check "attach: does not disturb $call" waits_on $call
done

# killed_at_each_step PROGRAM...: strace kills the tracer at each of its calls of ptrace in turn.
killed_at_each_step() {
    local step
    start "$@" || return
    for step in {2..30}; do
        strace -o /dev/null -e trace=ptrace -e "inject=ptrace:signal=KILL:when=$step" \
            "$tracer" --attach "$pid" --list >/dev/null
    done 2>"$out/killed"
    has "$out/killed" Killed && lists NSObject && ends_well
}
if needs strace strace -V; then
    check "attach: killed at each step, in a computation" killed_at_each_step "$restless" compute
    check "attach: killed at each step, in a sleep" killed_at_each_step "$blocked" nanosleep
fi

refuses_options() {
    start "$blocked" read && says 2 "must see every death" --attach "$pid" --zombies &&
        says 2 "cannot be used with" --attach "$pid" -- true && says 2 "required" --attach "$pid" --keep &&
        says 2 "is not a pattern" --attach "$pid" --method '-[' &&
        ! grep libobjrt-trace "/proc/$pid/maps" &&
        says 125 "--load: " --attach "$pid" --load README.md && ends_well
}
check "attach: refuses options before it touches the program" refuses_options

refuses_processes() {
    says 125 "no such process" --attach 2147483647 &&
        start sh -c 'echo ready; exec sleep 100' && says 125 "does not use Objective-C" --attach "$pid" &&
        start "$blocked" read && attach --count && says 125 "an objrt-trace is attached" --attach "$pid" &&
        detach && kill -STOP "$pid" && says 125 "kill -CONT $pid" --attach "$pid" && kill -CONT "$pid" &&
        ends_well
}
check "attach: refuses what is gone, plain, attached or stopped" refuses_processes

spares_a_write() {
    start "$blocked" write && soon is_asleep || return
    timeout 0.3 "$tracer" --attach "$pid" 2>"$out/err"
    has "$out/err" interrupted && ends_well
}
check "attach: does not cut a write short" spares_a_write

refuses_static() {
    PROGRAM_LIBS="$BUILD/lib/libobjrt.a -rdynamic -ldl -lm" build_c c-tests/trace/programs/blocked.c &&
        start "$(program_of c-tests/trace/programs/blocked.c)" read &&
        says 125 "has a static runtime" --attach "$pid" && ends_well
}
check "attach: refuses a static runtime" refuses_static

refuses_gcc() {
    local runtime
    runtime=$(realpath "$(gcc -print-file-name=libobjc.so)")
    start env "LD_PRELOAD=$runtime" bash -c 'echo ready; sleep 5; :' &&
        says 125 "another Objective-C runtime, $runtime" --attach "$pid"
}
needs gobjc gcc -x objective-c -fsyntax-only /dev/null && check "attach: refuses another runtime" refuses_gcc

refuses_traced() {
    start strace -D -o /dev/null "$blocked" read &&
        says 125 "another tracer has it: strace" --attach "$pid" && ends_well
}
needs strace strace -V && check "attach: refuses a program in a debugger" refuses_traced

[[ $(id -u) == 0 ]] || return 0

# Another user may not be able to read the checkout, and is given no way to the tracer's library.
across_users() {
    local folder nobody=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    folder=$(mktemp -d -p /tmp) && chmod 755 "$folder" && mkdir -p "$folder"/{bin,lib/objrt} &&
        cp "$restless" "$BUILD/lib/libobjrt.so.0" "$folder" && cp "$tracer" "$folder/bin" &&
        cp "$BUILD"/lib/objrt/{libobjrt-trace.so,libobjc.so.4} "$folder/lib/objrt" || return
    start "$restless" idle &&
        ! "${nobody[@]}" "$folder/bin/objrt-trace" --attach "$pid" 2>"$out/err" &&
        has "$out/err" "no permission to trace it: it is another user's" && ends_well &&
        chmod 700 "$folder/lib" &&
        start "${nobody[@]}" env "LD_LIBRARY_PATH=$folder" "$folder/${restless##*/}" idle &&
        tracer=$folder/bin/objrt-trace attach --return '+[Restless step:]=7' &&
        soon last_line_is "answer 7" && detach && ends_well
    local status=$?
    rm -r "$folder"
    return $status
}
check "attach: root reaches another user's program, and not the reverse" across_users

# explains_absence CAUSE COMMAND...: the library must be readable for the child to say anything.
explains_absence() {
    local folder
    folder=$(mktemp -d -p /tmp) && chmod 755 "$folder" && mkdir -p "$folder"/{bin,lib/objrt} &&
        cp "$tracer" "$folder/bin" && cp "$BUILD"/lib/objrt/lib{objrt-trace.so,objc.so.4,objrt.so.0} "$folder/lib/objrt" &&
        tracer=$folder/bin/objrt-trace says 0 "true is not traced: it $1" -- "${@:2}" true &&
        has "$out/err" "became a program that did not join" && ! grep "does not use" "$out/err"
    local status=$?
    rm -r "$folder"
    return $status
}
check "attach: advised for a child of another user" \
    explains_absence "has changed its user" setpriv --reuid=65534
if unshare --ipc true 2>/dev/null; then
    check "attach: advised for a child in another namespace" \
        explains_absence "is in another IPC namespace" unshare --ipc
fi
