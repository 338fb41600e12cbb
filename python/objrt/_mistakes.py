"""Arguments that suit a method's types, and with which a Foundation would still go wrong in silence."""

from functools import partial
from typing import Any

from . import _bridge
from ._selectors import name_of, types_of


def _check_room(measure: str, unit: int, more: int, receiver: Any, arguments: Any) -> None:
    """For a method that copies out all that its receiver has."""
    if not _bridge.method_types(receiver, measure) or isinstance(arguments[0], _bridge.Pointer):
        return
    try:
        room = memoryview(arguments[0]).nbytes // unit
    except TypeError:
        room = len(arguments[0]) if isinstance(arguments[0], list | tuple) else 1
    if room < (needed := _bridge.send(receiver, measure) + more):
        raise ValueError(f"the method writes {needed} values, and there is room for {room}")


def _check_action(target: int | None, selector: int, receiver: Any, arguments: Any) -> None:
    """For a message that is sent later, when its failure would reach no caller."""
    sent_to, name = receiver if target is None else arguments[target], arguments[selector]
    sent_to = getattr(sent_to, "__objc__", sent_to)
    cls = sent_to if isinstance(sent_to, type) else type(sent_to)
    if not _bridge.is_class(cls):
        if hasattr(sent_to, "__dict__"):
            raise TypeError(f"a {cls.__name__} has no selectors: give its class the base NSObject")
    elif name is not None and not types_of(sent_to, name):
        bare = name_of(name).rstrip("_")
        near = (
            it for it in _bridge.methods(cls, cls is sent_to) if name_of(it).rstrip("_") == bare
        )
        hint = next((f". Did you mean {it!r}?" for it in near), "")
        raise AttributeError(f"{cls.__name__} has no method for the selector {name!r}{hint}")


def _check_comparison(collection: Any, arguments: Any) -> None:
    """An object's address would be taken for the order."""
    if not _bridge.method_types(collection, "objectEnumerator"):
        return
    first = _bridge.send(_bridge.send(collection, "objectEnumerator"), "nextObject", is_raw=True)
    if first is not None and (_bridge.method_types(first, str(arguments[0])) or "").startswith("@"):
        raise TypeError(f'{arguments[0]} must return an integer: give it @objrt.method("q@:@")')


for _selector, _measure in {
    "getBytes:": ("length", 1, 0),
    "getCharacters:": ("length", 2, 0),
    "getCString:": ("cStringLength", 1, 1),
    "getObjects:": ("count", 8, 0),
    "getIndexes:": ("length", 8, 0),
}.items():
    _bridge.precede(_selector, partial(_check_room, *_measure))

for _selector in [
    "scheduledTimerWithTimeInterval:target:selector:userInfo:repeats:",
    "timerWithTimeInterval:target:selector:userInfo:repeats:",
    "initWithFireDate:interval:target:selector:userInfo:repeats:",
    "initWithTarget:selector:object:",
]:
    _index = _selector.split(":").index("selector")
    _bridge.precede(_selector, partial(_check_action, _index - 1, _index))

_bridge.precede("detachNewThreadSelector:toTarget:withObject:", partial(_check_action, 1, 0))

for _selector in [
    "performSelector:withObject:afterDelay:",
    "performSelectorInBackground:withObject:",
    "performSelectorOnMainThread:withObject:waitUntilDone:",
    "performSelector:onThread:withObject:waitUntilDone:",
]:
    _bridge.precede(_selector, partial(_check_action, None, 0))

for _selector in (
    "sortedArrayUsingSelector:",
    "sortUsingSelector:",
    "keysSortedByValueUsingSelector:",
):
    _bridge.precede(_selector, _check_comparison)
