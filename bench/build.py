"""Measures clean builds of this checkout's last commit beside those of another revision.

Run it on a quiet machine. Each build is in a fresh clone, with that revision's own profiles.
"""

import argparse
import os
import subprocess
import tempfile
import time

from speed import ROOT

COMMANDS = {"test": ["cargo", "test"], "release": ["cargo", "build", "--release"]}


def measure(revision: str, command: list[str]) -> tuple[float, float]:
    """The CPU seconds and the wall seconds of `command`, with all that it starts."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "clone", "--quiet", ROOT, folder], check=True)
        for step in [["git", "checkout", "--quiet", revision], ["cargo", "fetch", "--quiet"]]:
            subprocess.run(step, cwd=folder, check=True)
        before, started = os.times(), time.perf_counter()
        subprocess.run([*command, "--locked", "--quiet"], cwd=folder, check=True)
        return sum(os.times()[2:4]) - sum(before[2:4]), time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", help="the revision to compare with, such as the last release")
    parser.add_argument("--only", choices=COMMANDS, action="append", help="run just this part")
    arguments = parser.parse_args()
    lines = []
    for name in arguments.only or COMMANDS:
        own, baseline = (measure(each, COMMANDS[name]) for each in ["HEAD", arguments.baseline])
        for kind, now, then in zip(["CPU", "wall"], own, baseline, strict=True):
            lines.append(f"{name}, {kind} seconds: {now:.0f} over {then:.0f} = {now / then:.2f}")
    print(*lines, sep="\n")


if __name__ == "__main__":
    main()
