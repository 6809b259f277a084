//! Opening books as people write them.

use std::io::{Cursor, Write};

use kriegbench_board::DrawRules;
use kriegbench_game::{Advance, Book, BookSpec, Conditions, Order, Variant};
use kriegbench_referee::RuleSet;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const SICILIAN: &str = "rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq -";
const FRENCH: &str = "rnbqkbnr/pppp1ppp/4p3/8/4P3/8/PPPP1PPP/RNBQKBNR w KQkq -";

/// `text` with positions for `<S>` and `<F>`.
fn filled(text: &str) -> String {
    text.replace("<S>", SICILIAN).replace("<F>", FRENCH)
}

#[derive(Debug)]
struct Reading {
    /// With `<S>` and `<F>` for their positions.
    openings: Vec<String>,
    warnings: Vec<String>,
}

fn read_bytes(name: &str, bytes: &[u8]) -> Result<Reading, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    let spec = BookSpec {
        path,
        order: Order::Sequential,
        plies: None,
        start: 1,
        count: None,
        advance: Advance::Round,
    };
    let usual = [Conditions {
        variant: Variant::Orthodox,
        referee: RuleSet::STANDARD,
        draws: DrawRules::OPEN,
        start_fen: None,
        opening: Default::default(),
        book: Some(spec),
        adjudication: Default::default(),
    }];
    let book = Book::load(&usual, 0).map_err(|error| error.to_string())?.unwrap();
    let lines = (0..book.opening_count()).map(|pair| {
        let game = Book::conditions_for_game(Some(&book), &usual[0], pair, 0);
        let fen = game.start_fen.as_deref().unwrap_or_default();
        format!("{fen}\t{}\n", game.opening.moves)
    });
    let text: String = lines.collect();
    // Stored runs hold the digest of just this text.
    assert_eq!(book.digest, blake3::hash(text.as_bytes()).to_hex()[..32]);
    let short = |line: &str| line.replace(SICILIAN, "<S>").replace(FRENCH, "<F>");
    Ok(Reading { openings: text.lines().map(short).collect(), warnings: book.warnings })
}

fn read(name: &str, text: &str) -> Result<Reading, String> {
    read_bytes(name, filled(text).as_bytes())
}

#[test]
fn a_position_is_found_wherever_it_stands_in_its_line() {
    let lines = [
        "<S> 3 9",
        "<S> id \"a; moves e4\"; c0 \"d4\"; c1 7; ce 20; bm Nf3, d4; fmvn 9; hmvc 3;",
        "\"<S> id \"\"a\"\"; hmvc 3; fmvn 9;\"",
        "<S> 3 9 ;D1 30 ;D2 652",
        "<S>\t3\t9",
        "position fen <S> 3 9",
        "1. <S> 3 9",
        "Sicilian: <S> 3 9 [0.5]",
        "B20,\"Sicilian, open\",\"<S> 3 9\",2415",
        "B20;<S> 3 9;12",
        "| Sicilian | `<S> 3 9` |",
        "<S> 3 9 # after 1. e4 c5",
        &format!("\u{200b}“{} 3 9”", SICILIAN.replace('-', "–")),
        &format!("{},3,9", SICILIAN.replace(' ', ",")),
    ];
    for line in lines {
        for name in ["b.epd", "b.txt"] {
            let book = read(name, &format!("{line}\n<F>\n")).unwrap();
            assert_eq!(book.openings, ["<S> 3 9\t", "<F> 0 1\t"], "{line}");
            assert_eq!(book.warnings, [""; 0], "{line}");
        }
    }
    // A number in the next cell is no counter.
    assert_eq!(read("b.tsv", "<S>\t35\n<F>,12,7").unwrap().openings, ["<S> 0 1\t", "<F> 0 1\t"]);
}

