"""The report and its lists of games in headless Chromium, held against the commands."""

import json
import shlex

import pytest
from pages import NAMES, address, fits, listed, rows

DESKTOP_AND_PHONE = pytest.mark.parametrize("width", [1100, 360])
OPEN_ALL = "document.querySelectorAll('details').forEach(each => { each.open = true })"


def ids(kriegbench, run, filters):
    flags = [f"--{name}={value}" for name, value in filters.items() if name != "games"]
    return [row["game"] for row in rows(kriegbench("games", run, "--format=csv", *flags))]


@DESKTOP_AND_PHONE
def test_the_report_opens_with_its_answer_and_keeps_names_as_text(visit):
    page = visit("r/report.html")
    assert page.inner_text(".answer").startswith("In kriegspiel, ")
    assert sorted(text[1:] for text in page.locator(".engine").all_text_contents()) == sorted(NAMES)
    captions = " ".join(page.locator("figcaption").all_text_contents())
    for chart in ["against particles", "against cost", "against the probe fee", "games ended"]:
        assert chart in captions
    assert "likelihood" not in captions
    assert fits(page)


def test_each_figure_leads_to_the_games_that_it_counts(visit, kriegbench):
    page = visit("r/report.html")
    page.evaluate(OPEN_ALL)
    links = page.locator("#front a[href^='#games']")
    seen = set()
    for link in links.all():
        text, is_count = link.inner_text(), link.evaluate("a => !!a.closest('details')")
        link.click()
        found, filters = listed(page), address(page)
        assert found and found == ids(kriegbench, "r", filters)
        assert not is_count or len(found) == int(text) * (2 if "pair-score" in filters else 1)
        seen |= set(filters)
        page.go_back()
    assert seen >= {"engine", "against", "result", "pair-score", "variant", "ending", "sort"}


@DESKTOP_AND_PHONE
def test_a_list_is_filtered_and_sorted_and_comes_back_as_it_was_left(visit, kriegbench):
    page = visit("r/report.html")
    cell = page.locator(".cross a").nth(4)
    cell.scroll_into_view_if_needed()
    scrolled = page.evaluate("scrollY")
    cell.click()
    assert len(listed(page)) == 8 and page.evaluate("scrollY") == 0

    page.select_option("#against", "")
    page.select_option("#engine", NAMES[0])
    page.select_option("#side", "black")
    page.fill("[name=min-plies]", "30")
    page.keyboard.press("Enter")
    page.select_option("#sort", "longest")
    filters = {"engine": NAMES[0], "side": "black", "variant": "kriegspiel", "min-plies": "30"}
    expected = ids(kriegbench, "r", filters | {"sort": "longest"})
    assert listed(page) == expected and len(expected) > 5 and fits(page)
    page.reload()
    assert listed(page) == expected

    page.locator("#rows tbody tr").nth(2).click()
    assert expected[2] in page.inner_text("#about")
    assert f"Black: {NAMES[0]}" in page.inner_text("#players")
    page.go_back()
    assert listed(page) == expected and page.input_value("#side") == "black"
    page.click("#by-plies")
    assert listed(page) == ids(kriegbench, "r", filters | {"sort": "plies"})
    page.goto(page.url.replace("side=black", "side=white"))
    assert listed(page) == ids(kriegbench, "r", filters | {"sort": "plies", "side": "white"})
    for _ in range(3):
        page.go_back()
    page.wait_for_selector("#front")
    page.wait_for_function("y => Math.abs(scrollY - y) < 2", arg=scrolled)


def test_a_large_run_gives_the_command_for_the_rest(visit, kriegbench, tmp_path):
    (tmp_path / "l.toml").write_text(
        "seed = 1\npairs = 1001\nrules.max_plies = 4\n"
        "engine = [{ name = \"it's $HOME\", kind = 'random' }, { kind = 'recapture' }]"
    )
    kriegbench("run", "l.toml", "--out=l")
    page = visit("l/report.html")
    page.locator(".engine a", has_text="HOME").click()
    held = listed(page)
    assert "The run has 2,002." in page.inner_text("#count")
    _, command, folder, *flags = shlex.split(page.inner_text("#command"))
    every = [row["game"] for row in rows(kriegbench(command, "l", *flags, "--format=csv"))]
    assert folder == "." and len(every) == 2002 and set(held) < set(every)


def test_the_figures_do_not_mislead(visit, kriegbench):
    page = visit("r/report.html")
    cells = [row.locator("td").all_inner_texts() for row in page.locator(".cross tbody tr").all()]
    assert {int(cells[a][b]) + int(cells[b][a]) for a in range(4) for b in range(a)} == {100}
    assert page.locator(".scale .x-tick").count() >= 3
    script = "all => all.map(span => [span.className, span.parentNode.textContent.slice(2)])"
    looks = {tuple(look) for look in page.eval_on_selector_all(".legend [class^=series]", script)}
    assert sorted(label for _, label in looks) == sorted(NAMES)
    assert len({colour for colour, _ in looks}) == len(NAMES)
    assert "Limit on plies" in page.inner_text(".bars")


@pytest.mark.parametrize("width", [360])
def test_names_stay_in_view_while_a_table_scrolls(visit):
    page = visit("r/report.html")
    page.evaluate(OPEN_ALL)
    table = page.locator("details", has_text="Pairings").locator(".scroll")
    assert table.evaluate("box => { box.scrollLeft = 9999; return box.scrollLeft }") > 100
    engine, opponent = (table.locator("tbody td").nth(at).bounding_box() for at in range(2))
    assert 0 <= engine["x"] <= opponent["x"] - engine["width"] + 1
    assert opponent["x"] + opponent["width"] < 250


