"""Finds the runtime. A process has one: that which is loaded already, or else the package's own."""

import ctypes
import os
from pathlib import Path

_FOLDER = Path(__file__).parent / "lib"
_SONAME = "libobjrt.so.0"
# Empty libraries with the sonames of GCC's runtime and of libobjc2. Once they are loaded, a library
# that was linked to one of those gets objrt.
_STUBS = ("libobjc.so.4", "libobjc.so.4.6")


def find_loaded(name: str | Path, mode: int = 0) -> ctypes.CDLL | None:
    """The library of that name or path, if the process has it."""
    try:
        return ctypes.CDLL(str(name), mode | os.RTLD_NOLOAD)
    except OSError:
        return None


def load_runtime() -> None:
    """Makes the runtime's symbols global."""
    runtime: ctypes.CDLL | None = ctypes.CDLL(None)
    if not hasattr(runtime, "objrt_lastError"):
        runtime = find_loaded(_SONAME, os.RTLD_GLOBAL)
    if runtime is None:
        for name in filter(find_loaded, _STUBS):
            raise ImportError(f"another runtime is loaded as {name}: import objrt before it")
        runtime = ctypes.CDLL(str(_FOLDER / _SONAME), os.RTLD_GLOBAL)
    if not hasattr(runtime, "objrt_implementationWithHandler"):
        raise ImportError("the objrt that this process has is older than the Python package")
    for name in _STUBS:
        ctypes.CDLL(str(_FOLDER / name))
