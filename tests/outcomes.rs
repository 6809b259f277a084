//! Results reach their reader however a command ends, and nothing that was given is dropped unsaid.

use std::fs::{self, File};
use std::process::Stdio;

use crate::support::{MOCKS, Sandbox, assert_has, assert_unsaid, own_match};

const SPRT: &str = "-sprt elo0=0 elo1=5 alpha=0.05 beta=0.05";

fn code_with_output(sandbox: &Sandbox, arguments: &str, output: impl Into<Stdio>) -> Option<i32> {
    sandbox.command(arguments).stdout(output).output().unwrap().status.code()
}

fn closed_pipe() -> std::io::PipeWriter {
    std::io::pipe().unwrap().1
}

#[test]
fn a_closed_or_full_output_hides_no_failure() {
    let sandbox = Sandbox::with_mock("seed = 1\npairs = 3\nengine = [{ particles = [2, 4] }]")
        .played()
        .with("g.pgn", format!("{}1. e5 *\n", "1. e4 e5 *\n\n".repeat(2000)));
    for (arguments, code) in [
        ("reproduce r --set engine.p2.particles=3", 1),
        ("convert g.pgn --to fen", 2),
        ("check-engine --variant orthodox -- sh mock.sh illegal", 1),
        ("play --seed 1 --white random --black random --expect 0000000000000000", 1),
        ("reproduce r", 0),
    ] {
        assert_eq!(code_with_output(&sandbox, arguments, closed_pipe()), Some(code), "{arguments}");
        if let Ok(full) = File::options().write(true).open("/dev/full") {
            let code = if code == 0 { 4 } else { code };
            assert_eq!(code_with_output(&sandbox, arguments, full), Some(code), "{arguments}");
        }
    }
}

#[test]
fn a_match_plays_on_when_nobody_reads_it() {
    let sandbox = Sandbox::with_mock("");
    let flags = format!("{MOCKS} -rounds 5 -pgnout file=o.pgn -out r");
    assert_eq!(code_with_output(&sandbox, &flags, closed_pipe()), Some(0));
    assert_eq!(sandbox.rows("export r games").len(), 10);
    assert_eq!(sandbox.read("o.pgn").matches("[Event ").count(), 10);
}

#[test]
fn a_resumed_match_mends_its_own_games_and_no_others() {
    let sandbox = Sandbox::with_mock("");
    let flags = format!("{MOCKS} -rounds 2 -srand 1 -pgnout file=o.pgn min=true");
    // The very same games of an earlier match, the last of them torn.
    sandbox.ok(&flags);
    let games = sandbox.read("o.pgn");
    let earlier = format!("{}\n\n", &games[..games.len() - 20]);
    sandbox.write("o.pgn", earlier.trim_end());
    let flags = format!("{flags} -out r");
    sandbox.ok(&flags);
    let whole = format!("{}\n\n{games}", earlier.trim_end());
    assert_eq!(sandbox.read("o.pgn"), whole);

    let start = whole.len() - games.len();
    let third = start + games.match_indices("[Event ").nth(2).unwrap().0;
    let cuts = [start, start + 3, third - 1, third - 2, third - 5, third + 1, whole.len() - 1];
    for cut in cuts.into_iter().chain((third..whole.len()).step_by(37)) {
        sandbox.write("o.pgn", &whole[..cut]);
        sandbox.ok(&flags);
        assert_eq!(sandbox.read("o.pgn"), whole, "cut at {cut}");
    }

    let foreign = "[Event \"other\"]\n\n1. e4 *\n\n";
    sandbox.write("o.pgn", format!("{}{foreign}", &whole[..third + 200]));
    sandbox.ok(&flags);
    assert_eq!(sandbox.read("o.pgn"), format!("{}{foreign}{}", &whole[..third], &whole[third..]));
}

