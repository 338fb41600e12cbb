"""What the package does as the process forks, and as the interpreter ends."""

import atexit
import contextlib
import gc
import io
import os
import threading

from . import _bridge


def new_lock() -> "threading.RLock":
    """A lock that lasts for ever, and that the child of a fork finds free."""
    lock = threading.RLock()

    def free() -> None:
        if lock.acquire(blocking=False):
            lock.release()
        else:
            lock._at_fork_reinit()  # type: ignore[attr-defined]

    os.register_at_fork(after_in_child=free)
    return lock


def flush_files() -> None:
    """Python counts on freeing its files as it ends. But a class or a hook lives for ever, and with
    it the globals of its functions."""
    kinds = io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom
    for file in [it for it in gc.get_objects() if issubclass(type(it), kinds)]:
        with contextlib.suppress(OSError, ValueError):
            # A file that is being read is locked, perhaps for ever.
            if file.writable():
                file.flush()


class _Ending:
    """An exit handler that acts as `atexit` drops it, which is when all the others have run."""

    has_run = False
    is_wanted = True

    def __call__(self) -> None:
        self.has_run = True

    def __del__(self) -> None:
        if self.has_run and self.is_wanted:
            _bridge.close_to_visitors()
            flush_files()


def outlast_exit_handlers() -> None:
    """For an interpreter that runs those but never ends."""
    _Ending.is_wanted = False


atexit.register(_Ending())
os.register_at_fork(
    before=_bridge.before_fork,
    after_in_parent=_bridge.after_fork_in_parent,
    after_in_child=_bridge.after_fork_in_child,
)
