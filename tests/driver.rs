//! What all experiments have in common, since one driver runs them.

use crate::support::{BINARY, MIXED, Sandbox, assert_has, assert_unsaid, with_experiments};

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

#[cfg(unix)]
#[test]
fn a_few_whole_numbers_are_refused_for_an_option_that_takes_fractions() {
    let sandbox = |option: &str, range: &str| {
        Sandbox::with_mock(&format!(
            "variants = ['orthodox']\nanchor = 'bot'
            engine = [{{ name = 'bot', command = 'sh', args = ['mock.sh', 'noisy'], nodes = 1 }}]
            calibrate = {{ vary = 'options.{option}', range = {range}, levels = [{{ elo = -50 }}] }}
            tune.vary = {{ 'options.{option}' = {range} }}"
        ))
    };
    for command in ["calibrate", "tune"] {
        let line = format!("{command} t.toml --dry-run");
        sandbox("Noise", "[0, 1]").refuses(&line, "write it as [0.0, 1.0]");
        for (option, range) in [("Noise", "[0.0, 1.0]"), ("Noise", "[0, 100]"), ("Hash", "[1, 2]")]
        {
            sandbox(option, range).ok(&line);
        }
    }
}

#[test]
fn a_slip_in_a_config_gets_what_was_meant() {
    let sandbox = with_served_bot();
    for (arguments, meant) in [
        ("calibrate t.toml --set calibrate.vary=Particles", "write \"options.Particles\""),
        (
            "calibrate t.toml --set calibrate.levels=5 --set calibrate.spacing=100",
            "from 1 to 4 for 5 levels; if options.Particles takes fractions, write the range as [1.0, 4.0]",
        ),
        ("tune t.toml --set 'tune.vary={ Salt = [0, 9] }'", "write \"options.Salt\""),
        ("gate t.toml --set sprt.elo0=60", "write elo0 = -60"),
        ("gate", "Its folder has t.toml"),
        ("gate none/t.toml", "`kriegbench init`"),
        ("guard t.toml --set include=c/levels.toml", "`kriegbench calibrate` writes it"),
        ("games t.toml", "`kriegbench import`"),
    ] {
        sandbox.refuses(arguments, meant);
    }
    let varied = "It varies options.Particles from 1 to 4, in whole numbers.";
    sandbox.says(
        0,
        "calibrate t.toml --dry-run --set calibrate.spacing=100 --set calibrate.levels=2",
        varied,
    );
}

#[test]
fn a_game_is_found_by_its_id_without_the_variant_and_by_the_tag_of_its_pgn() {
    let config =
        "seed = 1\npairs = 13\nrules.max_plies = 4\nengine = [{ kind = 'random', salt = [0, 1] }]";
    let sandbox = Sandbox::new(config).played();
    // The id of pair 12 ends in that of pair 2.
    let id = &sandbox.column("export r games", "game")[4];
    let pgn = sandbox.ok(&format!("export r pgn --game {id}"));
    let tag = pgn.split_once("[GameId \"").unwrap().1.split_once('"').unwrap().0;
    for name in [id.strip_prefix("kriegspiel-").unwrap(), tag] {
        assert_eq!(sandbox.column(&format!("export r games --game {name}"), "game"), [id.as_str()]);
    }
    sandbox.refuses(&format!("show r --game {id}/0123456789abcdef"), "has no game");
    sandbox.says(0, &sandbox.replay("r", id), "This is the expected game.");
}

#[test]
fn a_run_prints_its_standings_and_its_finding_and_report_prints_all_tables() {
    let sandbox = Sandbox::new(MIXED);
    let (brief, full) = (sandbox.ok("run t.toml --out r"), sandbox.ok("report r"));
    assert!(brief.lines().all(|line| full.contains(line)), "{brief}{full}");
    assert!(brief.lines().last().unwrap().starts_with("In orthodox, "), "{brief}");
    for column in ["Ptnml(0-2)", "Ending"] {
        assert_has(&full, column);
        assert_unsaid(&brief, column);
    }
}

#[test]
fn each_command_that_is_suggested_next_works() {
    let sandbox = Sandbox::new(
        "seed = 1
        anchor = 'the base'
        engine = [{ name = 'my bot', kind = 'random' }, { name = 'the base', particles = 1 }]
        guard = { tolerance = 200, levels = { 'my bot' = 0 } }
        sprt.elo0 = -200
        [calibrate]
        engine = 'the base'
        vary = 'particles'
        levels = [{ name = 'very easy', elo = 0 }]",
    );
    for (command, code, suggested) in [
        ("run t.toml --pairs 8 --out 'a run'", 0, &["report", "games"][..]),
        ("gate 'a run'", 1, &["explain", "show"]),
        ("gate t.toml", 1, &["explain", "show"]),
        ("diff t.toml", 1, &["show"]),
        ("guard t.toml", 1, &["explain"]),
        ("calibrate t.toml", 0, &["play"]),
        ("merge 'a run' --out whole", 0, &["report"]),
    ] {
        let said = sandbox.expect(code, command).stderr;
        let steps = said.lines().filter(|line| line.starts_with("To ") && !line.contains("CONFIG"));
        let steps: Vec<&str> =
            steps.filter_map(|line| Some(line.split_once(" kriegbench ")?.1)).collect();
        let names: Vec<&str> = steps.iter().flat_map(|step| step.split(' ').next()).collect();
        assert_eq!(names, suggested, "{said}");
        for step in steps {
            sandbox.ok(step);
        }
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
        let advice = "Interrupted. To go on, give the same command with --out results/t-1";
        assert_has(&String::from_utf8_lossy(&ended.stderr), advice);
        let summary = sandbox.read("results/t-1/summary.md");
        assert_has(&summary, &format!("{title}: undecided"));
        assert_unsaid(&summary, "broken");
    }
}
