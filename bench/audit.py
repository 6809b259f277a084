"""Measures the audits in results/levels.md, on seeds that were not tuned on."""

import json
import os
import subprocess
import tempfile
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import chess
from speed import run_parts
from strength import LEVELS, RULE_SETS, SEED, estimate, games_of

TARGET = "particles=64,engine_revision=1"
# A cheap engine, since the coverage takes twenty audits and 160,000 further games.
CHEAP_TARGET = "particles=4,engine_revision=1"
COVERAGE_SEEDS = 20
FURTHER_GAMES = 4000
RAID_GAMES = 1000
KNOWN_LINES = Path(__file__).parent.parent / "configs" / "known-lines.toml"
NO_ENDINGS = "--set=audit.endgame_games=0"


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


def show(label: str, binary: Path, spec: str, *more: str) -> Any:
    before = cpu_seconds()
    found = audit(binary, spec, SEED, *more)
    print(f"{label}: exit {found['exit']}, {cpu_seconds() - before:.0f} CPU seconds", flush=True)
    for line in best_lines(found):
        score, gain = estimate(line, "score", ".1%"), estimate(line, "gain")
        print(f"  {line['side']}: {score}, gain {gain}: {line['script']}", flush=True)
    return found


def built_in(binary: Path) -> None:
    show("built in", binary, TARGET)


def external(binary: Path) -> None:
    show("external", binary, f'command="{binary}",args=["engine","{TARGET}"]')


def rules(binary: Path) -> None:
    for name in RULE_SETS:
        show(name, binary, TARGET, f"--rules={name}", "--effort=3", NO_ENDINGS)


def scripts_of(lines: list[Any]) -> str:
    return ", ".join(f"{line['side']}_script = '{line['script']}'" for line in lines)


def raid_results(binary: Path, target: str, raider: str, pairs: int, more: str, seed: int) -> Any:
    """The raider's wins and draws with each colour."""
    engines = [f"{{ name = 'target', {target} }}", f"{{ name = 'raider', {raider} }}"]
    games = games_of(binary, engines, pairs, more, seed)
    counts = {}
    for side, win in [("white", "1-0"), ("black", "0-1")]:
        results = [game["result"] for game in games if game[side] == "raider"]
        counts[side] = results.count(win), results.count("1/2-1/2")
    return counts


def further_scores(binary: Path, lines: list[Any], seed: int) -> dict[str, float]:
    """The score of each of `lines` in games of a plain run."""
    keys = "particles = 4, engine_revision = 1"
    results = raid_results(binary, keys, f"{keys}, {scripts_of(lines)}", FURTHER_GAMES, "", seed)
    return {side: (wins + draws / 2) / FURTHER_GAMES for side, (wins, draws) in results.items()}


def coverage(binary: Path) -> None:
    covered = []
    errors = []
    for seed in range(SEED, SEED + COVERAGE_SEEDS):
        found = audit(binary, CHEAP_TARGET, seed, "--effort=1", NO_ENDINGS)
        lines = best_lines(found)
        further = further_scores(binary, lines, seed + COVERAGE_SEEDS)
        for line in lines:
            covered.append(line["score_low"] <= further[line["side"]] <= line["score_high"])
            errors.append(line["score"] - further[line["side"]])
    print(
        f"coverage: {sum(covered)} of {len(covered)} intervals cover the further games' score,",
        f"and the measured scores are {sum(errors) / len(errors):+.2%} off it on average",
    )


def raid(binary: Path, target: str, raider: str, more: str = "") -> None:
    """Plays `raider`, with its lines, against `target`, and shows each colour's result."""
    for side, (wins, draws) in raid_results(binary, target, raider, RAID_GAMES, more, SEED).items():
        score = (wins + draws / 2) / RAID_GAMES
        print(f"  {side}: +{wins} ={draws} of {RAID_GAMES}, score {score:.1%}", flush=True)


def known_raiders() -> dict[str, str]:
    tables = tomllib.loads(KNOWN_LINES.read_text())["engine"]
    keys = ["white_script", "black_script"]
    return {table["name"]: ", ".join(f"{key} = '{table[key]}'" for key in keys) for table in tables}


def takes_queen(game: dict[str, str], side: chess.Color) -> bool:
    board = chess.Board(game["start_fen"])
    for move in map(chess.Move.from_uci, game["moves"].split()):
        if board.piece_at(move.to_square) == chess.Piece(chess.QUEEN, not side):
            return True
        board.push(move)
    return False


def known_lines(binary: Path) -> None:
    """The games end at move 20. A win by move 9 is an early mate."""
    for level in LEVELS:
        for name, scripts in known_raiders().items():
            engines = [f"{{ level = '{level}' }}", f"{{ name = 'raider', {scripts} }}"]
            games = games_of(binary, engines, RAID_GAMES, "rules.max_plies = 40")
            for side, win in [(chess.WHITE, "1-0"), (chess.BLACK, "0-1")]:
                own = [game for game in games if game[chess.COLOR_NAMES[side]] == "raider"]
                mates = sum(game["result"] == win and int(game["plies"]) <= 18 for game in own)
                taken = [game for game in own if takes_queen(game, side)]
                trades = sum(takes_queen(game, not side) for game in taken)
                counts = f"{mates} early mates, {len(taken)} queens ({trades} traded) in {len(own)}"
                print(f"{name} as {chess.COLOR_NAMES[side]} v {level}: {counts}", flush=True)


def revision_2(binary: Path) -> None:
    more = ["--pairs=1000", "--set=audit.endgame_games=1000"]
    found = show("revision 2", binary, "particles=64,engine_revision=2", *more)
    for line in found["lines"]:
        print(f"  {estimate(line, 'score', '.1%')}: {line['script']}")
    for ending in (ending for ending in found["endgames"] if ending["thrown"] is not None):
        print(f"  {ending['material']}: {estimate(ending, 'won', '.1%')}, {ending['thrown']=}")


def long(binary: Path) -> None:
    show("64 particles", binary, "particles=64", "--effort=40", "--pairs=1000", NO_ENDINGS)


def general(binary: Path) -> None:
    """It is slow, so a cheaper engine plays out its lines until the best are known."""
    more = ["--effort=1", "--finisher=particles=64", "--pairs=100", NO_ENDINGS]
    found = show("general", binary, "general", *more)
    scripts = scripts_of(best_lines(found))
    print("general with those lines v general:")
    raid(binary, "level = 'general'", f"level = 'general', {scripts}")


PARTS: dict[str, Callable[[Path], None]] = {
    part.__name__: part
    for part in [built_in, external, rules, coverage, known_lines, revision_2, long, general]
}

if __name__ == "__main__":
    run_parts(__doc__, PARTS)
