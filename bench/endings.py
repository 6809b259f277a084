"""Plays the endings against `evader` behind the figures in docs/engine.md.

The starts are random, with White to move and the bare king out of reach of every man. Those with a
pawn are all won in orthodox chess.
"""

import csv
import random
import tempfile
from functools import cache, partial
from itertools import product
from pathlib import Path

from speed import run_parts
from strength import SEED, kriegbench

GAMES = 1000
MATERIALS = ["Q", "R", "BB", "BN", "P"]
ENGINES = ["particles = 4", "particles = 64", "particles = 256", "level = 'general'"]

Square = tuple[int, int]
SQUARES: list[Square] = [(file, rank) for file in range(8) for rank in range(8)]
# White's king, its pawn, and Black's king.
PawnEnding = tuple[Square, Square, Square]


def distance(a: Square, b: Square) -> int:
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]))


@cache
def neighbours(square: Square) -> list[Square]:
    return [other for other in SQUARES if distance(square, other) == 1]


def pawn_attacks(pawn: Square, square: Square) -> bool:
    return square[1] == pawn[1] + 1 and abs(square[0] - pawn[0]) == 1


def black_loses(ending: PawnEnding, won: set[PawnEnding]) -> bool:
    """With Black to move. A pawn that promotes safely wins, as a rook where a queen stalemates."""
    king, pawn, bare = ending
    if distance(bare, pawn) == 1 and distance(king, pawn) > 1:
        return False
    if pawn[1] == 7:
        return True
    steps = [to for to in neighbours(bare) if distance(to, king) > 1 and not pawn_attacks(pawn, to)]
    return bool(steps) and all((king, pawn, to) in won for to in steps)


def white_wins(ending: PawnEnding, won: set[PawnEnding]) -> bool:
    king, pawn, bare = ending
    after = [(to, pawn, bare) for to in neighbours(king) if to != pawn and distance(to, bare) > 1]
    for length in [1, 2] if pawn[1] == 1 else [1]:
        to = (pawn[0], pawn[1] + length)
        if to in (king, bare):
            break
        after.append((king, to, bare))
    return any(black_loses(next_, won) for next_ in after)


@cache
def won_pawn_endings() -> set[PawnEnding]:
    """Those with White to move and the pawn on the queenside, by retrograde analysis."""
    won: set[PawnEnding] = set()
    for rank, file in product(range(6, 0, -1), range(4)):
        pawn = (file, rank)
        undecided = [
            (king, pawn, bare)
            for king, bare in product(SQUARES, SQUARES)
            if pawn not in (king, bare) and distance(king, bare) > 1
            if not pawn_attacks(pawn, bare)
        ]
        while found := {ending for ending in undecided if white_wins(ending, won)}:
            won |= found
            undecided = [ending for ending in undecided if ending not in found]
    return won


def attacks(man: str, square: Square, target: Square) -> bool:
    """On an empty board."""
    across, up = abs(square[0] - target[0]), abs(square[1] - target[1])
    is_straight, is_diagonal = across * up == 0, across == up
    by_man = {"Q": is_straight or is_diagonal, "R": is_straight, "B": is_diagonal}
    return by_man.get(man, man == "N" and across * up == 2)


def is_fair(material: str, men: list[Square], bare: Square) -> bool:
    for man, square in zip("K" + material, men, strict=True):
        if distance(square, bare) < 2 or attacks(man, square, bare):
            return False
    if material == "BB":
        return sum(men[1] + men[2]) % 2 == 1
    if material == "P":
        king, pawn = men
        if pawn[0] > 3:
            king, pawn, bare = ((7 - file, rank) for file, rank in [king, pawn, bare])
        return (king, pawn, bare) in won_pawn_endings()
    return True


def fen(board: dict[Square, str]) -> str:
    ranks = ["".join(board.get((file, rank), "1") for file in range(8)) for rank in range(8)]
    text = "/".join(reversed(ranks))
    for length in range(8, 1, -1):
        text = text.replace("1" * length, str(length))
    return f"{text} w - -"


def starts(material: str) -> list[str]:
    rng = random.Random(SEED)
    found: dict[str, None] = {}
    while len(found) < GAMES:
        bare, *men = rng.sample(SQUARES, len(material) + 2)
        if is_fair(material, men, bare):
            found[fen(dict(zip([bare, *men], "kK" + material, strict=True)))] = None
    return list(found)


def wins(binary: Path, book: Path, engine: str) -> int:
    """Each start is played with both colours, and only the games with the material count."""
    engines = [f"{{ name = 'engine', {engine} }}", "{ name = 'defender', kind = 'evader' }"]
    more = f"openings.book = '{book}'"
    games = csv.DictReader(kriegbench(binary, engines, GAMES, more, "export", "games").splitlines())
    return sum(game["white"] == "engine" and game["result"] == "1-0" for game in games)


def play(material: str, binary: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        book = Path(folder, "starts.epd")
        book.write_text("\n".join(starts(material)) + "\n")
        for engine in ENGINES:
            won = wins(binary, book, engine)
            print(f"K{material} v K, {engine}: won {won} of {GAMES}", flush=True)


if __name__ == "__main__":
    run_parts(__doc__, {material: partial(play, material) for material in MATERIALS})
