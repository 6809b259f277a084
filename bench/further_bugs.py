"""More bugs for the starter bots. Unlike the twelve, they had no part in shaping `diff`."""

from planted_bugs import HEAR, NEW_GAME, SCORE, Bug

CLOCK = (
    "        if answer.kind == 'moved':\n"
    "            pawns = {at for at, man in self.view.men().items() if man == 'p'}\n"
    "            is_reset = answer.capture or pawns != self.pawns\n"
    "            self.clock, self.pawns = 0 if is_reset else self.clock + 1, pawns\n"
)

FURTHER_BUGS = {
    "short castling puts the rook on the wrong square": Bug(
        "node", ("castling",), {"after[(from + to) / 2] =": "after[to > from ? from : from - 1] ="}
    ),
    "a promotion that captures is imagined as a rook": Bug(
        "node",
        ("promotion",),
        {
            "    const old = this.particles;": (
                "    if (attempt?.[4] && answer.capture !== null) move.promotion = ROOK;\n"
                "    const old = this.particles;"
            )
        },
    ),
    "a double check is read as no check": Bug(
        "node",
        ("double_check",),
        {"words.includes(line)).join()": 'words.includes(line)).join().replace(/.*,.*/, "")'},
    ),
    "a pawn that is taken en passant stays": Bug(
        "node",
        ("en_passant",),
        {"this.own[capture] ? capture : capture + 8 * this.side": "capture"},
    ),
    "a bare king pays no fee": Bug(
        "python",
        ("bare_king",),
        {
            'self.settings["ProbeFee"]': 'self.settings["ProbeFee"] * (len(self.view.men()) > 1)',
        },
    ),
    "from 90 quiet plies on, it tries anything": Bug(
        "python",
        ("near_fifty_moves",),
        {
            NEW_GAME: NEW_GAME + "        self.clock = 0\n        self.pawns = set()\n",
            HEAR: CLOCK + HEAR,
            SCORE: "        if self.clock >= 90:\n            return 0\n" + SCORE,
        },
    ),
}
