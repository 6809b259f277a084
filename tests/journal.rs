//! Journals as editors, other tools and crashes leave them.

use crate::support::{Sandbox, assert_has};

/// A run of four games in `r`, and its journal.
fn played() -> (Sandbox, String) {
    let sandbox =
        Sandbox::new("seed = 1\npairs = 2\nengine = [{ kind = 'random', salt = [1, 2] }]").played();
    let journal = sandbox.read("r/journal.tsv");
    (sandbox, journal)
}

#[test]
fn blank_lines_headers_copies_and_a_lost_line_end_cost_no_game() {
    let (sandbox, journal) = played();
    sandbox.ok("run t.toml --pairs 3 --out whole");
    for text in [journal.replace('\n', "\n\n"), journal.repeat(2), journal.trim_end().to_owned()] {
        sandbox.write("r/journal.tsv", text);
        assert_eq!(sandbox.expect(0, "report r").stderr, "");
        sandbox.says(0, "run t.toml --pairs 3 --out r", "and reused 4.");
        assert_eq!(sandbox.exports("r"), sandbox.exports("whole"));
    }
}

#[test]
fn an_end_that_no_writer_could_have_left_is_damage_and_is_kept() {
    let (sandbox, journal) = played();
    for (end, warning) in [
        ("one\rtwo", "journal.tsv:6: this line is damaged"),
        ("\0\0\0", "journal.tsv:6: this line is damaged"),
        ("one\ntwo\n", "journal.tsv:6: 2 lines from here are damaged"),
    ] {
        sandbox.write("r/journal.tsv", journal.clone() + end);
        sandbox.says(0, "run t.toml --pairs 3 --out r", warning);
        assert_has(&sandbox.read("r/journal.tsv"), end);
        assert_eq!(sandbox.rows("export r games").len(), 6);
    }
}
