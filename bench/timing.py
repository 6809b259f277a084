"""Measures how well time limits and forecasts hold, and the busy workers of results/speed.md.

It needs Linux, Node and the wheel, and a machine that does nothing else.
"""

import heapq
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from diff import run
from speed import run_parts

CONFIGS = Path(__file__).resolve().parent.parent / "configs"
GATES = 100
SEEDS = range(501, 511)
NODE = "command = 'node', args = ['node/bot.cjs']"
PYTHON = f"command = '{sys.executable}', args = ['python/bot.py']"
LADDER = """anchor = 'base'
engine = [{ name = 'base', particles = 4 }]
[calibrate]
vary = 'blunder_rate'
levels = [{ elo = -50 }, { elo = -150 }, { elo = -250 }, { elo = -350 }, { elo = -450 }]
"""


@contextmanager
def folder_with_starters(binary: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        for language in ["node", "python"]:
            run(binary, Path(name), "init", "--bot", language, language)
        yield Path(name)


@contextmanager
def busy_core(after: float) -> Iterator[None]:
    loop = f"import time\ntime.sleep({after})\nwhile True: pass"
    with subprocess.Popen([sys.executable, "-c", loop]) as process:
        try:
            yield
        finally:
            process.kill()


def gates(binary: Path) -> None:
    """Half have a core taken from them, of which half only once they have timed their games."""
    piped = f"command = '{binary}', args = ['engine', 'particles=%d']"
    # A baseline, a candidate that is about as strong, and a weaker one.
    bots = [
        ("particles = 4", "particles = 4, salt = 1", "particles = 4, blunder_rate = 0.005"),
        ("particles = 256", "particles = 256, salt = 1", "particles = 128"),
        ("level = 'colonel'", "level = 'colonel', salt = 1", "level = 'captain'"),
        (piped % 32, piped % 33, piped % 24),
        (NODE, f"{NODE}, options.ProbeFee = 21", f"{NODE}, options.Particles = 10"),
        (PYTHON, f"{PYTHON}, options.ProbeFee = 21", f"{PYTHON}, options.Particles = 8"),
    ]
    chance = random.Random(1)
    decided = repeated = same = 0
    lateness = []
    with folder_with_starters(binary) as folder:
        for number in range(GATES):
            limit = round(5 * 12 ** chance.random()) if number > 1 else [5, 60][number]
            old, *candidates = bots[number // 2 % len(bots)]
            new = chance.choice(candidates)
            engines = f"{{ name = 'new', {new} }}, {{ name = 'old', {old} }}"
            (folder / "t.toml").write_text(f"seed = {7000 + number}\nengine = [{engines}]")
            flags = ["gate", "t.toml", "--format=json"]
            with busy_core([limit + 60, 0, limit + 60, 0.2 * limit][number % 4]):
                started = time.monotonic()
                gate = run(binary, folder, *flags, f"--time={limit}s").json()
                taken = time.monotonic() - started
            lateness.append(taken - limit)
            decided += gate["verdict"] != "undecided"
            outcome = f"{gate['verdict']} at {gate['elo0']} after {gate['pairs']} pairs"
            print(f"{new[-40:]}: {outcome}, in {taken:.1f} s of {limit}", flush=True)
            if gate["verdict"] != "undecided" and limit <= 10:
                bounds = [f"--set=sprt.{key}={gate[key]}" for key in ["elo0", "elo1", "method"]]
                again = run(binary, folder, *flags, *bounds).json()
                repeated += 1
                same += all(again[key] == gate[key] for key in ["verdict", "pairs", "llr"])
    print(f"{decided} of {GATES} were decided. The latest took its time {max(lateness):+.2f} s.")
    print(f"With their bounds and no time, {same} of {repeated} stopped alike.")


def forecasts(binary: Path) -> None:
    """Each forecast of CPU time, from seeds of its own, over the mean of real runs."""
    twins = "engine = [{ name = 'new', %s }, { name = 'old', %s }]"
    own = {
        "twins.toml": twins % ("particles = 16, salt = 1", "particles = 16"),
        "bots.toml": twins % (f"{NODE}, options.ProbeFee = 21", NODE),
        "ladder.toml": LADDER,
        "tune.toml": "pairs = 1000\nengine = [{ name = 'e', particles = 2 }]\n"
        "tune.vary = { particles = [1, 64], probe_fee = [0, 200] }",
    }
    cases = [
        (["run", str(CONFIGS / "quickstart.toml")], 3),
        (["run", "node/grid.toml"], 3),
        (["run", "bots.toml", "--pairs=50"], 3),
        (["run", "python/gate.toml", "--pairs=15"], 3),
        (["diff", "node/gate.toml"], 3),
        (["gate", "twins.toml", "--set=sprt.elo0=-20"], 10),
        (["gate", "bots.toml", "--set=sprt.elo0=-100"], 10),
        (["guard", str(CONFIGS / "guard.toml")], 10),
        (["calibrate", str(CONFIGS / "calibrate.toml"), "--set=calibrate.precision=30"], 10),
        (["calibrate", "ladder.toml", "--set=calibrate.precision=50"], 10),
        (["tune", "tune.toml"], 10),
        (["audit", "particles=16", "--effort=1", "--pairs=100"], 10),
    ]
    with folder_with_starters(binary) as folder:
        for name, text in own.items():
            (folder / name).write_text(text)
        for number, (command, seeds) in enumerate(cases):
            dry = [*command, "--dry-run", "--time=30s", "--format=json"]
            plans = [run(binary, folder, *dry, f"--seed={seed}").json() for seed in [1, 2]]
            spent = []
            for seed in SEEDS[:seeds]:
                done = run(binary, folder, *command, f"--seed={seed}", f"--out={number}-{seed}")
                spent.append(done.own + done.engines)
            mean = statistics.mean(spent)
            ratios = [f"{plan['forecast']['cpu_seconds'] / mean:.2f}" for plan in plans]
            label = " ".join(command).replace(f"{CONFIGS}/", "configs/")
            print(
                f"{label}: {mean:.1f} CPU seconds, foretold at {' and '.join(ratios)}", flush=True
            )


def rounds_of(run_folder: Path) -> list[list[list[float]]]:
    """By round and stage, the time of each pair, in units of the mean game."""
    pairs: dict[int, float] = {}
    for line in (run_folder / "journal.tsv").read_text().splitlines()[1:]:
        fields = line.split("\t")
        micros = sum(map(int, re.findall(r"=\d+/\d+/\d+/(\d+)", fields[-1])))
        pairs[int(fields[3])] = pairs.get(int(fields[3]), 0) + micros
    unit = statistics.mean(pairs.values()) / 2
    rounds: list[list[list[float]]] = [[]]
    first = 0
    for stage in json.loads((run_folder / "manifest.json").read_text())["config"]["stages"]:
        rounds[-1].append([pairs[pair] / unit for pair in range(first, stage["until_pair"])])
        first = stage["until_pair"]
        if not stage.get("continues"):
            rounds.append([])
    return rounds[:-1]


def busy_share(rounds: list[list[list[float]]], workers: int) -> float:
    """Starting a block idles for a tenth of a game, and planning a round for a whole one."""
    clock = 0.0
    for stages in rounds:
        free_at = [clock + 1.0] * workers
        left, blocks = sum(map(len, stages)), 0
        for pairs in stages:
            while pairs:
                # The sizes that the dispatcher gives.
                size = max(1, left // (4 * workers)) if blocks >= 2 * workers else 1
                block, pairs = pairs[:size], pairs[size:]
                heapq.heapreplace(free_at, free_at[0] + 0.1 + sum(block))
                left, blocks = left - len(block), blocks + 1
        clock = max(free_at)
    return sum(sum(pairs) for stages in rounds for pairs in stages) / (workers * clock)


def workers(binary: Path) -> None:
    """The rounds and the game times of real runs, dealt to simulated workers."""
    ladder = "[{ elo = 100 }, { elo = 200 }, { elo = 300 }, { elo = 400 }, { elo = 500 }]"
    own = {
        "blunders.toml": LADDER,
        "particles.toml": "anchor = 'base'\nengine = [{ name = 'base', particles = 1 }]\n"
        f"[calibrate]\nvary = 'particles'\nrange = [1, 256]\nlevels = {ladder}",
    }
    cases = [("calibrate", name) for name in own]
    cases += [
        ("guard", str(CONFIGS / "guard-kriegspiel.toml")),
        ("tune", str(CONFIGS / "tune.toml")),
    ]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, text in own.items():
            (folder / file).write_text(text)
        for command, config in cases:
            runs = []
            for seed in SEEDS[:3]:
                out = f"{Path(config).stem}-{seed}"
                run(
                    binary,
                    folder,
                    command,
                    config,
                    f"--seed={seed}",
                    "--set=timing=true",
                    f"--out={out}",
                )
                runs.append(rounds_of(folder / out))
            shares = {
                count: statistics.mean(busy_share(rounds, count) for rounds in runs)
                for count in range(1, 257)
            }
            most = max((count for count, share in shares.items() if share >= 0.8), default=0)
            pairs = [sum(len(pairs) for stages in rounds for pairs in stages) for rounds in runs]
            sizes = f"{pairs} pairs in {[len(rounds) for rounds in runs]} rounds"
            busy = f"{most} workers are 80% busy, and 64 are {shares[64]:.0%}"
            print(f"{command} {Path(config).name}: {sizes}; {busy}", flush=True)


if __name__ == "__main__":
    run_parts(__doc__, {part.__name__: part for part in [gates, forecasts, workers]})
