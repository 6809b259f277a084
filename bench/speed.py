"""Measures kriegbench's speed beside its peers, and its memory.

Run it on Linux from the checkout, with a Python that has `open_spiel`, `chess`, `kriegspiel` and
this project's wheel, and with `fastchess` and `stockfish` on PATH. Each ratio comes from
measurements that were taken one after the other, and the median of several such rounds is reported,
so a noisy machine slows both alike.

`--baseline` names another build of kriegbench, which then takes the place of each peer.
"""

import argparse
import csv
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RANDOM = 'engine = [{ kind = "random", salt = [0, 1] }]'


@dataclass(frozen=True)
class Bench:
    binary: Path
    baseline: Path | None
    rounds: int

    def compare(
        self,
        titles: list[str],
        measure: Callable[[Path], list[float]],
        peer: str,
        measure_peer: Callable[[], list[float]],
    ) -> None:
        """Shows a figure for each title: ours, the baseline's or else the peer's, and the ratio."""
        if self.baseline:
            peer, measure_peer = "baseline", partial(measure, self.baseline)
        rounds = [(measure(self.binary), measure_peer()) for _ in range(self.rounds)]
        for index, title in enumerate(titles):
            show(f"{title}: kriegbench", [ours[index] for ours, _ in rounds])
            show(f"{title}: {peer}", [theirs[index] for _, theirs in rounds])
            show("  ratio", [ours[index] / theirs[index] for ours, theirs in rounds], 3)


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


def parser_of(description: str | None, parts: Collection[str]) -> argparse.ArgumentParser:
    """The flags that all benchmarks have."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--only", choices=parts, action="append", help="run just this part")
    parser.add_argument("--binary", type=Path, help="kriegbench (default: build this checkout)")
    return parser


def run_parts(description: str | None, parts: Mapping[str, Callable[[Path], None]]) -> None:
    arguments = parser_of(description, parts).parse_args()
    binary = (arguments.binary or build()).resolve()
    for name in arguments.only or parts:
        parts[name](binary)


def peak_megabytes(pid: int) -> float:
    """The process's own high-water mark. `rusage` would start from that of this Python."""
    try:
        status = Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return 0.0
    marks = (line.split()[1] for line in status.splitlines() if line.startswith("VmHWM"))
    return int(next(marks, "0")) / 1024


def seconds_and_peak(command: list[str]) -> tuple[float, float]:
    """Runs a kriegbench command. Returns its wall time and its peak memory in megabytes."""
    peak, started = 0.0, time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as run:
        while run.poll() is None:
            peak = max(peak, peak_megabytes(run.pid))
            time.sleep(0.01)
        seconds = time.perf_counter() - started
        if run.returncode != 0:
            sys.exit(f"kriegbench failed: {run.communicate()[1].decode()}")
    return seconds, peak


