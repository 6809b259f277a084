"""A Kriegspiel bot that keeps particles: whole positions that fit all that it has heard."""

from collections import Counter

from kriegbench import SQUARES, Answer, Bot, Option, Position, serve

VALUES = {"p": 100, "n": 300, "b": 300, "r": 500, "q": 900, "k": 0}
MATE, STALEMATE, NEVER_LEGAL = 1500, -800, -1000
CHECKERS = {"file": "rq", "rank": "rq", "long": "bq", "short": "bq", "knight": "n"}
REPAIRS_PER_PARTICLE = 20


def distance(one: str, other: str) -> int:
    return max(abs(ord(one[0]) - ord(other[0])), abs(ord(one[1]) - ord(other[1])))


def check_line(king: str, square: str) -> str | None:
    """What the referee calls a check from `square`, if a man could give one from there."""
    rank, file = divmod(SQUARES.index(king), 8)
    across, up = ord(square[0]) - ord(king[0]), ord(square[1]) - ord(king[1])
    if across == 0 or up == 0:
        return "rank" if across else "file"
    if abs(across) == abs(up):
        return "long" if (across == up) == (abs(file - rank) < abs(file + rank - 7)) else "short"
    return "knight" if abs(across * up) == 2 else None


class ParticleBot(Bot):
    options = {
        "Particles": Option(16, 1, 4096),
        # The centipawns that it charges itself for an illegal attempt.
        "ProbeFee": Option(20, 0, 2000),
    }

    def new_game(self) -> None:
        self.particles = [self.start] * self.settings["Particles"]

    def attempt(self) -> str:
        self.is_ending = self.particles[0].material(self.opponent) < 1000
        moves = [move for move in self.view.candidates() if move != "any"]
        return max(moves, key=lambda move: self.score(move) + self.rng.uniform(0, 10))

    def score(self, move: str) -> float:
        """The mean gain where the move is legal, less the fee where it is not."""
        gains = [self.gain(each, move) for each in self.particles if each.is_legal(move)]
        if not gains:
            return NEVER_LEGAL
        fee: int = self.settings["ProbeFee"]
        return sum(gains) / len(gains) - fee * (1 - len(gains) / len(self.particles))

    def gain(self, before: Position, move: str) -> float:
        """What the move is worth if `before` is the truth. Your first idea goes here."""
        after = before.play(move)
        if (self.is_ending or after.is_check) and after.ending:
            return MATE if after.ending == "checkmate" else STALEMATE
        origin, target = move[:2], move[2:4]
        man = after.piece_at(target) or "k"
        gain: float = VALUES[before.piece_at(target) or "k"]
        if len(move) > 4:
            gain += VALUES[man] - VALUES["p"]
        is_guarded = bool(after.attackers(self.side, target))
        if after.attackers(self.opponent, target):
            gain -= VALUES[man] * (0.3 if is_guarded else 0.6)
        elif not is_guarded:
            gain -= VALUES[man] * 0.02
        if man == "p":
            gain += 40 if self.is_ending else 8
        if self.is_ending:
            # Close in on the king, and take its squares away.
            king = after.king(self.opponent)
            gain += 6 * (distance(origin, king) - distance(target, king))
            gain -= 4 * len(after.legal_moves())
        return gain

    def hear(self, attempt: str | None, answer: Answer) -> None:
        """Keeps the particles that fit the answer, and makes up for the others."""
        count = len(self.particles)
        fitting = [new for old in self.particles if (new := self.advance(old, attempt, answer))]
        for _ in range(REPAIRS_PER_PARTICLE * count):
            if 2 * len(fitting) >= count:
                break
            shaken = self.shake(self.rng.choice(self.particles))
            if new := self.advance(shaken, attempt, answer):
                fitting.append(new)
        if not fitting:
            fitting = [self.force(old, attempt, answer) for old in self.particles]
        self.particles = fitting + self.rng.choices(fitting, k=count - len(fitting))

    def advance(self, particle: Position, attempt: str | None, answer: Answer) -> Position | None:
        """The particle after this answer, unless it would have drawn another."""
        if answer.kind == "any":
            return particle if particle.answer("any", self.rules) == answer else None
        if attempt is None:
            if answer.kind == "illegal":
                return particle
            moves = particle.moves_answered(answer, self.rules)
            return particle.play(self.rng.choice(moves)) if moves else None
        if particle.answer(attempt, self.rules) != answer:
            return None
        return particle.play(attempt) if answer.kind == "moved" else particle

    def shake(self, particle: Position) -> Position:
        """The particle with an enemy man somewhere else, and now and then a second one."""
        origin = self.rng.choice(list(particle.men(self.opponent)))
        shaken = particle.relocate(origin, self.rng.choice(SQUARES)) or particle
        return self.shake(shaken) if self.rng.random() < 0.3 else shaken

    def force(self, particle: Position, attempt: str | None, answer: Answer) -> Position:
        """A last resort: a position with our own men right, and what the answer gave away."""
        enemy, own = particle.men(self.opponent), self.view.men()
        prey = [square for square, man in enemy.items() if man != "k"]
        if attempt and answer.capture and prey:
            del enemy[answer.capture if answer.capture in prey else self.rng.choice(prey)]
        clues = {} if attempt else self.clues(particle.king(self.side), answer)
        for square in [square for square in clues if square not in enemy]:
            others = [at for at in prey if at in enemy and at not in clues] or list(enemy)
            fitting = [other for other in others if enemy[other] in clues[square]]
            man = enemy.pop(self.rng.choice(fitting or others))
            enemy[square] = "q" if man == "p" and square[1] in "18" else man
        while not (position := self.view.imagine(enemy)):
            free = [square for square in SQUARES if square not in enemy and square not in own]
            weights = [1 if square in clues else 30 for square in enemy]
            man = enemy.pop(self.rng.choices(list(enemy), weights)[0])
            enemy[self.rng.choice([s for s in free if man != "p" or s[1] not in "18"])] = man
        return position

    def clues(self, king: str, answer: Answer) -> dict[str, str]:
        """Where the enemy's move may have shown a man, and which kinds it could be."""
        clues = {answer.capture: "pnbrq"} if answer.capture else {}
        for line in answer.checks:
            squares = [square for square in SQUARES if check_line(king, square) == line]
            free = [square for square in squares if square not in self.view.men()]
            nearest = min(free, key=lambda at: (at not in clues, distance(king, at)))
            clues[nearest] = CHECKERS[line]
        return clues

    def belief(self) -> dict[str, float]:
        counts = Counter(square for each in self.particles for square in each.men(self.opponent))
        return {square: count / len(self.particles) for square, count in counts.items()}


if __name__ == "__main__":
    serve(ParticleBot)
