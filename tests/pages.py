"""What the tests of the pages share."""

import csv
import io

NAMES = ["<script>alert(1)</script>", "a|b", "=1+1", "Züge 象"]
CONFIG = f"""
seed = 3
pairs = 4
timing = true
rules = {{ referee = "wild16", max_plies = 120 }}
engine = [
    {{ name = "{NAMES[0]}", particles = 4, probe_fee = 0 }},
    {{ name = "{NAMES[1]}", particles = 16, probe_fee = 0 }},
    {{ name = "{NAMES[2]}", particles = 4, probe_fee = 50 }},
    {{ name = "{NAMES[3]}", particles = 16, probe_fee = 50 }},
]
"""


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def shown(page, expression):
    script = f"all => Object.fromEntries(all.map(each => [each.dataset.square, {expression}]))"
    return {
        key: value for key, value in page.eval_on_selector_all(".square", script).items() if value
    }


def address(page):
    """The parts of the page's address."""
    return page.evaluate("Object.fromEntries(new URLSearchParams(location.hash.slice(1)))")


def listed(page):
    """The ids in the list, once that is on the screen."""
    page.wait_for_selector("#list")
    return page.eval_on_selector_all("#rows tbody tr", "rows => rows.map(row => row.dataset.game)")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
