"""Python callables as blocks, and blocks as callables."""

from collections.abc import Callable
from functools import partial
from typing import Any

from . import _bridge
from ._objects import extends


def block(types: str, function: Callable[..., Any] | None = None) -> Any:
    """A block that calls the function. Without one, a decorator.

    `types` is the result, then `@?`, then each argument: `"q@?@@"` is a comparator.
    """
    return partial(block, types) if function is None else _bridge.make_block(types, function)


def declare_block(selector: str, types: str) -> None:
    """Gives the types of the block that a selector takes, so that a plain callable can be passed.

    A compiled method records only that it takes a block. The Foundation's are declared already.
    """
    _bridge.declare_block(selector, types)


@extends("NSBlock")
class _Block:
    def __call__(self: Any, *arguments: Any) -> Any:
        return _bridge.call_block(self, arguments)
