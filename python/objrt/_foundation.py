"""Loads GNUstep Base, and declares what its encodings leave out."""

import ctypes
import ctypes.util
import os
import shutil
import subprocess
from pathlib import Path

from ._blocks import declare_block
from ._c_values import struct
from ._library import find_loaded
from ._values import has_foundation


def _library_in(folders: list[Path]) -> Path | None:
    found = (path for folder in folders for path in sorted(folder.glob("libgnustep-base.so*")))
    return next(found, None)


def _library_of(config: str | Path) -> Path | None:
    folders = (
        subprocess.check_output([config, f"--variable=GNUSTEP_{domain}_LIBRARIES"], text=True)
        for domain in ("LOCAL", "SYSTEM")
    )
    return _library_in([Path(folder.rstrip("\n")) for folder in folders])


def _find(path: Path | None) -> str | Path:
    if path is None:
        config = shutil.which("gnustep-config")
        found = config and _library_of(config) or ctypes.util.find_library("gnustep-base")
        if not found:
            raise ImportError("no GNUstep Base: install the Debian package gnustep-base-runtime")
        return found
    if not path.is_dir():
        return path.absolute()
    config_path = path / "bin" / "gnustep-config"
    if not (library := _library_of(config_path) if config_path.exists() else _library_in([path])):
        raise ImportError(f"there is no GNUstep Base in {path}")
    return library


def load_foundation(path: str | os.PathLike[str] | None = None) -> None:
    """Loads GNUstep Base. Then numbers, `bytes`, lists, dicts and sets convert, as `str` does.

    `path` is the library, its folder, or a prefix such as `build/gnustep`. By default it is the
    Base of the first `gnustep-config` in `PATH`, or else the system's. Call this before you look
    up `NSObject`, since Base has its own. Raises ImportError if there is no such Base.
    """
    if path is None and has_foundation():
        return
    library = _find(None if path is None else Path(path))
    if has_foundation() and not find_loaded(library):
        raise ImportError(f"cannot load {library}: the process has another Foundation")
    try:
        ctypes.CDLL(str(library), os.RTLD_GLOBAL)
    except OSError as error:
        raise ImportError(str(error)) from None
    if not has_foundation():
        raise ImportError(f"{library} is not a Foundation")


for _tags, _fields in {
    "_NSRange": "location length",
    "_NSPoint CGPoint": "x y",
    "_NSSize CGSize": "width height",
    "_NSRect CGRect": "origin size",
}.items():
    for _tag in _tags.split():
        struct(_tag, _fields)

for _types, _selectors in {
    "v@?": """
        addOperationWithBlock: blockOperationWithBlock: addExecutionBlock: setCompletionBlock:
        detachNewThreadWithBlock: performBlock:""",
    "v@?@": """
        addObserverForName:object:queue:usingBlock: timerWithTimeInterval:repeats:block:
        scheduledTimerWithTimeInterval:repeats:block: initWithFireDate:interval:repeats:block:
        setTerminationHandler:""",
    "q@?@@": """
        sortedArrayUsingComparator: sortedArrayWithOptions:usingComparator: sortUsingComparator:
        sortWithOptions:usingComparator: keysSortedByValueUsingComparator:
        keysSortedByValueWithOptions:usingComparator: sortDescriptorWithKey:ascending:comparator:
        initWithKey:ascending:comparator: indexOfObject:inSortedRange:options:usingComparator:""",
    "v@?@Q^c": """
        enumerateObjectsUsingBlock: enumerateObjectsWithOptions:usingBlock:
        enumerateObjectsAtIndexes:options:usingBlock:
        enumerateMatchesInString:options:range:usingBlock:""",
    "c@?@Q^c": """
        indexOfObjectPassingTest: indexOfObjectWithOptions:passingTest:
        indexOfObjectAtIndexes:options:passingTest: indexesOfObjectsPassingTest:
        indexesOfObjectsWithOptions:passingTest: indexesOfObjectsAtIndexes:options:passingTest:""",
    "v@?@@^c": "enumerateKeysAndObjectsUsingBlock: enumerateKeysAndObjectsWithOptions:usingBlock:",
    "c@?@@^c": "keysOfEntriesPassingTest: keysOfEntriesWithOptions:passingTest:",
    "c@?@^c": "objectsPassingTest: objectsWithOptions:passingTest:",
    "c@?@@": """
        predicateWithBlock: enumeratorAtURL:includingPropertiesForKeys:options:errorHandler:""",
    "v@?Q^c": """
        enumerateIndexesUsingBlock: enumerateIndexesWithOptions:usingBlock:
        enumerateIndexesInRange:options:usingBlock:""",
    "v@?@^c": "enumerateLinesUsingBlock:",
    "v@?@{_NSRange=QQ}{_NSRange=QQ}^c": "enumerateSubstringsInRange:options:usingBlock:",
}.items():
    for _selector in _selectors.split():
        declare_block(_selector, _types)
