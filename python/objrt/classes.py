"""Every Objective-C class, by name: `objrt.classes.NSObject`, or `from objrt.classes import ...`."""

from typing import TYPE_CHECKING
from typing import Any as _Any

from . import _bridge

if TYPE_CHECKING:
    from ._objects import Object as _Object

    # Through `Any`, a checker allows every method, also of `super()`.
    class NSObject(_Object, _Any): ...  # type: ignore[misc]
else:
    # Otherwise `help` would spend a minute on describing every class.
    __all__ = []


def __getattr__(name: str) -> _Any:
    if (found := _bridge.find_class(name)) is None:
        hint = "" if _bridge.find_class("NSArray") else " (no Foundation is loaded)"
        raise AttributeError(f"there is no Objective-C class {name!r}{hint}", name=name)
    return found


def __dir__() -> list[str]:
    return _bridge.class_names()
