"""The example bot with an opening of its own, which walls in its king. A knight mates it."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "docs"))
import bot

# For White, as the files and ranks from and to. The first three come in any legal order.
PAWN_E, KNIGHT, PAWN_G = (4, 1, 4, 2), (6, 0, 4, 1), (6, 1, 6, 2)
ORDERS = [[PAWN_E, KNIGHT, PAWN_G], [PAWN_E, PAWN_G, KNIGHT], [PAWN_G, PAWN_E, KNIGHT]]
WAITING = [(0, 1, 0, 2), (7, 1, 7, 2), (1, 1, 1, 2)]


class Planted(bot.Game):
    def __init__(self, words):
        super().__init__(words)
        self.opening = self.dice.choice(ORDERS) + self.dice.sample(WAITING, 3)

    def attempt(self):
        if self.opening and not self.tried and not self.capturer:
            file, rank, to_file, to_rank = self.opening.pop(0)
            if self.ahead == -1:
                rank, to_rank = 7 - rank, 7 - to_rank
            move = (file, rank), (to_file, to_rank)
            if move in self.moves():
                self.tried.append(move)
                return bot.name(move[0]) + bot.name(move[1])
        self.opening = []
        return super().attempt()


bot.serve(Planted)
