#!/bin/sh
# shellcheck shell=sh
# Installed as objrt-gdb and as objrt-lldb: runs that debugger with objrt's script loaded.
# Every argument is the debugger's.

self=$(readlink -f -- "$0")
name=${self##*/}
scripts=${self%/*/*}/lib/objrt/debugger

fail() {
    echo "$name: $1" >&2
    exit 127
}

# Debian names each lldb after its version.
find_lldb() {
    command -v lldb && return
    version=40
    until command -v lldb-$version || [ $version = 14 ]; do version=$((version - 1)); done
}

[ -f "$scripts/objrt_runtime.py" ] || fail "its scripts are not in $scripts"

case $name in
*lldb)
    lldb=${OBJRT_LLDB:-$(find_lldb)}
    command -v "$lldb" >/dev/null ||
        fail "cannot find ${lldb:-lldb}: install it, or name it in OBJRT_LLDB"
    [ -f "$("$lldb" --python-path 2>/dev/null)/lldb/__init__.py" ] ||
        "$lldb" --no-lldbinit --batch -o 'script print(6 * 7)' </dev/null 2>&1 | grep -qx 42 ||
        fail "$lldb cannot run Python: install its module, which Debian calls python3-lldb"
    exec "$lldb" --one-line-before-file "command script import \"$scripts/objrt_lldb.py\"" "$@"
    ;;
*)
    gdb=${OBJRT_GDB:-gdb}
    command -v "$gdb" >/dev/null || fail "cannot find $gdb: install it, or name it in OBJRT_GDB"
    "$gdb" -nx -batch -ex 'python import gdb.printing' </dev/null >/dev/null 2>&1 ||
        fail "$gdb cannot run Python: install one that can, such as Debian's gdb and not gdb-minimal"
    exec "$gdb" -iex "source $scripts/gdbinit.py" "$@"
    ;;
esac
