"""The commands of the shipped workflows, run as GitHub would run them."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

# The first major version of each action whose action.yml says `using: node24`. GitHub has retired
# Node 20, which the earlier ones use.
FIRST_ON_NODE_24 = {
    "actions/cache": 5,
    "actions/cache/restore": 5,
    "actions/checkout": 5,
    "actions/download-artifact": 7,
    "actions/setup-python": 6,
    "actions/upload-artifact": 6,
}
WORKFLOWS = [
    ".github/workflows/test.yml",
    ".github/workflows/weekly.yml",
    "configs/github/gate.yml",
    "configs/github/shards.yml",
    "crates/cli/src/commands/init/workflow.yml",
]


def run_job(folder, workflow, job, **variables):
    """Gives the exit code of the job's first step that fails, or 0."""
    summary = {"GITHUB_STEP_SUMMARY": str(folder / "step-summary.md")}
    environment = os.environ | workflow["env"] | summary | variables
    for step in workflow["jobs"][job]["steps"]:
        if step.get("if") == "matrix.against == 'base'" and variables["AGAINST"] != "base":
            continue
        command = ["bash", "-e", "-c", step.get("run", "")]
        if code := subprocess.run(command, cwd=folder, env=environment).returncode:
            return code
    return 0


def git_in(folder):
    """Makes a repository, and gives a function that runs git in it."""

    def git(*arguments):
        author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        return subprocess.check_output(["git", *author, *arguments], cwd=folder, text=True).strip()

    git("init", "--quiet", "--initial-branch=main")
    return git


BUILT = {"BUILD": "install -D source.sh target/release/kriegbench"}
SCRIPTS = {"BUILD": "true", "CONFIG": "configs/github/gate-scripts.toml"}


@pytest.mark.parametrize("bot", [BUILT, SCRIPTS])
@pytest.mark.parametrize(
    ("against", "code", "verdict"), [("base", 0, "PASS"), ("release", 1, "FAIL")]
)
def test_a_loss_in_the_base_shows_only_against_the_release(
    root, binary, kriegbench, tmp_path, bot, against, code, verdict
):
    git = git_in(tmp_path)

    def commit(particles, remark):
        source = f'#!/bin/sh\n# {remark}\nexec "{binary}" engine particles={particles}\n'
        (tmp_path / "source.sh").write_text(source)
        (tmp_path / "settings.py").write_text(f"SPEC = 'particles={particles}'  # {remark}")
        git("add", ".")
        git("commit", "--quiet", "--message", remark)
        return git("rev-parse", "HEAD")

    shutil.copytree(root / "configs/github", tmp_path / "configs/github")
    launch = f"os.execl({binary!r}, 'kriegbench', 'engine', settings.SPEC)"
    (tmp_path / "bot.py").write_text(f"import os, settings\n{launch}")
    git("tag", "v1", commit(16, "the release"))
    # The branch starts before the loss, and GitHub merges it into the base as that is now.
    git("switch", "--quiet", "--create", "change")
    git("commit", "--quiet", "--allow-empty", "--message", "a harmless change")
    git("switch", "--quiet", "main")
    base = commit(1, "a loss of strength")
    git("merge", "--quiet", "--no-ff", "--no-edit", "change")
    head = git("rev-parse", "HEAD")
    workflow = yaml.safe_load((root / "configs/github/gate.yml").read_text())
    build = bot | {"HARNESS": binary, "TIME": "1m"}
    assert run_job(tmp_path, workflow, "gate", AGAINST=against, GITHUB_SHA=head, **build) == code
    old = base if against == "base" else git("rev-parse", "v1")
    assert git("-C", ".gate/old", "rev-parse", "HEAD") == old
    summary = (tmp_path / "step-summary.md").read_text()
    assert verdict in summary and f"seed {int(head[:15], 16)}" in summary
    assert ("SAME" in summary) == (against == "base")
    assert (tmp_path / ".gate/run/junit.xml").exists()
    # The merge has the tree of its base, so against that the two are one version.
    assert (old if against == "base" else head)[:10] in kriegbench("history", ".gate/run")


