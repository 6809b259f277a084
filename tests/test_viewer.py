"""The viewer in headless Chromium, held against the exports."""

import json
import re

import chess
import pytest
from pages import address, fits, rows, shown

DESKTOP_AND_PHONE = pytest.mark.parametrize("width", [1100, 360])
# Opens each game at its end by its address, and reads the board.
LAST_BOARDS = """async ids => {
  const boards = {};
  for (const id of ids) {
    location.hash = `game=${id}&ply=99999`;
    await new Promise(done => addEventListener("hashchange", done, { once: true }));
    const squares = [...document.querySelectorAll("#board .square")];
    boards[id] = squares.map(square => square.dataset.men).join();
  }
  return boards;
}"""


def men(board, colours):
    pieces = board.piece_map().items()
    return {chess.square_name(at): man.symbol() for at, man in pieces if man.color in colours}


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
            assert page.inner_text("#words") == row["text"]
            assert page.inner_text("#place").startswith(f"Ply {row['ply']}")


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
    game = rows(kriegbench("games", "r", "--sort=upset", "--format=csv"))[0]["game"]
    page = visit(f"old.html#game={game}")
    assert "that this kriegbench lacks" in page.inner_text("#warnings")


def squares_of(fen):
    """As `LAST_BOARDS` gives them. A merged piece is two letters in brackets."""
    cells = re.findall(r"\(\w\w\)|\w", fen.split()[0])
    men = [[""] * int(cell) if cell.isdigit() else [cell.strip("()")] for cell in cells]
    return ",".join(sum(men, []))


def last_fen(kriegbench, run, game):
    if game["variant"] in ["chessplus", "midnight"]:
        shown = json.loads(kriegbench("show", run, "--game", game["game"], "--format=json"))
        return shown["steps"][-1]["fen_after"]
    board = chess.Board(game["start_fen"], chess960=game["variant"] == "chess960")
    for move in game["moves"].split():
        board.push_uci(move)
    return board.fen()


def check_last_boards(kriegbench, visit, run):
    games = rows(kriegbench("export", run, "games"))
    expected = {game["game"]: squares_of(last_fen(kriegbench, run, game)) for game in games}
    assert visit(f"{run}/report.html").evaluate(LAST_BOARDS, list(expected)) == expected
    return expected


def test_games_of_every_variant_end_on_the_right_position(kriegbench, visit, tmp_path):
    (tmp_path / "v.toml").write_text(
        "seed = 1\npairs = 12\nrules.max_plies = 160\n"
        "variants = ['kriegspiel', 'orthodox', 'chess960', 'chessplus', 'midnight']\n"
        "engine = [{ particles = 2, nodes = 100 }, { kind = 'random' }]"
    )
    kriegbench("run", "v.toml", "--out=v")
    assert len(check_last_boards(kriegbench, visit, "v")) == 120
    for event in ["castling", "en_passant", "underpromotion", "merge", "split"]:
        assert rows(kriegbench("export", "v", "games", "--event", event)), event


@pytest.mark.lengthy
def test_the_quickstarts_report_is_small_and_has_every_game(kriegbench, visit, root, tmp_path):
    kriegbench("run", str(root / "configs/quickstart.toml"), "--out=q")
    assert (tmp_path / "q/report.html").stat().st_size < 1_500_000
    assert len(check_last_boards(kriegbench, visit, "q")) == 1600


def scene(page):
    """All that the viewer shows."""
    page.wait_for_selector("#viewer")
    controls = [page.input_value(f"#{name}") for name in ["view", "believer", "kind", "slider"]]
    squares = shown(page, "each.dataset.men + each.style.getPropertyValue('--heat')")
    return address(page), controls, squares, page.inner_text("#viewer")


def game_with_beliefs(visit):
    page = visit("r/report.html#games")
    page.locator("#rows tbody tr", has_text="with beliefs").first.locator("a").click()
    return page