#[test]
fn a_test_decides_nothing_on_repeated_games() {
    let sandbox = Sandbox::new("");
    // `a` wins both games of each pair, and they are the same in every round.
    let engine = |name, white, black| {
        let script = format!(
            "while read -r word rest; do case $word in
             uci) echo uciok ;; isready) echo readyok ;; quit) exit ;;
             position) set -- $rest; plies=$(($# > 1 ? $# - 2 : 0)) ;;
             go) if [ $((plies % 2)) = 0 ]; then set -- {white}; else set -- {black}; fi
                 shift $((plies / 2)); echo bestmove $1 ;;
             esac; done"
        );
        sandbox.write(name, script);
    };
    engine("a.sh", "e2e4 d2d4 d1h5", "e7e5 d8h4");
    engine("b.sh", "f2f3 g2g4", "f7f6 g7g5");
    let engines = "match -engine name=a args=a.sh -engine name=b args=b.sh -each cmd=sh nodes=1";
    for (more, games, count) in
        [("", 202, "100 of 101 pairs"), ("-games 1", 102, "100 of 102 games")]
    {
        let output = sandbox.expect(0, &format!("{engines} -rounds 900 {SPRT} {more}"));
        assert_has(&output.stdout, &format!("Games: {games}, Wins: {games},"));
        assert_has(&output.stdout, &format!("stopped without a verdict - {count} repeat"));
        assert_unsaid(&output.stdout, "was accepted");
        assert_eq!(output.stderr.matches("the SPRT leaves them out").count(), 1);
    }

    let plain = sandbox.expect(0, &format!("{engines} -rounds 3 -out r"));
    assert_has(&plain.stdout, "Games: 6, Wins: 6,");
    assert_has(&plain.stderr, "warning: games 3 and 4 repeat an earlier pair");
    let warnings = &sandbox.json("report r")["warnings"];
    assert!(!warnings.items().is_empty());
    for warning in warnings.items() {
        assert_has(&plain.stderr, warning.text());
    }
    let three = sandbox.expect(0, &format!("{MOCKS} -engine name=c").replace("mock.sh", "b.sh"));
    assert_has(&three.stderr, "warning: games 7 and 8 repeat an earlier pair");
}

#[test]
fn match_warns_of_flags_that_have_no_effect() {
    let sandbox =
        Sandbox::with_mock("").with("a.pgn", "1. Nf3 *\n").with("b.pgn", "1. Nf3 Nf6 *\n");
    for (flags, unused) in [
        ("-openings file=a.pgn -openings file=b.pgn", "-openings file=a.pgn"),
        ("-openings file=a.pgn order=random -openings file=a.pgn", "-openings order=random"),
        ("-rounds 7 -rounds 1", "-rounds 7"),
        ("-games 1 -repeat", "-games 1"),
        ("-games 1 -report penta=true", "-report penta=true"),
        ("-event E", "-event E"),
        ("-each nodes=2", "-each nodes=1"),
        ("-each timemargin=50", "-each timemargin=50"),
        ("-engine name=c nodes=9", "-engine nodes=9"),
        ("-tbpieces 5", "-tbpieces 5"),
        ("-seeds 2", "-seeds 2"),
        ("-pgnout file=x.pgn file=y.pgn", "-pgnout file=x.pgn"),
    ] {
        let notes = sandbox.expect(0, &format!("{MOCKS} {flags}")).stderr;
        assert_has(&notes, &format!("warning: {unused} has no effect"));
        assert_eq!(notes.matches("has no effect").count(), 1, "{notes}");
    }
    let engines = own_match("random", "random") + " -rounds 1";
    let notes = sandbox.expect(0, &format!("{engines} -variant kriegspiel -draw score=5")).stderr;
    assert_has(&notes, "-draw score=5 has no effect: Kriegspiel games are not adjudicated");
    let notes = sandbox.expect(0, &format!("{MOCKS} -games 2 -repeat -rounds 1 -rounds 1")).stderr;
    assert_unsaid(&notes, "no effect");
}

/// Three quick engines on a book of sixteen openings, with `more` at the top of the file.
fn sandbox_with_book(advance: &str, more: &str) -> Sandbox {
    let sandbox = Sandbox::new(&format!(
        "seed = 3\n{more}\nrules = {{ max_plies = 6 }}
         openings = {{ book = 'b.pgn', advance = '{advance}' }}
         engine = [{{ name = 'e', particles = [1, 2, 3], nodes = 9 }}]"
    ));
    let moves = ('a'..='h').flat_map(|file| [3, 4].map(|rank| format!("1. {file}{rank} *\n")));
    sandbox.write("b.pgn", moves.collect::<String>());
    sandbox
}

/// Plays each game of the run `r` from its row, and compares the moves.
fn play_each_row(sandbox: &Sandbox, sets: &str) {
    let rows = sandbox.rows("export r games");
    assert!(rows.len() >= 4);
    for row in rows {
        let [seed, variant, white, black] =
            ["seed", "variant", "white", "black"].map(|column| &row[column]);
        let flags = format!("--seed {seed} --variant {variant} --white {white} --black {black}");
        let again = sandbox.json(&format!("play --config t.toml {sets} {flags}"));
        assert_eq!(again["moves"], row["moves"], "{sets} {flags}");
    }
}

#[test]
fn play_finds_the_stored_opening_under_every_advance() {
    for advance in ["round", "pair", "game"] {
        let sandbox =
            sandbox_with_book(advance, "pairs = 1\nvariants = ['kriegspiel', 'orthodox']");
        let sets = "--set seed=8 --set engine.e-p2.nodes=20";
        sandbox.ok(&format!("run t.toml --out r --pairs 2 {sets}"));
        play_each_row(&sandbox, sets);
    }
    let sandbox =
        sandbox_with_book("game", "pairs = 3\nsprt = { candidate = 'e-p3', baseline = 'e-p2' }");
    sandbox.expect(3, "gate t.toml --out r");
    play_each_row(&sandbox, "");
}

