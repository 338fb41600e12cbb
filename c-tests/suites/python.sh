# The Python package, from its wheel in a new environment outside the checkout, and
# objrt-trace --script and --repl.
needs python3-venv "$PYTHON" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' || return 0
needs python3-pip "$PYTHON" -m pip --version || return 0
# The runner removes it.
away=$(mktemp -d)
python=$away/env/bin/python
export PYTHONDONTWRITEBYTECODE=1 PIP_DISABLE_PIP_VERSION_CHECK=1

# install_in FOLDER PIP_ARGUMENT...
install_in() {
    "$PYTHON" -m venv --without-pip "$1" &&
        "$PYTHON" -m pip --python "$1/bin/python" install -q --no-compile "${@:2}"
}
install_wheel() {
    MAKEFLAGS='' make -s wheel PROFILE="$PROFILE" && install_in "$away/env" --no-index build/python/objrt-*.whl
}
installed() { once wheel install_wheel; }

build_thrower() {
    # shellcheck disable=SC2086
    $CXX $PROGRAM_FLAGS -shared -fPIC python/tests/thrower.cpp -o "$away/thrower.so"
}
# passes_pytest FOUNDATION [PYTHON]: pytest itself comes from PYTHON's environment.
passes_pytest() {
    # shellcheck disable=SC2086
    installed && { [[ ! $thrower ]] || once thrower build_thrower; } &&
        $CC $PROGRAM_FLAGS -Ic-tests -shared -fPIC python/tests/native.c -o "$out/native.so" &&
        HOME=$PWD/$out FOUNDATION=$1 NATIVE=$PWD/$out/native.so PYTHONPATH=$pytest_folder \
            THROWER=$thrower run "${2:-$python}" -m pytest -q -p no:cacheprovider python/tests
}
# The same wheel serves every later Python. NEWEST_PYTHON names one.
passes_on_the_newest() {
    installed && PYTHON=$NEWEST_PYTHON install_in "$away/new" --no-index build/python/objrt-*.whl &&
        passes_pytest '' "$away/new/bin/python"
}

# Runs the example in the docstring of the package, and prints each runtime that is mapped.
first_steps='
import doctest, objrt
assert doctest.testmod(objrt) == (0, 3)
print(*{line.split(None, 5)[5].strip() for line in open("/proc/self/maps") if "libobjrt" in line})'

