"""The Python module, from the installed wheel."""

import pickle
import random
import re
import subprocess
import sys

import chess
import duckdb
import pandas
import polars
import pytest

import kriegbench as kb

CONFIG = """
seed = 3
pairs = 2
brier = true
rules.max_plies = 40
engine = [
    { name = "=bot", particles = 4, engine_revision = 2 },
    { name = "Züge", kind = "recapture" },
]
"""


def snippet(root, marker):
    blocks = re.findall(
        r"```python\n(.*?)```", (root / "docs/reference/python.md").read_text(), re.DOTALL
    )
    (block,) = [block for block in blocks if marker in block]
    return block


@pytest.mark.parametrize("rules", kb.RULE_SETS)
def test_the_referee_the_views_and_a_position_agree_with_python_chess(rules):
    rng = random.Random(rules)
    referee, position, board = kb.Referee(rules), kb.Position(), chess.Board()
    views = {side: kb.View(side, rules) for side in ["white", "black"]}
    while referee.result is None:
        assert referee.final_position is None
        side = referee.turn
        attempt = rng.choice(views[side].candidates())
        answer = referee.judge(attempt)
        assert answer.kind != "nonsense"
        for listener, view in views.items():
            if listener == side or referee.is_public(answer):
                view.hear(attempt if listener == side else None, answer)
        if not answer.ending:
            assert position.answer(attempt, rules) == answer == kb.Answer(str(answer))
        if answer.kind == "moved":
            assert answer.ending or attempt in position.moves_answered(answer, rules)
            position = position.play(attempt)
            board.push_uci(attempt)
            assert position.fen == board.fen()
            assert position.legal_moves() == sorted(move.uci() for move in board.legal_moves)
            assert all(view.men() == position.men(name) for name, view in views.items())
    assert referee.final_position == position == pickle.loads(pickle.dumps(position))


def test_an_answer_has_its_parts():
    answer = kb.Answer("moved capture d5 pawn check file knight tries c4,e4")
    parts = (answer.capture, answer.victim, answer.checks, answer.tries, answer.any)
    assert parts == ("d5", "pawn", ["file", "knight"], ["c4", "e4"], None)
    assert kb.Answer("any no").any is False and kb.Answer("moved tries 2").tries == 2


def test_impossible_positions_are_none_and_bad_text_raises():
    start, view = kb.Position(), kb.View("white")
    assert start.relocate("g8", "a4").piece_at("a4") == "n"
    assert start.relocate("a7", "a2") is start.relocate("a4", "a5") is None
    assert view.imagine({"e8": "k"}).fen == "4k3/8/8/8/8/8/PPPPPPPP/RNBQKBNR w KQ - 0 1"
    assert view.imagine({}) is view.imagine({"e1": "k"}) is None
    assert view.imagine({"e8": "k", "a8": "p"}) is None
    for call in [
        lambda: kb.Position("8/8"),
        lambda: kb.Referee("chess"),
        lambda: kb.View("red"),
        lambda: start.play("e2e5"),
        lambda: view.hear("e2e5", kb.Answer("moved")),
        lambda: view.hear("e2d3", kb.Answer("moved")),
        lambda: view.hear(None, kb.Answer("moved")),
    ]:
        with pytest.raises(ValueError):
            call()


@pytest.fixture
def run(kriegbench, tmp_path):
    (tmp_path / "t.toml").write_text(CONFIG)
    kriegbench("run", "t.toml", "--out", "results/grid")
    return kb.read_run(tmp_path / "results/grid")


@pytest.mark.parametrize(
    "name", ["games", "attempts", "announcements", "beliefs", "standings", "pairings"]
)
def test_each_table_goes_into_pandas_polars_and_duckdb(run, name):
    table = getattr(run, name)
    rows = list(table)
    frame = pandas.DataFrame(table)
    assert len(frame) == len(table) > 0 and list(frame.columns) == list(table.columns)
    assert polars.DataFrame(table).to_dict(as_series=False) == table.columns
    assert duckdb.sql('select * from "table"').fetchall() == rows


@pytest.mark.parametrize("name", ["announcements", "standings", "pairings"])
def test_an_empty_table_has_its_columns_everywhere(kriegbench, run, tmp_path, name):
    # One game makes no pair, and chess has no referee.
    players = ["--white=random", "--black=random", "--variant=orthodox"]
    kriegbench("play", *players, "--seed=1", "--out=one")
    table = getattr(kb.read_run(tmp_path / "one"), name)
    columns = list(getattr(run, name).columns)
    assert list(table) == [] and not table and table[columns[0]] == []
    frame = pandas.DataFrame(table)
    assert len(frame) == 0 and list(frame.columns) == columns
    assert polars.DataFrame(table).schema == polars.DataFrame(getattr(run, name)).schema
    assert duckdb.sql('select * from "table"').columns == columns


