//! Stored runs open, reproduce, resume and extend, and their configs still give their games.

use std::fs;

use super::transcript::{self, Recorded};
use super::{RELEASES, Release, V0_1_0, V0_1_1, V0_2_0, read_fixture};
use crate::support::{Sandbox, assert_has};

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

/// The runs that a command of `release` played.
fn played_runs(release: Release) -> Vec<&'static str> {
    let later = match release {
        V0_1_0 => &[][..],
        V0_1_1 => &["guard", "tuning", "audit"],
        _ => &["guard", "tuning", "audit", "diff"],
    };
    [&RUNS, later].concat()
}

struct PinnedRun {
    /// The command that played the run.
    play: Recorded,
    exports: Vec<Recorded>,
}

impl PinnedRun {
    fn read(release: Release, sandbox: &Sandbox, name: &str) -> Self {
        let mut exports = transcript::read(release, sandbox, &format!("runs/{name}.txt"));
        let play = exports.remove(0);
        Self { play, exports }
    }

    fn check_exports(&self, sandbox: &Sandbox) {
        for export in &self.exports {
            export.check(sandbox);
        }
    }

    /// The same after its command has played. A gate that has failed now plays on to be explained, so its
    /// games only begin as they did. Its figures stay.
    fn check_played_exports(&self, sandbox: &Sandbox) {
        for export in &self.exports {
            if export.arguments == "export gate games" {
                assert!(export.run(sandbox).starts_with(&export.stdout));
            } else {
                export.check(sandbox);
            }
        }
    }
}

fn stored_games(sandbox: &Sandbox, name: &str) -> usize {
    sandbox.read(&format!("{name}/journal.tsv")).lines().count() - 1
}

#[test]
fn each_run_opens_with_the_same_exports() {
    for release in RELEASES {
        let sandbox = release.with_stored_runs();
        for name in played_runs(release) {
            PinnedRun::read(release, &sandbox, name).check_exports(&sandbox);
        }
    }
}

#[test]
fn each_run_reproduces() {
    for release in RELEASES {
        let sandbox = release.with_stored_runs();
        for name in played_runs(release) {
            let expected = format!("Reproduced {} game", stored_games(&sandbox, name));
            sandbox.prints(0, &format!("reproduce {name} --trust"), &expected);
        }
    }
}

#[test]
fn each_config_gives_the_same_exports_afresh_in_its_revision() {
    for release in RELEASES {
        let sandbox = release.with_inputs();
        release.state_revision(&sandbox);
        for name in played_runs(release) {
            let mut run = PinnedRun::read(release, &sandbox, name);
            run.play = run.play.stating_revision(release);
            run.play.run(&sandbox);
            // A new calibration plans other rounds than those releases did, and `levels` includes its file.
            if name == "calibration" && release.has_corrections {
                let levels = release.with_stored_runs().read("calibration/levels.toml");
                sandbox.write("calibration/levels.toml", levels);
            } else {
                run.check_played_exports(&sandbox);
            }
        }
    }
}

#[test]
fn each_config_of_the_first_release_still_runs_as_it_is() {
    let sandbox = V0_1_0.with_inputs();
    for name in RUNS {
        PinnedRun::read(V0_1_0, &sandbox, name).play.run(&sandbox);
    }
}

#[test]
fn an_import_opens_with_the_same_exports_and_gives_them_afresh() {
    for release in [V0_1_1, V0_2_0] {
        let sandbox = release.with_stored_runs();
        let import = PinnedRun::read(release, &sandbox, "import");
        import.check_exports(&sandbox);
        sandbox.prints(3, "reproduce import", "Checked 2 games");
        fs::remove_dir_all(sandbox.path("import")).unwrap();
        import.play.run(&sandbox);
        import.check_exports(&sandbox);
    }
}

#[test]
fn a_finished_run_is_played_no_further_but_to_explain_a_failed_gate() {
    for release in RELEASES {
        for name in played_runs(release) {
            let sandbox = release.with_resumable_runs();
            let journal = format!("{name}/journal.tsv");
            let before = sandbox.read(&journal);
            PinnedRun::read(release, &sandbox, name).play.run(&sandbox);
            let after = sandbox.read(&journal);
            assert!(after == before || (name == "gate" && after.starts_with(&before)), "{name}");
        }
    }
}

