"""The built-in engine behind a filter that plants a flaw: flawed_bot.py KRIEGBENCH FLAW."""

import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "docs"))
import bot

BINARY, FLAW = sys.argv[1:]
# A released revision never changes, so neither does what a flaw costs.
SPEC = "particles=2" if FLAW == "few-particles" else "particles=4"
engine = subprocess.Popen(
    [BINARY, "engine", f"{SPEC},engine_revision=2"],
    stdin=subprocess.PIPE,
    stdout=subprocess.PIPE,
    text=True,
)


def ask(line, last_word):
    """The engine's reply, up to the line that begins with `last_word`."""
    print(line, file=engine.stdin, flush=True)
    reply = [engine.stdout.readline().strip()]
    while not reply[-1].startswith(last_word):
        reply.append(engine.stdout.readline().strip())
    return reply


def squares(text):
    return tuple(("abcdefgh".index(text[at]), int(text[at + 1]) - 1) for at in (0, 2))


class Flawed(bot.Game):
    def __init__(self, words):
        super().__init__(words)
        self.number = 1
        self.has_asked = False

    def takes_with_pawn(self, move):
        return self.men[move[0]] == "p" and move[0][0] != move[1][0]

    def is_deep(self, move):
        return self.men[move[0]] in "nbq" and (move[1][1] - 3.5) * self.ahead == 1.5

    def is_forbidden(self, move):
        pieces = sum(man not in "pk" for man in self.men.values())
        match FLAW:
            case "no-recaptures":
                return self.number > 10 and pieces > 3 and bot.name(move[1]) == self.capturer
            case "no-pawn-captures":
                return self.takes_with_pawn(move) and bot.name(move[1]) != self.capturer
            case "no-promotions":
                return pieces <= 3 and self.men[move[0]] == "p" and move[1][1] in (0, 7)
        return False

    def choose(self, wish):
        """The attempt that is made when the engine has this `wish`."""
        if self.has_asked or (wish == "any" and FLAW != "no-pawn-captures"):
            self.has_asked = True
            return wish
        untried = [move for move in self.moves() if move not in self.tried]
        others = [m for m in untried if not self.is_forbidden(m) and not self.takes_with_pawn(m)]
        if FLAW == "sorties" and self.number <= 10 and not self.capturer:
            others = [move for move in others if self.is_deep(move)]
        elif wish != "any" and not self.is_forbidden(squares(wish)):
            return wish
        if not others:
            self.has_asked = wish == "any"
            return wish
        origin, to = self.dice.choice(others)
        promotes = self.men[origin] == "p" and to[1] in (0, 7)
        return bot.name(origin) + bot.name(to) + "q" * promotes

    def hear(self, whose, answer):
        if whose == "self" and answer[0] == "moved":
            (file, rank), (to_file, _) = self.tried[-1]
            if self.men[file, rank] == "k" and abs(to_file - file) == 2:
                self.men[(file + to_file) // 2, rank] = self.men.pop((7 * (to_file > file), rank))
            self.number += 1
            self.has_asked = False
        super().hear(whose, answer)


game = None
for line in map(str.strip, sys.stdin):
    words = line.split()
    if words[0] in ("uci", "isready"):
        print(*ask(line, "uciok" if line == "uci" else "readyok"), sep="\n", flush=True)
    elif words[0] == "go":
        *infos, best = ask(line, "bestmove")
        wish = best.split()[1]
        attempt = game.choose(wish)
        if attempt != wish:
            print("attempt", attempt, file=engine.stdin)
        if attempt != "any":
            game.tried.append(squares(attempt))
        print(*infos, f"bestmove {attempt}", sep="\n", flush=True)
    else:
        print(line, file=engine.stdin, flush=line == "quit")
        if words[0] == "kriegspiel":
            game = Flawed(words)
        elif words[0] == "heard":
            game.hear(words[1], words[2:])
        elif line == "quit":
            break