#[test]
fn the_moves_after_a_position_are_played() {
    for line in [
        "<S> 0 2 moves c2c3 d7d5",
        "position fen <S> 0 2 moves c2c3 d7d5",
        "<S> 0 2 Moves: 2. c3 d5 # Alapin",
        "<S> fmvn 2; moves \"c3 d5\"; id \"Alapin\";",
        "Alapin,\"<S> 0 2 moves c2c3 d7d5\",\"B22\"",
    ] {
        let book = read("b.epd", line).unwrap();
        assert_eq!(book.openings, ["<S> 0 2\tc2c3 d7d5"], "{line}");
        assert_eq!(book.warnings, [""; 0], "{line}");
    }
    let book = read("b.txt", "Lines from startpos\nposition startpos moves e2e4\n").unwrap();
    let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
    assert_eq!(book.openings, [format!("{start}\te2e4")]);
}

#[test]
fn named_lines_are_read_in_any_table() {
    for text in [
        "eco\tname\tpgn\nB20\tSicilian: Open, 2. Nf3\t1. e4 c5\nC00\tFrench\t1. e4 e6\n",
        "\"B20\",\"Sicilian, open\",\"1. e4 c5\",2415\nC00,French,1.e4 e6,0.35\n",
        "B20,\"Sicilian,\nopen\",1. e4 c5\nC00,French,1. e4 e6\n",
        "Sicilian;e2e4 c7c5\nFrench;e2e4 e7e6\n",
        "1. Sicilian: e4 c5\n2. French: e4 e6\n",
        "Sicilian,e4,c5\nFrench,1.,e4,e6\n",
        "1. e4 c5\tSicilian\n1. e4 e6\tFrench\n",
        "1. e4\tSicilian\t1. e4 c5\te2e4 c7c5\nFrench\t1. e4 e6\te2e4 e7e6\n",
        "| Name | Moves |\n|---|---|\n| Sicilian | 1. e4 c5 |\n| French | 1. e4 {a, b} e6 |\n",
        "Sicilian,\"e4,c5\"\nFrench,\"e4,e6\"\n",
        "B20 Sicilian Defence 1. e4 c5\nC00 French, main line 1.e4 e6\n",
        "Sicilian,P-K4,P-QB4\nFrench,P-K4,P - K 3\n",
        // These are games with titles and comments.
        "Theme: 1. e4\n1. e4 c5\n\nFrench\n1. e4 e6\n",
        "1. e4 c5 ; <S>\n1. e4 e6 {<F>}\n",
        "Leads to <S>\n1. e4 c5\n1. e4 e6\n",
    ] {
        assert_eq!(read("b.txt", text).unwrap().openings, ["\te2e4 c7c5", "\te2e4 e7e6"], "{text}");
    }
}

#[test]
fn nothing_is_skipped_or_repeated_without_a_warning() {
    let title = "skipped as a title or a remark";
    let unplayed = "1 line with a second position, or with moves that do not follow the word \
                    `moves`; these are not played (line 1)";
    for (text, expected) in [
        ("# Mine\nMy book\n-----\n<S>", format!("1 line {title} (line 2: \"My book\")")),
        ("fen\n<S>\nfen\n<F>", format!("2 lines {title} (first on line 1: \"fen\")")),
        (
            "1. e4 c5\n\nThe French Defence: e4 e6\n",
            format!("1 line {title} (line 3: \"The French Defence: e4 e6\")"),
        ),
        ("<S> 0 2 c2c3 d7d5", unplayed.to_owned()),
        ("<S>,Alapin,2. c3", unplayed.to_owned()),
        ("<S> id \"a\";<F>", unplayed.to_owned()),
        ("<S>\n;<F>", "1 position skipped after a `;`, which starts a comment (line 2)".to_owned()),
        (
            "<S>\n<F>\n<S> 0 2",
            "1 duplicate of an earlier opening, played like any other (line 3)".to_owned(),
        ),
        (
            "[Event \"a\"]\n*",
            "1 game with neither moves nor a FEN, played from the usual start (line 1)".to_owned(),
        ),
        (
            "f3 e5 g4 Qh4#",
            "1 opening that would end the game, played up to the move before (line 1)".to_owned(),
        ),
    ] {
        let warnings = read("b", text).unwrap().warnings;
        assert_eq!(warnings, [format!("the book has {expected}")], "{text}");
    }
    let cut = read("b.pgn", "[Event \"a\"]\n1. e4 c5 *\n[Event \"b\"]\n1. d4").unwrap().warnings;
    assert!(cut[0].starts_with("on line 3 of the book, in game 2, no result"), "{cut:?}");
    let clean =
        "[Event \"a\"]\n\n{Two\nlines} 1. e4 (1. d4\nd5) c5 {and\nmore}\n1/2-1/2\n\n1. d4 *";
    assert_eq!(read("b.pgn", clean).unwrap().warnings, [""; 0]);
}

