//! The table of revisions, as a caller sees it.

use kriegbench_board::{Color, DrawRules, Ending, Game, Limits, Position, Rules};
use kriegbench_engine::{Kind, Level, REVISION, Settings};
use kriegbench_referee::{RuleSet, Setup};

fn settings(kind: Kind, engine_revision: u32) -> Settings {
    let mut settings = Settings::default();
    settings.kind = kind;
    settings.engine_revision = engine_revision;
    settings
}

/// The forfeits, if any, at the first turn of Kriegspiel and of chess.
fn forfeits(settings: Settings) -> [Option<Ending>; 2] {
    let start = Position::start();
    let setup = Setup::new(Color::White, RuleSet::STANDARD, DrawRules::KRIEGSPIEL, start, 1);
    let game = Game::new(start, DrawRules::OPEN);
    [
        settings.kriegspiel_player(&setup).attempt(&Limits::default()).err(),
        settings.open_player(1).choose(&game, &Limits::default()).err(),
    ]
}

#[test]
fn every_revision_plays_and_its_defaults_and_levels_state_it() {
    for revision in 1..=REVISION {
        let defaults = Settings::of_revision(revision).unwrap();
        assert_eq!(defaults.engine_revision, revision);
        assert_eq!(forfeits(defaults), [None; 2]);
        for level in Level::of_revision(revision).unwrap() {
            assert_eq!(level.settings.engine_revision, revision, "{}", level.name);
        }
    }
    assert_eq!(Settings::of_revision(REVISION), Some(Settings::default()));
    assert_eq!(Level::of_revision(REVISION), Some(Level::ALL));
}

#[test]
fn an_unknown_revision_forfeits_unless_the_player_is_a_baseline() {
    for revision in [0, REVISION + 1] {
        assert_eq!(Settings::of_revision(revision), None);
        assert_eq!(Level::of_revision(revision), None);
        assert_eq!(forfeits(settings(Kind::Builtin, revision)), [Some(Ending::Crash); 2]);
        assert_eq!(forfeits(settings(Kind::Recapture, revision)), [None; 2]);
    }
}

#[test]
fn the_revision_is_relevant_to_the_engine_alone() {
    for is_open in [false, true] {
        let relevant = |kind, revision| settings(kind, revision).relevant_part(is_open);
        assert_eq!(relevant(Kind::Builtin, 1).engine_revision, 1);
        assert_ne!(relevant(Kind::Builtin, 1), relevant(Kind::Builtin, 2));
        assert_eq!(relevant(Kind::Random, 1), relevant(Kind::Random, 2));
    }
}

#[test]
fn a_setting_is_relevant_only_to_the_players_that_use_it() {
    type Change = fn(&mut Settings);
    // Each change, and whether the engine uses it in Kriegspiel and in open games.
    let cases: [(Change, bool, bool); 6] = [
        (|settings| settings.particles += 1, true, false),
        (|settings| settings.probe_fee += 1, true, false),
        (|settings| settings.deaf = true, true, false),
        (|settings| settings.nodes += 1, false, true),
        (|settings| settings.depth = Some(3), false, true),
        (|settings| settings.blunder_rate = 0.5, true, true),
    ];
    for &kind in Kind::ALL {
        let plain = settings(kind, REVISION);
        for is_open in [false, true] {
            assert_eq!(plain.relevant_part(is_open).kind, kind);
            let is_relevant = |change: Change| {
                let mut changed = plain;
                change(&mut changed);
                changed.relevant_part(is_open) != plain.relevant_part(is_open)
            };
            assert!(is_relevant(|settings| settings.salt = 7));
            for (index, (change, in_kriegspiel, in_open_games)) in cases.into_iter().enumerate() {
                let is_used = if is_open { in_open_games } else { in_kriegspiel };
                let expected = kind == Kind::Builtin && is_used;
                assert_eq!(is_relevant(change), expected, "{kind:?}, case {index}, {is_open}");
            }
        }
    }
}
