"""Times lsar on GCC's runtime, on objrt, and under `objrt-trace --count`, and takes its memory."""

import ctypes
import os
import subprocess
import sys
import time
import zipfile
from pathlib import Path

ROUNDS = 7
PR_SET_CHILD_SUBREAPER = 36


def make_archive(path: Path, files: int) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for index in range(files):
            archive.writestr(f"folder{index % 100}/file{index}.txt", f"{index}\n")


def seconds(command: list[str], libraries: str) -> float:
    start = time.perf_counter()
    subprocess.run(
        command,
        env={**os.environ, "LD_LIBRARY_PATH": libraries},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        check=True,
    )
    return time.perf_counter() - start


def peak_mib(command: list[str], libraries: str) -> float:
    """The largest resident set of the command or a child. A small process starts it, since the
    kernel counts the memory of the process that was replaced."""
    shell = ["sh", "-c", '"$@" >/dev/null 2>&1 & echo $!', "-", *command]
    started = subprocess.check_output(shell, env={**os.environ, "LD_LIBRARY_PATH": libraries})
    return os.wait4(int(started), 0)[2].ru_maxrss / 1024


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    archive, table = build / "bench/trace.zip", build / "bench/trace-count.txt"
    archive.parent.mkdir(exist_ok=True)
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    lsar = ["lsar", str(archive)]
    count = [str(build / "bin/objrt-trace"), "--count", "--output", str(table), "--", *lsar]
    ways = [(lsar, ""), (lsar, str(build / "lib/objrt")), (count, "")]

    print(f"lsar under objrt-trace --count, best of {ROUNDS}")
    print(" files      calls  GCC ms  objrt ms  traced ms  / GCC  / objrt  added MiB")
    for files in (2_000, 20_000):
        make_archive(archive, files)
        rounds = [[seconds(*way) * 1000 for way in ways] for _ in range(ROUNDS)]
        gcc, objrt, traced = map(min, zip(*rounds, strict=True))
        calls = sum(int(line.split()[-3]) for line in table.read_text().splitlines()[1:])
        added = peak_mib(*ways[2]) - peak_mib(*ways[1])
        print(
            f"{files:6} {calls:10} {gcc:7.0f} {objrt:9.0f} {traced:10.0f}"
            f" {traced / gcc:6.2f} {traced / objrt:8.2f} {added:10.1f}"
        )


main()
