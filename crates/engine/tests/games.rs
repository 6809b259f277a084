//! Whole games, and the digests of them that pin a revision's play.

use kriegbench_board::{Color, DrawRules, Limits, Piece, Position, Rules, Square};
use kriegbench_engine::Settings;
use kriegbench_referee::{Answer, Referee, RuleSet, Setup, Whose};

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

    pub(crate) fn hex(&self) -> String {
        format!("{:016x}", self.hash)
    }
}

/// The digest of each of `pairings` under each rule set.
pub(crate) fn under_every_rule_set(pairings: [[Settings; 2]; 5]) -> Digest {
    let mut digest = Digest::new();
    let games = RuleSet::ALL.iter().flat_map(|&rules| pairings.map(|engines| (rules, engines)));
    for (seed, (rules, engines)) in (1..).zip(games) {
        play_kriegspiel(&mut digest, engines, rules, Position::start(), seed);
    }
    digest
}

/// Adds every attempt of one game, and the mover's belief after each move.
pub(crate) fn play_kriegspiel(
    digest: &mut Digest,
    engines: [Settings; 2],
    rules: RuleSet,
    start: Position,
    seed: u64,
) {
    let draws = DrawRules::KRIEGSPIEL;
    let mut players = Color::ALL.map(|side| {
        let setup = Setup::new(side, rules, draws, start, 2 * seed + side as u64);
        engines[side as usize].kriegspiel_player(&setup)
    });
    let mut referee = Referee::new(rules, draws, start);
    while referee.outcome().is_none() {
        let side = referee.side_to_move();
        let mover = &mut players[side as usize];
        let attempt = mover.attempt(&Limits::default()).unwrap();
        let answer = referee.judge(attempt);
        digest.add(attempt.to_string());
        mover.hear(Whose::Own(attempt), &answer);
        if matches!(answer, Answer::Moved(_))
            && let Some(belief) = mover.belief()
        {
            for piece in Piece::ALL {
                for square in Square::ALL {
                    digest.add(belief.of(piece, square).to_le_bytes());
                }
            }
        }
        if rules.is_public(&answer) {
            players[!side as usize].hear(Whose::Opponent, &answer);
        }
    }
}
