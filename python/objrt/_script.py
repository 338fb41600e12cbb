"""Runs the file of `objrt-trace --script`, in an interpreter that the tracer has put in a program."""

import atexit
import contextlib
import gc
import io
import os
import signal
import sys
import traceback
from pathlib import Path
from typing import Any


def _report(unraisable: Any) -> None:
    """A handler has no caller to end the program for it."""
    if isinstance(unraisable.exc_value, SystemExit):
        _exit(unraisable.exc_value)
    sys.__unraisablehook__(unraisable)


def _exit(request: SystemExit) -> None:
    if not isinstance(request.code, int | None):
        print(request.code, file=sys.stderr)
    finish()
    os._exit(request.code if isinstance(request.code, int) else int(request.code is not None))


def start(file: bytes) -> None:
    """Runs the script as `__main__`. If it fails, ends the process."""
    path = os.fsdecode(file)
    # Signals stay the program's.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")
    sys.unraisablehook = _report
    sys.argv = [path]
    sys.path.insert(0, os.path.dirname(path))
    namespace = vars(sys.modules["__main__"])
    namespace["__file__"] = path
    try:
        exec(compile(Path(path).read_bytes(), path, "exec"), namespace)  # noqa: S102
    except SystemExit as request:
        _exit(request)
    except BaseException as error:  # noqa: BLE001
        # The first frame is this one.
        frames = error.__traceback__ and error.__traceback__.tb_next
        traceback.print_exception(type(error), error, frames)
        _exit(SystemExit(1))


def finish() -> None:
    """Does what a script expects of its end. The interpreter itself stays, since the program may
    exit from inside a handler, or while other threads are in theirs."""
    atexit._run_exitfuncs()
    for each in gc.get_objects():
        if issubclass(type(each), io.TextIOWrapper | io.BufferedWriter | io.BufferedRandom):
            with contextlib.suppress(OSError, ValueError):
                each.flush()
