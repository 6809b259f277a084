//! Revision 3: digests of its play, which must never change once it is released, and what it is
//! meant to do.

use kriegbench_board::{Color, DrawRules, Limits, Piece, Position, Rules, Square};
use kriegbench_engine::{Kind, Level, Settings};
use kriegbench_referee::{Answer, Attempt, RuleSet, Setup, Whose};

use crate::games::{ENDINGS, Table, under_every_rule_set, wins};

const AGAINST_A_PAWN: [&str; 2] = ["4k3/4p3/8/8/8/8/8/3RK3 w - -", "8/1kp5/8/8/8/8/8/5QK1 w - -"];

fn with(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::of_revision(3).unwrap();
    change(&mut settings);
    settings
}

fn particles(particles: u32) -> Settings {
    with(|it| it.particles = particles)
}

#[test]
fn kriegspiel_is_unchanged_under_every_rule_set() {
    let levels = Level::of_revision(3).unwrap();
    let pairings = [
        [particles(64), particles(64)],
        [levels[0].settings, levels[4].settings],
        [with(|it| it.kind = Kind::Turtle), particles(1)],
        [with(|it| it.probe_fee = 200), with(|it| it.blunder_rate = 0.2)],
        [with(|it| it.deaf = true), particles(200)],
    ];
    let mut digest = under_every_rule_set(pairings);
    let strongest = [levels[5].settings, particles(4096)];
    digest.add_game(Table::new(strongest, RuleSet::STANDARD, Position::start(), 0));
    for (seed, fen) in (0..).zip(AGAINST_A_PAWN.into_iter().chain(ENDINGS)) {
        let engines = [levels[5].settings, particles(4)];
        digest.add_game(Table::new(engines, RuleSet::STANDARD, fen.parse().unwrap(), seed));
    }
    assert_eq!(digest.hex(), "3bf19eef2e48d678");
}

#[test]
fn a_king_that_sits_beside_its_pawn_is_beaten() {
    let turtle = with(|it| it.kind = Kind::Turtle);
    for fen in AGAINST_A_PAWN {
        let wins = wins([particles(64), turtle], fen, 100);
        assert!(wins >= 90, "{wins} of 100 from {fen}");
    }
}

#[test]
fn the_belief_allows_for_a_pawn_that_never_moves() {
    // White's king shuffles, and hears nothing. A pawn that ran would have promoted.
    let chance_of_staying = |revision| {
        let start: Position = "k7/p7/8/8/8/8/7P/7K w - -".parse().unwrap();
        let rules = RuleSet::STANDARD;
        let setup = Setup::new(Color::White, rules, DrawRules::KRIEGSPIEL, start, 1);
        let mut settings = Settings::of_revision(revision).unwrap();
        settings.particles = 64;
        let mut player = settings.kriegspiel_player(&setup);
        for step in ["h1g2", "g2h1"].into_iter().cycle().take(8) {
            for whose in [Whose::Own(Attempt::read(step)), Whose::Opponent] {
                player.hear(whose, &Answer::Moved(Default::default()));
            }
        }
        player.belief().unwrap().of(Piece::Pawn, Square::A7)
    };
    assert!(chance_of_staying(3) > chance_of_staying(2) + 0.1);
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
    let starts =
        [Position::start(), ENDINGS[1].parse().unwrap(), AGAINST_A_PAWN[0].parse().unwrap()];
    // The weights are read on first use.
    wins([particles(70); 2], &Position::start().to_string(), 1);
    wins([particles(4); 2], ENDINGS[0], 1);
    for (seed, start) in (0..6).zip(starts.into_iter().cycle()) {
        let mut table = Table::new([particles(16), particles(300)], RuleSet::STANDARD, start, seed);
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
