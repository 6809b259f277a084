"""The report and the viewer in headless Chromium, held against the exports."""

import csv
import io
import json
import shutil

import chess
import pytest
from playwright.sync_api import sync_playwright

NAMES = ["<script>alert(1)</script>", "a|b", "=1+1", "Züge 象"]
CONFIG = f"""
seed = 3
pairs = 4
timing = true
rules = {{ referee = "wild16", max_plies = 60 }}
engine = [
    {{ name = "{NAMES[0]}", particles = 4, probe_fee = 0 }},
    {{ name = "{NAMES[1]}", particles = 16, probe_fee = 0 }},
    {{ name = "{NAMES[2]}", particles = 4, probe_fee = 50 }},
    {{ name = "{NAMES[3]}", particles = 16, probe_fee = 50 }},
]
"""


@pytest.fixture
def visit(kriegbench, tmp_path):
    """Opens a file of the test's folder. At the end, no page may have erred or asked for more."""
    (tmp_path / "t.toml").write_text(CONFIG)
    kriegbench("run", "t.toml", "--out", "r")
    complaints, opened = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        for event in ["console", "pageerror", "dialog"]:
            page.on(event, lambda complaint: complaints.append(str(complaint)))
        page.on("request", lambda request: request.url in opened or complaints.append(request.url))

        def open_page(name):
            opened.append((tmp_path / name).as_uri())
            page.goto(opened[-1])
            return page

        yield open_page
        browser.close()
    assert complaints == []


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def shown(page, expression):
    script = f"all => Object.fromEntries(all.map(each => [each.dataset.square, {expression}]))"
    return {
        key: value for key, value in page.eval_on_selector_all(".square", script).items() if value
    }


def men(board, colours):
    pieces = board.piece_map().items()
    return {chess.square_name(at): man.symbol() for at, man in pieces if man.color in colours}


def test_the_report_opens_with_its_answer_and_keeps_names_as_text(visit):
    page = visit("r/report.html")
    assert page.inner_text(".answer").startswith("In kriegspiel, ")
    assert sorted(text[1:] for text in page.locator(".engine").all_text_contents()) == sorted(NAMES)
    captions = " ".join(page.locator("figcaption").all_text_contents())
    for chart in ["against particles", "against cost", "against the probe fee", "games ended"]:
        assert chart in captions
    assert "likelihood" not in captions
    page.select_option("#game", index=2)
    page.keyboard.press("ArrowRight")
    assert page.input_value("#slider") == "1"
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize("made_for", ["referee", "white", "black"])
def test_the_viewer_shows_the_men_of_the_record_in_each_view(visit, kriegbench, tmp_path, made_for):
    game = rows(kriegbench("export", "r", "games"))[0]["game"]
    html = kriegbench("show", "r", "--game", game, "--format", "html", "--view", made_for)
    (tmp_path / "game.html").write_text(html)
    page = visit("game.html")
    assert page.locator("#view option").count() == (3 if made_for == "referee" else 1)
    everything = rows(kriegbench("export", "r", "announcements", "--game", game))
    assert any(row["heard_by"] == "mover" for row in everything)
    for view, colours in [("referee", [True, False]), ("white", [True]), ("black", [False])]:
        if made_for not in ["referee", view]:
            continue
        page.select_option("#view", view)
        page.keyboard.press("Home")
        board, refused = chess.Board(), 0
        for row in everything:
            if row["heard_by"] == "mover" and view not in ["referee", row["side"]]:
                continue
            page.keyboard.press("ArrowRight")
            refused += row["answer"] == "illegal"
            assert page.locator(".refused").count() == refused
            if row["answer"].startswith("moved"):
                board.push_uci(row["attempt"])
                refused = 0
            assert shown(page, "each.dataset.men") == men(board, colours)
            assert page.inner_text("#log .current .said") == row["text"]


