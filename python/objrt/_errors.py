"""Objective-C exceptions as Python's, and Python's as Objective-C's."""

import ctypes
from typing import Any

from . import _bridge, classes
from ._library import find_loaded


class ObjCError(Exception):
    """An Objective-C exception.

    `name` and `reason` are those of an `NSException`. For any other object they are its class's
    name and its description. `exception` is the object that was thrown. For a C++ exception they
    are its type and its `what()`, and `exception` is None.

    Raise one in a method or a handler to throw an `NSException` with that name and reason.
    """

    __module__ = "objrt"

    def __init__(self, name: str, reason: str | None = None, exception: Any = None) -> None:
        super().__init__(name, reason)
        self.name = name
        self.reason = reason
        self.exception = exception
        # Whether it is thrown also where no Python caller waits for it.
        self._passes = exception is None
        self._foreign: _bridge.Stopped | None = None

    def __str__(self) -> str:
        return self.name if self.reason is None else f"{self.name}: {self.reason}"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.name, self.reason)


def from_thrown(thrown: Any) -> ObjCError:
    """The error for an object that was caught."""
    if thrown is None:
        return ObjCError("nil")
    if any(cls.__name__ == "NSException" for cls in type(thrown).__mro__):
        name, reason = thrown.name(), thrown.reason()
        return ObjCError(str(name), None if reason is None else str(reason), thrown)
    return ObjCError(type(getattr(thrown, "__objc__", thrown)).__name__, str(thrown), thrown)


def _demangled(name: str) -> str:
    for library in find_loaded("libstdc++.so.6"), find_loaded("libc++abi.so.1"), ctypes.CDLL(None):
        if demangle := getattr(library, "__cxa_demangle", None):
            demangle.restype = ctypes.POINTER(ctypes.c_char)
            if text := demangle(name.encode(), None, None, None):
                name = ctypes.string_at(text).decode()
                ctypes.CDLL(None).free(text)
            break
    return name


def from_foreign(mangled_type: str, reason: str, foreign: _bridge.Stopped) -> ObjCError:
    """The error for an exception of C++, or of a language that gives it no type."""
    error = ObjCError(_demangled(mangled_type) or "foreign exception", reason or None)
    error._passes, error._foreign = False, foreign
    return error


def to_foreign(error: BaseException, has_python_caller: bool) -> _bridge.Stopped | None:
    """Such an exception leaves Python as itself, so that its own language can catch it."""
    if isinstance(error, ObjCError) and (has_python_caller or error._passes):
        return error._foreign
    return None


def let_pass(error: BaseException) -> None:
    """Marks what a hooked method threw, which its caller would have got with no hook."""
    if isinstance(error, ObjCError):
        error._passes = True


def _printable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode().replace("\0", "\\0")


def to_thrown(error: BaseException, has_python_caller: bool) -> tuple[Any, bool]:
    """The object to throw, or None to report the error; and whether the object is new."""
    if not (has_python_caller or isinstance(error, ObjCError) and error._passes):
        return None, False
    if not isinstance(error, ObjCError):
        name, reason = "PythonException", f"{type(error).__name__}: {error}"
    elif error.exception is None:
        name, reason = error.name, error.reason or ""
    else:
        return getattr(error.exception, "__objc__", error.exception), False
    arguments = _printable(name), _printable(reason), None
    return _bridge.send(classes.NSException, "exceptionWithName:reason:userInfo:", arguments), True


def locate(error: BaseException, place: str) -> None:
    """Adds to the message of a failed conversion where the value was to go."""
    if type(error) in (TypeError, ValueError, OverflowError):
        error.args = (f"{place}: {error}",)