#[test]
fn an_encoding_that_is_not_latin_1_gets_a_warning() {
    assert_eq!(read_bytes("b.pgn", b"1. e4 {Gr\xfcnfeld}").unwrap().warnings, [""; 0]);
    let warnings = read_bytes("b.pgn", b"1. e4\n{\xd2\xe0\xeb\xfc}").unwrap().warnings;
    assert!(warnings[0].starts_with("the book is not UTF-8 (first on line 2)"), "{warnings:?}");
}

#[test]
fn a_book_with_no_good_line_is_refused_with_the_place_and_cause() {
    for (text, expected) in [
        ("<S> 0 2 moves c2c3 d7d4", "b:1: 2...d7d4 is not a legal move"),
        ("<S> moves to come", "b:1: 1. to "),
        ("<S> moves c3 * d4", "b:1: this line holds more than one game"),
        ("The Sicilian Defence is e4 c5", "no opening; the book has 1 line skipped as a title"),
    ] {
        let error = read("b", text).unwrap_err();
        assert!(error.contains(expected), "{text}: {error}");
    }
    assert!(read_bytes("b.bin", b"\x80\x01\0\0").unwrap_err().contains("books of Polyglot"));
}

#[test]
fn a_bad_opening_costs_only_itself() {
    for (text, good, cause) in [
        (
            "<S> x 1\n<F> 0.5 1",
            "<S> 0 1\t",
            "2: not a valid FEN of orthodox: \"0.5\" is not a halfmove",
        ),
        ("Mine: rnbqkbnr\\8\\8 w KQkq -\n<F>", "<F> 0 1\t", "1: not a valid FEN"),
        ("<S>\nTotal: 1", "<S> 0 1\t", "2: \"Total: 1\" holds no position"),
        ("7k/5Q2/6K1/8/8/8/8/8 b - -\n<S>", "<S> 0 1\t", "1: the game is already over"),
        (
            "rkr5/8/8/8/8/8/8/RKR5 w KQkq -\n<S>",
            "<S> 0 1\t",
            "1: not a valid FEN of orthodox: castling",
        ),
        ("Sicilian\t1. e5 c5\nFrench\t1. e4 e6", "\te2e4 e7e6", "1: 1. e5 is not a legal move"),
        ("Sicilian\te4 c5\nFrench\te9 e6", "\te2e4 c7c5", "2: \"French e9 e6\" holds no moves"),
        (
            "[Event \"a\"]\n1. e4 c4 *\n[Event \"b\"]\n1. d4 *",
            "\td2d4",
            "2: in game 1, 1...c4 is not",
        ),
        (
            "[Event \"a\"]\n1. e4 {c4\n[Event \"b\"]\n1. d4 *",
            "\td2d4",
            "2: in game 1, this comment",
        ),
    ] {
        let book = read("b", text).unwrap();
        assert_eq!(book.openings, [good], "{text}");
        let expected = format!("the book has 1 bad opening, which is left out (line {cause}");
        assert!(book.warnings[0].starts_with(&expected), "{text}: {:?}", book.warnings);
    }
    let of_chess960 =
        |lines| "<S>\n".to_owned() + &"rkr5/8/8/8/8/8/8/RKR5 w KQkq -\n".repeat(lines);
    assert_eq!(read("b", &of_chess960(10)).unwrap().openings.len(), 1);
    let error = read("b", &of_chess960(11)).unwrap_err();
    assert!(error.ends_with("except in chess960. Bad openings in the book: 11 of 12"), "{error}");
}

