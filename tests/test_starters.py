"""The wheel as a new user gets it, and the bots that `init` writes."""

import json
import os
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest
import yaml
from test_workflows import git_in, run_job

PROGRAMS = {"python": ("python3", "bot.py"), "node": ("node", "bot.cjs")}


@pytest.fixture(scope="module")
def environment(root, tmp_path_factory):
    """A new virtual environment with the wheel, and a PATH with no Rust."""
    wheel = max(root.glob("target/wheels/kriegbench-*.whl"), key=os.path.getmtime)
    home = tmp_path_factory.mktemp("venv")
    venv.create(home, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", home / "bin/python3"]
    subprocess.run([*pip, "install", "--quiet", "--no-index", wheel], check=True)
    folders = os.environ["PATH"].split(os.pathsep)
    others = [folder for folder in folders if not shutil.which("cargo", path=folder)]
    return os.environ | {"PATH": os.pathsep.join([str(home / "bin"), *others])}


@pytest.fixture
def shell(environment, tmp_path):
    def run(line, code=0):
        pipes = {"capture_output": True, "text": True}
        done = subprocess.run(line, shell=True, cwd=tmp_path, env=environment, **pipes)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout

    return run


def speed_up(folder):
    """Gives the starters in `folder` 4 particles by default, in the place of 16."""
    for bot in folder.glob("**/bot.*"):
        source, count = re.subn(r"(Particles\W+(Option\(|value: ))16", r"\g<1>4", bot.read_text())
        assert count == 1
        bot.write_text(source)


@pytest.mark.parametrize("language", PROGRAMS)
def test_the_commands_that_init_prints_check_a_bot_and_run_its_configs(shell, tmp_path, language):
    printed = shell(f"kriegbench init --bot {language}")
    speed_up(tmp_path)
    check, grid, calibrate, diff, gate = re.findall(r"^To .*: +(.*)", printed, re.MULTILINE)
    assert shell(check).count("plays both colours under") == 7
    assert "bot-particles16-probefee200" in shell(f"{grid} --pairs 1")
    printed = shell(f"{diff} --pairs 4")
    assert "SAME" in printed and "impossible belief" not in printed
    assert "UNDECIDED" in shell(f"{gate} --pairs 2", code=3)
    shell(f"{calibrate} --pairs 4", code=3)
    (tmp_path / "results/calibrate/levels.toml").write_text(
        "[[engine]]\nparticles = 1\nrating = { elo = 300, margin = 40, anchor = 'recapture' }"
    )
    shell("kriegbench guard guard.toml --dry-run")
    kept = git_in(tmp_path)("ls-files", "--others", "--exclude-standard", "results")
    assert kept == "results/calibrate/levels.toml"
    shell(f"kriegbench init --bot {language}", code=2)


@pytest.mark.lengthy
@pytest.mark.parametrize("language", PROGRAMS)
def test_an_unchanged_starter_passes_its_gate(shell, language):
    shell(f"kriegbench init --bot {language}")
    assert "PASS" in shell("kriegbench gate gate.toml --time 2m")


@pytest.mark.lengthy
def test_the_levels_of_a_starter_are_found_and_pass_their_guard(shell):
    shell("kriegbench init --bot node")
    shell("kriegbench calibrate calibrate.toml")
    assert "PASS" in shell("kriegbench guard guard.toml")


def test_a_gitignore_that_is_there_is_kept(shell, tmp_path):
    (tmp_path / ".gitignore").write_text("mine\n")
    assert "Your .gitignore is left as it is" in shell("kriegbench init --bot node")
    assert (tmp_path / ".gitignore").read_text() == "mine\n"


def test_the_starters_workflow_installs_the_wheel_that_it_cached(root, shell, tmp_path):
    shell("kriegbench init --bot node")
    workflow = yaml.safe_load((tmp_path / ".github/workflows/strength.yml").read_text())
    steps = workflow["jobs"]["gate"]["steps"]
    steps[:] = [step for step in steps if step.get("name") == "Install kriegbench"]
    given = {name: str(tmp_path / name) for name in ["RUNNER_TEMP", "GITHUB_OUTPUT", "GITHUB_PATH"]}
    assert run_job(tmp_path, workflow, "wheel", **given) != 0, "its source must be filled in"
    wheel = max(root.glob("target/wheels/kriegbench-*.whl"), key=os.path.getmtime)
    assert run_job(tmp_path, workflow, "wheel", KRIEGBENCH_SOURCE=str(wheel), **given) == 0
    assert run_job(tmp_path, workflow, "gate", KRIEGBENCH_SOURCE="/nowhere", **given) == 0
    assert (tmp_path / "RUNNER_TEMP/venv/bin/kriegbench").exists()


@pytest.mark.parametrize("language", PROGRAMS)
def test_a_starter_beats_random_and_gives_beliefs(shell, tmp_path, language):
    shell(f"kriegbench init --bot {language}")
    program, bot = PROGRAMS[language]
    (tmp_path / "t.toml").write_text(
        f"seed = 1\npairs = 20\nbrier = true\n"
        f"engine = [{{ command = '{program}', args = '{bot}' }}, {{ kind = 'random' }}]"
    )
    best = json.loads(shell("kriegbench run t.toml --format json"))["variants"][0]["standings"][0]
    assert best["engine"] == program and best["score"] >= 0.8 and 0 < best["brier"] < 0.15


def test_the_python_starter_is_short(shell, tmp_path):
    shell("kriegbench init --bot python")
    assert len((tmp_path / "bot.py").read_text().splitlines()) < 150


def test_the_starter_names_its_python_where_that_is_not_on_path(environment, tmp_path):
    command = Path(shutil.which("kriegbench", path=environment["PATH"]))
    for arguments in ["init --bot python", "gate gate.toml --dry-run"]:
        subprocess.run([command, *arguments.split()], cwd=tmp_path, env={"PATH": ""}, check=True)
    assert str(command.parent) in (tmp_path / "gate.toml").read_text()


@pytest.mark.parametrize(
    "step, file, text",
    [
        ("Suite", "cases.toml", "seeds = 5\n[[case]]\nside = 'white'\nbest = ['h2h3']"),
        (
            "Guard",
            "results/calibrate/levels.toml",
            "[[engine]]\nkind = 'random'\nrating = { elo = 500, margin = 9, anchor = 'recapture' }",
        ),
    ],
)
def test_the_starters_workflow_checks_a_file_once_it_is_there(
    shell, environment, tmp_path, step, file, text
):
    shell("kriegbench init --bot node")
    workflow = yaml.safe_load((tmp_path / ".github/workflows/strength.yml").read_text())
    steps = workflow["jobs"]["gate"]["steps"]
    steps[:] = [each for each in steps if each.get("name") == step]
    given = {"GITHUB_SHA": "1" * 40, "PATH": environment["PATH"]}
    assert run_job(tmp_path, workflow, "gate", **given) == 0
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).write_text(text)
    assert run_job(tmp_path, workflow, "gate", **given) == 1


def test_the_starters_workflow_fails_a_weaker_bot(shell, environment, tmp_path):
    shell("kriegbench init --bot node")
    speed_up(tmp_path)
    git = git_in(tmp_path)
    bot = tmp_path / "bot.cjs"
    for weakened in ["this.score(readMove(text), isEnding)", "0"]:
        bot.write_text(bot.read_text().replace("this.score(readMove(text), isEnding)", weakened))
        git("add", ".")
        git("commit", "--quiet", "--message", weakened)
    workflow = yaml.safe_load((tmp_path / ".github/workflows/strength.yml").read_text())
    steps = workflow["jobs"]["gate"]["steps"]
    steps[:] = [step for step in steps if step.get("name") != "Install kriegbench"]
    given = {"GITHUB_SHA": git("rev-parse", "HEAD"), "PATH": environment["PATH"]}
    given["GATE_TIME"] = "1m"
    assert run_job(tmp_path, workflow, "gate", **given) == 1
    summary = (tmp_path / "step-summary.md").read_text()
    assert summary.index("DIFFERENT") < summary.index("FAIL")
