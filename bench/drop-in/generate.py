"""Writes the benchmark's inputs into a folder: generate.py FOLDER."""

import plistlib
import sys
import zipfile
from pathlib import Path

RECORDS = 20_000


def record(n: int) -> dict[str, object]:
    return {
        "name": f"item {n}",
        "size": n * 7,
        "tags": [f"tag{n % 13}", f"group{n % 101}"],
        "owner": {"user": f"user{n % 50}", "share": n / 8},
    }


def text_record(n: int) -> str:
    return (
        f'{{ name = "item {n}"; size = {n * 7}; tags = (tag{n % 13}, group{n % 101}); '
        f"owner = {{ user = user{n % 50}; share = {n / 8}; }}; }}"
    )


def main() -> None:
    folder = Path(sys.argv[1])
    (folder / "xml.plist").write_bytes(plistlib.dumps([record(n) for n in range(RECORDS)]))
    records = ",\n".join(text_record(n) for n in range(RECORDS * 5))
    (folder / "text.plist").write_text(f"({records})")
    (folder / "tiny.plist").write_text("{ key = value; }")
    with zipfile.ZipFile(folder / "many.zip", "w") as archive:
        for n in range(RECORDS):
            archive.writestr(f"folder{n % 100}/file{n}.txt", f"contents {n}\n")


if __name__ == "__main__":
    main()
