"""An audit of a bot that has nothing in common with the built-in engine."""

import json
import sys

import pytest


@pytest.mark.lengthy
def test_the_hole_of_a_foreign_bot_is_found(kriegbench, root):
    spec = f"name=bot,command={sys.executable},args=[-B,{root}/tests/planted_bot.py]"
    small = ["--effort=1", "--pairs=50", "--set=audit.endgame_games=0"]
    printed = kriegbench(
        "audit", spec, "--seed=1", "--finisher=recapture", "--format=json", *small, code=1
    )
    lines = json.loads(printed)["lines"]
    for side, square in [("white", "f6"), ("black", "f3")]:
        best = next(line for line in lines if line["side"] == side)
        assert best["mates"] == 1 and best["script"].rstrip("!").endswith(square), best
