"""Plays the matches behind the strength figures in results/strength.md.

The seed is one that the engine was never tuned on. Every figure has at least 1,000 games.
"""

import csv
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

import chess
from speed import run_parts

SEED = 20261231
RULE_SETS = ["english", "berkeley", "berkeley-any", "cincinnati", "wild16", "rand"]
LEVELS = ["novice", "recruit", "cadet", "captain", "colonel", "general"]
RANDOM_OPENINGS = "openings.random_plies = 8"
RANDOM, RECAPTURE, TURTLE = (f"{{ kind = '{kind}' }}" for kind in ["random", "recapture", "turtle"])
PAWNS_OF = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}


def kriegbench(
    binary: Path, engines: list[str], pairs: int, more: str, *then: str, seed: int = SEED
) -> str:
    """Plays a run, and gives the output of the command `then` on its folder."""
    config = f"seed = {seed}\npairs = {pairs}\nengine = [{', '.join(engines)}]\n{more}"
    with tempfile.TemporaryDirectory() as folder:
        command = [str(binary), "run", "-", "--out", folder]
        subprocess.run(command, input=config, text=True, capture_output=True, check=True)
        return subprocess.check_output([str(binary), then[0], folder, *then[1:]], text=True)


def play(binary: Path, engines: list[str], pairs: int, more: str) -> Any:
    printed = kriegbench(binary, engines, pairs, more, "report", "--format=json")
    return json.loads(printed)["variants"][0]


def games_of(
    binary: Path, engines: list[str], pairs: int, more: str, seed: int = SEED
) -> list[dict[str, str]]:
    printed = kriegbench(binary, engines, pairs, more, "export", "games", seed=seed)
    return list(csv.DictReader(printed.splitlines()))


def estimate(row: Any, key: str, form: str = "+.0f") -> str:
    value, low, high = (row[key + end] for end in ["", "_low", "_high"])
    ends = ["none" if end is None else format(end, form) for end in [value, low, high]]
    return f"{ends[0]} ({ends[1]} to {ends[2]})"


def duel(binary: Path, first: str, second: str, pairs: int = 500, more: str = "") -> None:
    tables = play(binary, [first, second], pairs, f"timing = true\n{more}")
    row = tables["pairings"][0]
    own = next(each for each in tables["standings"] if each["engine"] == row["first"])
    other = next(each for each in tables["standings"] if each["engine"] == row["second"])
    print(
        f"{tables['variant']} {tables['referee'] or ''}: {row['first']} v {row['second']}:",
        f"+{row['wins']} ={row['draws']} -{row['losses']}, won {row['wins'] / row['games']:.2%},",
        f"score {estimate(own, 'score', '.2%')}, Elo {estimate(row, 'elo')},",
        f"{own['mean_turn_ms']} and {other['mean_turn_ms']} ms a turn",
        flush=True,
    )


def baselines(binary: Path) -> None:
    for baseline in [RANDOM, RECAPTURE, TURTLE]:
        duel(binary, "{ particles = 64 }", baseline, 2000)
    for rules in RULE_SETS:
        duel(binary, "{ particles = 64 }", RANDOM, more=f"rules.referee = '{rules}'")


def revisions(binary: Path) -> None:
    """Random openings keep a fixed line from deciding."""
    pairings = [
        ("particles = 64", 2, 3000, RANDOM_OPENINGS),
        ("particles = 64", 2, 1000, ""),
        ("particles = 64", 1, 1000, RANDOM_OPENINGS),
        ("level = 'general'", 2, 1000, RANDOM_OPENINGS),
        ("level = 'general'", 2, 500, ""),
    ]
    for keys, revision, pairs, more in pairings:
        new, old = (
            f"{{ name = 'revision {number}', {keys}, engine_revision = {number} }}"
            for number in [3, revision]
        )
        print(f"{keys}, {more or 'the usual start'}", end=", ")
        duel(binary, new, old, pairs, more)


def stalemates(binary: Path) -> None:
    games = games_of(binary, ["{ salt = [1, 2] }"], 5000, "")
    leads = []
    for game in (game for game in games if game["ending"] == "stalemate"):
        board = chess.Board(game["start_fen"])
        for move in game["moves"].split():
            board.push_uci(move)
        men = board.piece_map().values()
        signs = {board.turn: -1, not board.turn: 1}
        leads.append(sum(signs[man.color] * PAWNS_OF.get(man.piece_type, 0) for man in men))
    thrown = sum(lead >= 10 for lead in leads)
    print(f"{len(leads)} stalemates in {len(games)} games, {thrown} from ten pawns ahead")


def levels(binary: Path) -> None:
    for stronger, weaker in pairwise(reversed(LEVELS)):
        duel(binary, f"{{ level = '{stronger}' }}", f"{{ level = '{weaker}' }}")


def steps(*pairings: tuple[int, int, int]) -> Callable[[Path], None]:
    def measure(binary: Path) -> None:
        for more, fewer, pairs in pairings:
            engines = [f"{{ particles = {count} }}" for count in [more, fewer]]
            duel(binary, engines[0], engines[1], pairs, RANDOM_OPENINGS)

    return measure


def fees(binary: Path) -> None:
    """Each setting against the default one."""
    for count in [1, 4, 16, 64, 256]:
        for fee in [0, 20, 100]:
            engine = f"{{ name = 'p{count}-fee{fee}', particles = {count}, probe_fee = {fee} }}"
            duel(binary, engine, "{ name = 'default', salt = 1 }", more=RANDOM_OPENINGS)


def leak(binary: Path) -> None:
    for fee in [0, 10, 50, 200]:
        engine = f"{{ probe_fee = {fee}, deaf = [false, true] }}"
        tables = play(binary, [engine], 1000, "brier = true")
        print(f"fee {fee}: listening is worth {estimate(tables['pairings'][0], 'elo')} Elo")
        for row in tables["standings"]:
            rate = f"{row['illegal_per_move']:.2f} illegal a move"
            print(f"  {row['engine']}: Brier {estimate(row, 'brier', '.4f')}, {rate}", flush=True)


def search(variant: str, budgets: list[int]) -> Callable[[Path], None]:
    def measure(binary: Path) -> None:
        more = f"variants = ['{variant}']"
        duel(binary, "{ nodes = 2000 }", RANDOM, more=more)
        for nodes in budgets:
            duel(binary, f"{{ nodes = {nodes} }}", f"{{ nodes = {nodes // 4} }}", more=more)

    return measure


def starters(binary: Path) -> None:
    """The bots of `init --bot`. This Python must have the wheel."""
    for language, command, bot in [
        ("python", sys.executable, "bot.py"),
        ("node", "node", "bot.cjs"),
    ]:
        with tempfile.TemporaryDirectory() as folder:
            subprocess.check_output([str(binary), "init", "--bot", language, folder])
            keys = f"command = '{command}', args = '{folder}/{bot}'"
            usual, few = (
                f"{{ name = '{language}-{count}', {keys}, options.Particles = {count} }}"
                for count in [16, 2]
            )
            duel(binary, usual, RANDOM, 100)
            duel(binary, usual, few, 100)


PARTS = {
    part.__name__: part for part in [baselines, revisions, stalemates, levels, fees, leak, starters]
} | {
    "particles": steps((4, 1, 1000), (16, 4, 1000), (64, 16, 1000), (256, 64, 1000)),
    "many-particles": steps((1024, 256, 1000)),
    "chessplus": search("chessplus", [2000]),
    "midnight": search("midnight", [2000]),
    "orthodox": search("orthodox", [2000, 8000, 32_000]),
}

if __name__ == "__main__":
    run_parts(__doc__, PARTS)
