//! `referee`, `perft`, the views of a game, and the shipped configs.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};

use crate::support::{MIXED, Row, Sandbox, assert_has, repository};

#[test]
fn the_referee_answers_each_line_before_it_reads_the_next() {
    let sandbox = Sandbox::new("");
    let mut child = sandbox.spawn("referee --rules Wild16 --reversible-plies 2");
    let (mut input, mut output) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (line, expected) in [
        ("\u{feff}new\r", "ok"),
        ("e2e4", "moved"),
        ("d7d5", "moved tries 1"),
        ("any", "nonsense"),
        ("", "nonsense"),
        ("new 8/8 w - -", "error not a valid FEN: a board has 8 ranks, and this has 2"),
        ("e4d5", "error there is no game; start one with `new`"),
        ("new 4k3/8/8/8/8/8/8/R3K3 w Q -", "ok"),
        ("e1c1", "moved"),
        ("e8d8", "illegal"),
        ("e8e7", "moved end reversible"),
    ] {
        writeln!(input, "{line}").unwrap();
        assert_eq!(output.next().unwrap().unwrap(), expected, "{line}");
    }
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn perft_prints_the_count() {
    let sandbox = Sandbox::new("");
    assert_eq!(sandbox.ok("perft 4"), "197281\n");
    assert_eq!(sandbox.ok("perft 1 --fen '4k3/8/8/8/8/8/8/4K2R w K -'"), "15\n");
}

#[test]
fn a_view_leaves_out_exactly_what_its_side_could_not_know() {
    let sandbox = Sandbox::new(MIXED);
    sandbox.ok("run t.toml --pairs 1 --set rules.referee=wild16 --set variants=kriegspiel --out r");
    let all = sandbox.rows("export r announcements");
    let is_private = |row: &Row| row["side"] == "black" && row["heard_by"] == "mover";
    assert!(all.iter().any(is_private));
    let mut expected: Vec<Row> = all.into_iter().filter(|row| !is_private(row)).collect();
    for row in expected.iter_mut().filter(|row| row["side"] == "black") {
        row.insert("attempt".to_owned(), String::new());
    }
    assert_eq!(sandbox.rows("export r announcements --view white"), expected);

    let game = &sandbox.rows("export r games --view white")[0];
    assert!(game["moves"].split(' ').enumerate().all(|(ply, mv)| (mv == "??") == (ply % 2 == 1)));
    assert_eq!(game["black_illegal"], "");
    let men = |view: &str| {
        let story = sandbox.ok(&format!("show r --game {} --view {view}", game["game"]));
        let boards = story
            .lines()
            .filter(|line| line.get(1..3) == Some("  ") && line.starts_with(char::is_numeric));
        let marks: String = boards.map(|line| &line[..18]).collect();
        (marks.contains('K'), marks.contains(char::is_lowercase))
    };
    assert_eq!([men("referee"), men("white")], [(true, true), (true, false)]);
}

/// White meets opponents that move differently. Until it hears a difference, it must not show one.
#[test]
fn attempts_depend_on_the_answers_and_not_on_the_hidden_men() {
    let sandbox = Sandbox::new(
        "seed = 5\npairs = 20\nschedule = 'gauntlet'\nrules = { max_plies = 30, referee = 'wild16' }
         engine = [{ name = 'blind', particles = 32 }, { kind = 'random', salt = [1, 2, 3, 4, 5] }]",
    ).played();
    let (games, heard) =
        (sandbox.rows("export r games"), sandbox.rows("export r announcements --view white"));
    let heard_in = |game: &Row| -> Vec<&Row> {
        heard.iter().filter(|row| row["game"] == game["game"]).collect()
    };
    let as_white: Vec<&Row> = games.iter().filter(|game| game["white"] == "blind").collect();
    let mut compared = 0;
    for games in as_white.windows(2).filter(|games| games[0]["pair"] == games[1]["pair"]) {
        let [one, other] = [games[0], games[1]];
        for (a, b) in heard_in(one).into_iter().zip(heard_in(other)) {
            assert_eq!(a["attempt"], b["attempt"]);
            let plies = a["ply"].parse::<usize>().unwrap() - 1;
            let played = |game: &Row| game["moves"].split(' ').take(plies).collect::<String>();
            compared += u32::from(a["side"] == "white" && played(one) != played(other));
            if a["answer"] != b["answer"] {
                break;
            }
        }
    }
    assert!(compared > 30, "only {compared} attempts were made on boards that differed");
}

#[test]
fn a_closed_pipe_ends_an_export_quietly() {
    let sandbox =
        Sandbox::new("seed = 1\npairs = 50\nengine = [{ kind = 'random', salt = [0, 1] }]")
            .played();
    let mut child = sandbox.spawn("export r announcements");
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn every_shipped_config_is_valid_and_draws_no_warning() {
    let sandbox = Sandbox::new("");
    let paths =
        fs::read_dir(repository().join("configs")).unwrap().map(|entry| entry.unwrap().path());
    let configs: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|end| end == "toml")).collect();
    assert!(!configs.is_empty());
    for path in configs {
        let text = fs::read_to_string(&path).unwrap();
        let has_table = |command: &&str| text.contains(&format!("[{command}]"));
        let command = ["calibrate", "tune", "guard"].into_iter().find(has_table).unwrap_or("run");
        let output = sandbox.expect(0, &format!("{command} --dry-run {path:?}"));
        assert_has(&output.stdout, "0 games already stored");
        assert!(!output.stderr.contains("warning"), "{}", output.stderr);
    }
}

#[test]
fn init_writes_a_config_that_runs_and_overwrites_nothing() {
    let sandbox = Sandbox::new("");
    sandbox.ok("init");
    sandbox.prints(0, "run --pairs 1", "starter: 30 games");
    let config = sandbox.read("kriegbench.toml");
    let comments = config.split("# `kriegbench gate`").nth(1).unwrap().lines();
    let tables =
        comments.filter_map(|line| line.strip_prefix("# ").filter(|line| !line.starts_with('`')));
    sandbox.write("all.toml", config.clone() + &Vec::from_iter(tables).join("\n"));
    sandbox.ok("gate all.toml --dry-run");
    sandbox.ok("calibrate all.toml --dry-run --out c");
    sandbox.refuses("init t.toml", "exists already");
    sandbox.prints(0, "completions bash", "--pair-range");
}

#[test]
fn the_config_that_a_plan_spells_out_plays_the_same_games() {
    let sandbox =
        Sandbox::new(&format!("{MIXED}rules.referee = 'rand'\nadjudication.max_moves = 20"));
    sandbox.write("again.toml", sandbox.json("run t.toml --dry-run")["config"].text());
    sandbox.ok("run t.toml --out one");
    sandbox.ok("run again.toml --out other");
    assert_eq!(sandbox.exports("one"), sandbox.exports("other"));
}
