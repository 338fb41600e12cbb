"""Every Objective-C protocol, by name: `objrt.protocols.NSCopying`."""

from typing import Any as _Any

from . import _bridge


def __getattr__(name: str) -> _Any:
    if (found := _bridge.find_protocol(name)) is None:
        raise AttributeError(f"there is no Objective-C protocol {name!r}", name=name)
    return found


def __dir__() -> list[str]:
    return list(_bridge.protocol_addresses())
