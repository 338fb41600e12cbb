"""calls.py LIBRARY: a send and a hook from Python, beside ctypes and rubicon-objc.

LIBRARY is native.c, built. With FOUNDATION set, the class descends from GNUstep Base's NSObject,
and rubicon-objc is timed too if it can be imported.
"""

import ctypes
import importlib
import importlib.util
import os
import sys
import timeit
from collections.abc import Callable
from ctypes import CFUNCTYPE, c_char_p, c_double, c_long, c_void_p
from typing import Any

import objrt

ROUNDS = int(os.environ.get("ROUNDS") or 40)
CALLS = 5000

if os.environ.get("FOUNDATION"):
    objrt.load_foundation()
library = ctypes.CDLL(sys.argv[1])
process = ctypes.CDLL(None)
process.sel_registerName.restype, process.sel_registerName.argtypes = c_void_p, [c_char_p]
target = objrt.classes.Adder.new()
names: dict[str, Any] = {"target": target, "Adder": type(target), "at": objrt.address(target)}


def best_of(*works: Callable[[], object]) -> list[float]:
    """Nanoseconds for each call. The works take turns, so that noise falls on all alike."""
    rounds = [[timeit.timeit(work, number=1) for work in works] for _ in range(ROUNDS)]
    return [min(times) * 1e9 / CALLS for times in zip(*rounds, strict=True)]


def repeating(statement: str, **more: Any) -> Callable[[], object]:
    timer = timeit.Timer(statement, globals=names | more)
    return lambda: timer.timeit(CALLS)


def through_ctypes(selector: str, arguments: str, *types: Any) -> Callable[[], object]:
    send = CFUNCTYPE(types[0], c_void_p, c_void_p, *types[1:])(("objc_msgSend", process))
    sel = process.sel_registerName(selector.encode())
    return repeating(f"send(at, sel, {arguments})", send=send, sel=sel)


def rubicons_target() -> Any:
    if not (os.environ.get("FOUNDATION") and importlib.util.find_spec("rubicon")):
        return None
    importlib.import_module("rubicon_on_objrt")
    return importlib.import_module("rubicon.objc").ObjCInstance(c_void_p(names["at"]))


def time_sends() -> None:
    theirs = rubicons_target()
    print(f"{'send':26}{'ns':>7}{'/ ctypes':>10}{'/ rubicon' if theirs else '':>11}")
    for call, by_ctypes in {
        "answer()": through_ctypes("answer", "", c_long),
        "add_to_(1, 2)": through_ctypes("add:to:", "1, 2", c_long, c_long, c_long),
        "half_(3.0)": through_ctypes("half:", "3.0", c_double, c_double),
        "same_(target)": through_ctypes("same:", "at", c_void_p, c_void_p),
    }.items():
        rubicon = [repeating(f"target.{call}", target=theirs)] if theirs else []
        ours, plain, *others = best_of(repeating(f"target.{call}"), by_ctypes, *rubicon)
        print(f"{call:26}{ours:7.0f}{ours / plain:10.2f}", *(f"{ours / it:10.3f}" for it in others))


def time_hooks() -> None:
    callback_type = CFUNCTYPE(c_long, c_void_p, c_void_p, c_long, c_long)
    library.call_repeatedly.argtypes = [callback_type, c_void_p, c_long]
    send = callback_type(("objc_msgSend", process))

    def calling(function: Any, receiver: Any) -> Callable[[], object]:
        return lambda: library.call_repeatedly(function, objrt.address(receiver), CALLS)

    print(f"{'hook on add:to:':26}{'ns':>7}{'/ ctypes':>10}")
    rows: dict[str, tuple[dict[str, Any], Callable[..., int]]] = {
        "before": ({"before": lambda call: None}, lambda self, cmd, a, b: 0),
        "before, reading args": ({"before": lambda call: call.args}, lambda self, cmd, a, b: 0),
        "after, reading result": ({"after": lambda call: call.result}, lambda self, cmd, a, b: 0),
        "instead, adding args": (
            {"instead": lambda call: call.args[0] + call.args[1]},
            lambda self, cmd, a, b: a + b,
        ),
    }
    for name, (handlers, callback) in rows.items():
        with objrt.hook(target, "add:to:", **handlers):
            ours, plain = best_of(calling(send, target), calling(callback_type(callback), target))
        print(f"{name:26}{ours:7.0f}{ours / plain:10.2f}")


time_sends()
time_hooks()
