# How tests share the machine. run.sh includes this.
#
# A test that is running has a slot, which is a byte from a pipe that starts with JOBS of them, and
# a shared lock on the machine. Nothing waits for a lock while it has a slot, so whoever has a lock
# can always get a slot and finish.

take_slot() { read -rn1 _ <"$OBJRT_TEST_RUN/slots"; }
return_slot() { printf . >"$OBJRT_TEST_RUN/slots"; }

# Waits until one more test may start, and opens $machine_lock for it.
start_job() {
    exec {machine_lock}>"$OBJRT_TEST_RUN/machine"
    flock --shared "$machine_lock"
    take_slot
}

# Closing the lock would not do, since a process that the test left behind may still have it open.
end_job() {
    return_slot
    flock --unlock "$machine_lock"
}

# The rest of this test runs while no other does. Linux lets shared locks overtake an exclusive one,
# so such tests gather at the end of the run and hold up nothing.
go_alone() {
    return_slot
    flock --exclusive "$machine_lock"
    take_slot
}

# in_turn LOCK COMMAND...: one command at a time for each lock. Other tests run while it waits.
in_turn() {
    local turn status
    exec {turn}>"$OBJRT_TEST_RUN/turn-${1//\//-}"
    if ! flock --nonblock "$turn"; then
        return_slot
        flock "$turn"
        take_slot
    fi
    "${@:2}" {turn}>&-
    status=$?
    exec {turn}>&-
    return $status
}

# once NAME COMMAND...: for what several tests need. If it fails, each of them tries it again, and
# so has the reason in its own log.
once() {
    local mark=$shared/${1//\//-}.done
    [[ -e $mark ]] || in_turn "$mark" unless_marked "$mark" "${@:2}"
}
unless_marked() { [[ -e $1 ]] || { "${@:2}" && : >"$1"; }; }

# nest PREFIX COMMAND...: the tests of a `make check` that the command starts join this run.
nest() {
    end_job
    OBJRT_TEST_PREFIX="$1: " "${@:2}"
    local status=$?
    flock --shared "$machine_lock"
    take_slot
    return $status
}

# Cargo would wait for its own lock on the target folder, and keep a slot idle.
cargo() { in_turn cargo command cargo "$@"; }

# end_tree PID: `timeout` makes a process group of its own, so signalling one group is not enough.
# A process is stopped first, so that it cannot start a child that the search would miss.
end_tree() {
    local child children
    kill -STOP "$1" 2>/dev/null || return 0
    mapfile -t children < <(grep -lsx "PPid:.$1" /proc/[0-9]*/status | cut -d/ -f3)
    for child in "${children[@]}"; do
        end_tree "$child"
    done
    kill -KILL "$1" 2>/dev/null
}