@pytest.mark.parametrize("name", ["standings", "pairings"])
def test_a_table_of_the_report_has_each_key_that_holds_one_value(run, name):
    row = run.report["variants"][0][name][0]
    keys = [key for key, value in row.items() if not isinstance(value, list | dict)]
    assert list(getattr(run, name).columns) == ["variant", *keys]


def test_columns_have_their_types_and_names_are_as_given(run, tmp_path):
    first = next(iter(run.attempts))
    assert (first.ply, first.engine, first.legal, first.captured) == (1, "=bot", True, None)
    assert set(run.games["black"]) == set(run.standings["engine"]) == {"=bot", "Züge"}
    with pytest.raises(kb.RunError, match="not a run's folder"):
        kb.read_run(tmp_path)
    with pytest.raises(kb.RunError, match="has no game"):
        assert kb.read_run(run.folder, game="none").games


def test_the_manual_gets_belief_error_by_ply(run, root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = []
    for marker in ["import pandas", "import duckdb"]:
        code, names = snippet(root, marker), {}
        assert len(code.splitlines()) <= 10
        exec(code, names)
        found.append(names["by_ply"])
    by_pandas = list(found[0])
    assert by_pandas == pytest.approx([error for *_, error in found[1].fetchall()])
    assert len(by_pandas) == 39 and by_pandas[0] < by_pandas[-1] < 0.25


def test_the_manuals_bot_passes_and_its_site_games_are_reproduced(root, kriegbench, tmp_path):
    (tmp_path / "taker.py").write_text(snippet(root, "class Taker"))
    kriegbench("check-engine", "--", sys.executable, "taker.py")
    (tmp_path / "site_game.py").write_text(snippet(root, "player_seed"))
    subprocess.run([sys.executable, "site_game.py"], cwd=tmp_path, check=True)
    spec = f"Black=command={sys.executable},args=[taker.py]"
    kriegbench("import", "game.txt", "--out", "site", "--engine", spec)
    assert "Reproduced 1 game" in kriegbench("reproduce", "site")


def test_a_stranger_gets_a_bots_beliefs_only_on_trust(binary, kriegbench, tmp_path, monkeypatch):
    bot = f"command={binary},args=[engine,particles=1]"
    kriegbench("play", "--seed=1", "--max-plies=4", "--white", bot, "--black=random", "--out=r")
    assert len(kb.read_run(tmp_path / "r").beliefs) > 0
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "empty"))
    with pytest.warns(match="nothing shows that you made this run"):
        assert len(kb.read_run(tmp_path / "r").beliefs) == 0
    assert len(kb.read_run(tmp_path / "r", trust=True).beliefs) > 0


def test_a_bot_refuses_a_bad_option_and_its_prints_stay_out_of_the_protocol(root, tmp_path):
    source = snippet(root, "class Taker").replace("moves = ", "print('bestmove a1a1'); moves = ")
    lines = "uci\nsetoption name greed value 2\nkriegspiel side white seed 1\ngo\nquit\n"
    command = [sys.executable, "-c", source]
    done = subprocess.run(command, input=lines, capture_output=True, text=True, check=True)
    assert "refused option Greed: it must be a number from 0 to 1" in done.stdout
    assert done.stdout.count("bestmove") == 1 and "a1a1" in done.stderr


@pytest.mark.filterwarnings("error")
def test_long_work_shows_its_progress_and_that_is_no_warning(
    binary, kriegbench, tmp_path, monkeypatch, capsys
):
    (tmp_path / "bot.sh").write_text(f"sleep ${{NAP:-0}}; exec {binary} engine particles=1")
    bot = f"command=sh,args=[{tmp_path / 'bot.sh'}],timeout_ms=60000"
    kriegbench("play", "--seed=1", "--max-plies=4", "--white", bot, "--black=random", "--out=r")
    monkeypatch.setenv("NAP", "12")
    assert len(kb.read_run(tmp_path / "r").beliefs) > 0
    assert "0/1 games" in capsys.readouterr().err


def test_a_site_may_give_a_bot_the_options_of_a_level():
    class Mine(kb.Bot):
        options = {
            "Count": kb.Option(1, 1, 9),
            "Share": kb.Option(0.0, 0, 1),
            "On": kb.Option(False),
        }

        def attempt(self):
            return "any"

    for given in [
        {"Count": "4", "Share": "0.5", "On": "true"},
        {"Count": 4, "Share": 0.5, "On": True},
    ]:
        settings = Mine.begin("white", seed=1, settings=given).settings
        assert settings == {"Count": 4, "Share": 0.5, "On": True}
    with pytest.raises(ValueError, match="Share cannot be 30: it must be a number from 0 to 1"):
        Mine.begin("white", seed=1, settings={"Share": 30})