#[test]
fn a_castling_right_with_no_rook_is_dropped() {
    for (text, kept) in [
        ("r3k2r/8/8/8/8/8/8/4K2R w KQkq -", "Kkq"),
        ("r3k2r/8/8/8/8/8/8/R3K1R1 w KQkq -", "Qkq"),
        ("4k3/7p/8/8/8/8/4K3/R6R w KQkq -", "-"),
        ("[FEN \"r3k3/8/8/8/8/8/8/4K2R w KQkq - 0 1\"]\n1. O-O *", "Kq"),
    ] {
        let book = read("b", text).unwrap();
        assert_eq!(book.openings[0].split(' ').nth(2), Some(kept), "{text}");
        let expected = "the book has 1 position with a castling right that has no rook, which is dropped (line 1)";
        assert_eq!(book.warnings, [expected]);
    }
}

fn zipped(names: &[&str]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for name in names {
        writer.start_file(*name, options).unwrap();
        writer.write_all(SICILIAN.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn a_zip_archive_must_hold_one_whole_file() {
    let from_a_mac = zipped(&["books/", "books/b.epd", "__MACOSX/books/._b.epd", ".DS_Store"]);
    assert_eq!(read_bytes("b.zip", &from_a_mac).unwrap().openings, ["<S> 0 1\t"]);

    let whole = zipped(&["b.epd"]);
    let mut changed = whole.clone();
    changed[memchr::memmem::find(&whole, b" w ").unwrap() + 1] = b'b';
    // The flags, the method and the unpacked size stand so far into the archive's directory.
    let with_field = |offset: usize, value: u8| {
        let mut bytes = whole.clone();
        bytes[memchr::memmem::find(&whole, b"PK\x01\x02").unwrap() + offset] = value;
        bytes
    };
    for (bytes, expected) in [
        (&zipped(&["a.epd", "b.epd"])[..], "holds 2 files (\"a.epd\", \"b.epd\")"),
        (&zipped(&[]), "holds no file"),
        (&zipped(&["[Content_Types].xml", "xl/workbook.xml"]), "an office document"),
        (&whole[..whole.len() - 30], "cut short or damaged"),
        (&with_field(8, 1), "Password required"),
        (&with_field(10, 98), "unpack it first"),
        (&with_field(24, 1), "larger than its declared"),
        (&changed, "damaged (Invalid checksum)"),
    ] {
        let error = read_bytes("b.zip", bytes).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

/// Stored runs resume only on a book with their digest.
#[test]
fn books_keep_the_openings_that_release_0_1_0_gave_them() {
    for (text, expected) in [
        ("<S>;0;2", "<S> 0 2\t"),
        ("<S> 5", "<S> 5 1\t"),
        ("<S> pv Nf3 d6; sm Nf3; hmvc 2; c9 \"1-0\";", "<S> 2 1\t"),
        ("1. P-K4, P-K4; 2. Kt-KB3, Kt-QB3", "\te2e4 e7e5 g1f3 b8c6"),
        ("1. P - K 4, P - K 4, 2. Kt - K B 3, P - Q 3", "\te2e4 e7e5 g1f3 d7d6"),
        ("Event: test, round 1\n1. e4 c5\n2. Nf3 d6", "\te2e4 c7c5 g1f3 d7d6"),
    ] {
        assert_eq!(read("b", text).unwrap().openings, [expected], "{text}");
    }
}