@pytest.mark.parametrize(
    "name", [name for name in WORKFLOWS if name.endswith(("/gate.yml", "/workflow.yml"))]
)
@pytest.mark.parametrize(
    ("particles", "description", "code"),
    [
        (2, "Tidy up\nNo functional change.", 0),
        (3, "Tidy up\nNo functional change.", 1),
        (3, "$(exit 1)", 0),
    ],
)
def test_a_diff_fails_only_a_pull_request_that_says_it_changes_nothing(
    root, binary, tmp_path, name, particles, description, code
):
    (tmp_path / ".base").mkdir()
    new, old = (
        f"command = 'kriegbench', args = ['engine', 'particles={n}']" for n in [particles, 2]
    )
    engines = f"engine = [{{ name = 'new', {new} }}, {{ name = 'old', {old} }}]"
    (tmp_path / "gate.toml").write_text(f"diff.pairs = 2\n{engines}")
    workflow = yaml.safe_load((root / name).read_text().replace("@PROGRAM@", "kriegbench"))
    steps = workflow["jobs"]["gate"]["steps"]
    steps[:] = [step for step in steps if step.get("name") == "Diff"]
    given = {"HARNESS": binary, "CONFIG": "gate.toml", "AGAINST": "base", "GITHUB_SHA": "1" * 40}
    given["PATH"] = f"{Path(binary).parent}{os.pathsep}{os.environ['PATH']}"
    assert run_job(tmp_path, workflow, "gate", DESCRIPTION=description, **given) == code
    verdict = "SAME" if particles == 2 else "DIFFERENT"
    assert verdict in (tmp_path / "step-summary.md").read_text()


@pytest.mark.lengthy
def test_the_audit_job_fails_a_build_with_a_hole(root, binary, tmp_path):
    workflow = yaml.safe_load((root / "configs/github/gate.yml").read_text())
    with_a_hole = '["engine","particles=2,engine_revision=1"]'
    audited = workflow["env"]["AUDITED"].replace("[engine,particles=64]", with_a_hole)
    audited = audited.replace("--effort 3", "--effort 1 --pairs 100 --set audit.endgame_games=0")
    (tmp_path / ".gate/new/target/release").mkdir(parents=True)
    build = f"ln -s '{binary}' target/release/kriegbench"
    given = {"BUILD": build, "AUDITED": audited, "GITHUB_SHA": "1" * 40}
    assert run_job(tmp_path, workflow, "audit", **given) == 1
    assert "FAIL: a fixed line beats new" in (tmp_path / "step-summary.md").read_text()


def test_the_shards_of_the_matrix_make_the_whole_run(root, binary, kriegbench, tmp_path):
    (tmp_path / "t.toml").write_text(
        "seed = 1\npairs = 9\nengine = [{ particles = [1, 4], name = 'e' }]"
    )
    workflow = yaml.safe_load((root / "configs/github/shards.yml").read_text())
    given = {"BUILD": "true", "HARNESS": binary, "CONFIG": "t.toml"}
    shards = workflow["jobs"]["play"]["strategy"]["matrix"]["shard"]
    for shard in shards:
        assert (
            run_job(tmp_path, workflow, "play", SHARD=str(shard), SHARDS=str(len(shards)), **given)
            == 0
        )
    assert run_job(tmp_path, workflow, "merge", **given) == 0
    kriegbench("run", "t.toml", "--out", "single")
    assert kriegbench("export", "whole", "games") == kriegbench("export", "single", "games")


@pytest.mark.parametrize(("tag", "code"), [("v0.2.0", 0), ("v0.2.1", 1)])
def test_a_tag_gets_the_archives_and_wheels_of_its_own_version(root, tmp_path, tag, code):
    files = ["kriegbench-0.2.0-x86_64-unknown-linux-gnu.tar.gz", "kriegbench-0.2.0-cp310-abi3.whl"]
    (tmp_path / "dist").mkdir()
    for name in files:
        (tmp_path / "dist" / name).touch()
    # A mock that notes its calls, and knows of no release.
    (tmp_path / "gh").write_text(f'#!/bin/sh\necho "$*" >> {tmp_path}/calls\n[ "$2" != view ]\n')
    (tmp_path / "gh").chmod(0o755)
    (tmp_path / "calls").touch()
    workflow = yaml.safe_load((root / ".github/workflows/test.yml").read_text()) | {"env": {}}
    path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    assert run_job(tmp_path, workflow, "release", GITHUB_REF_NAME=tag, PATH=path) == code
    calls = [line.split() for line in (tmp_path / "calls").read_text().splitlines()]
    assert [call[1] for call in calls] == ([] if code else ["view", "create", "upload"])
    assert code or {*files, "SHA256SUMS"} < set(calls[-1])


@pytest.mark.parametrize("name", WORKFLOWS)
def test_each_action_runs_on_a_supported_node(root: Path, name: str) -> None:
    jobs = yaml.safe_load((root / name).read_text())["jobs"]
    used = [step["uses"] for job in jobs.values() for step in job["steps"] if "uses" in step]
    assert used
    for reference in used:
        action, major = reference.split("@v")
        assert int(major) >= FIRST_ON_NODE_24[action], reference


@pytest.mark.parametrize("name", WORKFLOWS)
def test_no_workflow_needs_what_a_fork_lacks_or_a_base_that_may_lag(root: Path, name: str) -> None:
    assert not re.findall(r"\bvars\.|\bsecrets\.|\bbase\.sha", (root / name).read_text())
