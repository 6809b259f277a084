"""The pages of the manual, and their parts."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GUIDES = [ROOT / "docs/tutorial.md", *sorted(ROOT.glob("docs/guides/*.md"))]
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def without_blocks(page):
    return BLOCK.sub("", page.read_text())
