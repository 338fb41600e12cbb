"""Times lsar on GCC's runtime, on objrt, and under objrt-trace, and takes its memory."""

import ctypes
import os
import subprocess
import sys
import time
import zipfile
from pathlib import Path

ROUNDS = 5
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
    archive, table = build / "bench/trace.zip", build / "bench/trace-table.txt"
    archive.parent.mkdir(exist_ok=True)
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    lsar = ["lsar", str(archive)]
    tracer = [str(build / "bin/objrt-trace"), "--output", str(table)]
    ways = {
        "GCC's runtime": (lsar, ""),
        "objrt": (lsar, str(build / "lib/objrt")),
        "--exceptions": ([*tracer, "--exceptions", "--", *lsar], ""),
        "--objects": ([*tracer, "--objects", "--", *lsar], ""),
        "--flame": ([tracer[0], "--flame", str(build / "bench/trace.svg"), "--", *lsar], ""),
        "--count": ([*tracer, "--count", "--", *lsar], ""),
    }

    for files in (2_000, 20_000):
        make_archive(archive, files)
        rounds = [[seconds(*way) * 1000 for way in ways.values()] for _ in range(ROUNDS)]
        times = list(map(min, zip(*rounds, strict=True)))
        calls = sum(int(line.split()[-3]) for line in table.read_text().splitlines()[1:])
        untraced_mib = peak_mib(*ways["objrt"])
        print(f"lsar on {files} files, {calls} calls, best of {ROUNDS}")
        print("                     ms  / GCC  / objrt  added MiB")
        for (name, way), taken in zip(ways.items(), times, strict=True):
            print(
                f"{name:15} {taken:7.0f} {taken / times[0]:6.2f} {taken / times[1]:8.2f}"
                f" {peak_mib(*way) - untraced_mib:10.1f}"
            )


main()
