"""What Python does for an objrt-trace that has a channel: the REPL, and a script after `--attach`.

One thread listens to the tracer, and another runs the user's code. Neither takes the program's
signals, and no mistake in that code ends the program.
"""

import builtins
import gc
import os
import queue
import signal
import sys
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import objrt

from . import _repl
from ._channel import Channel, redirect, restore
from ._completion import complete
from ._hooks import report_unmatched
from ._interruption import Interruptible
from ._process import new_lock

# In seconds: how long an interrupted statement has to end.
_PATIENCE = 1
_FAULTS = {signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGFPE, signal.SIGTRAP}


def _spawn(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, name="objrt-trace", daemon=True)
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals() - _FAULTS)
    try:
        thread.start()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    return thread


class Session:
    """Lasts until the tracer's end of the channel closes, however that comes about."""

    def __init__(self, descriptor: int, script: str, has_repl: bool, keeps: bool) -> None:
        self._channel = Channel(descriptor)
        self._script, self._has_repl, self._keeps = script, has_repl, keeps
        self._namespace = vars(sys.modules["__main__"])
        self._namespace["objrt"] = objrt
        self._earlier_hooks = set(objrt.hooks())
        self._answers: queue.SimpleQueue[list[str]] = queue.SimpleQueue()
        self._is_asking = self._has_begun_script = self._has_left = False
        self._running = Interruptible()
        self._interrupted: threading.Timer | None = None
        self._worker: threading.Thread | None = None
        self._input_ended = threading.Event()
        redirect(self._channel, self._read_line)
        self.listener = _spawn(self._listen)

    def _is_worker(self) -> bool:
        return threading.current_thread() is self._worker

    def _start_worker(self) -> None:
        self._running = Interruptible()
        self._worker = threading.Thread(target=self._work, name="objrt-repl", daemon=True)
        self._worker.start()

    def _listen(self) -> None:
        try:
            self._start_worker()
            for message in self._channel:
                if message == ["interrupt"]:
                    self._interrupt()
                else:
                    self._answers.put(message)
        finally:
            self._leave()

    def _interrupt(self) -> None:
        if self._is_asking or self._interrupted or self._input_ended.is_set():
            return
        self._interrupted = threading.Timer(_PATIENCE, self._abandon)
        self._interrupted.start()
        self._running.interrupt()

    def _abandon(self) -> None:
        """Nothing can stop a call to native code, so another thread takes over."""
        with _handover:
            if threading.current_thread() is self._interrupted:
                self._interrupted = None
                self._running.interrupt()
                self._channel.send("err", "KeyboardInterrupt: it stops when its call returns\n")
                self._start_worker()

    def _ask(self, prompt: str) -> str | None:
        with _handover:
            if not self._is_worker() or self._input_ended.is_set():
                return None
            self._interrupted, self._is_asking = None, True
        try:
            self._channel.send("ask", prompt)
            while (answer := self._answers.get())[0] == "complete":
                self._channel.send("completions", *complete(answer[1], self._namespace))
        finally:
            self._is_asking = False
        if answer == ["cancel"]:
            raise KeyboardInterrupt
        return answer[1] if answer[0] == "line" else None

    def _read_line(self) -> str | None:
        return self._ask("") if self._has_repl else None

    def _run(self, work: Callable[[], Any]) -> BaseException | None:
        """Runs nothing once the tracer has left, such as a block that it left unfinished."""
        try:
            # The second test comes when an interruption can no longer be missed.
            if self._is_worker():
                self._running.run(lambda: self._is_worker() and work())
        except BaseException as error:  # noqa: BLE001
            return error
        finally:
            # The tracer may be gone when the hooks end.
            if self._is_worker():
                report_unmatched("matches no method yet")
        return None

    def _run_script(self, path: str) -> None:
        exec(compile(Path(path).read_bytes(), path, "exec"), self._namespace)  # noqa: S102

    def _script_succeeds(self) -> bool:
        # Ctrl-C has abandoned the worker that began it.
        if self._has_begun_script:
            return False
        self._has_begun_script = True
        error = self._run(partial(self._run_script, self._script))
        if not self._is_worker():
            return False
        if error is None or isinstance(error, SystemExit) and not error.code:
            self._script = ""
            return True
        _repl.show(error)
        return False

    def _work(self) -> None:
        has_failed = bool(self._script) and not self._script_succeeds()
        if has_failed:
            self._keeps = False
        elif self._has_repl:
            for code in _repl.statements(self._ask):
                if (error := self._run(partial(exec, code, self._namespace))) and self._is_worker():
                    if isinstance(error, SystemExit):
                        error.add_note("The program goes on. Ctrl-D ends the REPL.")
                    _repl.show(error)
                error = None
        with _handover:
            if self._is_worker():
                self._interrupted = None
                self._channel.send("failed" if has_failed else "done")
                self._input_ended.set()

    def _remove_hooks(self) -> None:
        # A script that has not run to its end leaves nothing.
        if not self._keeps or self._script:
            for hook in objrt.hooks():
                if hook not in self._earlier_hooks:
                    hook.remove()

    def _leave(self) -> None:
        with _handover:
            worker, self._worker, self._interrupted = self._worker, None, None
        self._input_ended.set()
        self._running.interrupt()
        self._answers.put(["end"])
        if worker:
            worker.join(_PATIENCE)
        self._remove_hooks()
        self._has_left = True
        # A handler that is still running must not write into the program's output, unless it stays.
        if objrt.hooks():
            restore()
        # The variables would keep the program's objects alive. A handler that stays has its own way
        # to them.
        self._namespace, self._earlier_hooks = {}, set()
        sys.modules["__main__"] = type(sys)("__main__")
        vars(builtins).pop("_", None)
        gc.collect()
        self._channel.close()

    def await_input(self) -> None:
        """For the program's exit."""
        if not self._input_ended.is_set():
            self._channel.send("exiting")
            self._input_ended.wait()

    def forget(self) -> None:
        """For a forked child, which has neither thread."""
        self._channel.forget()
        restore()
        # Nothing could take them from the child later.
        if not self._has_left:
            self._remove_hooks()


# Held to change which thread is the worker.
_handover = new_lock()
current: Session | None = None
os.register_at_fork(after_in_child=lambda: current.forget() if current else None)
