use std::fmt;
use std::str::FromStr;

use kriegbench_board::{
    Color, Deed, DrawRules, FenError, Game, Limits, Move, Outcome, Position, Rules, Score, Square,
    Unit,
};
use kriegbench_engine::{Dice, Kind, Level, MoveFacts, REVISION, Searchable, Settings};
use kriegbench_referee::{RuleSet, Setup};

use crate::MATE_IN_ONE;

/// A variant of the user's own, with only the methods that the release required.
#[derive(Clone)]
struct OwnVariant(Position);

impl fmt::Display for OwnVariant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for OwnVariant {
    type Err = FenError;

    fn from_str(fen: &str) -> Result<Self, FenError> {
        fen.parse().map(Self)
    }
}

impl Rules for OwnVariant {
    type Move = Move;

    fn start() -> Self {
        Self(Position::start())
    }

    fn side_to_move(&self) -> Color {
        self.0.side_to_move()
    }

    fn move_number(&self) -> u32 {
        self.0.move_number()
    }

    fn unit_on(&self, square: Square) -> Option<(Color, Unit)> {
        self.0.unit_on(square)
    }

    fn is_in_check(&self) -> bool {
        self.0.is_in_check()
    }

    fn deed(&self, mv: Move) -> Deed {
        self.0.deed(mv)
    }

    fn for_each_move(&self, visit: impl FnMut(Move)) {
        self.0.for_each_move(visit);
    }

    fn play(&mut self, mv: Move) {
        self.0.play(mv);
    }

    fn outcome(&self) -> Option<Outcome> {
        self.0.outcome()
    }

    fn reversible_plies(&self) -> u32 {
        self.0.reversible_plies()
    }

    fn key(&self) -> u64 {
        self.0.key()
    }
}

impl Searchable for OwnVariant {
    fn evaluate(&self) -> i32 {
        self.0.evaluate()
    }

    fn exchange(&self, mv: Move) -> i32 {
        self.0.exchange(mv)
    }
}

#[test]
fn the_search_plays_a_variant_from_outside() {
    let game = Game::new(MATE_IN_ONE.parse::<OwnVariant>().unwrap(), DrawRules::OPEN);
    let mut limits = Limits::default();
    limits.depth = Some(3);
    let choice = Settings::default().open_player(1).choose(&game, &limits).unwrap();
    assert_eq!(choice.mv.to_string(), "a1a8");
    assert_eq!(choice.score, Some(Score::Mate(1)));
}

#[test]
fn a_capture_has_its_facts_and_its_exchange() {
    let position: OwnVariant = "4k3/8/8/3p4/4P3/8/8/4K3 w - -".parse().unwrap();
    let capture = position.find_move("e4d5").unwrap();
    let MoveFacts { from, to, is_pawn_move, mover, victim, promotion } = position.facts(capture);
    assert_eq!((from, to, is_pawn_move, promotion), (Square::E4, Square::D5, true, 0));
    assert_eq!([mover, victim, position.exchange(capture)], [100; 3]);
}

#[test]
fn dice_give_the_same_numbers() {
    let mut dice = Dice::new(2026, 7);
    assert_eq!([(); 4].map(|()| dice.index(1000)), [81, 129, 481, 943]);
}

#[test]
fn settings_and_levels_make_players() {
    const { assert!(REVISION >= 1) };
    let names: Vec<_> = Level::ALL.iter().map(|level| level.name).collect();
    assert_eq!(names[..5], ["recruit", "cadet", "captain", "colonel", "general"]);

    let mut settings = Settings::default();
    assert_eq!((settings.particles, settings.probe_fee, settings.nodes), (64, 20, 2000));
    settings.kind = Kind::Recapture;
    settings.salt = 3;
    assert_eq!(settings.kind.name(), "recapture");
    assert_eq!(settings.relevant_part(true).salt, 3);
    let setup =
        Setup::new(Color::White, RuleSet::STANDARD, DrawRules::KRIEGSPIEL, Position::start(), 5);
    let attempt = settings.kriegspiel_player(&setup).attempt(&Limits::default()).unwrap();
    assert_eq!(attempt.to_string(), "any");
}
