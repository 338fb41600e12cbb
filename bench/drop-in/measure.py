"""Runs each job on both runtimes in turn, and prints the best of each: measure.py LIBDIR FOLDER."""

import os
import sys
import time

JOBS = [
    ("plparse, 20,000 XML records", ["plparse", "xml.plist"], b"an array", 9),
    ("plparse, 100,000 text records", ["plparse", "text.plist"], b"an array", 9),
    ("lsar, 20,000 files", ["lsar", "many.zip"], b"file19999.txt", 9),
    ("start-up (plparse, one key)", ["plparse", "tiny.plist"], b"a dictionary", 60),
]


def run(command: list[str], expected: bytes, library_path: str) -> tuple[float, float]:
    """Milliseconds, and the peak memory in MiB."""
    environment = {**os.environ, "HOME": os.getcwd(), "LD_LIBRARY_PATH": library_path}
    with open("output", "w+b") as output:
        redirect = [(os.POSIX_SPAWN_DUP2, output.fileno(), stream) for stream in (1, 2)]
        start = time.perf_counter()
        process = os.posix_spawnp(command[0], command, environment, file_actions=redirect)
        _, status, usage = os.wait4(process, 0)
        elapsed = time.perf_counter() - start
        output.seek(0)
        if status != 0 or expected not in output.read():
            sys.exit(f"{' '.join(command)} failed with LD_LIBRARY_PATH={library_path}")
    return elapsed * 1000, usage.ru_maxrss / 1024


def main() -> None:
    library, folder = sys.argv[1:]
    os.chdir(folder)
    print(f"{'':30}{'GCC ms':>9}{'objrt':>9}{'ratio':>7}{'GCC MiB':>10}{'objrt':>8}{'ratio':>7}")
    for name, command, expected, rounds in JOBS:
        runs = [run(command, expected, "") + run(command, expected, library) for _ in range(rounds)]
        their_time, their_memory, our_time, our_memory = map(min, zip(*runs, strict=True))
        print(
            f"{name:30}{their_time:9.1f}{our_time:9.1f}{our_time / their_time:7.2f}"
            f"{their_memory:10.1f}{our_memory:8.1f}{our_memory / their_memory:7.2f}"
        )


if __name__ == "__main__":
    main()
