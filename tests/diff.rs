//! `diff`, and the departures and the test driver in other commands.

use crate::json::Json;
use crate::support::{RULE_SETS, Sandbox, assert_has, assert_unsaid, kill, wait_until};

const DIFF: &str = "diff t.toml --out d";
const TWINS: &str = "seed = 1
    engine = [{ name = 'new', particles = 2, nodes = 30 }, { name = 'old', particles = 2, nodes = 30 }]";

/// A candidate with `flaw`, and a baseline with none.
fn flawed(flaw: &str) -> Sandbox {
    let config = format!(
        "seed = 1\nrules.max_plies = 80\ndiff.pairs = 12\nengine = [
            {{ name = 'new', command = 'sh', args = ['bot.sh', '{flaw}'] }},
            {{ name = 'old', command = 'sh', args = ['bot.sh', 'none'] }}]"
    );
    Sandbox::new(&config).with("bot.sh", include_str!("rare_flaw.sh"))
}

fn arguments(line: &Json) -> &str {
    line.text().strip_prefix("kriegbench ").unwrap()
}

#[test]
fn a_rare_change_is_found_with_its_cause_and_each_departure_can_be_followed_up() {
    let sandbox = flawed("departs");
    let diff = sandbox.json_of(1, DIFF);
    assert_eq!(diff["verdict"], "different");
    let departures = diff["departures"].items();
    let cause = &diff["causes"][0];
    assert!(cause["event"] == "double_check" && cause["by"] == "opponent", "{cause}");
    assert_eq!(cause["departures"], departures.len());
    assert_eq!(cause["occurrences"], diff["opponent_coverage"]["double_check"]);
    assert!(departures.is_sorted_by_key(|each| each["ply"].count()));

    let first = &departures[0];
    assert_has(first["heard"].text(), " check ");
    for (game, attempt) in [("game", "candidate"), ("baseline_game", "baseline")] {
        let rows = sandbox.rows(&format!("export d attempts --game {}", first[game].text()));
        let row = rows.iter().find(|row| row["ply"].parse() == Ok(first["ply"].count())).unwrap();
        assert!(first[attempt] == row["attempt"] && first["side"] == row["side"]);
    }
    sandbox.paste(arguments(&first["replay"]));
    sandbox.paste(arguments(&first["baseline_replay"]));
    assert_has(&sandbox.read("d/departures.toml"), first["case"].text());
    let squares = first["board"].text().lines().take(8).flat_map(|line| line[3..18].chars());
    let men: Vec<char> = squares.filter(char::is_ascii_alphabetic).collect();
    assert!(
        !men.is_empty() && men.iter().all(|man| man.is_uppercase() == (first["side"] == "white"))
    );

    assert_has(&sandbox.read("d/summary.md"), "Likely cause: a double check by the opponent");
    assert_eq!(sandbox.json("report d"), diff);
    assert_eq!(sandbox.json("explain d")["causes"], diff["causes"]);
    sandbox.ok("reproduce d");
}

#[test]
fn engines_that_play_alike_are_the_same_under_every_rule_set_and_in_every_variant() {
    let sandbox = Sandbox::new(TWINS);
    for rules in RULE_SETS {
        let diff = sandbox.json(&format!("diff t.toml --pairs 4 --set rules.referee={rules}"));
        assert!(diff["verdict"] == "same" && diff["games"] == 8 && diff["turns"].count() > 8);
        let has_tries = ["cincinnati", "wild16", "rand"].contains(&rules);
        assert_eq!(diff["coverage"].keys().any(|event| event == "tries"), has_tries);
        assert_eq!(diff["opponent_coverage"]["illegal"] == 0, rules == "wild16");
    }
    for variant in ["orthodox", "chess960", "chessplus", "midnight"] {
        let flags = format!("--pairs 40 --set variants={variant}");
        let diff = sandbox.json(&format!("diff t.toml {flags} --out {variant}"));
        for event in ["castling", "en_passant", "underpromotion", "near_fifty_moves"] {
            assert!(diff["coverage"][event].count() > 0, "{variant} has no {event}");
        }
        assert_eq!(diff["coverage"].keys().any(|event| event == "check"), variant != "midnight");
        sandbox.paste(&sandbox.replay(variant, &sandbox.first_game(variant)));
        sandbox.expect(1, &format!("diff t.toml {flags} --set engine.new.nodes=90"));
    }
}

