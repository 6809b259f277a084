"""The JSON Schema of the config, held against what the command accepts."""

import json
import subprocess
import tomllib

import jsonschema
import pytest

ENGINES = "engine = [{ name = 'a' }, { name = 'b', command = 'true' }]\n"


@pytest.fixture
def schema(kriegbench):
    schema = json.loads(kriegbench("schema"))
    jsonschema.Draft7Validator.check_schema(schema)
    return schema


def test_every_shipped_config_is_valid(schema, root, kriegbench, tmp_path):
    kriegbench("init")
    kriegbench("init", "--bot", "node")
    paths = [*root.glob("configs/**/*.toml"), *tmp_path.glob("*.toml")]
    assert len(paths) > 15
    for path in paths:
        jsonschema.validate(tomllib.loads(path.read_text()), schema)


@pytest.mark.parametrize(
    "text",
    [
        "pair = 1",
        "rules.referee = 'icc'",
        "[[engine]]\nparticles = [0]",
        "sprt.elo0 = 'x'",
        "guard.alpha = 0.5",
        "tune.vary.particles = 4",
        "calibrate.levels = [{ nam = 'easy' }]",
    ],
)
def test_mistakes_are_invalid(schema, text):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(tomllib.loads(text), schema)


def test_each_table_says_which_keys_it_takes(schema):
    """Tombi's strict mode warns of every key in a table that does not."""

    def tables(node):
        if isinstance(node, dict) and "object" in node.get("type", ""):
            yield node
        if isinstance(node, dict | list):
            for child in node.values() if isinstance(node, dict) else node:
                yield from tables(child)

    found = list(tables(schema))
    assert len(found) > 10
    assert [table for table in found if "additionalProperties" not in table] == []


def keys_of(table, prefix=""):
    for name, key in table["properties"].items():
        assert key["description"], name
        key = key.get("anyOf", [key])[0]
        if "properties" in key:
            yield from keys_of(key, f"{prefix}{name}.")
        else:
            yield prefix + name, key


def test_the_ranges_of_whole_numbers_are_those_of_the_reader(schema, binary, tmp_path):
    (tmp_path / "t.toml").write_text(ENGINES + "openings.book = 'b.epd'\naudit.engine = 'a'")

    def is_out_of_range(name, value):
        name = name.replace("engine.", "engine.b." if "timeout" in name else "engine.a.", 1)
        commands = {"audit": ["audit", "a", "--config"], "diff": ["diff"]}
        command = commands.get(name.partition(".")[0], ["run"])
        needed = ["draw_score=1", "resign_score=1", "tablebases=t"]
        given = [*(f"adjudication.{each}" for each in needed), f"{name}={value}"]
        line = [binary, *command, "t.toml", "--dry-run", *(f"--set={each}" for each in given)]
        errors = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True).stderr
        return "must be a whole number" in errors or "has no engine revision" in errors

    counts = {name: key for name, key in keys_of(schema) if key.get("type") == "integer"}
    assert len(counts) > 20
    for name, key in counts.items():
        ends = [key["minimum"] - 1, key["minimum"], key["maximum"], key["maximum"] + 1]
        assert [is_out_of_range(name, end) for end in ends] == [True, False, False, True], name