needs_nothing_else() {
    installed && [[ $(cd / && env -i "$python" -c "$first_steps") == "$away"/env/*/objrt/lib/libobjrt.so.0 ]]
}
uses_the_loaded_runtime() {
    local ours=$PWD/$BUILD/lib/libobjrt.so.0
    installed && [[ $(LD_PRELOAD=$ours "$python" -c "$first_steps") == "$ours" ]] &&
        [[ $("$python" -c "import ctypes; ctypes.CDLL('$ours'); $first_steps") == "$ours" ]]
}
refuses_another_runtime() {
    installed && ! "$python" -c 'import ctypes; ctypes.CDLL("libobjc.so.4"); import objrt' 2>"$out/error" &&
        grep 'ImportError: another runtime' "$out/error"
}
installs_from_git() {
    outside env PROFILE=quick "$PYTHON" -m pip wheel -q --no-deps -w "$out" "git+file://$PWD" &&
        install_in "$away/git" --no-index "$out"/objrt-*.whl && "$away/git/bin/python" -c "$first_steps"
}
runs_the_example() {
    installed && HOME=$PWD/$out "$python" examples/accounts.py 2>&1 |
        diff - <(printf '%s\n' "['Grace', 'Ada']" 600 NSUnknownKeyException)
}

has_the_manylinux_tag() {
    installed && "$PYTHON" -m auditwheel show build/python/objrt-*.whl >"$out/report" || return
    local tag
    tag=$(grep -om 1 'manylinux_[0-9a-z_]*"' "$out/report") && tag=${tag%\"} &&
        ls build/python/objrt-*-abi3-"$tag".whl &&
        grep -x "Tag: .*-abi3-$tag" "$away"/env/lib/*/site-packages/objrt-*.dist-info/WHEEL
}

check "python: the wheel needs nothing else" needs_nothing_else
needs python3-auditwheel "$PYTHON" -c 'import auditwheel' &&
    check "python: the wheel has the manylinux tag that its symbols allow" has_the_manylinux_tag
check "python: uses the runtime that the process has" uses_the_loaded_runtime
needs "git, and a git checkout" git cat-file -e HEAD:pyproject.toml &&
    check "python: installs from a git URL" installs_from_git
has_base=
needs libgnustep-base-dev gnustep-config --objc-flags && has_base=yes &&
    check "python: refuses another runtime" refuses_another_runtime &&
    check examples/accounts.py runs_the_example
if needs python3-pytest "$PYTHON" -c 'import pytest'; then
    pytest_folder=$("$PYTHON" -c 'import pathlib, pytest; print(pathlib.Path(pytest.__file__).parents[1])')
    thrower=
    needs g++ $CXX --version && thrower=$away/thrower.so
    check "python: pytest, on the built-in classes" passes_pytest ''
    [[ ${NEWEST_PYTHON:-} ]] && check "python: pytest, on the newest Python" passes_on_the_newest
    [[ $has_base ]] && check "python: pytest, on the installed Base" passes_pytest default
    needs_gnustep && check "python: pytest, on clang's Base" passes_pytest "$PWD/$BUILD/gnustep"
fi

needs libpython3-dev "$PYTHON" -c '
import os, sysconfig
os.stat(os.path.join(*sysconfig.get_config_vars("LIBDIR", "INSTSONAME")))' || return 0

# passes_repl_tests TESTS [FLAG...]
passes_repl_tests() {
    installed && "$driver" -fobjc-arc -Wall -Wextra -Werror -rdynamic "${@:2}" python/tests/repl/kiosk.m -o "$out/kiosk" &&
        HOME=$PWD/$out KIOSK=$PWD/$out/kiosk HAS_FOUNDATION=${2:-} TRACER=$PWD/$BUILD/bin/objrt-trace \
            OBJRT_PYTHON=$python PYTHONPATH=$pytest_folder \
            run "$python" -m pytest -q -p no:cacheprovider --noconftest python/tests/repl -k "$1"
}
if [[ ${pytest_folder:-} ]] && needs_driver; then
    check "python: the REPL, on the built-in classes" passes_repl_tests 'not ctrl_c'
    [[ $has_base ]] && check "python: the REPL, on the installed Base" \
        passes_repl_tests 'on_main or ivars or ctrl_c or exit' --foundation -DFOUNDATION
    needs_gnustep && PATH=$PWD/$BUILD/gnustep/bin:$PATH check "python: the REPL, on clang's Base" \
        passes_repl_tests 'on_main or ivars' --foundation -DFOUNDATION
fi

needs unar lsar --version || return 0
needs zip zip --version || return 0

# scripted STATUS FILE ARGUMENT...: the output is left in $out/out and $out/err.
scripted() {
    mkdir "$out/files" && echo hello | tee "$out"/files/{public,secret} >/dev/null &&
        (cd "$out" && zip -qr files.zip files) && installed || return
    OBJRT_PYTHON=${OBJRT_PYTHON:-$python} run "$BUILD/bin/objrt-trace" --script "${@:2}" \
        >"$out/out" 2>"$out/err"
    local status=$?
    cat "$out/out" "$out/err"
    [[ $status == "$1" ]]
}
# lists STATUS LINE...: runs lsar under a script of those lines.
lists() {
    printf '%s\n' 'import objrt' "${@:2}" >"$out/my script.py" &&
        scripted "$1" "$out/my script.py" -- sh -c 'ls >/dev/null && exec lsar "$0"' "$out/files.zip"
}

vetoes() {
    scripted 0 examples/trace/unar-veto.py "$@" -- unar -q -o "$out/to" "$out/files.zip" &&
        grep -x 'vetoed secret' "$out/out" && [[ $(ls "$out/to/files") == public ]]
}
vetoes_quietly() { vetoes && [[ ! -s $out/err ]]; }
vetoes_while_counting() { vetoes --count && grep XADZipParser "$out/err"; }
stops_at_an_error() {
    lists 1 'def f(): 1 / 0' 'f()' && grep 'my script.py", line 2, in f' "$out/err" &&
        grep ^ZeroDivisionError "$out/err" && [[ ! -s $out/out ]]
}
survives_an_error_in_a_handler() {
    lists 0 'objrt.hook("-[XADZipParser parse]", before=lambda call: 1 / 0)' &&
        grep ^ZeroDivisionError "$out/err" && grep files/public "$out/out"
}
throws_on_request() {
    lists 1 'def fail(call): raise objrt.ObjCError("Jam", "tray 2")' \
        'objrt.hook("-[XADZipParser parse]", before=fail)' && ! grep Traceback "$out/err" &&
        ! grep files/public "$out/out"
}
ends_as_a_script_does() {
    lists 0 "import atexit; log = open('$out/log', 'a')" 'atexit.register(log.write, "end")' &&
        [[ $(cat "$out/log") == *end ]]
}
says_how_to_install() {
    "$PYTHON" -m venv --without-pip "$out/bare" && OBJRT_PYTHON=$out/bare/bin/python lists 125 &&
        grep 'pip install' "$out/err" && [[ ! -s $out/out ]]
}

check examples/trace/unar-veto.py vetoes_quietly
check "python: --script beside --count" vetoes_while_counting
check "python: an error in a script stops the run" stops_at_an_error
check "python: an error in a script's handler is reported" survives_an_error_in_a_handler
check "python: a script's handler can throw" throws_on_request
check "python: a script's files and exit handlers" ends_as_a_script_does
check "python: --script without the package" says_how_to_install

# answers YEAR WORD: the server comes to say so.
answers() {
    local line
    for _ in {1..500}; do
        echo "$1" >&"${server[1]}" && read -r line <&"${server[0]}" || return
        [[ $line == *"$2"* ]] && return
        sleep 0.02
    done
    echo "the server still says: $line" && return 1
}
fixes_a_running_program() {
    installed && build_c examples/hot_fix/server.c || return
    coproc server { exec "$(program_of examples/hot_fix/server.c)"; }
    local fix=(env "OBJRT_PYTHON=$python" "$BUILD/bin/objrt-trace" --attach "$server_PID"
        --script examples/hot_fix/leap_year.py)
    answers 2100 leap || return
    "${fix[@]}" &
    answers 2100 common && kill -KILL $! && answers 2100 leap &&
        "${fix[@]}" --keep && answers 2100 common && answers 2000 leap && answers 2024 leap
}
if [[ $(id -u) == 0 ]] || ! grep -qs '[123]' /proc/sys/kernel/yama/ptrace_scope; then
    check examples/hot_fix/leap_year.py fixes_a_running_program
else
    lacks "the permission to trace: root, or kernel.yama.ptrace_scope=0"
fi

# The first whole programs of the manual's pages.
snippet_of() { first_snippet "$1" python >"$out/snippet.py"; }
# page_prints TEXT PAGE
page_prints() {
    installed && snippet_of "$2" && [[ $(HOME=$PWD/$out "$python" "$out/snippet.py") == "$1" ]]
}
runs_the_tracers_manual() {
    snippet_of docs/trace.md && scripted 0 "$out/snippet.py" -- lsar "$out/files.zip" &&
        grep "opens .*files.zip$" "$out/out"
}
check "python: README.md" page_prints $'adding jam\ntea, cake, jam' README.md
check "python: docs/python.md" page_prints $'[10]\n11' docs/python.md
check "python: docs/trace.md" runs_the_tracers_manual
