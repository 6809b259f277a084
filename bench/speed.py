"""Measures kriegbench's speed beside OpenSpiel's Kriegspiel, and its memory.

Run it from the checkout, with a Python that has `open_spiel`. Each ratio comes from measurements
that were taken one after the other, and the median of several such rounds is reported, so a noisy
machine slows both sides alike.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RANDOM = 'engine = [{ kind = "random", salt = [0, 1] }]'


@dataclass(frozen=True)
class Measurement:
    games: int
    attempts: int
    seconds: float
    peak_megabytes: float = 0.0

    @property
    def games_a_second(self) -> float:
        return self.games / self.seconds

    @property
    def attempts_a_second(self) -> float:
        return self.attempts / self.seconds


def particles(count: int) -> str:
    return f"engine = [{{ particles = {count}, salt = [0, 1] }}]"


def build() -> Path:
    command = ["cargo", "build", "--release", "--message-format=json-render-diagnostics"]
    output = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
    executables = (json.loads(line).get("executable") for line in output.splitlines())
    return Path(next(path for path in executables if path))


def peak_megabytes(pid: int) -> float:
    """The process's own high-water mark. `rusage` would start from that of this Python."""
    try:
        status = Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return 0.0
    marks = (line.split()[1] for line in status.splitlines() if line.startswith("VmHWM"))
    return int(next(marks, "0")) / 1024


def kriegbench(binary: Path, config: str, games: int, threads: int = 1) -> Measurement:
    """Times a whole `run`: start-up, the games, the journal on disk, and the tables."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "bench.toml")
        path.write_text(f"seed = 1\npairs = {games // 2}\n{config}\n")
        command = [binary, "run", path, "--out", Path(folder, "run"), "--threads", str(threads)]
        peak, started = 0.0, time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as run:
            while run.poll() is None:
                peak = max(peak, peak_megabytes(run.pid))
                time.sleep(0.01)
            seconds = time.perf_counter() - started
            if run.returncode != 0:
                sys.exit(f"kriegbench failed: {run.communicate()[1].decode()}")
        tables = json.loads(Path(folder, "run", "report.json").read_text())["variants"][0]
    return Measurement(tables["games"], tables["attempts"], seconds, peak)


def open_spiel(games: int) -> Measurement:
    """Times random games, each of which is played to its end inside C++."""
    import pyspiel

    game = pyspiel.load_game("kriegspiel")
    bots = [pyspiel.make_uniform_random_bot(player, player + 1) for player in range(2)]
    attempts, started = 0, time.perf_counter()
    for seed in range(games):
        state = game.new_initial_state()
        pyspiel.evaluate_bots(state, bots, seed)
        attempts += state.move_number()
    return Measurement(games, attempts, time.perf_counter() - started)


def show(title: str, values: list[float], decimals: int = 2) -> None:
    middle, least, most = statistics.median(values), min(values), max(values)
    spread = f"({least:,.{decimals}f} to {most:,.{decimals}f})"
    print(f"{title:<60}{middle:>14,.{decimals}f}  {spread}", flush=True)


def referee(binary: Path, rounds: int) -> None:
    pairs = [(kriegbench(binary, RANDOM, 40_000), open_spiel(600)) for _ in range(rounds)]
    show("random games, attempts a second: kriegbench", [a.attempts_a_second for a, _ in pairs], 0)
    show("random games, attempts a second: OpenSpiel", [b.attempts_a_second for _, b in pairs], 0)
    show("  ratio", [a.attempts_a_second / b.attempts_a_second for a, b in pairs], 1)


def engine(binary: Path, rounds: int) -> None:
    pairs = [(kriegbench(binary, particles(64), 400), open_spiel(600)) for _ in range(rounds)]
    show("games a second: 64 particles against 64", [a.games_a_second for a, _ in pairs], 0)
    show("games a second: OpenSpiel at random", [b.games_a_second for _, b in pairs], 0)
    show("  ratio", [a.games_a_second / b.games_a_second for a, b in pairs])


def scaling(binary: Path, rounds: int) -> None:
    for count, games in [(64, 400), (256, 120), (1024, 40), (4096, 12), (16_384, 4)]:
        runs = [kriegbench(binary, particles(count), games) for _ in range(rounds)]
        costs = [1e9 / run.attempts_a_second / count for run in runs]
        show(f"nanoseconds an attempt and particle: {count:,} particles", costs, 0)


def threads(binary: Path, rounds: int) -> None:
    def pace(count: int) -> float:
        return kriegbench(binary, particles(64), 1000, count).games_a_second

    show("two threads over one, 64 particles", [pace(2) / pace(1) for _ in range(rounds)])


def memory(binary: Path, _rounds: int) -> None:
    config = f"rules = {{ max_plies = 20 }}\n{RANDOM}"
    for games in [100_000, 1_000_000]:
        peak = kriegbench(binary, config, games, threads=2).peak_megabytes
        show(f"peak memory in MB: {games:,} random games of 20 plies", [peak], 1)


PARTS: dict[str, Callable[[Path, int], None]] = {
    part.__name__: part for part in [referee, engine, scaling, threads, memory]
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="run just this part")
    parser.add_argument("--rounds", type=int, default=5, help="measurements of each figure")
    arguments = parser.parse_args()
    binary = build()
    print(f"Medians of {arguments.rounds} rounds, with their range, on {os.cpu_count()} cores")
    try:
        for name in arguments.only or PARTS:
            PARTS[name](binary, arguments.rounds)
    except ModuleNotFoundError:
        sys.exit("OpenSpiel is missing: pip install open_spiel")


if __name__ == "__main__":
    main()
