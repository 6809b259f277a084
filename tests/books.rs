//! Books, configs and archives as users bring them.

use std::fs;

use crate::support::{Sandbox, assert_has, repository};

const CONFIG: &str = "seed = 1\npairs = 3\nvariants = ['orthodox']\nrules.max_plies = 6\n\
                      openings = { book = 'book', order = 'sequential' }\n\
                      engine = [{ kind = ['random', 'recapture'] }]";

fn fixture(name: &str) -> Vec<u8> {
    fs::read(repository().join("tests/fixtures/books").join(name)).unwrap()
}

fn played(book: &[u8]) -> Sandbox {
    Sandbox::new(CONFIG).with("book", book).played()
}

#[test]
fn odd_books_play_the_games_of_their_clean_twins() {
    let games = |book: &[u8]| played(book).ok("export r games");
    let text = |name| String::from_utf8(fixture(name)).unwrap();
    let positions = text("en-dash.epd").replace('–', "-");
    let with_moves = text("fen-moves.epd");
    let as_game = |line: &str| format!("[FEN \"{} *\n", line.replace(" moves", "\"]\n"));
    for (name, clean) in [
        ("en-dash.epd", positions.clone()),
        ("book.epd.zip", positions),
        ("fen-moves.epd", with_moves.lines().map(as_game).collect()),
        ("named-lines.tsv", "1. e4 c5 *\n1. e4 e6 *".to_owned()),
        ("castling.epd", text("castling.epd").replace("KQkq", "Kkq")),
        ("nul.epd", text("nul.epd").replace('\0', "")),
    ] {
        assert_eq!(games(&fixture(name)), games(clean.as_bytes()), "{name}");
    }
}

#[test]
fn a_books_warning_stays_with_the_run() {
    let sandbox = played(&fixture("named-lines.tsv"));
    fs::remove_file(sandbox.path("book")).unwrap();
    sandbox.prints(0, "report r --format json", "1 line skipped as a title or a remark (line 1");
}

#[test]
fn convert_and_rate_read_a_deflated_zip_archive() {
    let sandbox = Sandbox::new("").with("g.zip", fixture("games.pgn.zip"));
    assert_eq!(sandbox.ok("convert g.zip --to uci"), "e2e4 c7c5\nd2d4 d7d5\n");
    sandbox.write("g.pgn", sandbox.ok("convert g.zip --to pgn"));
    assert_eq!(sandbox.ok("rate g.zip --format csv"), sandbox.ok("rate g.pgn --format csv"));
}

#[test]
fn a_config_that_is_not_utf_8_is_read_in_its_own_encoding() {
    let sandbox = Sandbox::new("");
    for (bytes, name) in [(&b"H\xfcbner"[..], "Hübner"), (b"\xd2\xe0\xeb\xfc", "Таль")] {
        sandbox.write(
            "t.toml",
            [b"engine = [{ name = '", bytes, b"' }, { kind = 'random' }]"].concat(),
        );
        sandbox.prints(0, "run t.toml --dry-run", name);
    }
}

#[test]
fn a_name_that_comes_late_in_a_large_file_is_read_in_its_encoding() {
    let sandbox = Sandbox::new("");
    let start = "% A line that holds nothing but ASCII.\n".repeat(30_000);
    for (name, warning) in [
        ("Hélène".as_bytes(), ""),
        (b"H\xe9l\xe8ne", "g.pgn:30001: the file is not UTF-8, and is read as windows-1252"),
    ] {
        sandbox.write("g.pgn", [start.as_bytes(), b"[White \"", name, b"\"]\n1. e4 *"].concat());
        let output = sandbox.expect(0, "convert g.pgn --to pgn");
        assert_has(&output.stdout, "[White \"Hélène\"]");
        assert_has(&output.stderr, warning);
        assert_eq!(output.stderr.is_empty(), warning.is_empty());
    }
}

#[test]
fn the_referee_takes_any_line_end_and_says_once_what_it_cannot_read() {
    let output = Sandbox::new("").feed("referee", "new\re2e4\r\nE7E5\nany?\re7e5\r");
    assert_eq!(output.stdout, "ok\nmoved\nnonsense\nnonsense\nmoved\n");
    assert_eq!(output.stderr.lines().count(), 1);
    assert_has(&output.stderr, "line 3: \"E7E5\" is not `new`, `any` or a move");
}

#[test]
fn a_book_keeps_the_digest_of_release_0_1_0() {
    let manifest = played(b"1. e4 c5 *\n").read("r/manifest.json");
    assert_has(&manifest, "6d44d4f7b9c7396af516c3c2c3f2edc0");
}