@DESKTOP_AND_PHONE
def test_reload_back_a_new_tab_and_an_edited_address_restore_the_viewer(visit):
    page = game_with_beliefs(visit)
    page.select_option("#view", "white")
    page.select_option("#believer", "white")
    page.select_option("#kind", "pawn")
    for _ in range(25):
        page.click("#forward")
    before = scene(page)
    assert list(before[0]) == ["game", "ply", "attempt", "view", "believer", "kind"]
    assert page.locator("#board .percent").count() > 0 and fits(page)
    fragment = page.url.partition("#")[2]

    page.reload()
    assert scene(page) == before
    assert scene(visit(f"r/report.html#{fragment}")) == before
    page.goto("about:blank")
    page.go_back()
    assert scene(page) == before
    assert page.locator("#board .man.black").count() == 0

    page.click("#to-list")
    page.locator("#rows tbody tr").last.click()
    assert scene(page)[0]["game"] != before[0]["game"]
    assert page.input_value("#view") == "referee" and page.input_value("#slider") == "0"
    page.go_back()
    page.go_back()
    assert scene(page) == before

    page.goto(re.sub(r"ply=\d+&attempt=\w+&view=white", "ply=7&view=black", page.url))
    assert page.inner_text("#place").startswith("Ply 7 ")
    assert page.locator("#board .man.white").count() == 0
    assert address(page) == before[0] | {
        "ply": "7",
        "attempt": "move",
        "view": "black",
        "believer": "black",
    }
    page.go_back()
    assert scene(page) == before


def test_an_address_names_one_moment_in_every_view(visit, kriegbench):
    everything = rows(kriegbench("export", "r", "announcements"))
    private = next(row for row in everything if row["heard_by"] == "mover" and int(row["ply"]) > 9)
    game, ply = private["game"], int(private["ply"])
    page = visit(f"r/report.html#game={game[8:]}&ply={ply}&attempt=1")
    assert page.inner_text("#place").startswith(f"Ply {ply}, attempt 1 ")
    for view in ["white", "black", "referee"]:
        page.select_option("#view", view)
        named = address(page)
        assert [named[key] for key in ["game", "ply", "attempt"]] == [game, str(ply), "1"]
        is_heard = view in ["referee", private["side"]]
        assert page.locator(".refused").count() == is_heard
        assert page.inner_text("#place").startswith(f"Ply {ply if is_heard else ply - 1}")

    page.goto(page.url.partition("#")[0] + f"#game={game}&step=3")
    assert page.input_value("#slider") == "3"
    page.goto(page.url.partition("#")[0] + f"#game={game}&ply=-4&attempt=x&view=spy&kind=9")
    assert list(address(page).values()) == [game, "0", "0", "referee", "none", "any"]
    page.goto(page.url.partition("#")[0] + "#game=orthodox-1")
    assert "show . --game=orthodox-1 " in page.inner_text("#missing")
    assert page.locator("#viewer").is_hidden()


@DESKTOP_AND_PHONE
def test_a_players_view_gives_away_nothing_that_is_to_come(visit, kriegbench):
    game = rows(kriegbench("export", "r", "games", "--ending=checkmate", "--min-plies=12"))[0]
    heard = rows(kriegbench("export", "r", "announcements", "--game", game["game"], "--view=white"))
    page = visit(f"r/report.html#game={game['game']}&ply=10&view=white")
    text = page.inner_text("body").replace(game["game"], "")
    for secret in [game["result"], "heckmate", game["seed"], f"of {game['plies']}"]:
        assert secret not in text
    said = page.locator("#log .said").all_text_contents()
    assert said == [row["text"] for row in heard if int(row["ply"]) <= 10]
    for part in ["#words", "#board", "#forward"]:
        box = page.locator(part).bounding_box()
        assert box["y"] >= 0 and box["y"] + box["height"] <= 700, part
    page.click("#last")
    assert page.inner_text("#about").startswith(f"{game['result']} by checkmate")


def test_the_page_of_one_game_opens_at_its_ply(visit, kriegbench, tmp_path):
    game = rows(kriegbench("export", "r", "games"))[3]["game"]
    html = kriegbench("show", "r", "--game", game, "--format=html", "--ply=9", "--view=black")
    (tmp_path / "game.html").write_text(html)
    named = address(visit("game.html"))
    assert [named[key] for key in ["game", "ply", "view"]] == [game, "9", "black"]
    assert visit("game.html#ply=4&view=white").input_value("#view") == "black"
