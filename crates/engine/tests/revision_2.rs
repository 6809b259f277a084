//! Revision 2: digests of its play, which must never change once it is released, and what it is
//! meant to do better.

use kriegbench_board::{Color, DrawRules, Limits, Position, Rules};
use kriegbench_engine::{Kind, Level, Settings};
use kriegbench_referee::{Attempt, RuleSet, Setup, Whose};

use crate::games::{Digest, Table, under_every_rule_set};

const ENDINGS: [&str; 5] = [
    "8/8/8/4k3/8/8/8/3QK3 w - -",
    "8/8/8/4k3/8/8/8/R3K3 w - -",
    "8/8/8/4k3/8/8/8/2B1KB2 w - -",
    "8/4k3/8/8/3K4/8/3P4/8 w - -",
    "8/8/8/4k3/8/8/8/1NB1K3 w - -",
];

fn with(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::of_revision(2).unwrap();
    change(&mut settings);
    settings
}

fn particles(particles: u32) -> Settings {
    with(|it| it.particles = particles)
}

/// How many of `games` White wins.
fn wins(engines: [Settings; 2], fen: &str, games: u64) -> usize {
    let start = fen.parse().unwrap();
    let winner =
        |seed| Table::new(engines, RuleSet::STANDARD, start, seed).play(|_, _, _| ()).winner;
    (0..games).filter(|&seed| winner(seed) == Some(Color::White)).count()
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

#[test]
fn the_basic_endings_are_won_against_a_king_that_runs_or_defends_itself() {
    for fen in &ENDINGS[..4] {
        for defender in [with(|it| it.kind = Kind::Evader), particles(16)] {
            let wins = wins([particles(64), defender], fen, 20);
            assert!(wins >= 17, "{wins} of 20 from {fen} against {:?}", defender.kind);
        }
    }
}

#[test]
fn a_bare_king_defends_itself_better_than_a_random_one() {
    let attacker = Settings::of_revision(1).unwrap();
    let against = |defender| wins([attacker, defender], ENDINGS[2], 60);
    let of_engine = against(particles(16));
    let of_random = against(with(|it| it.kind = Kind::Random));
    assert!(of_engine + 15 < of_random, "{of_engine} and {of_random}");
}

#[test]
fn no_first_move_is_a_habit() {
    for count in [8, 64, 1024] {
        let first_move = |seed| {
            let Table { players: [mut white, _], mut referee, .. } =
                Table::new([particles(count); 2], RuleSet::STANDARD, Position::start(), seed);
            loop {
                match white.attempt(&Limits::default()).unwrap() {
                    Attempt::Move(mv) => return mv,
                    any => white.hear(Whose::Own(any), &referee.judge(any)),
                }
            }
        };
        let moves: Vec<_> = (0..200).map(first_move).collect();
        let counts = moves.iter().map(|mv| moves.iter().filter(|&other| other == mv).count());
        let commonest = counts.max().unwrap();
        assert!(commonest < 120, "{commonest} of 200 with {count} particles");
    }
}

#[test]
fn a_move_allocates_nothing() {
    let starts = [Position::start(), ENDINGS[1].parse().unwrap()];
    // The weights are read on first use.
    wins([particles(70); 2], &Position::start().to_string(), 1);
    wins([particles(4); 2], ENDINGS[0], 1);
    for (seed, start) in (0..6).zip(starts.into_iter().cycle()) {
        let mut table = Table::new([particles(16), particles(200)], RuleSet::STANDARD, start, seed);
        let allocations = allocation_counter::measure(|| {
            table.play(|_, _, _| ());
        });
        assert_eq!(allocations.count_total, 0, "seed {seed}");
    }
}

#[test]
fn a_low_limit_on_plies_does_not_change_the_opening() {
    let first_move = |max_plies, seed| {
        let draws = DrawRules { max_plies, ..DrawRules::KRIEGSPIEL };
        let rules = RuleSet::named("berkeley").unwrap();
        let setup = Setup::new(Color::White, rules, draws, Position::start(), seed);
        particles(8).kriegspiel_player(&setup).attempt(&Limits::default()).unwrap()
    };
    for seed in 0..50 {
        assert_eq!(first_move(10, seed), first_move(1000, seed), "seed {seed}");
    }
}
