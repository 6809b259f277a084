"""Measures the figures in docs/audit.md, on seeds that the search was never tuned on."""

import argparse
import csv
import io
import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from speed import build
from strength import RULE_SETS, SEED, estimate

TARGET = "particles=64,engine_revision=1"
# A cheap engine, since the coverage takes twenty audits and 160,000 further games.
CHEAP_TARGET = "particles=4,engine_revision=1"
COVERAGE_SEEDS = 20
FURTHER_GAMES = 4000
HALF_POINTS = {"1-0": 2, "1/2-1/2": 1, "0-1": 0}


def cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def audit(binary: Path, spec: str, seed: int, *more: str) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        command = [str(binary), "audit", spec, f"--seed={seed}", f"--out={folder}", *more]
        done = subprocess.run([*command, "--format=json"], text=True, capture_output=True)
    if done.returncode not in (0, 1, 3):
        raise SystemExit(done.stderr)
    return json.loads(done.stdout) | {"exit": done.returncode}


def best_lines(found: Any) -> list[Any]:
    """The best line of each colour that has one."""
    by_side = {line["side"]: line for line in reversed(found["lines"])}
    return [by_side[side] for side in ["white", "black"] if side in by_side]


def show(label: str, binary: Path, spec: str, *more: str) -> None:
    before = cpu_seconds()
    found = audit(binary, spec, SEED, *more)
    print(f"{label}: exit {found['exit']}, {cpu_seconds() - before:.0f} CPU seconds", flush=True)
    for line in best_lines(found):
        score, gain = estimate(line, "score", ".1%"), estimate(line, "gain")
        print(f"  {line['side']}: {score}, gain {gain}: {line['script']}", flush=True)


def built_in(binary: Path) -> None:
    show("built in", binary, TARGET)


def external(binary: Path) -> None:
    show("external", binary, f'command="{binary}",args=["engine","{TARGET}"]')


def rules(binary: Path) -> None:
    for name in RULE_SETS:
        show(name, binary, TARGET, f"--rules={name}", "--effort=3", "--set=audit.endgame_games=0")


def further_scores(binary: Path, lines: list[Any], seed: int) -> dict[str, float]:
    """The score of each of `lines` in games of a plain run."""
    keys = "particles = 4, engine_revision = 1"
    scripts = ", ".join(f"{line['side']}_script = '{line['script']}'" for line in lines)
    engines = f"{{ name = 'target', {keys} }}, {{ name = 'raider', {keys}, {scripts} }}"
    config = f"seed = {seed}\npairs = {FURTHER_GAMES}\nengine = [{engines}]"
    with tempfile.TemporaryDirectory() as folder:
        command = [str(binary), "run", "-", "--out", folder]
        subprocess.run(command, input=config, text=True, capture_output=True, check=True)
        games = subprocess.check_output([str(binary), "export", folder, "games"], text=True)
    points = {"white": 0, "black": 0}
    for game in csv.DictReader(io.StringIO(games)):
        if game["white"] == "raider":
            points["white"] += HALF_POINTS[game["result"]]
        else:
            points["black"] += 2 - HALF_POINTS[game["result"]]
    return {side: sum_ / (2 * FURTHER_GAMES) for side, sum_ in points.items()}


def coverage(binary: Path) -> None:
    covered = []
    errors = []
    for seed in range(SEED, SEED + COVERAGE_SEEDS):
        found = audit(binary, CHEAP_TARGET, seed, "--effort=1", "--set=audit.endgame_games=0")
        lines = best_lines(found)
        further = further_scores(binary, lines, seed + COVERAGE_SEEDS)
        for line in lines:
            covered.append(line["score_low"] <= further[line["side"]] <= line["score_high"])
            errors.append(line["score"] - further[line["side"]])
    print(
        f"coverage: {sum(covered)} of {len(covered)} intervals cover the further games' score,",
        f"and the measured scores are {sum(errors) / len(errors):+.2%} off it on average",
    )


PARTS: dict[str, Callable[[Path], None]] = {
    part.__name__: part for part in [built_in, external, rules, coverage]
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, help="the build to measure [default: build one]")
    parser.add_argument("--only", choices=PARTS, action="append")
    arguments = parser.parse_args()
    binary = arguments.binary.resolve() if arguments.binary else build()
    for name in arguments.only or PARTS:
        PARTS[name](binary)
