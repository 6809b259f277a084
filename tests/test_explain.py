"""Whether a failed gate names the flaw that was planted in a bot."""

import json
import sys

FLAWS = {
    "no-recaptures": ("recaptures_missed", "middlegame"),
    "no-pawn-captures": ("pawn_captures_missed", "all"),
    "no-promotions": ("promotions_missed", "endgame"),
    "sorties": ("men_left_hanging", "opening"),
    "few-particles": ("belief_error", "all"),
}


def test_the_first_finding_names_the_flaw(root, binary, kriegbench, tmp_path):
    found = {}
    for flaw in FLAWS:
        arguments = json.dumps(["-B", str(root / "tests/flawed_bot.py"), binary, flaw])
        (tmp_path / "t.toml").write_text(
            f"seed = 1\nsprt = {{ elo0 = -40, elo1 = 0 }}\nengine = [\n"
            f"{{ name = 'new', command = {json.dumps(sys.executable)}, args = {arguments} }},\n"
            f"{{ name = 'old', particles = 4, engine_revision = 2 }}]"
        )
        gate = json.loads(kriegbench("gate", "t.toml", "--format", "json", code=1))
        found[flaw] = [(each["measure"], each["phase"]) for each in gate["findings"]][:1]
    print(found)
    assert sum(found[flaw] == [expected] for flaw, expected in FLAWS.items()) >= 4, found
