"""Plays the endings behind the figures in results/strength.md.

The starts are random, with White to move and Black's king out of reach of every man. All are won in
orthodox chess. A bare king is `evader`, and one beside its pawn is `turtle`. Those starts are
chosen by the Syzygy tables of up to four men in the folder that SYZYGY names.
"""

import os
import random
import tempfile
from functools import cache, partial
from itertools import product
from pathlib import Path

import chess.syzygy
from speed import run_parts
from strength import SEED, games_of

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


def sitting_starts(man: str) -> list[str]:
    rng = random.Random(SEED)
    found: dict[str, None] = {}
    with chess.syzygy.open_tablebase(os.environ["SYZYGY"]) as tables:
        while len(found) < GAMES:
            sitter, pawn, *men = rng.sample(SQUARES, 4)
            if distance(sitter, pawn) > 1 or pawn[1] in (0, 7) or not is_fair(man, men, sitter):
                continue
            start = fen(dict(zip([sitter, pawn, *men], "kpK" + man, strict=True)))
            board = chess.Board(start)
            if board.is_valid() and tables.probe_wdl(board) == 2:
                found[start] = None
    return list(found)


def play(name: str, fens: list[str], defender: str, binary: Path) -> None:
    """Each start is played with both colours, and only the games with the material count."""
    with tempfile.TemporaryDirectory() as folder:
        book = Path(folder, "starts.epd")
        book.write_text("\n".join(fens) + "\n")
        for engine in ENGINES:
            engines = [f"{{ name = 'engine', {engine} }}", f"{{ name = 'defender', {defender} }}"]
            games = games_of(binary, engines, len(fens), f"openings.book = '{book}'")
            results = [game["result"] for game in games if game["white"] == "engine"]
            counts = f"won {results.count('1-0')} and lost {results.count('0-1')} of {len(results)}"
            print(f"{name}, {engine}: {counts}", flush=True)


def against_bare_king(material: str, binary: Path) -> None:
    play(f"K{material} v K", starts(material), "kind = 'evader'", binary)


def against_pawn(man: str, binary: Path) -> None:
    play(f"K{man} v KP", sitting_starts(man), "kind = 'turtle'", binary)


if __name__ == "__main__":
    parts = {material: partial(against_bare_king, material) for material in MATERIALS}
    run_parts(__doc__, parts | {f"{man}-P": partial(against_pawn, man) for man in "QR"})
