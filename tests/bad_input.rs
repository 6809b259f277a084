//! Mistakes get a message that names the cause, exit code 2, and no folder.

use crate::support::{MIXED, Sandbox};

const RANDOM: &str = "[[engine]]\nkind = \"random\"\n";

#[test]
fn a_bad_config_is_refused_with_its_place_and_cause() {
    for (config, expected) in [
        (
            "[[engine]]\nparticels = 4",
            "t.toml:2:1: unknown key `particels`; did you mean `particles`?",
        ),
        ("[[engine]]\nparticles = 0", "t.toml:2:1: `particles` must be a whole number from 1"),
        ("[[engine]]\nprobe_fee = -1", "t.toml:2:1: `probe_fee` must be a whole number from 0"),
        ("", "at least two engines, and this has 1"),
        ("[[engine]]\nname = \"random\"", "duplicate engine name \"random\""),
        (
            "[rules]\nstart_fen = \"8/8/8/8/8/8/8/K7 w - - 0 1\"",
            "t.toml:2:1: `start_fen` is not a valid FEN: Black has 0 kings",
        ),
        ("pairs = ", "t.toml:1:9: not valid TOML"),
        (&"#".repeat(1 << 20), "limit of 1 MiB"),
    ] {
        let sandbox = Sandbox::new(&format!("{config}\n{RANDOM}"));
        sandbox.refuses("run t.toml", expected);
        assert!(!sandbox.path("results").exists());
    }
}

#[test]
fn bad_arguments_are_refused_with_their_cause() {
    let sandbox = Sandbox::new(MIXED);
    sandbox.ok("run t.toml --pairs 1 --out r");
    for (arguments, expected) in [
        ("run none.toml", "none.toml: cannot read the config"),
        ("run t.toml --out t.toml/below", "cannot create the folder t.toml/below: "),
        ("run t.toml --pairs 0", "--pairs: `pairs` must be a whole number from 1"),
        ("run t.toml --seed -3", "--seed: `seed` must be"),
        ("run t.toml --threads 0", "--threads"),
        ("report nowhere", "there is no such folder"),
        ("show r --game 12", "has no game \"12\""),
        ("play --seed 1 --white cadett --black random", "did you mean `cadet`?"),
        ("play --seed 1 --white particles=4,fee=2 --black random", "did you mean `probe_fee`?"),
        ("play --seed 1 --config t.toml --white smal --black random", "did you mean `small`?"),
        (
            "play --seed 1 --white random --black random --opening e2e5",
            "\"e2e5\", is not a legal move",
        ),
        ("play --seed 1 --white random --black random --out r", "already holds a run"),
        ("perft 1 --fen nonsense", "4 to 6 fields"),
    ] {
        sandbox.refuses(arguments, expected);
    }
}

#[test]
fn a_config_reads_the_same_however_it_was_saved() {
    let clean = MIXED.replace("small", "Züge");
    let sandbox = Sandbox::new(&clean);
    let plan = sandbox.ok("run t.toml --dry-run");
    let marked = format!("\u{feff}{clean}");
    let saved: [Vec<u8>; 4] = [
        marked.replace('\n', "\r\n").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        clean.chars().map(|character| character as u8).collect(),
        clean.replace(' ', "\u{a0}").replace("kriegspiel", "Kriegspiel").into(),
    ];
    for bytes in saved {
        sandbox.write("t.toml", bytes);
        assert_eq!(sandbox.ok("run t.toml --dry-run"), plan);
    }
    assert!(!sandbox.path("results").exists());
}

#[test]
fn a_misplaced_key_of_an_experiment_is_told_where_it_belongs() {
    for (text, hint) in [
        ("[[engine]]\nelo0 = 3", "unknown key `elo0`; it belongs under [sprt]"),
        ("vary = 'nodes'", "unknown key `vary`; it belongs under [calibrate]"),
    ] {
        Sandbox::new(text).refuses("run t.toml", hint);
    }
}
