//! Stored runs open, reproduce, resume and extend, and their configs still give their games.

use std::fs;

use super::transcript::{self, Recorded};
use super::{
    fixture, read_fixture, state_revision_1, with_inputs, with_resumable_runs, with_stored_runs,
};
use crate::support::{Desk, assert_has};

/// `levels` includes the `levels.toml` of `calibration`, and so comes after it.
const RUNS: [&str; 12] = [
    "kriegspiel",
    "orthodox",
    "chess960",
    "chessplus",
    "midnight",
    "gate",
    "short-gate",
    "calibration",
    "levels",
    "shard",
    "match",
    "game",
];

struct PinnedRun {
    /// The command that played the run.
    play: Recorded,
    exports: Vec<Recorded>,
}

impl PinnedRun {
    fn read(desk: &Desk, name: &str) -> Self {
        let mut exports = transcript::read(desk, &format!("runs/{name}.txt"));
        let play = exports.remove(0);
        Self { play, exports }
    }

    fn check_exports(&self, desk: &Desk) {
        for export in &self.exports {
            export.check(desk);
        }
    }
}

fn stored_games(desk: &Desk, name: &str) -> usize {
    desk.read(&format!("{name}/journal.tsv")).lines().count() - 1
}

#[test]
fn each_run_opens_with_the_same_exports() {
    let desk = with_stored_runs();
    for name in RUNS {
        PinnedRun::read(&desk, name).check_exports(&desk);
    }
}

#[test]
fn each_run_reproduces() {
    let desk = with_stored_runs();
    for name in RUNS {
        let expected = format!("Reproduced {} game", stored_games(&desk, name));
        assert_has(&desk.ok(&format!("reproduce {name}")), &expected);
    }
}

#[test]
fn each_config_gives_the_same_exports_afresh_in_revision_1() {
    let desk = with_inputs();
    state_revision_1(&desk);
    for name in RUNS {
        let mut run = PinnedRun::read(&desk, name);
        run.play = run.play.stating_revision_1();
        run.play.run(&desk);
        run.check_exports(&desk);
    }
}

#[test]
fn each_config_still_runs_as_it_is() {
    let desk = with_inputs();
    for name in RUNS {
        PinnedRun::read(&desk, name).play.run(&desk);
    }
}

#[test]
fn a_finished_run_is_played_no_further() {
    for name in RUNS {
        let desk = with_resumable_runs();
        let journal = format!("{name}/journal.tsv");
        let before = desk.read(&journal);
        PinnedRun::read(&desk, name).play.run(&desk);
        assert_eq!(desk.read(&journal), before, "{name}");
    }
}

#[test]
fn a_run_that_was_cut_short_resumes_to_the_same_exports() {
    // `play --out` stores its one game or nothing.
    for name in RUNS.into_iter().filter(|&name| name != "game") {
        let desk = with_resumable_runs();
        let journal = format!("{name}/journal.tsv");
        let whole = desk.read(&journal).into_bytes();
        let cut = &whole[..whole.len() * 2 / 3];
        desk.write(&journal, cut);
        let run = PinnedRun::read(&desk, name);
        run.play.run(&desk);
        run.check_exports(&desk);
        let intact = cut.iter().rposition(|&byte| byte == b'\n').unwrap();
        assert!(desk.read(&journal).as_bytes().starts_with(&cut[..intact]), "{name}");
    }
}

#[test]
fn an_extended_run_keeps_its_games_and_equals_one_played_whole() {
    for (name, more) in [
        ("kriegspiel", "--pairs 2 --set 'variants=[\"kriegspiel\", \"midnight\"]'"),
        ("orthodox", "--pairs 3"),
        ("chess960", "--pairs 3"),
        ("chessplus", "--pairs 2"),
        ("midnight", "--pairs 3"),
        ("levels", "--pairs 3"),
        ("shard", "--pairs 5"),
        ("match", "-rounds 4"),
    ] {
        let desk = with_stored_runs();
        let export = format!("export {name} games");
        let before = desk.rows(&export);
        let extend = format!("{} {more}", PinnedRun::read(&desk, name).play.arguments);
        desk.ok(&extend);
        let after = desk.rows(&export);
        assert!(after.len() > before.len(), "{name}");
        assert!(before.iter().all(|row| after.contains(row)), "{name}");

        let extended = desk.exports(name);
        fs::remove_dir_all(desk.path(name)).unwrap();
        state_revision_1(&desk);
        desk.ok(&extend);
        assert_eq!(desk.exports(name), extended, "{name}");
    }
}

#[test]
fn an_undecided_gate_and_calibration_go_on_with_more_pairs() {
    for (name, command, code) in [
        ("short-gate", "gate gate.toml", 1),
        ("calibration", "calibrate calibration.toml --pairs 200", 0),
    ] {
        let desk = with_resumable_runs();
        let export = format!("export {name} games");
        let before = desk.rows(&export);
        let output = desk.expect(code, &format!("{command} --out {name}"));
        assert_has(&output.stderr, &format!("reused {}.", before.len()));
        let after = desk.rows(&export);
        assert!(after.len() > before.len(), "{name}");
        assert!(before.iter().all(|row| after.contains(row)), "{name}");
        desk.ok(&format!("reproduce {name}"));
    }
}

#[test]
fn a_gate_of_the_release_is_judged_but_not_resumed() {
    let desk = with_stored_runs();
    assert_has(&desk.expect(1, "gate gate").stdout, "after 6 pairs");
    desk.expect(3, "gate short-gate");
    let refusal = desk.expect(2, "gate gate.toml --out short-gate").stderr;
    assert_has(&refusal, "a gate reuses no games of another build");
}

#[test]
fn each_replay_line_gives_its_game() {
    let desk = with_inputs();
    let lines = read_fixture(&desk, &fixture("replay-lines.txt"));
    assert!(lines.lines().count() > RUNS.len());
    for line in lines.lines() {
        // With another digest than that of --expect, the exit code is 1.
        assert_has(line, " --expect ");
        desk.ok(line.strip_prefix("kriegbench ").unwrap());
    }
}

#[test]
fn the_released_levels_file_is_included_and_plays_the_same_games() {
    let desk = with_stored_runs();
    fs::remove_dir_all(desk.path("levels")).unwrap();
    let run = PinnedRun::read(&desk, "levels");
    run.play.run(&desk);
    run.check_exports(&desk);
}