#[test]
fn a_run_that_was_cut_short_resumes_to_the_same_exports() {
    for release in RELEASES {
        // `play --out` stores its one game or nothing.
        for name in played_runs(release).into_iter().filter(|&name| name != "game") {
            let sandbox = release.with_resumable_runs();
            let journal = format!("{name}/journal.tsv");
            let whole = sandbox.read(&journal).into_bytes();
            let cut = &whole[..whole.len() * 2 / 3];
            sandbox.write(&journal, cut);
            let run = PinnedRun::read(release, &sandbox, name);
            run.play.run(&sandbox);
            run.check_played_exports(&sandbox);
            let intact = cut.iter().rposition(|&byte| byte == b'\n').unwrap();
            assert!(sandbox.read(&journal).as_bytes().starts_with(&cut[..intact]), "{name}");
        }
    }
}

#[test]
fn an_extended_run_keeps_its_games_and_equals_one_played_whole() {
    for release in RELEASES {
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
            let sandbox = release.with_stored_runs();
            let export = format!("export {name} games");
            let before = sandbox.rows(&export);
            let extend =
                format!("{} {more}", PinnedRun::read(release, &sandbox, name).play.arguments);
            sandbox.ok(&extend);
            let after = sandbox.rows(&export);
            assert!(after.len() > before.len(), "{name}");
            assert!(before.iter().all(|row| after.contains(row)), "{name}");

            let extended = sandbox.exports(name);
            fs::remove_dir_all(sandbox.path(name)).unwrap();
            release.state_revision(&sandbox);
            sandbox.ok(&extend);
            assert_eq!(sandbox.exports(name), extended, "{name}");
        }
    }
}

#[test]
fn an_undecided_gate_and_calibration_go_on_with_more_pairs() {
    for release in RELEASES {
        for (name, command, code) in [
            ("short-gate", "gate gate.toml", 1),
            ("calibration", "calibrate calibration.toml --pairs 200", 0),
        ] {
            let sandbox = release.with_resumable_runs();
            let export = format!("export {name} games");
            let before = sandbox.rows(&export);
            let output = sandbox.expect(code, &format!("{command} --out {name}"));
            assert_has(&output.stderr, &format!("reused {}.", before.len()));
            let after = sandbox.rows(&export);
            assert!(after.len() > before.len(), "{name}");
            assert!(before.iter().all(|row| after.contains(row)), "{name}");
            sandbox.ok(&format!("reproduce {name}"));
        }
    }
}

#[test]
fn a_gate_of_the_release_is_judged_but_not_resumed() {
    for release in RELEASES {
        let sandbox = release.with_stored_runs();
        sandbox.prints(1, "gate gate", "after 6 pairs");
        sandbox.expect(3, "gate short-gate");
        let refusal = sandbox.expect(2, "gate gate.toml --out short-gate").stderr;
        assert_has(&refusal, "`gate` reuses no games of another build");
    }
}

#[test]
fn each_replay_line_gives_its_game() {
    for release in RELEASES {
        let sandbox = release.with_inputs();
        let lines = read_fixture(&sandbox, &release.fixture("replay-lines.txt"));
        assert!(lines.lines().count() > RUNS.len());
        for line in lines.lines() {
            // With another digest than that of --expect, the exit code is 1.
            assert_has(line, " --expect ");
            sandbox.ok(line.strip_prefix("kriegbench ").unwrap());
        }
    }
}

#[test]
fn the_released_levels_file_is_included_and_plays_the_same_games() {
    for release in RELEASES {
        let sandbox = release.with_stored_runs();
        fs::remove_dir_all(sandbox.path("levels")).unwrap();
        let run = PinnedRun::read(release, &sandbox, "levels");
        run.play.run(&sandbox);
        run.check_exports(&sandbox);
    }
}
