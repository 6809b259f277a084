//! The order in which the search tries moves.

use super::{MoveFacts, Searchable};

const FROM_TABLE: i32 = 1 << 30;
const WINS_MATERIAL: i32 = 1 << 24;
const KILLER: i32 = 1 << 20;
const MAX_HISTORY: i32 = 1 << 14;

/// A move with its priority.
#[derive(Clone, Copy)]
pub(super) struct Ranked<M> {
    pub(super) mv: M,
    pub(super) facts: MoveFacts,
    priority: i32,
}

impl<M> Ranked<M> {
    pub(super) fn is_quiet(&self) -> bool {
        self.facts.victim + self.facts.promotion == 0
    }

    /// Whether it is a capture that loses the exchange.
    pub(super) fn is_losing(&self) -> bool {
        self.priority < -MAX_HISTORY
    }
}

/// Moves the best of `moves` to the front. Most nodes are cut off early, so sorting would be waste.
pub(super) fn select_best<M: Copy>(moves: &mut [Ranked<M>]) -> Ranked<M> {
    let best = (1..moves.len()).fold(0, |best, next| {
        if moves[next].priority > moves[best].priority { next } else { best }
    });
    moves.swap(0, best);
    moves[0]
}

/// What the search has learnt about quiet moves.
pub(super) struct Ordering<M> {
    /// The last quiet move that caused a cut-off at each ply.
    killers: Vec<Option<M>>,
    /// By side, origin and target.
    history: Vec<i32>,
}

impl<M: Copy + Eq> Ordering<M> {
    pub(super) fn new(max_ply: usize) -> Self {
        Self { killers: vec![None; max_ply + 1], history: vec![0; 2 * 64 * 64] }
    }

    fn cell(ply: usize, facts: MoveFacts) -> usize {
        (ply % 2) << 12 | (facts.from as usize) << 6 | facts.to as usize
    }

    pub(super) fn rank<P: Searchable<Move = M>>(
        &self,
        position: &P,
        mv: M,
        ply: usize,
        hint: Option<M>,
    ) -> Ranked<M> {
        let facts = position.facts(mv);
        let gain = facts.victim + facts.promotion;
        let priority = if hint == Some(mv) {
            FROM_TABLE
        } else if gain > 0 {
            let is_sound = facts.victim >= facts.mover || position.exchange(mv) >= 0;
            64 * gain - facts.mover / 16 + if is_sound { WINS_MATERIAL } else { -WINS_MATERIAL }
        } else if self.killers[ply] == Some(mv) {
            KILLER
        } else {
            self.history[Self::cell(ply, facts)]
        };
        Ranked { mv, facts, priority }
    }

    /// Rewards the last of `tried`, which caused a cut-off, and punishes the quiet moves before it.
    pub(super) fn learn(&mut self, tried: &[Ranked<M>], ply: usize, depth: i32) {
        let Some(best) = tried.last().filter(|best| best.is_quiet()) else { return };
        self.killers[ply] = Some(best.mv);
        let bonus = (32 * depth * depth).min(MAX_HISTORY / 4);
        for ranked in tried.iter().filter(|ranked| ranked.is_quiet()) {
            let cell = &mut self.history[Self::cell(ply, ranked.facts)];
            *cell +=
                if ranked.mv == best.mv { bonus } else { -bonus } - *cell * bonus / MAX_HISTORY;
        }
    }
}
