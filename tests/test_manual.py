"""The manual's links hold, it is complete and short, and it explains its words."""

import json
import re

import pytest
from manual import GUIDES, MANUAL, ROOT, name_of, without_blocks

PAGES = [*MANUAL, ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md", *ROOT.glob("results/*.md")]
GLOSSARY = ROOT / "docs/glossary.md"
LINK = re.compile(r"\[([^\]]*(?:\]`)?)\]\(([^)]+)\)")
FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]+")
# These are verbs or everyday words too, so no pattern can tell where they are terms.
EVERYDAY_WORDS = ["attempt", "forfeit", "level", "round", "run", "test"]


def headings(page):
    return re.findall(r"^#+ (.*)", without_blocks(page), re.MULTILINE)


def anchors(page):
    return [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in headings(page)]


def code_words(*pages):
    """The words that stand as code, in a block or in a line."""
    spans = (span for page in pages for span in re.findall(r"`+([^`]+)`+", page.read_text()))
    return set(re.findall(r"[\w-]+", " ".join(spans)))


def first_use(term, page):
    """The match of its first use in the prose, whose group 1 is the link or emphasis around it."""
    prose = re.sub(r"^#.*|`[^`]*`|(?<=\]\()[^)]*", "", without_blocks(page), flags=re.MULTILINE)
    word = rf"\b{term}s?\b".replace(" ", r"\s")
    marked = rf"\[[^\]]*{word}[^\]]*\]\(|(?<![*\w])\*[\w ]*{word}[\w ]*\*(?!\*)"
    return re.search(rf"({marked})|{word}", prose, 0 if term.isupper() else re.IGNORECASE)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_each_link_leads_to_a_file_and_a_heading(page):
    for _, target in LINK.findall(without_blocks(page)):
        if not target.startswith("https://"):
            path, _, anchor = target.partition("#")
            file = page.parent / path if path else page
            assert file.exists(), target
            assert not anchor or anchor in anchors(file), target


def test_the_readme_leads_to_each_page():
    linked = {ROOT / target.split("#")[0] for _, target in LINK.findall(MANUAL[0].read_text())}
    assert set(PAGES) - linked == {MANUAL[0]}


def test_each_page_that_the_code_names_is_there():
    named = set()
    for folder in ["bench", "configs", "crates", "scripts", "tests"]:
        for file in (ROOT / folder).rglob("*"):
            if file.suffix in [".py", ".rs", ".sh", ".toml", ".yml"]:
                named |= set(re.findall(r"\b(?:docs/[\w/-]+|results/\w+)\.md", file.read_text()))
    assert named and not {name for name in named if not (ROOT / name).exists()}


def test_the_manual_stays_short():
    def words(pages):
        return sum(len(page.read_text().split()) for page in pages)

    assert words([*MANUAL, ROOT / "docs/bot.py"]) <= 20_000
    assert words(GUIDES) <= 6_000


@pytest.mark.parametrize("page", [page for page in MANUAL if page != GLOSSARY], ids=name_of)
def test_a_term_is_explained_or_linked_where_a_page_first_uses_it(page):
    terms = [term for term in headings(GLOSSARY)[1:] if term.lower() not in EVERYDAY_WORDS]
    assert [term for term in terms if (use := first_use(term, page)) and not use[1]] == []


def test_the_reference_has_each_key_of_the_schema(kriegbench):
    keys = set()

    def collect(table):
        keys.update(table.get("properties", []))
        return table

    json.loads(kriegbench("schema"), object_hook=collect)
    assert "particles" in keys
    # kriegbench writes a `digest` in the place of a secret, and nobody types one.
    assert keys - code_words(ROOT / "docs/reference/config.md") == {"digest"}


def test_the_reference_has_each_command_and_just_its_flags(kriegbench):
    commands = re.findall(r"^  ([a-z][a-z-]*)  ", kriegbench("--help"), re.MULTILINE)
    flags = {"--version"}
    for command in commands:
        defined = r"^ {2,6}(?:-\w, )?(--[a-z-]+)"
        flags.update(re.findall(defined, kriegbench(command, "--help"), re.MULTILINE))
    page = ROOT / "docs/reference/commands.md"
    assert set(commands) <= code_words(page)
    assert flags == set(FLAG.findall(page.read_text()))


def test_the_help_lists_each_command(kriegbench):
    listed = re.findall(r"^  ([a-z][a-z-]*)  ", kriegbench("--help"), re.MULTILINE)
    offered = re.findall(
        r'__fish_kriegbench_needs_command" -f -a "(\S+)"', kriegbench("completions", "fish")
    )
    assert sorted([*listed, "help"]) == sorted(offered)


def test_each_name_that_a_release_documented_is_still_documented():
    released = (ROOT / "tests/fixtures/names-0.1.1.txt").read_text().splitlines()
    names = {name for line in released if not line.startswith("#") for name in line.split()}
    now = code_words(*MANUAL, ROOT / "CHANGELOG.md")
    bounded = re.findall(r"`(\w+)`±", (ROOT / "docs/reference/json.md").read_text())
    now |= {key + end for key in bounded for end in ["_low", "_high"]}
    assert len(names) > 400 and names - now == set()
