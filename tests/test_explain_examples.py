"""Each example of `explain` is held against python-chess and the exports."""

import csv
import io
import json
import subprocess

import chess
import pytest

VALUES = [0, 1, 3, 3, 5, 9, 0]
CONFIG = """
seed = 2
pairs = 150
rules.max_plies = 200
engine = [
    { name = "weak", particles = 2, blunder_rate = 0.4, engine_revision = 1 },
    { name = "strong", particles = 4, engine_revision = 1 },
]
"""


@pytest.fixture(scope="module")
def ask(binary, tmp_path_factory):
    folder = tmp_path_factory.mktemp("explained")
    (folder / "t.toml").write_text(CONFIG)

    def run(*arguments):
        return subprocess.check_output([binary, *arguments], cwd=folder, text=True)

    run("run", "t.toml", "--out=r")
    return run


@pytest.fixture(scope="module")
def explanation(ask):
    return json.loads(ask("explain", "r", "--format=json"))


class Moment:
    """The move that an example names, and what came before and after it."""

    def __init__(self, ask, example, phase):
        def export(what):
            text = ask("export", "r", what, "--game", example["game"])
            return list(csv.DictReader(io.StringIO(text)))

        self.export, self.ply, self.note = export, example["ply"], example["note"]
        self.phase = phase
        [self.game] = export("games")
        self.moves = [chess.Move.from_uci(move) for move in self.game["moves"].split()]
        self.before, self.after = self.board(self.ply - 1), self.board(self.ply)
        self.move, self.colour = self.moves[self.ply - 1], self.before.turn
        self.side = chess.COLOR_NAMES[self.colour]
        self.attempts = [row for row in export("attempts") if row["ply"] == str(self.ply)]

    def board(self, plies):
        board = chess.Board()
        for move in self.moves[:plies]:
            board.push(move)
        return board

    def named_move(self):
        """The move of which the note says that it could have been made."""
        squares = self.note.split(" by ")[1].split(",")[0].split("-")
        return self.before.find_move(*map(chess.parse_square, squares))


def gain(board, move):
    after = board.copy()
    after.push(move)
    is_defended = any(reply.to_square == move.to_square for reply in after.legal_moves)
    victim = board.piece_type_at(move.to_square) or chess.PAWN
    return VALUES[victim] - is_defended * VALUES[board.piece_type_at(move.from_square)]


def material_lost(at):
    reply = at.moves[at.ply]
    victim = chess.piece_name(at.after.piece_type_at(reply.to_square))
    return f"loses its {victim} on {chess.square_name(reply.to_square)}" in at.note


def material_won(at):
    victim = chess.piece_name(at.before.piece_type_at(at.move.to_square))
    return f"takes the {victim} on {chess.square_name(at.move.to_square)}" in at.note


def men_left_hanging(at):
    named = at.note.split(" on ")[1].removesuffix(".").split(", ")
    captures = [move for move in at.after.generate_legal_captures() if gain(at.after, move) > 0]
    taken = [at.move if at.after.is_en_passant(move) else move for move in captures]
    return set(named) <= {chess.square_name(move.to_square) for move in taken}


def recaptures_missed(at):
    last, chance = at.moves[at.ply - 2], at.named_move()
    return (
        at.board(at.ply - 2).is_capture(last)
        and chance.to_square == last.to_square != at.move.to_square
        and gain(at.before, chance) >= 0
    )


def pawn_captures_missed(at):
    chance = at.named_move()
    is_by_pawn = at.before.piece_type_at(chance.from_square) == chess.PAWN
    return is_by_pawn and at.before.is_capture(chance) and not at.before.is_capture(at.move)


def promotions_missed(at):
    return at.named_move().promotion and not at.move.promotion


def mates_missed(at):
    board = at.before.copy()
    board.push(at.named_move())
    return board.is_checkmate() and not at.after.is_checkmate()


def moves_taken_back(at):
    last = at.moves[at.ply - 3]
    return (last.to_square, last.from_square) == (at.move.from_square, at.move.to_square)


def illegal_attempts(at):
    illegal = sum(row["legal"] == "false" for row in at.attempts)
    return illegal > 0 and f"makes {illegal} illegal" in at.note


def asks_any(at):
    return any(row["attempt"] == "any" for row in at.attempts)


def belief_error(at):
    scores = {}
    for row in at.export("beliefs"):
        if row["believer"] == at.side and row["on_turn"] == "true":
            error = (float(row["chance"]) - int(row["truth"])) ** 2 / 64
            scores[int(row["ply"]) + 1] = scores.get(int(row["ply"]) + 1, 0) + error
    is_worst = at.phase != "all" or scores[at.ply] > max(scores.values()) - 1e-5
    return is_worst and abs(float(at.note.split()[-1][:-1]) - scores[at.ply]) < 6e-4


def leads_not_won(at):
    men = at.before.piece_map().values()
    lead = sum(VALUES[man.piece_type] * (1 if man.color == at.colour else -1) for man in men)
    has_won = at.game["result"] == ("1-0" if at.colour else "0-1")
    return lead >= 5 and f"is {lead} pawns ahead" in at.note and not has_won


CHECKS = {"any": asks_any} | {
    check.__name__: check
    for check in [
        *[material_lost, material_won, men_left_hanging, moves_taken_back, leads_not_won],
        *[recaptures_missed, pawn_captures_missed, promotions_missed, mates_missed],
        *[illegal_attempts, belief_error],
    ]
}


def test_every_measure_has_a_check(explanation):
    assert {row["measure"] for row in explanation["measures"]} == set(CHECKS)


@pytest.mark.parametrize("measure", CHECKS)
def test_an_example_is_the_named_engines_own_move_and_an_instance(ask, explanation, measure):
    rows = [row for row in explanation["measures"] if row["measure"] == measure]
    assert rows
    for row in rows:
        engine = "weak" if row["first"] >= row["second"] else "strong"
        assert row["examples"]
        for example in row["examples"]:
            at = Moment(ask, example, row["phase"])
            assert at.game[at.side] == example["engine"] == engine
            assert at.note.startswith(f"{engine}, as {at.side.title()}, ")
            assert CHECKS[measure](at), example


def test_a_finding_names_the_engine_of_its_examples_in_games_that_went_as_the_match_did(
    ask, explanation
):
    sentences = [line for line in ask("explain", "r").splitlines() if "95% interval" in line]
    named = set()
    for sentence, finding in zip(sentences, explanation["findings"], strict=True):
        at = Moment(ask, finding["examples"][0], finding["phase"])
        named.add(at.game[at.side])
        assert sentence.split()[1] == at.game[at.side]
        if finding["measure"] != "leads_not_won":
            assert at.game["result"] == ("1-0" if at.game["white"] == "strong" else "0-1")
    assert named == {"weak", "strong"}
