"""Makes an Objective-C class of a class statement."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from . import _bridge, _finalizers, _keys, _methods, _patches
from ._bridge import Selector
from ._selectors import declaration, install_selector, name_of

_Class = TypeVar("_Class", bound=type)


def _protocol_names(protocols: Iterable[Any]) -> Iterator[str]:
    addresses = _bridge.protocol_addresses()
    for protocol in protocols:
        if isinstance(protocol, _bridge.Proxy):
            address = _bridge.address(protocol)
            protocol = next((name for name, at in addresses.items() if at == address), protocol)
        if protocol not in addresses:
            raise ValueError(f"there is no Objective-C protocol {protocol!r}")
        yield protocol


def _prepare_for_super(base: type, selectors: Iterable[str]) -> None:
    """`super()` looks only in the dicts of classes, so the base's must have every method."""
    names = {name_of(selector): selector for selector in selectors}
    inherited = (item for each in reversed(base.__mro__) for item in vars(each).items())
    names |= {name: it.selector for name, it in inherited if isinstance(it, Selector)}
    for name, selector in names.items():
        present = declaration(base, name, NotImplemented)
        if name not in vars(base) and (present is NotImplemented or isinstance(present, Selector)):
            install_selector(base, name, selector, getattr(present, "function", None))


def _members_of(mixins: tuple[type, ...]) -> dict[str, Any]:
    classes = [it for each in mixins for it in each.__mro__[:-1]]
    return {key: it for each in reversed(classes) for key, it in vars(each).items()}


def define(
    name: str,
    bases: tuple[type, ...],
    namespace: dict[str, Any],
    protocols: Iterable[Any],
    create: Callable[[], _Class],
) -> _Class:
    """Checks the statement, has `create` make the Python class, and registers its mirror image."""
    supers = list(filter(_bridge.is_class, bases))
    if len(supers) != 1:
        raise TypeError(f"{name} must have exactly one Objective-C base, such as NSObject")
    if namespace.get("__slots__") is not None:
        raise TypeError(f"{name} cannot have __slots__: its attributes outlive each of its proxies")
    base, adopted = supers[0], list(_protocol_names(protocols))

    promised = _bridge.protocol_methods(base, adopted)
    known = _methods.types_by_selector(base, promised)
    existing = {(it, side) for side in (True, False) for it in _bridge.methods(base, side)}
    hidden = {name_of(selector) for selector, _ in existing}.union(*map(vars, base.__mro__))
    behind = _members_of(bases[bases.index(base) + 1 :])
    members = {key: it for key, it in behind.items() if key not in hidden}
    members |= _members_of(bases[: bases.index(base)]) | namespace
    named = {key: _methods.read(key, value, known) for key, value in members.items()}
    methods = [it for each in named.values() for it in each]
    for it in methods:
        # What overrides a function that Python calls directly is called so too.
        it.is_direct |= _patches.is_direct(base, it.name) and not _methods.marking(it.value)
    present = existing | {(it.selector, it.is_for_class) for it in methods}
    for selector, _, side, is_required in promised:
        if is_required and (selector, side) not in present:
            warnings.warn(f"{name} lacks {selector}, which a protocol requires", stacklevel=3)

    if members.keys() & {"dealloc", "__del__"}:
        namespace["__objrt_finalizes__"] = True
    if "__del__" in members:
        namespace["__del__"] = _finalizers.for_object(members["__del__"])
    _prepare_for_super(base, [selector for selector, _ in existing])
    cls = create()
    exported = [(it.selector, it.types, it.body, it.is_for_class) for it in methods]
    if "__objrt_present__" not in namespace:
        exported += _keys.methods_for(base, known, {it.selector for it in methods})
    _bridge.define_class(cls, name, base, exported, adopted)
    for key, definitions in named.items():
        if definitions:
            _patches.publish(cls, key, definitions)
    if "__objrt_finalizes__" in namespace and not hasattr(cls, "__objrt_finalizer__"):
        cls.__objrt_finalizer__ = _finalizers.watch(cls)  # type: ignore[attr-defined]
    return cls
