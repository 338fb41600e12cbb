"""`__del__` and `dealloc`, which run once for an object however many proxies it has had."""

from collections.abc import Callable
from typing import Any

from . import _bridge

# The ids of the proxies whose finalizers are running.
_running: set[int] = set()


class Sentinel(_bridge.Sentinel):
    """PyO3 gives a class no finalizer."""

    __del__ = _bridge.Sentinel.end_cycle


def for_object(finalizer: Any) -> Callable[[Any], None]:
    """A `__del__` that does nothing as a mere proxy dies, and that `super()` can still reach."""

    # Python may clear this module before the last proxy dies.
    def __del__(self: Any, running: set[int] = _running, id: Callable[[Any], int] = id) -> None:
        if id(self) in running:
            bind = getattr(type(finalizer), "__get__", None)
            (bind(finalizer, self, type(self)) if bind else finalizer)()

    return __del__


def finalize(instance: Any) -> None:
    """Comes as the object dies, and before that if the collector finds it in a cycle."""
    if not _bridge.begin_finalizing(instance):
        return
    _running.add(id(instance))
    try:
        if finalizer := getattr(type(instance), "__del__", None):
            finalizer(instance)
    finally:
        _running.remove(id(instance))
        instance.dealloc()


def watch(cls: type) -> _bridge.Tokens:
    """Finalizes each instance of the class and of its subclasses."""
    handlers = lambda call: finalize(call.receiver), None, None
    return _bridge.Tokens(cls, "dealloc", handlers, False, False, True)