def test_the_viewer_shows_the_beliefs_of_the_terminal(visit, kriegbench, tmp_path):
    game = rows(kriegbench("export", "r", "games"))[0]["game"]
    (tmp_path / "game.html").write_text(kriegbench("show", "r", "--game", game, "--format", "html"))
    maps = kriegbench("show", "r", "--game", game, "--view", "white", "--beliefs").split("(%)\n")[
        1:
    ]
    steps = rows(kriegbench("export", "r", "announcements", "--game", game))
    moved = [row["side"] == "black" and row["answer"].startswith("moved") for row in steps]
    page = visit("game.html")
    page.select_option("#believer", "white")
    percent = "each.querySelector('.percent')?.textContent"
    assert shown(page, percent) == dict.fromkeys(men(chess.Board(), [False]), "100")
    stops = [index + 1 for index, is_it in enumerate(moved) if is_it]
    for stop, text in zip(stops[:20], maps[:20], strict=True):
        page.fill("#slider", str(stop))
        ranks = [line.split() for line in text.splitlines()[:8]]
        cells = {
            f + rank[0]: cell
            for rank in ranks
            for f, cell in zip("abcdefgh", rank[1:], strict=True)
        }
        assert shown(page, percent) == {
            square: cell for square, cell in cells.items() if cell != "."
        }
    page.select_option("#kind", label="the king")
    assert sum(map(int, shown(page, percent).values())) == 100


def test_the_viewer_tells_of_another_engine_revision(visit, kriegbench, tmp_path):
    manifest = tmp_path / "r/manifest.json"
    manifest.write_text(manifest.read_text().replace('"engine_revision": ', '"engine_revision": 9'))
    (tmp_path / "old.html").write_text(kriegbench("report", "r", "--format", "html"))
    assert "that this kriegbench lacks" in visit("old.html").inner_text("#warnings")


def test_an_audit_draws_its_lines_and_opens_their_games(kriegbench, visit):
    spec = f'name="{NAMES[0]}",kind=recapture,black_script="e7e6 g8e7 g7g6 a7a6"'
    small = ["--effort=1", "--pairs=30", "--set=audit.endgame_games=2"]
    printed = kriegbench("audit", spec, "--seed=1", "--out=a", "--format=json", *small, code=1)
    found = json.loads(printed)
    page = visit("a/report.html")
    assert page.inner_text(".lead").startswith(f"FAIL: a fixed line beats {NAMES[0]}.")
    links = page.locator("a[data-game]")
    assert links.count() == len(found["lines"])
    first = page.locator(".findings .board").first
    assert first.locator("circle").count() == len(found["lines"][0]["script"].split())
    for link in links.all():
        link.click()
        assert link.get_attribute("data-game") in page.inner_text("#about")
    king = page.locator("figure", has_text="Black's king after 5 moves")
    placement = found["openings"]["black"]["placements"][0]
    at_home = round(100 * placement["king"]["e8"] / placement["games"])
    assert king.locator(".square").nth(59).locator(".share").inner_text() == str(at_home)


def test_the_link_of_each_departure_opens_its_move(kriegbench, visit, tmp_path):
    engines = f"{{ name = '{NAMES[0]}', probe_fee = 21 }}, {{ name = 'old', probe_fee = 20 }}"
    (tmp_path / "d.toml").write_text(f"seed = 1\nengine = [{engines}]")
    found = json.loads(kriegbench("diff", "d.toml", "--out=d", "--format=json", code=1))
    page = visit("d/report.html")
    assert page.inner_text(".lead").startswith(f"DIFFERENT: {NAMES[0]} departs")
    assert page.locator("a[data-game]:not([hidden])").count() >= len(found["departures"]) > 6
    last = found["departures"][-1]
    page.evaluate("link => { location.href = link; location.reload() }", last["viewer"])
    page.wait_for_function(
        "id => document.querySelector('#about')?.textContent.includes(id)", arg=last["game"]
    )
    assert page.inner_text("#log .current .number").startswith(str((last["ply"] + 1) // 2))
