//! What all experiments have in common, since one driver runs them.

use crate::support::{BINARY, Sandbox, assert_has, with_experiments};

fn with_served_bot() -> Sandbox {
    Sandbox::new(&with_experiments(&format!("command = {BINARY:?}, args = ['engine']")))
}

#[test]
fn a_value_that_the_engine_refuses_is_found_before_any_game() {
    let sandbox = with_served_bot();
    sandbox.write("t.toml", sandbox.read("t.toml").replace("[1, 4]", "[0, 4]"));
    for command in ["calibrate", "tune"] {
        sandbox.refuses(&format!("{command} t.toml --dry-run"), "must be a number from 1");
    }
}

#[test]
fn the_file_of_the_result_is_named() {
    let sandbox = with_served_bot();
    for (command, file) in [("calibrate", "levels.toml"), ("tune", "tuned.toml")] {
        let said = sandbox.feed(&format!("{command} t.toml --pairs 20 --out {command}"), "").stderr;
        assert_has(&said.replace('\\', "/"), &format!("Wrote {command}/{file}"));
    }
}

#[test]
#[cfg(unix)]
fn a_test_whose_engine_dies_has_the_cause_in_its_summary_and_its_json() {
    let sandbox =
        Sandbox::with_mock(&with_experiments("command = 'sh', args = ['mock.sh', 'dies']"));
    for (command, title) in [("gate", "Gate"), ("guard", "Guard"), ("audit", "Audit")] {
        sandbox.expect(4, &format!("{command} t.toml --out {command}"));
        let summary = sandbox.read(&format!("{command}/summary.md"));
        assert_has(&summary, &format!("{title}: broken"));
        assert_has(&summary, "\n    ! assertion failed\n");
        assert_has(&sandbox.read(&format!("{command}/report.json")), "assertion failed");
    }
}

#[test]
#[cfg(unix)]
fn an_interrupted_test_is_undecided_and_says_how_to_resume() {
    use crate::support::{signal, wait_until};

    for (command, title) in [("gate", "Gate"), ("guard", "Guard"), ("audit", "Audit")] {
        let bot = "command = 'sh', args = ['mock.sh', 'sleeps'], env.PIDS = 'pids', inputs = []";
        let sandbox = Sandbox::with_mock(&format!("name = 't'\n{}", with_experiments(bot)));
        let child = sandbox.spawn(&format!("{command} t.toml"));
        wait_until("the engine searches", || sandbox.path("searching").exists());
        assert!(signal("INT", child.id()));
        let ended = child.wait_with_output().unwrap();
        assert_eq!(ended.status.code(), Some(130));
        let advice = format!("To resume the {command}, add --out results/t-1");
        assert_has(&String::from_utf8_lossy(&ended.stderr), &advice);
        let summary = sandbox.read("results/t-1/summary.md");
        assert_has(&summary, &format!("{title}: undecided"));
        crate::support::assert_unsaid(&summary, "broken");
    }
}