#[test]
fn play_finds_the_opening_of_a_calibration() {
    let table =
        "calibrate = { engine = 'e-p2', vary = 'particles', spacing = 50, levels = ['one'] }";
    let sandbox = sandbox_with_book("game", &format!("pairs = 4\nanchor = 'e-p1'\n{table}"));
    let calibrated = sandbox.feed("calibrate t.toml --out r", "");
    assert_ne!(calibrated.code, Some(2), "{}", calibrated.stderr);
    let mut found = 0;
    for row in sandbox.rows("export r games") {
        let [white, black] = ["white", "black"].map(|side| row[side].replace("e-p2 ", ""));
        let flags = format!("--seed {} --white {white} --black {black}", row["seed"]);
        let again = sandbox.feed(&format!("play --config t.toml {flags} --format json"), "");
        if again.code == Some(0) {
            assert_has(&again.stdout, &row["moves"]);
            found += 1;
        } else {
            assert_has(&again.stderr, "the seed alone cannot tell the opening");
        }
    }
    assert!(found > 0);
}

#[test]
fn play_says_when_it_cannot_tell_the_opening() {
    let sandbox = sandbox_with_book("pair", "pairs = 1").played();
    let seed = &sandbox.rows("export r games")[0]["seed"];
    let play = "play --config t.toml --white e-p1";
    let refusal = sandbox.expect(2, &format!("{play} --black random --seed {seed}")).stderr;
    assert_has(&refusal, "the seed alone cannot tell the opening");
    let stranger = sandbox.expect(0, &format!("{play} --black e-p2 --seed 5")).stderr;
    assert_has(&stranger, "no game of this config in kriegspiel has this seed");
}

#[test]
fn play_reproduce_and_export_warn_of_what_they_have_no_use_for() {
    let sandbox = sandbox_with_book("round", "pairs = 1\nbrier = true").played();
    let play = "play --seed 1 --white random --black random --max-plies 4";
    let of_config = "play --config t.toml --seed 1 --white e-p1 --black e-p2";
    for (command, unused) in [
        (play, "--set pairs=5"),
        (play, "--set seed=5"),
        (play, "--set sprt.elo1=5"),
        (play, "--set rules.max_plies=9"),
        (play, "--set adjudication.max_moves=5"),
        (of_config, "--set engine.e-p3.particles=9"),
        ("reproduce r", "--set timing=true"),
        ("reproduce r", "--set openings.start=2"),
        ("reproduce r", "--set engine.e-p1.nodes=50"),
        ("export r games", "--annotations"),
    ] {
        let warning = format!("warning: {unused} has no effect");
        sandbox.says(0, &format!("{command} {unused}"), &warning);
    }
    sandbox.says(0, of_config, "t.toml:3:1: `brier` has no effect");
    assert_eq!(sandbox.expect(0, &format!("{play} --set rules.referee=wild16")).stderr, "");
}

#[test]
fn reproduce_counts_the_stored_games_and_not_the_schedule() {
    let sandbox =
        Sandbox::new("seed = 1\npairs = 9\nengine = [{ kind = 'random', salt = [0, 1] }]");
    sandbox.ok("run t.toml --out r --shard 1/3");
    sandbox.prints(0, "reproduce r", "Reproduced 6 games");
}

#[test]
fn a_replay_line_works_in_another_checkout() {
    let checkout = || {
        let sandbox = Sandbox::with_mock("");

        fs::copy("/bin/sh", sandbox.path("sh")).unwrap();
        sandbox.write("ci/mock.sh", sandbox.read("mock.sh"));
        sandbox.write(
            "ci/t.toml",
            "seed = 1\npairs = 1\nvariants = ['orthodox']\nopenings = { random_plies = 0 }
             engine = [
                 { name = 'a', command = '../sh', args = ['mock.sh'], inputs = ['t.toml'], nodes = 1 },
                 { name = 'b', command = '/bin/sh', args = ['mock.sh'], dir = '..', nodes = 1 },
             ]",
        );
        sandbox
    };
    let first = checkout();
    first.ok("run ci/t.toml --out r");
    let line = &first.replay("r", &first.first_game("r"));
    assert_has(line, r#"command=ci/../sh,args=["mock.sh"],dir=ci,nodes=1,inputs=["ci/t.toml"]"#);
    assert_has(line, "command=/bin/sh,");
    let folder = first.path("").canonicalize().unwrap();
    for file in ["r/standings.csv", "r/report.json"] {
        assert!(!first.read(file).contains(folder.to_str().unwrap()), "{file}");
    }

    let second = checkout();
    second.prints(0, &format!("reproduce {}/r", folder.display()), "Reproduced 2 games");
    drop(first);
    second.ok(line);
}
