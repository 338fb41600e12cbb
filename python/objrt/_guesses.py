"""The types of a method that nothing declares."""

import re

from . import _bridge

# From the narrowest.
_INTEGERS = "BcCsSiIlLqQ"
# An accessor or a single word is as likely to be the user's own as a library's.
_COMMON_NAME = re.compile(r"[^:]*|set[^:]*:|[a-z]*:")


def _agreed(encodings: tuple[str, ...], is_result: bool) -> str | None:
    """One type that suits the callers of all these, if there is one."""
    bare = {it.lstrip("rnNoORV") for it in encodings}
    if bare <= set(_INTEGERS):
        # A register holds each, with a narrow value in its low bits.
        return (max if is_result else min)(bare, key=_INTEGERS.index)
    if all(it.startswith("^") for it in bare):
        return max(bare, key=len)
    return bare.pop() if len(bare) == 1 else None


def guess_types(selector: str) -> str:
    """Objects alone, unless compiled code agrees on others, as for an informal protocol."""
    objects = ["@"] * (1 + selector.count(":"))
    known = [] if _COMMON_NAME.fullmatch(selector) else _bridge.known_types(selector)
    try:
        columns = list(zip(*map(_bridge.split_types, known)))
    except ValueError:
        columns = []
    agreed = [_agreed(column, index == 0) or "@" for index, column in enumerate(columns)]
    result, *arguments = agreed if len(agreed) == len(objects) else objects
    return "".join([result, "@:", *arguments])
