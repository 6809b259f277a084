"""Measures what large runs cost: memory, reads of the journal, serial work, and time to stop.

Run it on Linux from the checkout. `--baseline` names another build of kriegbench, such as the last
release, which is then measured right after this one.
"""

import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from speed import RANDOM, ROOT, build, parser_of, peak_megabytes

LARGE_FIELD = f"""
seed = 1
pairs = 1
rules.max_plies = 2
engine = [{{ kind = "random", salt = {list(range(1000))} }}]
"""
MILLION = """
seed = 5
pairs = 83334
rules.max_plies = 120
engine = [
    { name = "a", kind = "recapture" }, { name = "b", kind = "recapture", salt = 1 },
    { name = "c", kind = "random" }, { name = "d", kind = "random", salt = 1 },
]
"""


@dataclass(frozen=True)
class Usage:
    exit_code: int
    seconds: float
    cpu_seconds: float
    main_thread_seconds: float
    peak_megabytes: float
    bytes_read: int


def measure(command: list[object], folder: Path) -> Usage:
    """Runs a command to its end, and reads its counters before it is reaped."""
    peak, started = 0.0, time.perf_counter()
    quiet = subprocess.DEVNULL
    with subprocess.Popen(list(map(str, command)), cwd=folder, stdout=quiet, stderr=quiet) as run:
        while not os.waitid(os.P_PID, run.pid, os.WEXITED | os.WNOWAIT | os.WNOHANG):
            peak = max(peak, peak_megabytes(run.pid))
            time.sleep(0.005)
        seconds = time.perf_counter() - started
        process = Path(f"/proc/{run.pid}")
        ticks = (process / "stat").read_text().rpartition(")")[2].split()[11:13]
        nanoseconds = (process / f"task/{run.pid}/schedstat").read_text().split()[0]
        bytes_read = (process / "io").read_text().split()[1]
    cpu_seconds = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
    main_thread_seconds = int(nanoseconds) / 1e9
    return Usage(run.returncode, seconds, cpu_seconds, main_thread_seconds, peak, int(bytes_read))


def succeed(command: list[object], folder: Path) -> Usage:
    usage = measure(command, folder)
    if usage.exit_code != 0:
        raise RuntimeError(f"{command[1]} exited with {usage.exit_code}")
    return usage


def show(title: str, figure: str) -> None:
    print(f"  {title:<64}{figure:>24}", flush=True)


def show_cost(title: str, usage: Usage) -> None:
    show(title, f"{usage.cpu_seconds:.1f} CPU s, {usage.peak_megabytes:,.0f} MB")


def engines(binary: Path, folder: Path) -> None:
    (folder / "field.toml").write_text(LARGE_FIELD)
    show_cost("1,000 engines, 999,000 games", succeed([binary, "run", "field.toml"], folder))


def rate(binary: Path, folder: Path) -> None:
    """A site's games: players of all strengths, paired at random."""
    rng = random.Random(1)
    ratings = [rng.gauss(0, 200) for _ in range(5000)]
    with (folder / "site.pgn").open("w") as file:
        for _ in range(1_000_000):
            white, black = rng.sample(range(len(ratings)), 2)
            chance = 1 / (1 + 10 ** ((ratings[black] - ratings[white]) / 400))
            points = (rng.random() < chance) + (rng.random() < chance)
            result = ["0-1", "1/2-1/2", "1-0"][points]
            file.write(f'[White "p{white}"]\n[Black "p{black}"]\n[Result "{result}"]\n\n')
            file.write(f"1. e4 e5 2. Nf3 Nc6 {result}\n\n")
    show_cost("rate, 5,000 players, 1,000,000 games", succeed([binary, "rate", "site.pgn"], folder))


def journal(binary: Path, folder: Path) -> None:
    (folder / "long.toml").write_text(f"seed = 1\npairs = 10000\n{RANDOM}\n")
    for title in ["a new run", "the same run again"]:
        usage = succeed([binary, "run", "long.toml", "--out", "long"], folder)
        size = (folder / "long/journal.tsv").stat().st_size
        show(f"bytes read over the journal's size: {title}", f"{usage.bytes_read / size:.2f}")


