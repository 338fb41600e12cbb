"""What Tab offers in the REPL."""

import builtins
import keyword
import re
from collections.abc import Iterable
from typing import Any

from . import _bridge

_SELECTOR = re.compile(r"""["']([-+*])\[(\S+) ([\w:]*)$""")
_CLASS = re.compile(r"""(?:["'][-+*]\[|instances\(["'])(\w*)$""")
# Only attributes and plain subscripts are evaluated, so no method is called.
_NAME = re.compile(r"""(?<![\w.])(?:((?!\d)\w+(?:\.\w+|\[[-\w'"]+\])*)\.)?(\w*)$""")


def _offers(text: str, namespace: dict[str, Any]) -> tuple[str, Iterable[str]]:
    if found := _SELECTOR.search(text):
        sign, name, stem = found.groups()
        cls = _bridge.find_class(name)
        sides = [side == "+" for side in "-+" if sign in (side, "*")]
        return stem, (it for side in sides for it in _bridge.methods(cls, side))
    if found := _CLASS.search(text):
        return found[1], _bridge.class_names()
    if not (found := _NAME.search(text)):
        return "", ()
    if found[1]:
        return found[2], dir(eval(found[1], namespace))
    return found[2], [*namespace, *vars(builtins), *keyword.kwlist]


def complete(text: str, namespace: dict[str, Any]) -> list[str]:
    """The word at the end of the text, and then each that it may become."""
    try:
        stem, offers = _offers(text, namespace)
        names = {it for it in offers if it.startswith(stem) and (stem or it[:1] != "_")}
    except Exception:  # noqa: BLE001
        return [""]
    return [stem, *sorted(names)]
