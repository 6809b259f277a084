"""Syzygy adjudication beside python-chess, on the tables of three and four pieces."""

import csv
import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import chess
import chess.syzygy
import pytest

CONFIG = """
seed = 1
pairs = {pairs}
variants = ["orthodox"]
openings = {{ book = "book.epd", order = "sequential", advance = "game" }}
adjudication = {{ tablebases = "tables" }}
engine = [{{ kind = "random", salt = [0, 1] }}]
"""


@pytest.fixture
def tables(tmp_path):
    if "KRIEGBENCH_CORPUS" not in os.environ:
        pytest.skip("needs KRIEGBENCH_CORPUS")
    (tmp_path / "tables").mkdir()
    for table in Path(os.environ["KRIEGBENCH_CORPUS"], "syzygy").glob("*.rtbw"):
        shutil.copyfile(table, tmp_path / "tables" / table.name)
    return tmp_path / "tables"


def random_board(rng):
    while True:
        board = chess.Board(None)
        men = ["K", "k", *rng.choices("QRBNPPqrbnpp", k=rng.choice([1, 2, 2, 2]))]
        for man, square in zip(men, rng.sample(chess.SQUARES, len(men)), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(man))
        board.turn = rng.random() < 0.5
        if not board.is_valid() or board.is_game_over():
            continue
        # Only a move gives a position that can arise, and one with en passant.
        board.push(rng.choice(list(board.legal_moves)))
        board.halfmove_clock = 0
        if not board.is_game_over():
            return board


def set_up(tmp_path, fens):
    (tmp_path / "book.epd").write_text("\n".join(fens))
    (tmp_path / "t.toml").write_text(CONFIG.format(pairs=len(fens) // 2))


def games(kriegbench, *sets):
    folder = f"run{len(sets)}"
    kriegbench("run", "t.toml", "--out", folder, *(f"--set=adjudication.{each}" for each in sets))
    return list(csv.DictReader(kriegbench("export", folder, "games").splitlines()))


def test_each_verdict_is_that_of_python_chess(kriegbench, tables, tmp_path):
    rng = random.Random(1)
    boards = [random_board(rng) for _ in range(9_998)]
    boards += [chess.Board(f"8/8/8/8/1pP5/8/8/k2K4 b - {square} 0 1") for square in ["c3", "-"]]
    set_up(tmp_path, [board.fen() for board in boards])
    with chess.syzygy.open_tablebase(tables) as oracle:
        for board, game in zip(boards, games(kriegbench), strict=True):
            lead = oracle.probe_wdl(board) * (1 if board.turn else -1)
            expected = {2: "1-0", -2: "0-1"}.get(lead, "1/2-1/2")
            assert (game["result"], game["plies"]) == (expected, "0"), board.fen()


def test_only_the_chosen_verdicts_end_a_game(kriegbench, tables, tmp_path):
    set_up(tmp_path, ["8/8/4k3/8/8/8/3PK3/R7 w - - 0 1", "k7/8/8/8/8/8/P7/K7 w - - 0 1"])

    def ends_at_once(*sets):
        return [game["plies"] == "0" for game in games(kriegbench, *sets)]

    assert ends_at_once() == [True, True]
    assert ends_at_once("tablebase_verdicts=wins") == [True, False]
    assert ends_at_once("tablebase_pieces=3", "tablebase_verdicts=both") == [False, True]
    assert "Reproduced 2 games" in kriegbench("reproduce", "run2")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: None, "KQvKR.rtbw is missing"),
        (lambda data: data[:-100], "KQvKR.rtbw: this table is damaged: it is cut short"),
        (lambda data: data[:-64], "it does not match its checksum"),
        (lambda data: data[:999] + b"?" + data[1000:], "it does not match its checksum"),
        (lambda data: b"<html>" + data[6:], "it does not begin as a Syzygy table does"),
    ],
)
def test_a_bad_table_is_named(binary, tables, tmp_path, damage, message):
    set_up(tmp_path, [chess.STARTING_FEN] * 2)
    table = tables / "KQvKR.rtbw"
    data = damage(table.read_bytes())
    table.unlink() if data is None else table.write_bytes(data)
    done = subprocess.run([binary, "run", "t.toml"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2
    assert message in done.stderr


def test_a_table_under_another_name_is_refused_before_any_game(binary, tables, tmp_path):
    set_up(tmp_path, [chess.STARTING_FEN] * 2)

    def refusal(*sets):
        line = [binary, "run", "t.toml", "--out", "r", *sets]
        done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 2 and not (tmp_path / "r/journal.tsv").exists()
        return done.stderr

    shutil.copytree(tables, tmp_path / "a:b")
    assert "no colon" in refusal("--set=adjudication.tablebases=a:b")
    (tables / "KQvKR.rtbw").rename(tables / "KRvKQ.rtbw")
    assert "call the table KQvKR.rtbw" in refusal()
    shutil.copyfile(tables / "KQvKB.rtbw", tables / "KQvKR.rtbw")
    assert "this is not the table KQvKR" in refusal()


def test_a_match_plays_with_the_largest_whole_set(binary, kriegbench, tables, tmp_path):
    (tables / "KQvKR.rtbw").unlink()
    set_up(tmp_path, ["8/8/4k3/8/8/8/4K3/R7 w - - 0 1"])
    engines = ["-engine", "name=a", "-engine", "name=b", "-each", f"cmd={binary}", "args=engine"]
    flags = [*engines, "depth=1", "-openings", "file=book.epd", "-rounds", "1", "-tb", "tables"]
    for more in [[], ["-tbpieces", "6"]]:
        assert kriegbench("match", *flags, *more).count("wins by adjudication: SyzygyTB") == 2


def test_the_tables_follow_the_fifty_move_rule_of_the_games(kriegbench, tables, tmp_path):
    set_up(tmp_path, [chess.STARTING_FEN] * 2)
    for plies, expected in [(0, False), (100, True), (150, None)]:
        kriegbench("run", "t.toml", f"--out={plies}", f"--set=rules.reversible_plies={plies}")
        manifest = (tmp_path / str(plies) / "manifest.json").read_text()
        found = re.search(r'"tablebase_fifty_moves": (\w+)', manifest)
        assert (found and found[1] == "true") is expected