def serial(binary: Path, folder: Path) -> None:
    """All that happens in order happens on the main thread, and workers only play and format."""
    flags = ["-engine", "name=a", "-engine", "name=b", "-each", f"cmd={binary}"]
    flags += ["args=engine particles=64", "-variant", "kriegspiel", "-rounds", "1000"]
    flags += ["-concurrency", "2", "-srand", "1", "-pgnout", "file=match.pgn"]
    before = os.times()
    usage = succeed([binary, "match", *flags], folder)
    after = os.times()
    with_engines = sum(after[2:4]) - sum(before[2:4])
    share = usage.main_thread_seconds / with_engines
    show("main thread's share of the CPU: match -pgnout, 64 particles", f"{share:.2%}")

    usage = succeed([binary, "calibrate", ROOT / "configs/calibrate.toml"], folder)
    share = usage.main_thread_seconds / usage.cpu_seconds
    show("main thread's share of the CPU: the sample calibration", f"{share:.2%}")


def interruption(binary: Path, folder: Path) -> None:
    """Sends Ctrl-C later and later into a large run and its resumptions, to meet each phase."""
    (folder / "field.toml").write_text(LARGE_FIELD)
    waits = []
    quiet = subprocess.DEVNULL
    for step in range(1, 40):
        command = [str(binary), "run", "field.toml"]
        with subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet) as run:
            time.sleep(0.05 * 1.3**step)
            if run.poll() is not None:
                break
            run.send_signal(signal.SIGINT)
            sent = time.perf_counter()
        waits.append(time.perf_counter() - sent)
    show(f"longest time from a signal to the exit, of {len(waits)}", f"{max(waits):.2f} s")


def games(binary: Path, folder: Path) -> None:
    """Each command takes turns with `report`, and its best of three counts."""
    (folder / "million.toml").write_text(MILLION)
    succeed([binary, "run", "million.toml", "--out", "million"], folder)
    size = (folder / "million/report.html").stat().st_size
    show("report.html of a million games", f"{size / 1e6:.2f} MB")
    losses = "--engine=a --result=loss"
    for flags in [
        losses,
        f"{losses} --format=csv",
        f"{losses} --format=json",
        f"{losses} --format=html",
        "--sort=plies",
        "--sort=upset",
        "--format=csv",
        "--event=double_check",
    ]:
        commands: list[list[object]] = [["report", "million"], ["games", "million", *flags.split()]]
        rounds = [[succeed([binary, *each], folder) for each in commands] for _ in range(3)]
        report, own = (min(turn[at].seconds for turn in rounds) for at in range(2))
        megabytes = max(turn[1].peak_megabytes for turn in rounds)
        show(f"games {flags}, over report", f"{own / report:.2f}, {megabytes:,.0f} MB")


PARTS: dict[str, Callable[[Path, Path], None]] = {
    part.__name__: part for part in [engines, rate, journal, serial, interruption, games]
}


def main() -> None:
    parser = parser_of(__doc__, PARTS)
    parser.add_argument("--baseline", type=Path, help="another kriegbench to measure beside it")
    arguments = parser.parse_args()
    binary = (arguments.binary or build()).resolve()
    for name in arguments.only or PARTS:
        print(name)
        with tempfile.TemporaryDirectory() as folder:
            try:
                PARTS[name](binary, Path(folder))
            except RuntimeError as error:
                sys.exit(str(error))
        # Another build may do its serial work on other threads.
        if arguments.baseline and name != "serial":
            print(f"{name}, baseline")
            with tempfile.TemporaryDirectory() as folder:
                try:
                    PARTS[name](arguments.baseline.resolve(), Path(folder))
                except RuntimeError as error:
                    show(str(error), "")


if __name__ == "__main__":
    main()
