#!/usr/bin/env bash
# shellcheck shell=bash
# ld, for a library in BUILD/gnustep/lib that `make install` will copy: its run path is relative.
set -euo pipefail

arguments=()
while (($#)); do
    if [[ $1 == -rpath ]]; then shift; else arguments+=("$1"); fi
    shift
done
# shellcheck disable=SC2016 # the dynamic loader expands it
exec ld "${arguments[@]}" -rpath '$ORIGIN:$ORIGIN/../../lib/objrt'
