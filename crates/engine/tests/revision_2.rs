//! Digests of revision 2's play. They must never change: a change of play needs a new revision.

use kriegbench_board::{Position, Rules};
use kriegbench_engine::{Kind, Level, Settings};
use kriegbench_referee::RuleSet;

use crate::games::{Digest, ENDINGS, Table, under_every_rule_set};

fn with(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::of_revision(2).unwrap();
    change(&mut settings);
    settings
}

fn particles(particles: u32) -> Settings {
    with(|it| it.particles = particles)
}

#[test]
fn kriegspiel_is_unchanged_under_every_rule_set() {
    let levels = Level::of_revision(2).unwrap();
    let pairings = [
        [particles(64), particles(64)],
        [levels[0].settings, levels[3].settings],
        [with(|it| it.kind = Kind::Random), particles(1)],
        [with(|it| it.probe_fee = 200), with(|it| it.blunder_rate = 0.2)],
        [with(|it| it.deaf = true), particles(150)],
    ];
    let mut digest = under_every_rule_set(pairings);
    let strongest = [levels[4].settings, particles(4096)];
    digest.add_game(Table::new(strongest, RuleSet::STANDARD, Position::start(), 0));
    assert_eq!(digest.hex(), "7b797bcf1d073c72");
}

#[test]
fn endgames_are_unchanged_at_every_depth() {
    let mut digest = Digest::new();
    for (seed, fen) in (0..).zip(ENDINGS) {
        for count in [4, 128, 1024] {
            let engines = [particles(count); 2];
            digest.add_game(Table::new(engines, RuleSet::STANDARD, fen.parse().unwrap(), seed));
        }
    }
    assert_eq!(digest.hex(), "c1a4b74232f319cf");
}