@DESKTOP_AND_PHONE
def test_a_failed_gate_leads_to_its_lost_pairs_and_its_examples(visit, kriegbench, tmp_path):
    (tmp_path / "g.toml").write_text(
        "seed = 1\nsprt = { elo0 = -100, elo1 = 0 }\nengine = [\n"
        "{ name = 'new', particles = 1 }, { name = 'old', particles = 16 }]"
    )
    gate = json.loads(kriegbench("gate", "g.toml", "--out=g", "--format=json", code=1))
    page = visit("g/report.html")
    assert "`" not in page.inner_text("#front") and fits(page)
    page.locator("#pairs a").first.click()
    assert listed(page) == ids(kriegbench, "g", {"engine": "new", "pair-score": "lost"})
    counted = page.locator("#rows tbody tr:not(.uncounted)").count()
    assert counted == 2 * sum(gate["pentanomial"][:2]) < len(listed(page))
    page.go_back()

    findings = {(it["game"], it["ply"]): it for row in gate["findings"] for it in row["examples"]}
    beliefs = 0
    for number, link in enumerate(page.locator(".findings a").all()):
        link.click()
        named = address(page)
        example = findings[named["game"], int(named["ply"])]
        assert number > 0 or example["engine"] == "new"
        assert page.locator("#look .current").count() > 0
        if named["believer"] != "none":
            beliefs += 1
            assert example["note"] in page.inner_text("#look")
            assert page.locator("#board .percent").count() > 0
        page.select_option("#view", "white")
        assert page.inner_text("#look") == "" and page.locator(".marked").count() == 0
        page.go_back()
    assert beliefs == 3


def test_a_level_of_a_calibration_leads_to_its_games(visit, kriegbench, tmp_path):
    (tmp_path / "c.toml").write_text(
        "seed = 1\npairs = 400\nanchor = 'base'\nengine = [{ name = 'base', particles = 1 }]\n"
        "[calibrate]\nengine = 'base'\nvary = 'blunder_rate'\nrange = [0, 1]\nprecision = 120\n"
        "levels = [{ name = 'easy', elo = -200 }]"
    )
    kriegbench("calibrate", "c.toml", "--out=c")
    page = visit("c/report.html")
    page.click("#front a:text-is('easy')")
    found = listed(page)
    assert found and found == ids(kriegbench, "c", {"engine": "easy"})
    page.locator("#rows tbody tr").first.click()
    assert "easy (base blunder_rate=" in page.inner_text("#players")


def test_an_audit_draws_its_lines_and_opens_their_games_under_their_names(kriegbench, visit):
    spec = f'name="{NAMES[0]}",kind=recapture,black_script="e7e6 g8e7 g7g6 a7a6"'
    small = ["--effort=1", "--pairs=30", "--set=audit.endgame_games=2"]
    printed = kriegbench("audit", spec, "--seed=1", "--out=a", "--format=json", *small, code=1)
    found = json.loads(printed)
    page = visit("a/report.html")
    assert page.inner_text(".lead").startswith(f"FAIL: a fixed line beats {NAMES[0]}.")
    figures = page.locator("figure:has(a.example)")
    assert figures.count() == len(found["lines"])
    assert figures.first.locator("circle").count() == len(found["lines"][0]["script"].split())
    for figure, line in zip(figures.all(), found["lines"], strict=True):
        name = figure.locator("figcaption").inner_text().partition(":")[0]
        figure.locator("a.example").click()
        assert f"{line['side'].title()}: {name} (" in page.inner_text("#players")
        assert f"{name} sets out to play" in page.inner_text("#look")
        page.go_back()
        page.click(f"#front td a:text-is('{name}')")
        assert listed(page) == ids(kriegbench, "a", {"engine": name})
        assert len(listed(page)) == line["games"]
        assert name in kriegbench("games", "a", "--engine", name)
        page.go_back()
    king = page.locator("figure", has_text="Black's king after 5 moves")
    placement = found["openings"]["black"]["placements"][0]
    at_home = round(100 * placement["king"]["e8"] / placement["games"])
    assert king.locator(".square").nth(59).locator(".share").inner_text() == str(at_home)


def test_the_link_of_each_departure_opens_its_attempt(kriegbench, visit, tmp_path):
    engines = f"{{ name = '{NAMES[0]}', probe_fee = 21 }}, {{ name = 'old', probe_fee = 20 }}"
    (tmp_path / "d.toml").write_text(f"seed = 1\nengine = [{engines}]")
    found = json.loads(kriegbench("diff", "d.toml", "--out=d", "--format=json", code=1))
    page = visit("d/report.html")
    assert page.inner_text(".lead").startswith(f"DIFFERENT: {NAMES[0]} departs")
    assert page.locator("a.example").count() >= len(found["departures"]) > 6
    for departure in found["departures"]:
        page.goto(page.url.partition("report.html")[0] + departure["viewer"])
        assert departure["game"] in page.inner_text("#about")
        assert page.inner_text("#place").startswith(f"Ply {departure['ply']}")
        assert f"{NAMES[0]} attempts {departure['candidate']}" in page.inner_text("#look .current")


def test_the_page_of_a_selection_opens_with_its_list(visit, kriegbench, tmp_path):
    losses = {"engine": NAMES[1], "result": "loss", "sort": "plies"}
    flags = [f"--{name}={value}" for name, value in losses.items()]
    (tmp_path / "losses.html").write_text(kriegbench("games", "r", *flags, "--format=html"))
    page = visit("losses.html")
    expected = ids(kriegbench, "r", losses)
    assert listed(page) == expected
    assert f"selected {len(expected)} of the run's 48." in page.inner_text("#count")
    page.select_option("#engine", NAMES[1])
    page.select_option("#pair-score", "0.5")
    assert [] != listed(page) == ids(kriegbench, "r", losses | {"pair-score": "0.5"})
