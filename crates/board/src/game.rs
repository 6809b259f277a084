//! A game in progress, and the draws that depend on its history.

use crate::{Ending, Outcome, Rules};

/// The automatic draws that a tournament may set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DrawRules {
    /// The plies without a capture or a pawn move that draw. 0 turns the rule off.
    pub reversible_plies: u32,
    /// Whether the third occurrence of a position draws.
    pub repetition: bool,
    /// The plies after which a game is drawn.
    pub max_plies: u32,
}

impl DrawRules {
    /// The defaults of perfect-information games.
    pub const OPEN: Self = Self { reversible_plies: 100, repetition: true, max_plies: 1000 };
    /// The defaults of Kriegspiel, whose players cannot see a repetition coming.
    pub const KRIEGSPIEL: Self = Self { repetition: false, ..Self::OPEN };
    /// For games from elsewhere, whose draw rules are not known.
    pub const NONE: Self = Self { reversible_plies: 0, repetition: false, max_plies: u32::MAX };

    /// Whether this many plies without a capture or a pawn move draw.
    #[inline]
    pub fn is_reversible_draw(self, plies: u32) -> bool {
        self.reversible_plies > 0 && plies >= self.reversible_plies
    }
}

/// Applies [`DrawRules`] to the positions of one game.
#[derive(Clone, Debug)]
pub struct DrawTracker {
    rules: DrawRules,
    plies: u32,
    /// The positions since the last irreversible move. Empty without the repetition rule.
    keys: Vec<u64>,
}

impl DrawTracker {
    pub fn new(rules: DrawRules, start: &impl Rules) -> Self {
        Self {
            rules,
            plies: 0,
            keys: if rules.repetition { vec![start.key()] } else { Vec::new() },
        }
    }

    /// Notes that a move has led to `position`.
    #[inline]
    pub fn record<P: Rules>(&mut self, position: &P) {
        self.plies = self.plies.saturating_add(1);
        if self.rules.repetition {
            if position.reversible_plies() == 0 && !P::MERGES {
                self.keys.clear();
            }
            self.keys.push(position.key());
        }
    }

    /// The draw that holds in `position`, which is the last one recorded.
    #[inline]
    pub fn draw(&self, position: &impl Rules) -> Option<Ending> {
        if self.rules.is_reversible_draw(position.reversible_plies()) {
            Some(Ending::Reversible)
        } else if self.is_threefold_repetition() {
            Some(Ending::Repetition)
        } else if self.plies >= self.rules.max_plies {
            Some(Ending::MaxPlies)
        } else {
            None
        }
    }

    #[inline]
    fn is_threefold_repetition(&self) -> bool {
        let Some(present) = self.keys.last() else { return false };
        self.keys.iter().filter(|&key| key == present).count() >= 3
    }
}

/// A game of a perfect-information variant.
#[derive(Clone, Debug)]
pub struct Game<P: Rules> {
    start: P,
    position: P,
    moves: Vec<P::Move>,
    draws: DrawTracker,
}

impl<P: Rules> Game<P> {
    pub fn new(start: P, rules: DrawRules) -> Self {
        Self {
            draws: DrawTracker::new(rules, &start),
            position: start.clone(),
            start,
            moves: Vec::new(),
        }
    }

    /// The position before the first move.
    pub fn start(&self) -> &P {
        &self.start
    }

    pub fn position(&self) -> &P {
        &self.position
    }

    pub fn moves(&self) -> &[P::Move] {
        &self.moves
    }

    pub fn draw_rules(&self) -> DrawRules {
        self.draws.rules
    }

    /// The [keys](Rules::key) of the positions that can still repeat, the present one last.
    pub fn repeatable_keys(&self) -> &[u64] {
        &self.draws.keys
    }

    /// Makes a move, which must be legal.
    pub fn play(&mut self, mv: P::Move) {
        self.position.play(mv);
        self.moves.push(mv);
        self.draws.record(&self.position);
    }

    /// The outcome, once the game is over.
    pub fn outcome(&self) -> Option<Outcome> {
        self.position.outcome().or_else(|| self.draws.draw(&self.position).map(Outcome::draw))
    }
}
