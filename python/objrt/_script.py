"""What objrt-trace calls, in an interpreter that it has put in a program."""

import atexit
import ctypes
import io
import os
import signal
import sys
import traceback
from pathlib import Path
from typing import Any

from . import _session, classes
from ._hooks import start_foundation
from ._process import flush_files, outlast_exit_handlers

_waits_at_exit = False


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


def prepare() -> None:
    """Comes once, on the thread that started the interpreter."""
    outlast_exit_handlers()
    # Signals stay the program's.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")


def _name_script(file: bytes) -> str:
    path = os.fsdecode(file)
    sys.argv = [path]
    sys.path.insert(0, os.path.dirname(path))
    sys.modules["__main__"].__file__ = path
    return path


def start(file: bytes) -> None:
    """Runs the script as `__main__`, before the program's `main`. If it fails, ends the process."""
    path = _name_script(file)
    sys.unraisablehook = _report
    namespace = vars(sys.modules["__main__"])
    try:
        exec(compile(Path(path).read_bytes(), path, "exec"), namespace)  # noqa: S102
    except SystemExit as request:
        _exit(request)
    except BaseException as error:  # noqa: BLE001
        # The first frame is this one.
        frames = error.__traceback__ and error.__traceback__.tb_next
        traceback.print_exception(type(error), error, frames)
        _exit(SystemExit(1))


def start_repl(_: bytes, descriptor: int) -> None:
    """Comes before the program's `main`, and runs beside that."""
    global _waits_at_exit
    sys.unraisablehook = sys.__unraisablehook__
    # GNUstep Base cannot start on two threads at once.
    if hasattr(classes, "NSProcessInfo"):
        start_foundation()
    _session.current = _session.Session(descriptor, "", has_repl=True, keeps=True)
    _waits_at_exit = True


def attach(file: bytes, descriptor: int, has_repl: int, keeps: int) -> None:
    """Starts the script, if there is one, and then the REPL, in a program that is running."""
    if _session.current:
        _session.current.listener.join()
    sys.unraisablehook = sys.__unraisablehook__
    path = _name_script(file) if file else ""
    _session.current = _session.Session(os.dup(descriptor), path, bool(has_repl), bool(keeps))


def finish() -> None:
    """Does what a script expects of its end. The interpreter itself stays, since the program may
    exit from inside a handler, or while other threads are in theirs."""
    # A program that was started for the REPL waits for that, unless Python is what ends it.
    if _waits_at_exit and _session.current and sys._getframe().f_back is None:
        ctypes.CDLL(None).fflush(None)
        _session.current.await_input()
    atexit._run_exitfuncs()
    flush_files()
