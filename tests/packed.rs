//! Compressed files, which every command reads as it does plain ones.

use std::fs::{self, File};

use crate::support::{Sandbox, assert_has, repository};

const MOVES: &str = "e2e4 c7c5\nd2d4 d7d5\n";
const CONFIG: &str = "seed = 1\npairs = 2\nvariants = ['orthodox']\nrules.max_plies = 6\n\
                      openings.book = 'g'\nengine = [{ kind = ['random', 'recapture'] }]";
/// The extension and the name of each format.
const FORMATS: [(&str, &str); 4] =
    [("gz", "gzip"), ("bz2", "bzip2"), ("xz", "xz"), ("zst", "zstd")];

/// Each was made by the format's own program.
fn fixture(name: &str) -> Vec<u8> {
    fs::read(repository().join("tests/fixtures/packed").join(name)).unwrap()
}

#[test]
fn packed_games_are_converted_rated_imported_and_played_as_plain_ones() {
    let outputs = |name: &str| {
        let sandbox = Sandbox::new(CONFIG).with("g", fixture(name));
        sandbox.ok("import g --out imported");
        sandbox.ok("run t.toml --out played");
        [
            "convert g --to pgn",
            "rate g --format csv",
            "export imported games",
            "export played games",
        ]
        .map(|command| sandbox.ok(command))
    };
    let plain = outputs("games.pgn");
    assert_has(&plain[1], "Hübner");
    for (extension, _) in FORMATS {
        assert_eq!(outputs(&format!("games.pgn.{extension}")), plain, "{extension}");
    }
    // Lichess packs its games so, and such a file starts with a frame that is to be skipped.
    assert_eq!(outputs("games.pzstd.zst"), plain);
}

#[test]
fn every_stream_of_a_joined_file_is_read_from_standard_input() {
    let sandbox = Sandbox::new("");
    for (extension, _) in FORMATS {
        let games = fixture(&format!("games.pgn.{extension}"));
        let empty = fixture(&format!("empty.{extension}"));
        sandbox.write("g", [&games[..], &empty, &games, &games].concat());
        let mut convert = sandbox.command("convert - --to uci");
        let output = convert.stdin(File::open(sandbox.path("g")).unwrap()).output().unwrap();
        assert_eq!(output.stdout, MOVES.repeat(3).as_bytes(), "{extension}: {output:?}");
    }
}

#[test]
fn tiny_and_empty_files_are_not_taken_for_damaged_ones() {
    let sandbox = Sandbox::new("");
    assert_eq!(sandbox.feed("convert - --to uci", "e4").stdout, "e2e4\n");
    let packed = FORMATS.map(|(extension, _)| fixture(&format!("empty.{extension}")));
    for bytes in packed.into_iter().chain([Vec::new()]) {
        sandbox.write("g", bytes);
        sandbox.refuses("convert g --to uci", "g: the file holds no game");
    }
}

#[test]
fn a_cut_or_damaged_file_is_refused_with_its_format() {
    let sandbox = Sandbox::new("");
    for (extension, format) in FORMATS {
        let whole = fixture(&format!("games.pgn.{extension}"));
        let mut changed = whole.clone();
        changed[whole.len() / 2] ^= 0x10;
        let cuts = [whole.len() / 2, whole.len() - 1].map(|length| whole[..length].to_vec());
        let cut_after_whole = [&whole[..], &whole[..whole.len() / 2]].concat();
        for bytes in cuts.into_iter().chain([changed, cut_after_whole]) {
            sandbox.write("g", bytes);
            let expected =
                format!("g: cannot read the file: its {format} data is cut short or damaged");
            sandbox.refuses("rate g", &expected);
        }
    }
}

#[test]
fn suites_books_of_positions_and_aliases_may_be_packed() {
    let sandbox = Sandbox::new(&CONFIG.replace("'g'", "'suite.epd.xz'"));
    for name in ["suite.epd.xz", "names.csv.bz2", "games.pgn"] {
        sandbox.write(name, fixture(name));
    }
    sandbox.prints(0, "suite suite.epd.xz --engine depth=2 --seeds 2", "back rank");
    sandbox.ok("run t.toml --out r");
    sandbox.prints(0, "export r games", "6k1/5ppp/8/8/8/8/8/R5K1 w");
    sandbox.prints(0, "rate games.pgn --aliases names.csv.bz2 --format csv", "Richard");
}

#[test]
fn limits_hold_for_the_unpacked_bytes() {
    let sandbox = Sandbox::new(&CONFIG.replace("'g'", "'big.epd.zst'"))
        .with("big.epd.zst", fixture("mebibyte.zst").repeat(17))
        .with("games.pgn", fixture("games.pgn"));
    for (command, limit) in [
        ("convert big.epd.zst --to uci", "limit of 16 MiB"),
        ("rate games.pgn --aliases big.epd.zst", "limit of 16 MiB"),
        ("run t.toml --out r", "limit of 1 MiB"),
        ("run big.epd.zst --out r", "limit of 1 MiB"),
        ("suite big.epd.zst --engine depth=1", "limit of 1 MiB"),
    ] {
        sandbox.refuses(command, limit);
    }
}
