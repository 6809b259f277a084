"""`diff` on engines of orthodox chess that are not ours."""

import json
import sys

import pytest


def diff(kriegbench, tmp_path, new, old, code, *flags):
    (tmp_path / "t.toml").write_text(
        f"seed = 1\nvariants = ['orthodox']\n"
        f"engine = [{{ name = 'new', {new} }}, {{ name = 'old', {old} }}]"
    )
    return json.loads(kriegbench("diff", "t.toml", "--format", "json", *flags, code=code))


@pytest.mark.parametrize("flaw", ["castling", "underpromotion"])
def test_a_flaw_in_a_uci_engine_is_found_and_named(root, kriegbench, tmp_path, flaw):
    def engine(mode):
        arguments = json.dumps([str(root / "tests/uci_bot.py"), mode])
        return f"command = {json.dumps(sys.executable)}, args = {arguments}, depth = 1"

    found = diff(kriegbench, tmp_path, engine(flaw), engine("none"), 1, "--pairs", "40")
    assert found["causes"][0]["event"] == flaw


def test_stockfish_is_the_same_at_fixed_nodes_and_differs_at_others(kriegbench, tmp_path):
    few, more = "command = 'stockfish', nodes = 300", "command = 'stockfish', nodes = 3000"
    assert diff(kriegbench, tmp_path, few, few, 0, "--pairs", "10")["games"] == 20
    assert diff(kriegbench, tmp_path, more, few, 1, "--pairs", "2")["departures"]
