//! Whole games, and the digests of them that pin a revision's play.

use kriegbench_board::{Color, DrawRules, Limits, Outcome, Piece, Position, Rules, Square};
use kriegbench_engine::Settings;
use kriegbench_referee::{Answer, Attempt, Player, Referee, RuleSet, Setup, Whose};

/// FNV-1a, which is the same on every platform.
pub(crate) struct Digest {
    hash: u64,
}

impl Digest {
    pub(crate) fn new() -> Self {
        Self { hash: 0xcbf2_9ce4_8422_2325 }
    }

    pub(crate) fn add(&mut self, bytes: impl AsRef<[u8]>) {
        for &byte in bytes.as_ref() {
            self.hash = (self.hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }

    /// Adds every attempt of a game, and the mover's belief after each move.
    pub(crate) fn add_game(&mut self, mut table: Table) {
        table.play(|attempt, answer, mover| {
            self.add(attempt.to_string());
            if matches!(answer, Answer::Moved(_))
                && let Some(belief) = mover.belief()
            {
                for piece in Piece::ALL {
                    for square in Square::ALL {
                        self.add(belief.of(piece, square).to_le_bytes());
                    }
                }
            }
        });
    }

    pub(crate) fn hex(&self) -> String {
        format!("{:016x}", self.hash)
    }
}

/// The digest of each of `pairings` under each rule set.
pub(crate) fn under_every_rule_set(pairings: [[Settings; 2]; 5]) -> Digest {
    let mut digest = Digest::new();
    let games = RuleSet::ALL.iter().flat_map(|&rules| pairings.map(|engines| (rules, engines)));
    for (seed, (rules, engines)) in (1..).zip(games) {
        digest.add_game(Table::new(engines, rules, Position::start(), seed));
    }
    digest
}

/// A game that is ready to be played.
pub(crate) struct Table {
    pub(crate) players: [Box<dyn Player>; 2],
    pub(crate) referee: Referee,
    rules: RuleSet,
}

impl Table {
    pub(crate) fn new(engines: [Settings; 2], rules: RuleSet, start: Position, seed: u64) -> Self {
        let draws = DrawRules::KRIEGSPIEL;
        let players = Color::ALL.map(|side| {
            let setup = Setup::new(side, rules, draws, start, 2 * seed + side as u64);
            engines[side as usize].kriegspiel_player(&setup)
        });
        Self { players, referee: Referee::new(rules, draws, start), rules }
    }

    /// `observe` gets each attempt with its answer, and the mover who has heard it.
    pub(crate) fn play(
        &mut self,
        mut observe: impl FnMut(Attempt, Answer, &dyn Player),
    ) -> Outcome {
        loop {
            if let Some(outcome) = self.referee.outcome() {
                return outcome;
            }
            let side = self.referee.side_to_move();
            let mover = &mut self.players[side as usize];
            let attempt = mover.attempt(&Limits::default()).unwrap();
            let answer = self.referee.judge(attempt);
            assert_ne!(answer, Answer::Nonsense);
            mover.hear(Whose::Own(attempt), &answer);
            observe(attempt, answer, &**mover);
            if self.rules.is_public(&answer) {
                self.players[!side as usize].hear(Whose::Opponent, &answer);
            }
        }
    }
}

/// White has a queen, a rook, two bishops, a pawn, or a bishop and a knight.
pub(crate) const ENDINGS: [&str; 5] = [
    "8/8/8/4k3/8/8/8/3QK3 w - -",
    "8/8/8/4k3/8/8/8/R3K3 w - -",
    "8/8/8/4k3/8/8/8/2B1KB2 w - -",
    "8/4k3/8/8/3K4/8/3P4/8 w - -",
    "8/8/8/4k3/8/8/8/1NB1K3 w - -",
];

/// How many of `games` White wins.
pub(crate) fn wins(engines: [Settings; 2], fen: &str, games: u64) -> usize {
    let start = fen.parse().unwrap();
    let winner =
        |seed| Table::new(engines, RuleSet::STANDARD, start, seed).play(|_, _, _| ()).winner;
    (0..games).filter(|&seed| winner(seed) == Some(Color::White)).count()
}
