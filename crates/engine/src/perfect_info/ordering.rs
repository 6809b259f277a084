//! Move ordering: the table's move, good captures, the killer, quiet moves by history, and then
//! bad captures.

use kriegbench_board::{Color, Square};

use super::{MoveFacts, Searchable};

const TT_MOVE: i32 = 1 << 30;
const GOOD_CAPTURE: i32 = 1 << 24;
const KILLER: i32 = 1 << 20;
const MAX_HISTORY: i32 = 1 << 14;
const BAD_CAPTURE: i32 = -GOOD_CAPTURE;

/// MVV-LVA: the most valuable victim first, and then the least valuable attacker.
const VICTIM_FACTOR: i32 = 64;
const ATTACKER_DIVISOR: i32 = 16;

/// Times the square of the depth.
const HISTORY_BONUS: i32 = 32;
const MAX_HISTORY_BONUS: i32 = MAX_HISTORY / 4;

/// A move with its score for ordering.
#[derive(Clone, Copy)]
pub(super) struct ScoredMove<M> {
    pub(super) mv: M,
    pub(super) facts: MoveFacts,
    score: i32,
}

impl<M> ScoredMove<M> {
    pub(super) fn is_quiet(&self) -> bool {
        self.facts.victim + self.facts.promotion == 0
    }

    /// Whether it loses material by static exchange evaluation. Only such moves score below every
    /// quiet one. The table's move never counts as one.
    pub(super) fn is_bad_capture(&self) -> bool {
        self.score < -MAX_HISTORY
    }
}

/// Swaps the best of `moves` to the front. Most nodes are cut off early, so sorting would be waste.
pub(super) fn pick_best<M: Copy>(moves: &mut [ScoredMove<M>]) -> ScoredMove<M> {
    let mut best = 0;
    for index in 1..moves.len() {
        if moves[index].score > moves[best].score {
            best = index;
        }
    }
    moves.swap(0, best);
    moves[0]
}

/// The killer and history heuristics.
pub(super) struct MoveOrdering<M> {
    /// The last quiet move that caused a beta cutoff at each ply.
    killers: Vec<Option<M>>,
    /// A butterfly table: by the parity of the ply, which tells the side, and by origin and target.
    history: Vec<i32>,
}

impl<M: Copy + Eq> MoveOrdering<M> {
    pub(super) fn new(max_ply: usize) -> Self {
        Self {
            killers: vec![None; max_ply + 1],
            history: vec![0; Color::NUM * Square::NUM * Square::NUM],
        }
    }

    fn history_index(ply: usize, facts: MoveFacts) -> usize {
        ((ply % 2) * Square::NUM + facts.from as usize) * Square::NUM + facts.to as usize
    }

    pub(super) fn score<P: Searchable<Move = M>>(
        &self,
        position: &P,
        mv: M,
        ply: usize,
        tt_move: Option<M>,
    ) -> ScoredMove<M> {
        let facts = position.facts(mv);
        let gain = facts.victim + facts.promotion;
        let score = if tt_move == Some(mv) {
            TT_MOVE
        } else if gain > 0 {
            let mvv_lva = VICTIM_FACTOR * gain - facts.mover / ATTACKER_DIVISOR;
            let is_good = facts.victim >= facts.mover || position.see(mv) >= 0;
            mvv_lva + if is_good { GOOD_CAPTURE } else { BAD_CAPTURE }
        } else if self.killers[ply] == Some(mv) {
            KILLER
        } else {
            self.history[Self::history_index(ply, facts)]
        };
        ScoredMove { mv, facts, score }
    }

    /// The last of `tried` caused a beta cutoff. If it is quiet it gets a bonus, and the quiet
    /// moves before it a malus.
    pub(super) fn record_cutoff(&mut self, tried: &[ScoredMove<M>], ply: usize, depth: i32) {
        let Some(best) = tried.last() else { return };
        if !best.is_quiet() {
            return;
        }
        self.killers[ply] = Some(best.mv);
        let bonus = (HISTORY_BONUS * depth * depth).min(MAX_HISTORY_BONUS);
        for quiet in tried.iter().filter(|scored| scored.is_quiet()) {
            let change = if quiet.mv == best.mv { bonus } else { -bonus };
            let entry = &mut self.history[Self::history_index(ply, quiet.facts)];
            // History gravity keeps the entry within `MAX_HISTORY`.
            *entry += change - *entry * bonus / MAX_HISTORY;
        }
    }
}
