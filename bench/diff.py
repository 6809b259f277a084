"""Measures the figures of results/regressions.md on the starter bots.

It needs Linux, Node, Stockfish, the wheel and python-chess.
"""

import csv
import io
import json
import math
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import chess
from further_bugs import FURTHER_BUGS
from planted_bugs import BUGS, Bug
from speed import run_parts

BOTS = {"python": "bot.py", "node": "bot.cjs"}
CONTROL_SEEDS = range(1001, 1021)
ORDINARY_PAIRS = 100

CHOICE = "    return moves[scores.indexOf(Math.max(...scores))];"
STAKE = "    const stake"
COUNT = "    this.asked = (this.asked ?? 0) + 1;\n"
REFACTORING = Bug(
    "node",
    (),
    {
        CHOICE: "    const best = Math.max(...scores);\n"
        + CHOICE.replace("Math.max(...scores)", "best")
    },
)
# Changes of which no event is the cause.
UNCAUSED = {
    "one attempt in 300, by chance": Bug(
        "node",
        (),
        {CHOICE: "    if (Math.floor(1e6 * scores[0]) % 300 === 0) return moves[0];\n" + CHOICE},
    ),
    "the 150th attempt": Bug(
        "node", (), {CHOICE: COUNT + "    if (this.asked === 150) return moves[0];\n" + CHOICE}
    ),
    "a knight is worth 305": Bug("node", (), {"100, 300, 300": "100, 305, 300"}),
    "a queen's move to d4 gains 5": Bug(
        "node",
        (),
        {
            STAKE: "    if (kindOf(after[to]) === QUEEN && to === 27) gain += 5;\n" + STAKE,
        },
    ),
}
# The controls take 100 runs.
FEW_PARTICLES = ["--set=engine.new.options.Particles=4", "--set=engine.old.options.Particles=4"]


@dataclass
class Finished:
    code: int
    output: str
    #: CPU seconds of kriegbench itself, and of its engines.
    own: float
    engines: float

    def json(self) -> Any:
        return json.loads(self.output)


def run(binary: Path, folder: Path, *arguments: str) -> Finished:
    with tempfile.TemporaryFile("w+") as output:
        child = subprocess.Popen(
            [binary, *arguments], cwd=folder, stdout=output, stderr=subprocess.DEVNULL
        )
        # Until it is reaped, Linux tells its own time from that of its children.
        os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
        fields = Path(f"/proc/{child.pid}/stat").read_text().rpartition(")")[2].split()
        times = [int(field) / os.sysconf("SC_CLK_TCK") for field in fields[11:15]]
        output.seek(0)
        return Finished(child.wait(), output.read(), sum(times[:2]), sum(times[2:]))


@contextmanager
def starter(binary: Path, change: Bug) -> Iterator[Path]:
    """A new folder of `init`, whose bot has `change` and whose baseline has not."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run(binary, folder, "init", "--bot", change.language)
        bot = folder / BOTS[change.language]
        bot.write_text(change.plant(bot.read_text()))
        yield folder


def hunt(binary: Path, planted: dict[str, Bug]) -> None:
    found = named = 0
    for name, bug in planted.items():
        with starter(binary, bug) as folder:
            done = run(binary, folder, "diff", "gate.toml", "--format=json")
        diff = done.json()
        causes = [cause["event"] for cause in diff["causes"]]
        found += bool(diff["departures"])
        # A cause may be two events together.
        first = [
            each["event"] for at, each in enumerate(diff["causes"][:2]) if each["joint"] or not at
        ]
        named += any(event in bug.causes for event in first)
        extent = f"{len(diff['departures'])} departures in {diff['games']} games"
        cpu = f"{done.own + done.engines:.0f} CPU seconds"
        print(f"{name}: exit {done.code}, {extent}, causes {causes}, {cpu}", flush=True)
    print(f"Found {found} and named {named} of {len(planted)}")


def bugs(binary: Path) -> None:
    hunt(binary, BUGS)


def further(binary: Path) -> None:
    hunt(binary, FURTHER_BUGS)


def ordinary(binary: Path) -> None:
    """The share of a starter's games against itself that each bug changes."""
    for language, bot in BOTS.items():
        with starter(binary, Bug(language, (), {})) as folder:
            run(binary, folder, "run", "gate.toml", f"--pairs={ORDINARY_PAIRS}", "--out=games")
            (folder / "planted").mkdir()
            for name, bug in BUGS.items():
                if bug.language == language:
                    (folder / "planted" / bot).write_text(bug.plant((folder / bot).read_text()))
                    done = run(binary, folder, "reproduce", "games", "--set=engine.new.dir=planted")
                    print(f"{name}: {done.output.splitlines()[-1]}", flush=True)


