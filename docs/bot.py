"""A whole Kriegspiel engine to start from. It tracks its own men and takes back when it can.

kriegbench check-engine -- python3 docs/bot.py
"""

import random
import sys
from collections.abc import Iterator

Square = tuple[int, int]  # File and rank, from 0.
ROOK = [(1, 0), (-1, 0), (0, 1), (0, -1)]
BISHOP = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
KNIGHT = [(x, y) for x in (-2, -1, 1, 2) for y in (-2, -1, 1, 2) if abs(x) != abs(y)]
STEPS = {"n": KNIGHT, "b": BISHOP, "r": ROOK, "q": ROOK + BISHOP, "k": ROOK + BISHOP}


def name(square: Square) -> str:
    return "abcdefgh"[square[0]] + str(square[1] + 1)


class Game:
    def __init__(self, words: list[str]) -> None:
        setup = dict(zip(words[1::2], words[2::2], strict=False))
        self.dice = random.Random(setup["seed"])  # All chance comes from the seed.
        self.ahead = 1 if setup["side"] == "white" else -1
        self.men: dict[Square, str] = {}
        for rank, row in enumerate(reversed(setup["fen"].split("/"))):
            for file, man in enumerate("".join("." * int(m) if m.isdigit() else m for m in row)):
                if man != "." and man.isupper() == (self.ahead == 1):
                    self.men[file, rank] = man.lower()
        self.has_tries = setup["rules"] in ("cincinnati", "wild16", "rand")
        self.tries = "yes"  # Whether pawns may try to capture, or which of them.
        self.tried: list[tuple[Square, Square]] = []
        self.capturer = ""

    def moves(self) -> Iterator[tuple[Square, Square]]:
        for (file, rank), man in self.men.items():
            may_take = (
                self.tries == "yes" or self.tries.isdigit() or name((file, rank)) in self.tries
            )
            pawn = [(x, self.ahead) for x in ((-1, 0, 1) if may_take else (0,))]
            for x, y in STEPS.get(man, pawn):
                leaps = man == "p" and x == 0 and rank == (1 if self.ahead == 1 else 6)
                for distance in range(1, 8 if man in "brq" else 3 if leaps else 2):
                    to = (file + x * distance, rank + y * distance)
                    if to in self.men or min(to) < 0 or max(to) > 7:
                        break
                    yield (file, rank), to

    def attempt(self) -> str:
        untried = [move for move in self.moves() if move not in self.tried]
        taking_back = [move for move in untried if name(move[1]) == self.capturer]
        origin, to = self.dice.choice(taking_back or untried)
        self.tried.append((origin, to))
        return (
            name(origin) + name(to) + ("q" if self.men[origin] == "p" and to[1] in (0, 7) else "")
        )

    def hear(self, whose: str, answer: list[str]) -> None:
        if answer[0] != "moved":
            return
        after = dict(zip(answer, answer[1:], strict=False))  # Each word, and the one after it.
        self.tries = after.get("tries", "" if self.has_tries else "yes")
        self.capturer = after.get("capture", "")
        if whose == "self":
            origin, to = self.tried[-1]
            man = self.men.pop(origin)
            self.men[to] = "q" if man == "p" and to[1] in (0, 7) else man
        elif self.capturer:
            file, rank = "abcdefgh".index(self.capturer[0]), int(self.capturer[1]) - 1
            # If no man of ours stands there, a pawn that had passed it was taken en passant.
            del self.men[file, rank if (file, rank) in self.men else rank + self.ahead]
        self.tried = []


def serve(new_game: type[Game]) -> None:
    for line in sys.stdin:
        match line.split():
            case ["uci"]:
                print("id name Example bot")
                print("option name UCI_Variant type combo default kriegspiel var kriegspiel")
                print("uciok", flush=True)
            case ["isready"]:
                print("readyok", flush=True)
            case ["kriegspiel", *_] as words:
                game = new_game(words)
            case ["heard", whose, *answer]:
                game.hear(whose, answer)
            case ["go", *_]:
                print("bestmove", game.attempt(), flush=True)
            case ["quit"]:
                break


if __name__ == "__main__":
    serve(Game)
