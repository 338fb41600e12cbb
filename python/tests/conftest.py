"""NATIVE is the library built from native.c. FOUNDATION, if it is set, is `default` or a path."""

import gc
import os
import subprocess
import sys
import textwrap

import pytest

PRELUDE = """
import ctypes, os, objrt
if foundation := os.environ.get("FOUNDATION"):
    objrt.load_foundation(None if foundation == "default" else foundation)
ctypes.CDLL(os.environ["NATIVE"])
from objrt.classes import Native, NSObject
"""
loaded = {}
exec(PRELUDE, loaded)  # noqa: S102

# The tests of the REPL run other programs, and are run apart.
collect_ignore = ["repl"]
if not os.environ.get("FOUNDATION"):
    collect_ignore += ["test_foundation.py", "test_keys.py"]
else:
    collect_ignore += ["test_process.py"]
if not os.environ.get("THROWER"):
    collect_ignore += ["test_cxx.py"]


@pytest.fixture
def native():
    return loaded["Native"].new()


@pytest.fixture
def deaths():
    """How many instances of Native have died since the test began."""
    gc.collect()
    start = loaded["Native"].deaths()
    return lambda: loaded["Native"].deaths() - start


@pytest.fixture
def count_of():
    """The reference count of what a function gives. An assertion would keep that object alive."""
    return lambda make, *arguments: make(*arguments).retainCount()


@pytest.fixture
def reported(monkeypatch):
    """The exceptions that had no caller to go to."""
    errors = []
    monkeypatch.setattr(sys, "unraisablehook", lambda it: errors.append(it.exc_value))
    return errors


@pytest.fixture
def in_new_process():
    def run(code):
        command = [sys.executable, "-c", PRELUDE + textwrap.dedent(code)]
        return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)

    return run
