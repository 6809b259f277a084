//! Digests of revision 1's play, taken from release 0.1.0. They must never change: a change of
//! play needs a new revision.

use kriegbench_board::{Chess960, Chessplus, DrawRules, Game, Limits, Midnight, Position, Rules};
use kriegbench_engine::{Kind, Level, Searchable, Settings};
use kriegbench_referee::RuleSet;

use crate::games::{Digest, Table, under_every_rule_set};

fn defaults() -> Settings {
    Settings::of_revision(1).unwrap()
}

fn levels() -> &'static [Level] {
    Level::of_revision(1).unwrap()
}

fn with(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = defaults();
    change(&mut settings);
    settings
}

/// The digest of every move, depth and score of a few games.
fn perfect_info_digest<P: Searchable + 'static>(start: P) -> String {
    let pairings = [
        [defaults(), levels()[0].settings],
        [levels()[2].settings, levels()[4].settings],
        [with(|it| it.depth = Some(2)), with(|it| it.kind = Kind::Recapture)],
        [with(|it| it.kind = Kind::Random), with(|it| it.salt = 7)],
    ];
    let mut digest = Digest::new();
    for (seed, engines) in (0..).zip(pairings) {
        let mut players = engines.map(|engine| engine.open_player::<P>(seed));
        let mut game = Game::new(start.clone(), DrawRules::OPEN);
        while game.outcome().is_none() {
            let mover = &mut players[game.position().side_to_move() as usize];
            let choice = mover.choose(&game, &Limits::default()).unwrap();
            digest.add(format!("{} {:?} {:?}", choice.mv, choice.depth, choice.score));
            game.play(choice.mv);
        }
    }
    digest.hex()
}

#[test]
fn kriegspiel_is_unchanged_under_every_rule_set() {
    let pairings = [
        [defaults(), defaults()],
        [levels()[0].settings, levels()[3].settings],
        [with(|it| it.kind = Kind::Random), with(|it| it.particles = 1)],
        [with(|it| it.probe_fee = 200), with(|it| it.kind = Kind::Recapture)],
        [with(|it| it.deaf = true), with(|it| it.particles = 150)],
    ];
    let digest = under_every_rule_set(pairings);
    assert_eq!(digest.hex(), "aef82cf61e18ae7e");
}

#[test]
fn endgames_are_unchanged_at_every_depth() {
    let starts = [
        "8/8/8/4k3/8/8/8/3QK3 w - -",
        "8/8/8/4k3/8/8/8/R3K3 w Q -",
        "2b1kb2/8/8/8/4K3/8/8/8 b - -",
        "8/8/4k3/8/8/8/3PP3/4K3 w - -",
        "r3k2r/8/8/8/4K3/8/8/8 w kq -",
        "4k3/p1p1p1p1/8/1P1P1P2/1p1p1p2/8/P1P1P1P1/4K3 w - -",
    ];
    let mut digest = Digest::new();
    for (seed, fen) in (0..).zip(starts) {
        for particles in [4, 16, 64, 1024] {
            let engines = [with(|it| it.particles = particles); 2];
            digest.add_game(Table::new(engines, RuleSet::STANDARD, fen.parse().unwrap(), seed));
        }
    }
    assert_eq!(digest.hex(), "a9fa1d5f1cfc8b47");
}

#[test]
fn perfect_info_games_are_unchanged_in_every_variant() {
    let shuffled = "bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w GEge - 0 1";
    let digests = [
        perfect_info_digest(Position::start()),
        perfect_info_digest(shuffled.parse::<Chess960>().ok().unwrap()),
        perfect_info_digest(Chessplus::start()),
        perfect_info_digest(Midnight::start()),
    ];
    assert_eq!(
        digests,
        ["5902b443532b93c1", "405be11d7e140d46", "d224186876c94f58", "a71c5d048ec23ae0"]
    );
}
