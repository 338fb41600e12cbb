"""Runs each phase on each runtime in turn, and prints the best: phases.py PROGRAM LIBDIR..."""

import os
import subprocess
import sys

PHASES = ["posting", "querying", "archiving", "auditing"]
ROUNDS = 5


def run(program: str, phase: str, library_path: str) -> tuple[float, float, int]:
    """Milliseconds, the peak memory in MiB, and the checksum."""
    environment = {**os.environ, "LD_LIBRARY_PATH": library_path}
    with subprocess.Popen([program, phase], env=environment, stdout=subprocess.PIPE) as process:
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit(f"{program} {phase} failed with LD_LIBRARY_PATH={library_path}")
        milliseconds, checksum = process.communicate()[0].split()
    return float(milliseconds), usage.ru_maxrss / 1024, int(checksum)


def main() -> None:
    program, *libraries = sys.argv[1:]
    columns = ["objrt ms", "MiB", "peer ms", "MiB", "time", "memory"]
    print(f"{'':12}" + "".join(f"{name:>10}" for name in columns[: 4 * len(libraries) - 2]))
    for phase in PHASES:
        rounds = [[run(program, phase, path) for path in libraries] for _ in range(ROUNDS)]
        if len({checksum for runs in rounds for *_, checksum in runs}) != 1:
            sys.exit(f"{phase}: the runs disagree on the result")
        of_each = zip(*rounds, strict=True)
        figures = [min(one[index] for one in runs) for runs in of_each for index in (0, 1)]
        figures += [ours / theirs for ours, theirs in zip(figures[:2], figures[2:], strict=False)]
        print(f"{phase:12}" + "".join(f"{figure:10.2f}" for figure in figures))


if __name__ == "__main__":
    main()
