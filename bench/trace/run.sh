#!/usr/bin/env bash
# run.sh BUILD_DIR: what the options of objrt-trace cost lsar.
set -euo pipefail
if ! command -v lsar >/dev/null || ! command -v python3 >/dev/null; then
    echo "skip  trace: needs the Debian packages unar and python3"
    exit 0
fi
exec python3 "$(dirname "$0")/count.py" "${1:?usage: run.sh BUILD_DIR}"
