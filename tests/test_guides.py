"""The commands of the README, the tutorial and the guides, run as a reader would run them.

Each page is one shell session in an empty folder. A command must exit with 0, or as its comment
says. In a `console` block it must also print the lines below it, where `…` stands for anything.
A `toml` block that begins with a file's name is saved, and a `diff` block is applied.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from manual import BLOCK, GUIDES, ROOT, name_of

# What a page takes its reader to have already.
GIVEN = {
    "README.md": f"""
        cp -R {shlex.quote(str(ROOT / "configs"))} .
        # These tests come after the build, and beside the other tests.
        cargo() {{
            [ "$*" = test ] || {{ [ "$1 $2 $3" = "run --release --" ] && kriegbench "${{@:4}}"; }}
        }}
    """,
    "docs/guides/ci.md": """
        kriegbench init --bot node
        git init --quiet && git config user.name test && git config user.email test@localhost
        git add . && git commit --quiet -m Begin && git tag v1.0
        echo '// A note.' >>bot.cjs && git commit --quiet -am 'Add a note'
        sed -i 's/ + valueOn(after, to) - valueOn(before, from);/;/' bot.cjs
        git commit --quiet -am 'Tidy the scoring'
        echo '// Another.' >>bot.cjs && git commit --quiet -am 'Add another'
    """,
    "docs/guides/fastchess.md": """
        for moves in {a,b,c,d,e,f,g,h}3' '{a,b,c,d,e,f,g,h}6; do echo "1. $moves *"; echo; done |
            kriegbench convert - --to fen >book.epd
    """,
    "docs/guides/many-machines.md": """
        sbatch() {
            local tasks=1
            for flag; do case $flag in --array=1-*) tasks=${flag#*=1-} ;; esac; done
            for task in $(seq "$tasks"); do
                SLURM_ARRAY_TASK_ID=$task sh -c "${*: -1}" || return
            done
        }
    """,
}
LENGTHY = ["docs/tutorial.md", "docs/guides/calibrating.md", "docs/guides/ci.md"]
REPLACE = """import pathlib, sys
file, old, new = pathlib.Path(sys.argv[1]), *sys.argv[2:]
assert old in file.read_text()
file.write_text(file.read_text().replace(old, new))"""


@dataclass
class Step:
    command: str
    printed: list[str] = field(default_factory=list)

    @property
    def code(self):
        stated = re.search(r"#.*exits with (\d)", self.command)
        return int(stated[1]) if stated else 0

    @property
    def goes_on(self):
        return self.command.endswith("\\") or self.command.count("'") % 2 == 1


def steps_of(language, text):
    lines = text.splitlines()
    if language == "toml" and (named := re.fullmatch(r"# (\S+\.toml)", lines[0])):
        return [Step(f"printf %s {shlex.quote(text)} >{named[1]}")]
    if language == "diff":
        file, old, new = lines
        return [Step(shlex.join(["python3", "-c", REPLACE, file[4:], old[1:], new[1:]]))]
    steps = []
    for line in lines if language in ["sh", "console"] else []:
        if steps and steps[-1].goes_on:
            steps[-1].command += f"\n{line}"
        elif language == "sh" or line.startswith("$ "):
            steps.append(Step(line.removeprefix("$ ")))
        else:
            steps[-1].printed.append(line)
    return steps


def assert_printed(step, output):
    rest = iter(output.splitlines())
    for line in step.printed:
        if line not in ["", "…"]:
            pattern = ".*".join(re.escape(part.strip()) for part in line.split("…"))
            found = any(re.fullmatch(pattern, printed.strip()) for printed in rest)
            assert found, f"{step.command}\ndoes not print\n{line}\nbut\n{output}"


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(name, marks=[pytest.mark.lengthy] if name in LENGTHY else [])
        for name in ["README.md", *map(name_of, GUIDES)]
    ],
)
def test_the_commands_of_a_page_do_what_it_says(page, binary, tmp_path):
    blocks = BLOCK.findall((ROOT / page).read_text())
    steps = [step for block in blocks for step in steps_of(*block)]
    assert len(steps) > 3
    for folder in ["bin", "work", "logs"]:
        (tmp_path / folder).mkdir()
    (tmp_path / "bin/kriegbench").symlink_to(binary)
    path = [str(tmp_path / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]]
    environment = os.environ | {"PATH": os.pathsep.join(path), "LOGS": str(tmp_path / "logs")}
    script = ["set -e", GIVEN.get(page, ""), "set +e -o pipefail"]
    for index, step in enumerate(steps):
        script.append(f'{{ {step.command}\n}} &>"$LOGS/{index}"; echo $? >"$LOGS/{index}.code"')
    command = [shutil.which("bash"), "-c", "\n".join(script)]
    subprocess.run(
        command, cwd=tmp_path / "work", env=environment, stdin=subprocess.DEVNULL, check=True
    )

    outputs = [(tmp_path / f"logs/{index}").read_text() for index in range(len(steps))]
    for index, (step, output) in enumerate(zip(steps, outputs, strict=True)):
        code = int((tmp_path / f"logs/{index}.code").read_text())
        assert code == step.code, f"{step.command}\n{output}"
        assert_printed(step, output)
    for language, text in blocks:
        assert language != "text" or any(text in output for output in outputs), text
