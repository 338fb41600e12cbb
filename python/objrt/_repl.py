"""Gathers lines into statements, and runs them."""

import codeop
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from types import CodeType

_FILE = "<stdin>"
_PACKAGE = os.path.dirname(__file__) + os.sep


def show(error: BaseException) -> None:
    """Prints a traceback with the user's frames alone."""
    report = traceback.TracebackException.from_exception(error)
    frames = [it for it in report.stack if not it.filename.startswith(_PACKAGE)]
    report.stack[:] = [it for it in frames if it.filename != codeop.__file__]
    print("".join(report.format()), end="", file=sys.stderr)


def _compile(lines: list[str]) -> CodeType | None:
    """None if more must follow."""
    return codeop.compile_command("\n".join(lines), _FILE)


def _ends_before(lines: list[str], line: str) -> bool:
    """As in a file, a line at the margin ends a block with no blank line between."""
    if not lines or not line[:1].strip():
        return False
    try:
        _compile([*lines, line])
    except SyntaxError:
        try:
            return _compile([*lines, ""]) is not None
        except SyntaxError:
            pass
    return False


def statements(ask: Callable[[str], str | None]) -> Iterator[CodeType]:
    """Each statement of the input. `ask` takes a prompt, and gives a line or None at the end."""
    lines: list[str] = []
    while True:
        try:
            if (line := ask("... " if lines else ">>> ")) is None:
                break
            if _ends_before(lines, line) and (code := _compile([*lines, ""])):
                lines = []
                yield code
            lines.append(line)
            if code := _compile(lines):
                lines = []
                yield code
        except KeyboardInterrupt:
            lines = []
        except Exception as error:  # noqa: BLE001
            lines = []
            show(error)
    try:
        if lines:
            yield compile("\n".join([*lines, ""]), _FILE, "single")
    except SyntaxError as error:
        show(error)