#[test]
fn an_event_that_never_came_up_is_untested_and_the_driver_is_never_rated() {
    let sandbox = Sandbox::new(TWINS);
    let short = format!("{DIFF} --pairs 2 --set rules.max_plies=4");
    assert_has(&sandbox.ok(&short), "double_check, en_passant_offer, en_passant, castling");
    let diff = sandbox.json(&short);
    assert!(diff["untested"].items().iter().any(|event| *event == "bare_king"));
    assert!(diff["variants"][0]["standings"].items().is_empty());

    for command in ["run", "gate", "diff"] {
        let config = "engine = [{ kind = 'driver' }, { kind = 'random' }]";
        Sandbox::new(config)
            .refuses(&format!("{command} t.toml"), "the test driver sees the board");
    }
    sandbox.refuses("audit driver", "the test driver sees the board");
    sandbox.refuses("gate d --set sprt.candidate=driver", "cannot be gated");
}

#[test]
fn a_change_that_touches_every_game_stops_early_and_one_with_no_cause_gets_none() {
    let sandbox = flawed("always");
    let diff = sandbox.json_of(1, DIFF);
    assert!(diff["at_once"] == true && diff["games"] == 10 && diff["causes"].items().is_empty());
    sandbox.prints(1, DIFF, "`kriegbench gate` tells");

    let diff = flawed("late").json_of(1, DIFF);
    assert!(diff["departures"].items().len() > 10 && diff["at_once"] == false);
    assert!(diff["causes"].items().is_empty());
}

#[test]
fn an_engine_that_does_not_repeat_its_play_is_compared_with_nothing() {
    // The first shows before any game is stored, and the second only in a game that departs.
    for (flaw, has_games) in [("remembers", false), ("whim", true)] {
        let sandbox = flawed(flaw);
        let diff = sandbox.json_of(3, &format!("{DIFF} --junit diff.xml"));
        assert!(diff["verdict"] == "unrepeatable" && diff["unrepeated"]["engine"] == "new");
        assert!(diff["departures"].items().is_empty());
        assert_eq!(diff["games"].count() > 0, has_games);
        assert_has(&sandbox.read("diff.xml"), "<skipped message=\"UNREPEATABLE: new does not");
        assert_eq!(sandbox.json("report d"), diff);
    }
}

#[test]
fn what_the_driver_shakes_out_is_told_by_a_diff_and_by_the_check_of_one_engine() {
    for (flaw, kind, codes, words) in [
        ("dies", "forfeit", [4, 1], "no such line"),
        ("nonsense", "nonsense", [1, 1], "a1a1 was `nonsense`"),
        ("blind", "belief", [0, 0], "its belief gave no chance to a man that `moved"),
    ] {
        let sandbox = flawed(flaw);
        let diff = sandbox.json_of(codes[0], DIFF);
        let [found] = diff["flaws"].items() else { panic!("{}", diff["flaws"]) };
        assert!(found["kind"] == kind && found["engine"] == "new");
        assert_has(found["heard"].text(), " check ");
        sandbox.paste(arguments(&found["replay"]));
        assert_has(&sandbox.ok("report d"), words);
        sandbox.prints(
            codes[1],
            &format!("check-engine --rules standard -- sh bot.sh {flaw}"),
            words,
        );
    }
}

#[test]
fn the_files_are_the_same_on_any_threads_and_after_a_kill() {
    let sandbox = flawed("departs");
    let printed = sandbox.expect(1, "diff t.toml --threads 1 --out one").stdout;
    let child = sandbox.spawn("diff t.toml --threads 3 --out killed");
    let journal = sandbox.path("killed/journal.tsv");
    wait_until("games are stored", || journal.metadata().is_ok_and(|file| file.len() > 5000));
    kill(child);
    assert_eq!(sandbox.expect(1, "diff t.toml --threads 3 --out killed").stdout, printed);
    for file in ["journal.tsv", "report.json", "report.html", "summary.md", "departures.toml"] {
        assert!(
            sandbox.read(&format!("one/{file}")) == sandbox.read(&format!("killed/{file}")),
            "{file}"
        );
    }
}

