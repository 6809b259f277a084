"""Twelve bugs for the starter bots, each of which shows in under 5% of ordinary games.

The list was fixed before `diff` first ran on it. Keep it so, and add new bugs to another list.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Bug:
    language: str
    #: The events that count as its cause.
    causes: tuple[str, ...]
    #: Each text of the starter, and what takes its place.
    edits: dict[str, str]

    def plant(self, source: str) -> str:
        for old, new in self.edits.items():
            if source.count(old) != 1:
                raise ValueError(f"the starter does not have {old!r} once")
            source = source.replace(old, new)
        return source


HEAR = "        count = len(self.particles)\n"
NEW_GAME = "    def new_game(self) -> None:\n"
SCORE = "        gains = [self.gain(each, move)"

BUGS = {
    "a sign error in en passant": Bug(
        "node", ("en_passant",), {"capture + 8 * this.side]": "capture - 8 * this.side]"}
    ),
    "only one line of a double check is read": Bug(
        "node",
        ("double_check",),
        {"words.includes(line)).join()": "words.includes(line)).slice(0, 1).join()"},
    ),
    "long castling leaves the rook behind": Bug(
        "node", ("castling",), {"from + 3 : from - 4]": "from + 3 : from - 3]"}
    ),
    "`any no` is taken for the opponent's move": Bug(
        "node",
        ("any_no",),
        {
            "    kind: words[0],": '    kind: words[1] === "no" ? "moved" : words[0],',
        },
    ),
    "a promotion that takes a piece with check is not heard": Bug(
        "python",
        ("promotion",),
        {
            HEAR: "        if attempt and attempt[4:] and answer.capture and answer.checks:\n"
            "            answer = Answer(str(answer).partition(' check')[0])\n" + HEAR
        },
    ),
    "close to the fifty-move draw, a check is not heard": Bug(
        "python",
        ("near_fifty_moves",),
        {
            NEW_GAME: NEW_GAME + "        self.clock = 0\n        self.pawns = set()\n",
            HEAR: "        if answer.kind == 'moved':\n"
            "            pawns = {at for at, man in self.view.men().items() if man == 'p'}\n"
            "            is_reset = answer.capture or pawns != self.pawns\n"
            "            self.clock, self.pawns = 0 if is_reset else self.clock + 1, pawns\n"
            "            if self.clock >= 84 and not attempt and answer.checks:\n"
            "                answer = Answer('moved')\n" + HEAR,
        },
    ),
    "its bare king flees from a knight's check to the edge": Bug(
        "python",
        ("bare_king",),
        {
            NEW_GAME: NEW_GAME + "        self.checks = []\n",
            HEAR: "        if answer.kind == 'moved':\n"
            "            self.checks = answer.checks\n" + HEAR,
            SCORE: "        if len(self.view.men()) == 1 and 'knight' in self.checks:\n"
            "            return distance(move[2:4], 'd4')\n" + SCORE,
        },
    ),
    "with eight men against a bare king, its own king walks away": Bug(
        "python",
        ("bare_king",),
        {
            "            gain -= 4 * len(after.legal_moves())\n": (
                "            gain -= 4 * len(after.legal_moves())\n"
                "            is_bare = not before.material(self.opponent)\n"
                "            if is_bare and len(self.view.men()) >= 8 and man == 'k':\n"
                "                gain -= 12 * (distance(origin, king) - distance(target, king))\n"
            )
        },
    ),
    "a double check on it throws its particles away": Bug(
        "python",
        ("double_check",),
        {
            "        if not fitting:\n": (
                "        if not fitting or (attempt is None and len(answer.checks) > 1):\n"
            )
        },
    ),
    "a capture with a file check is taken to be on the king's file": Bug(
        "python",
        ("discovered_check",),
        {
            "            return particle.play(self.rng.choice(moves)) if moves else None\n": (
                "            if answer.capture and answer.checks == ['file']:\n"
                "                file = particle.king(self.side)[0]\n"
                "                moves = [each for each in moves if each[2] == file]\n"
                "            return particle.play(self.rng.choice(moves)) if moves else None\n"
            )
        },
    ),
    "a capture on an empty square is not heard": Bug(
        "python",
        ("en_passant",),
        {
            HEAR: "        if not attempt and answer.capture:\n"
            "            if answer.capture not in self.particles[0].men(self.side):\n"
            "                answer = Answer('moved')\n" + HEAR
        },
    ),
    "`any nopawns` is taken for `any yes`": Bug(
        "python",
        ("any_nopawns",),
        {
            HEAR: "        if str(answer) == 'any nopawns':\n"
            "            answer = Answer('any yes')\n" + HEAR
        },
    ),
}