def kriegbench(binary: Path, config: str, games: int, threads: int = 1) -> Measurement:
    """Times a whole `run`: start-up, the games, the journal on disk, and the tables."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "bench.toml")
        path.write_text(f"seed = 1\npairs = {games // 2}\n{config}\n")
        command = [str(binary), "run", str(path), f"--out={folder}/run", f"--threads={threads}"]
        seconds, peak = seconds_and_peak(command)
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
    print(f"{title:<68}{middle:>14,.{decimals}f}  {spread}", flush=True)


def referee(bench: Bench) -> None:
    bench.compare(
        ["random games, attempts a second"],
        lambda binary: [kriegbench(binary, RANDOM, 40_000).attempts_a_second],
        "OpenSpiel",
        lambda: [open_spiel(600).attempts_a_second],
    )


def engine(bench: Bench) -> None:
    bench.compare(
        ["64 particles against 64, games a second"],
        lambda binary: [kriegbench(binary, particles(64), 400).games_a_second],
        "OpenSpiel at random",
        lambda: [open_spiel(600).games_a_second],
    )


def scaling(bench: Bench) -> None:
    for count, games in [(64, 400), (256, 120), (1024, 40), (4096, 12), (16_384, 4)]:
        runs = [kriegbench(bench.binary, particles(count), games) for _ in range(bench.rounds)]
        costs = [1e9 / run.attempts_a_second / count for run in runs]
        show(f"nanoseconds an attempt and particle: {count:,} particles", costs, 0)


def threads(bench: Bench) -> None:
    def gain(binary: Path) -> float:
        two, one = (kriegbench(binary, particles(64), 1000, count) for count in [2, 1])
        return two.games_a_second / one.games_a_second

    builds = [bench.binary, bench.baseline] if bench.baseline else [bench.binary]
    rounds = [list(map(gain, builds)) for _ in range(bench.rounds)]
    for name, gains in zip(["kriegbench", "baseline"], zip(*rounds, strict=True), strict=False):
        show(f"two threads over one, 64 particles: {name}", list(gains))


def memory(bench: Bench) -> None:
    config = f"rules = {{ max_plies = 20 }}\n{RANDOM}"
    for games in [100_000, 1_000_000]:
        peak = kriegbench(bench.binary, config, games, threads=2).peak_megabytes
        show(f"peak memory in MB: {games:,} random games of 20 plies", [peak], 1)


def output(*command: object) -> bytes:
    return subprocess.run(list(map(str, command)), check=True, capture_output=True).stdout


def played_pgn(binary: Path, folder: str, config: str) -> bytes:
    Path(folder, "games.toml").write_text(f"seed = 1\nvariants = ['orthodox']\n{config}\n")
    output(binary, "run", Path(folder, "games.toml"), "--out", Path(folder, "games"))
    return output(binary, "export", Path(folder, "games"), "pgn")


def write_book(binary: Path, folder: str, positions: int, copies: int = 1) -> None:
    openings = played_pgn(binary, folder, f"pairs = {positions}\nrules.max_plies = 8\n{RANDOM}")
    Path(folder, "openings.pgn").write_bytes(openings)
    fens = output(binary, "convert", Path(folder, "openings.pgn"), "--to", "fen").splitlines()
    Path(folder, "book.epd").write_bytes(b"".join(fen + b"\n" for fen in fens[::2]) * copies)


def pinned_match(runner: list[str], folder: str) -> list[float]:
    """The runner's own microseconds of CPU a ply, and the games a second, all on one core."""
    flags = "-engine name=a -engine name=b -each cmd=stockfish depth=1 option.Hash=1 -rounds 150"
    flags += " -repeat -concurrency 1 -openings file=book.epd format=epd order=sequential"
    flags += " -pgnout file=match.pgn append=false"
    started = time.perf_counter()
    command = ["taskset", "--cpu-list", "0", *runner, *flags.split()]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as run:
        # Until it is reaped, its own time can be read apart from that of its engines.
        os.waitid(os.P_PID, run.pid, os.WEXITED | os.WNOWAIT)
        seconds = time.perf_counter() - started
        ticks = Path(f"/proc/{run.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    if run.returncode != 0:
        sys.exit(f"{runner[0]} failed with exit code {run.returncode}")
    plies = re.findall(r'PlyCount "(\d+)"', Path(folder, "match.pgn").read_text())
    own_seconds = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
    return [1e6 * own_seconds / sum(map(int, plies)), len(plies) / seconds]


def runner(bench: Bench) -> None:
    programs = ["stockfish"] if bench.baseline else ["fastchess", "stockfish"]
    if missing := [name for name in programs if not shutil.which(name)]:
        sys.exit(f"not on PATH: {', '.join(missing)}")
    with tempfile.TemporaryDirectory() as folder:
        write_book(bench.binary, folder, 150)
        bench.compare(
            ["Stockfish at depth 1, own µs of CPU a ply", "Stockfish at depth 1, games a second"],
            lambda binary: pinned_match([str(binary), "match"], folder),
            "fastchess",
            lambda: pinned_match(["fastchess"], folder),
        )


def book(bench: Bench) -> None:
    """The time to the end of a match of two moves, on a book of 2.6 million positions."""

    def seconds(runner: list[str]) -> float:
        flags = "-engine name=a -engine name=b -each cmd=stockfish depth=1 -rounds 1 -maxmoves 1"
        flags += " -openings file=book.epd format=epd order=random"
        started = time.perf_counter()
        subprocess.run([*runner, *flags.split()], cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - started

    with tempfile.TemporaryDirectory() as folder:
        write_book(bench.binary, folder, 26_000, copies=100)
        bench.compare(
            ["seconds to start on 2.6 million openings"],
            lambda binary: [seconds([str(binary), "match"])],
            "fastchess",
            lambda: [seconds(["fastchess"])],
        )


def convert(bench: Bench) -> None:
    """python-chess reads one copy of the games, and kriegbench converts 100 MB of copies."""

    def converting(binary: Path, path: Path) -> tuple[float, float]:
        seconds, peak = seconds_and_peak([str(binary), "convert", str(path), "--to", "pgn"])
        return path.stat().st_size / 1e6 / seconds, peak

    def reading(path: Path) -> float:
        import chess.pgn

        started = time.perf_counter()
        with path.open() as file:
            while chess.pgn.read_game(file):
                pass
        return path.stat().st_size / 1e6 / (time.perf_counter() - started)

    with tempfile.TemporaryDirectory() as folder:
        games = played_pgn(bench.binary, folder, "pairs = 500\nengine = [{ nodes = [100, 200] }]")
        small, large = Path(folder, "small.pgn"), Path(folder, "large.pgn")
        small.write_bytes(games)
        large.write_bytes(games * (100_000_000 // len(games) + 1))
        bench.compare(
            ["megabytes of PGN a second"],
            lambda binary: [converting(binary, large)[0]],
            "python-chess, reading",
            lambda: [reading(small)],
        )
        for size, path in [(1, small), (100, large)]:
            show(f"peak memory in MB: converting {size} MB", [converting(bench.binary, path)[1]], 1)


def python(bench: Bench) -> None:
    """Both referees judge the same random games. The peer's questions are made beforehand."""
    import chess
    from kriegspiel import EnglishGame, KriegspielMove, QuestionAnnouncement

    from kriegbench import Referee

    def question(attempt: str) -> object:
        if attempt == "any":
            return KriegspielMove(QuestionAnnouncement.ASK_ANY)
        return KriegspielMove(QuestionAnnouncement.COMMON, chess.Move.from_uci(attempt))

    def ours() -> tuple[float, list[bool]]:
        started = time.perf_counter()
        moved = []
        for game in games.values():
            referee = Referee("english")
            moved += [referee.judge(attempt).kind == "moved" for attempt in game]
        return len(moved) / (time.perf_counter() - started), moved

    def theirs() -> tuple[float, list[bool]]:
        started = time.perf_counter()
        moved = []
        for game in questions:
            referee = EnglishGame()
            moved += [referee.ask_for(attempt).move_done for attempt in game]
        return len(moved) / (time.perf_counter() - started), moved

    games: dict[str, list[str]] = {}
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "games.toml")
        config.write_text(f"seed = 1\npairs = 10\nrules.referee = 'english'\n{RANDOM}")
        output(bench.binary, "run", config, "--out", Path(folder, "run"))
        rows = output(bench.binary, "export", Path(folder, "run"), "attempts").decode().splitlines()
    for row in csv.DictReader(rows):
        games.setdefault(row["game"], []).append(row["attempt"])
    questions = [list(map(question, game)) for game in games.values()]
    pairs = [(*ours(), *theirs()) for _ in range(bench.rounds)]
    if pairs[0][1] != pairs[0][3]:
        sys.exit("the two referees disagree")
    show("from Python, attempts a second: kriegbench", [pair[0] for pair in pairs], 0)
    show("from Python, attempts a second: kriegspiel", [pair[2] for pair in pairs], 0)
    show("  ratio", [pair[0] / pair[2] for pair in pairs], 0)


def importing(bench: Bench) -> None:
    with tempfile.TemporaryDirectory() as folder:
        config, file = Path(folder, "games.toml"), Path(folder, "games.pgn")
        config.write_text(f"seed = 1\npairs = 500\nrules.max_plies = 100\n{RANDOM}")
        output(bench.binary, "run", config, "--out", Path(folder, "run"))
        games = output(bench.binary, "export", Path(folder, "run"), "pgn")
        for thousands in [1, 100]:
            file.write_bytes(games * thousands)
            command = [str(bench.binary), "import", str(file), f"--out={folder}/{thousands}"]
            seconds, peak = seconds_and_peak(command)
            show(f"importing {thousands},000 games of 100 plies: seconds", [seconds], 1)
            show(f"importing {thousands},000 games of 100 plies: peak memory in MB", [peak], 1)


PARTS: dict[str, Callable[[Bench], None]] = {
    part.__name__: part
    for part in [
        referee,
        engine,
        scaling,
        threads,
        memory,
        runner,
        book,
        convert,
        python,
        importing,
    ]
}
WITH_BASELINE = ["referee", "engine", "threads", "runner", "book", "convert"]


def main() -> None:
    parser = parser_of(__doc__, PARTS)
    parser.add_argument("--rounds", type=int, default=5, help="measurements of each figure")
    parser.add_argument("--baseline", type=Path, help="another kriegbench to measure beside it")
    arguments = parser.parse_args()
    baseline = arguments.baseline and arguments.baseline.resolve()
    bench = Bench((arguments.binary or build()).resolve(), baseline, arguments.rounds)
    print(f"Medians of {arguments.rounds} rounds, with their range, on {os.cpu_count()} cores")
    try:
        for name in arguments.only or (WITH_BASELINE if baseline else PARTS):
            PARTS[name](bench)
    except ModuleNotFoundError as error:
        sys.exit(f"{error}: pip install open_spiel chess kriegspiel .")


if __name__ == "__main__":
    main()
