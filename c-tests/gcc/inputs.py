"""Writes archives and property lists, good and damaged, into a folder: inputs.py FOLDER."""

import io
import plistlib
import random
import sys
import tarfile
import zipfile
from pathlib import Path

FILES = {f"dir{n % 3}/fïle {n}.txt": f"line {n}\n".encode() * n * 40 for n in range(12)}
PLIST = {
    "name": 'a "quoted" <word> & more',
    "numbers": [1, -2, 2.5, True],
    "nested": {"data": b"\x00\x01\xff", "empty": []},
}


def zipped(method: int) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, contents in FILES.items():
            archive.writestr(zipfile.ZipInfo(name, (2020, 1, 2, 3, 4, 6)), contents, method)
    return buffer.getvalue()


def tarred() -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:xz") as archive:
        for name, contents in FILES.items():
            member = tarfile.TarInfo(name)
            member.size = len(contents)
            archive.addfile(member, io.BytesIO(contents))
    return buffer.getvalue()


def garbled(contents: bytes) -> bytes:
    """Changes some bytes, but not the first few, by which the format is recognized."""
    dice, result = random.Random(1), bytearray(contents)
    for _ in range(8):
        result[dice.randrange(40, len(result) * 2 // 3)] ^= 0x55
    return bytes(result)


def main() -> None:
    folder = Path(sys.argv[1])
    good = {
        "deflate.zip": zipped(zipfile.ZIP_DEFLATED),
        "bzip2.zip": zipped(zipfile.ZIP_BZIP2),
        "files.tar.xz": tarred(),
        "xml.plist": plistlib.dumps(PLIST),
        "text.plist": b'{ name = "a word"; list = (1, 2, <0001ff>); nested = { key = value; }; }',
    }
    for name, contents in good.items():
        (folder / name).write_bytes(contents)
        (folder / f"cut-{name}").write_bytes(contents[: len(contents) // 3])
        (folder / f"garbled-{name}").write_bytes(garbled(contents))
    (folder / "empty.zip").write_bytes(b"")


if __name__ == "__main__":
    main()