def count_events(games: str) -> dict[str, int]:
    counts = {"double_check": 0, "en_passant": 0}
    for game in csv.DictReader(io.StringIO(games)):
        board = chess.Board()
        for move in map(chess.Move.from_uci, game["moves"].split()):
            counts["en_passant"] += board.is_en_passant(move)
            board.push(move)
            counts["double_check"] += len(board.checkers()) > 1
    return counts


def events(binary: Path) -> None:
    """Rare events a CPU second, beside a gate. One that both engines meet counts once."""
    for language in BOTS:
        with starter(binary, Bug(language, (), {})) as folder:
            # Bounds so close that it plays all its pairs, and a change so that no game comes twice.
            flags = ["--pairs=150", "--set=sprt.elo0=-1", "--set=engine.new.options.ProbeFee=30"]
            gate = run(binary, folder, "gate", "gate.toml", "--out=gate", *flags)
            in_gate = count_events(run(binary, folder, "export", "gate", "games").output)
            diff = run(binary, folder, "diff", "gate.toml", "--format=json")
        gate_cpu, diff_cpu = gate.own + gate.engines, diff.own + diff.engines
        print(f"{language}: diff costs {diff_cpu / diff.engines:.3f} times the CPU of its engines")
        for event, count in in_gate.items():
            driven = diff.json()["coverage"][event]
            counts = f"{driven} in {diff_cpu:.0f} s, and {count} in the gate's {gate_cpu:.0f} s"
            ratio = driven / diff_cpu / (count / gate_cpu) if count else math.inf
            print(f"  {event}: {counts}: {ratio:.0f} times as often", flush=True)


def cost(binary: Path) -> None:
    """The CPU time of a diff, as a multiple of that of its engines."""

    def twins(keys: str, *flags: str) -> Finished:
        with tempfile.TemporaryDirectory() as name:
            engines = f"{{ name = 'new', {keys} }}, {{ name = 'old', {keys} }}"
            (Path(name) / "t.toml").write_text(f"seed = 1\nengine = [{engines}]")
            return run(binary, Path(name), "diff", "t.toml", "--format=json", *flags)

    def per_turn(keys: str) -> float:
        done = twins(keys, "--pairs=500")
        return float(done.own / done.json()["turns"])

    # A built-in engine shares our process, so our part is taken from one that costs very little.
    ours = per_turn("kind = 'recapture'")
    for particles in [16, 64, 256]:
        whole = per_turn(f"particles = {particles}")
        print(f"Built in, {particles} particles: {whole / (whole - ours):.2f}", flush=True)
    for name, done in {
        "Stockfish": twins("command = 'stockfish', nodes = 2000", "--set=variants=orthodox"),
        "`kriegbench engine`": twins(f"command = '{binary}', args = ['engine', 'particles=64']"),
    }.items():
        print(f"{name}: exit {done.code}, {1 + done.own / done.engines:.2f}", flush=True)


def control(binary: Path, change: Bug) -> list[Finished]:
    with starter(binary, change) as folder:
        flags = ["gate.toml", "--format=json", *FEW_PARTICLES]
        return [run(binary, folder, "diff", *flags, f"--seed={seed}") for seed in CONTROL_SEEDS]


def refactoring(binary: Path) -> None:
    codes = [done.code for done in control(binary, REFACTORING)]
    print(f"A refactoring: exit 0 in {codes.count(0)} of {len(codes)} runs")


def uncaused(binary: Path) -> None:
    for name, change in UNCAUSED.items():
        diffs = [done.json() for done in control(binary, change)]
        found = sum(bool(diff["departures"]) for diff in diffs)
        named = [diff["causes"][0]["event"] for diff in diffs if diff["causes"]]
        print(f"{name}: found in {found} of {len(diffs)} runs, causes named: {named}", flush=True)


if __name__ == "__main__":
    parts = [bugs, further, ordinary, events, cost, refactoring, uncaused]
    run_parts(__doc__, {part.__name__: part for part in parts})
