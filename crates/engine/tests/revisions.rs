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