#[test]
fn the_cases_of_a_diff_fail_for_the_candidate_and_pass_for_the_baseline() {
    let sandbox = Sandbox::new(TWINS);
    let engines = "--set engine.new.nodes=1 --set engine.old.nodes=300";
    sandbox.expect(1, &format!("{DIFF} --pairs 2 --set variants=orthodox {engines}"));
    let good = |nodes: u32| {
        let line =
            format!("suite d/departures.toml --engine nodes={nodes} --seeds 10 --format json");
        let suite = Json::parse(&sandbox.feed(&line, "").stdout);
        suite["cases"].items().iter().map(|case| case["share"].number()).sum::<f64>()
    };
    assert!(good(300) > good(1));

    sandbox.expect(1, "diff t.toml --out k --set engine.new.probe_fee=21");
    let suite = sandbox.feed("suite k/departures.toml --engine cadet --seeds 1", "");
    assert!(matches!(suite.code, Some(0 | 1)), "{}", suite.stderr);
}

#[test]
fn a_gate_and_explain_lead_with_their_departures() {
    // With knights before its rooks and bishops, White's aimless moves often give a double check.
    let fen = "4k3/pp6/8/2N1N1N1/4N3/2Q5/B5B1/K2RRR2 b - -";
    let start = format!("--set rules.start_fen='{fen}' --set openings.random_plies=2");
    let sandbox = flawed("departs");
    let limits = "--pairs 150 --set sprt.elo0=-1 --set rules.max_plies=16";
    let gate = format!("gate t.toml --out g {limits} {start}");
    let judged = sandbox.json_of(3, &gate);
    assert_eq!(judged["causes"][0]["event"], "double_check");
    let explained = sandbox.json("explain g");
    assert_eq!(explained.pick(["causes", "departures"]), judged.pick(["causes", "departures"]));
    sandbox.paste(arguments(&judged["departures"][0]["replay"]));
    for text in [sandbox.read("g/summary.md"), sandbox.ok("explain g")] {
        assert_has(&text.lines().take(8).collect::<String>(), "Likely cause: a double check");
    }
    assert_unsaid(&Sandbox::new(TWINS).ok("gate t.toml"), " departs from ");
}

#[test]
fn the_pairs_of_a_gate_are_not_those_of_its_diff() {
    let sandbox = Sandbox::new(&format!("pairs = 5000\n{TWINS}"));
    let planned =
        |flags: &str| sandbox.json(&format!("diff t.toml --dry-run {flags}"))["pairs"].count();
    assert_eq!(
        ["", "--pairs 7", "--set pairs=8", "--set diff.pairs=9"].map(planned),
        [100, 7, 8, 9]
    );
    sandbox.refuses("diff t.toml --set diff.pairs=0", "pairs");
}

#[test]
fn games_in_which_nobody_moves_are_not_called_the_same() {
    let mate = "--set openings.moves='f2f3 e7e5 g2g4 d8h4'";
    Sandbox::new(TWINS).refuses(&format!("{DIFF} {mate}"), "no turn could be compared");
}

/// Replay lines that users have kept rest on this.
#[test]
fn the_driver_plays_as_it_always_has() {
    let sandbox = Sandbox::new("seed = 1\nengine = [{ kind = 'recapture' }, { kind = 'random' }]");
    let digests = ["kriegspiel", "orthodox", "chess960", "chessplus", "midnight"].map(|variant| {
        sandbox.expect(1, &format!("diff t.toml --set variants={variant} --out {variant}"));
        let games = sandbox.ok(&format!("export {variant} games"));
        crc32fast::hash(games.as_bytes())
    });
    assert_eq!(digests, [9944965, 1911731291, 2844278424, 949829300, 2436061148]);
}
