#!/usr/bin/env bash
# Builds the wheel, and runs calls.py on the built-in classes and on the installed GNUstep Base.
set -euo pipefail
if ! "$PYTHON" -m pip --version >/dev/null 2>&1; then
    echo "skip  python: needs the Debian package python3-pip"
    exit 0
fi
work=build/bench/python
make -s wheel
rm -rf $work && "$PYTHON" -m pip install -q --target $work build/python/objrt-*.whl
$CC -O2 -Wall -Wextra -Werror -shared -fPIC -Iinclude bench/python/native.c -o $work/native.so
export PYTHONPATH=$work:examples/rubicon-objc PYTHONDONTWRITEBYTECODE=1

echo "on the built-in classes"
"$PYTHON" bench/python/calls.py $work/native.so
if command -v gnustep-config >/dev/null; then
    echo "on GNUstep Base"
    FOUNDATION=1 "$PYTHON" bench/python/calls.py $work/native.so
fi
