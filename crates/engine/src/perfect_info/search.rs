//! Principal variation search with iterative deepening, within a budget of nodes, depth or time.

use std::ops::Range;

use kriegbench_board::{
    Choice, DrawRules, Ending, Game, Limits, Outcome, PerfectInfoPlayer, Score,
};

use super::Searchable;
use super::budget::Budget;
use super::ordering::{MoveOrdering, ScoredMove, pick_best};
use super::transposition::{Bound, Entry, TranspositionTable};
use crate::baseline::random_move;
use crate::{Rng, Settings};

const MAX_PLY: usize = 96;
const MATE: i32 = 30_000;
/// Scores beyond this are mates, and count the plies to them.
const MATE_BOUND: i32 = MATE - MAX_PLY as i32 - 1;
/// Keeps a static evaluation well clear of the mate scores.
const MAX_EVAL: i32 = MATE_BOUND / 2;
/// Each static evaluation gets noise of this many bits, which is 0 to 3 centipawns.
const NOISE_BITS: u32 = 2;

/// The most that one ply of quiet play is assumed to change the evaluation.
const FUTILITY_MARGIN: i32 = 90;
const FUTILITY_MAX_DEPTH: i32 = 3;
const REVERSE_FUTILITY_MAX_DEPTH: i32 = 4;
const DELTA_MARGIN: i32 = 2 * FUTILITY_MARGIN;

/// Null-move pruning reduces by `NMP_BASE + depth / NMP_DIVISOR`.
const NMP_MIN_DEPTH: i32 = 2;
const NMP_BASE: i32 = 3;
const NMP_DIVISOR: i32 = 4;

/// Late move pruning skips quiet moves after the first `LMP_BASE + LMP_FACTOR * depth²`.
const LMP_BASE: i32 = 4;
const LMP_FACTOR: i32 = 3;

/// A late move reduction is `1 + move_count * depth / LMR_DIVISOR`, up to `LMR_MAX`.
const LMR_MIN_DEPTH: i32 = 3;
const LMR_MIN_MOVES: i32 = 3;
const LMR_DIVISOR: i32 = 48;
const LMR_MAX: i32 = 3;

pub(crate) struct AlphaBeta<P: Searchable> {
    settings: Settings,
    rng: Rng,
    /// Hashes a position's key to its noise, so that seeds and salts give different games.
    noise_multiplier: u64,
    tt: TranspositionTable<P::Move>,
    ordering: MoveOrdering<P::Move>,
    draws: DrawRules,
    /// The keys of the game's repeatable positions, and then those of the line being searched.
    key_stack: Vec<u64>,
    /// The move lists of the nodes on that line, one after another.
    move_stack: Vec<ScoredMove<P::Move>>,
    best_root_move: Option<P::Move>,
    /// The moves to which the root is restricted. Empty for all.
    root_moves: Vec<P::Move>,
}

impl<P: Searchable> PerfectInfoPlayer<P> for AlphaBeta<P> {
    fn choose(&mut self, game: &Game<P>, limits: &Limits<'_>) -> Result<Choice<P::Move>, Ending> {
        self.analyse(game, limits, &[], &mut |_| {})
    }

    fn analyse(
        &mut self,
        game: &Game<P>,
        limits: &Limits<'_>,
        root_moves: &[P::Move],
        on_iteration: &mut dyn FnMut(&Choice<P::Move>),
    ) -> Result<Choice<P::Move>, Ending> {
        let position = game.position();
        self.root_moves = root_moves.to_vec();
        if self.rng.chance(self.settings.blunder_rate) {
            return Ok(Choice::new(self.random_root_move(position)));
        }
        let mut budget = Budget::new(&self.settings, limits, position.side_to_move());
        self.tt.allocate(budget.nodes);
        self.draws = game.draw_rules();
        self.best_root_move = None;

        // Iterative deepening.
        let mut completed_depth = None;
        let mut completed_score = None;
        for depth in 1..=budget.depth.min(MAX_PLY as u32 - 1) {
            self.move_stack.clear();
            self.key_stack.clear();
            self.key_stack.extend(game.repeatable_keys());
            // The last key is the root's, which the search pushes itself.
            self.key_stack.pop();
            let Some(score) = self.search(&mut budget, position, depth as i32, 0, -MATE..MATE)
            else {
                break;
            };
            completed_depth = Some(depth);
            completed_score = Some(reported_score(score));
            if let Some(mv) = self.best_root_move {
                on_iteration(&Choice { mv, score: completed_score, depth: completed_depth });
            }
            let has_found_mate = score >= MATE - depth as i32;
            if has_found_mate || !budget.allows_another_iteration() {
                break;
            }
        }

        let mv = self.best_root_move.unwrap_or_else(|| self.random_root_move(position));
        Ok(Choice { mv, score: completed_score, depth: completed_depth })
    }
}

impl<P: Searchable> AlphaBeta<P> {
    pub(crate) fn new(settings: &Settings, mut rng: Rng) -> Self {
        Self {
            settings: *settings,
            noise_multiplier: u64::from(rng.next_u32()) << 32 | u64::from(rng.next_u32()) | 1,
            rng,
            tt: TranspositionTable::new(),
            ordering: MoveOrdering::new(MAX_PLY),
            draws: DrawRules::OPEN,
            key_stack: Vec::new(),
            move_stack: Vec::new(),
            best_root_move: None,
            root_moves: Vec::new(),
        }
    }

    fn random_root_move(&mut self, position: &P) -> P::Move {
        if self.root_moves.is_empty() {
            return random_move(position, &mut self.rng);
        }
        self.root_moves[self.rng.index(self.root_moves.len())]
    }

    /// The score for the side to move, or `None` once the budget is spent. At a depth of 0 or less
    /// this is the quiescence search.
    fn search(
        &mut self,
        budget: &mut Budget<'_>,
        position: &P,
        depth: i32,
        ply: usize,
        window: Range<i32>,
    ) -> Option<i32> {
        let Range { start: mut alpha, end: beta } = window;
        let is_root = ply == 0;
        let is_pv = beta - alpha > 1;
        let key = position.key();

        // Step 1. Check the budget, the end of the game, and draws.
        if !is_root {
            budget.spend_node()?;
            if let Some(outcome) = position.outcome() {
                return Some(terminal_score(outcome, position, ply));
            }
            if self.is_draw(position, key) {
                return Some(0);
            }
        }

        // Step 2. Transposition table cutoff.
        let tt_entry = self.tt.probe(key);
        if let Some(entry) = tt_entry
            && !is_pv
            && i32::from(entry.depth) >= depth
        {
            let score = score_from_tt(entry.score, ply);
            let needed_bound = if score >= beta { Bound::Lower } else { Bound::Upper };
            if entry.bound == Bound::Exact || entry.bound == needed_bound {
                return Some(score);
            }
        }

        // Step 3. Static evaluation.
        let in_check = position.is_in_check();
        let noise = (key.wrapping_mul(self.noise_multiplier) >> (u64::BITS - NOISE_BITS)) as i32;
        let eval = position.evaluate().clamp(-MAX_EVAL, MAX_EVAL) + noise;
        if ply >= MAX_PLY {
            return Some(eval);
        }

        // Step 4. Stand pat in the quiescence search.
        let is_quiescence = depth <= 0 && !in_check;
        if is_quiescence && eval >= beta {
            return Some(eval);
        }
        let mut best_score = if is_quiescence { eval } else { -MATE };
        alpha = alpha.max(best_score);

        // Step 5. Reverse futility pruning.
        let may_prune = !is_pv && !in_check && depth > 0 && eval >= beta && beta.abs() < MATE_BOUND;
        if may_prune
            && depth <= REVERSE_FUTILITY_MAX_DEPTH
            && eval - FUTILITY_MARGIN * depth >= beta
        {
            return Some(beta);
        }

        // Step 6. Null-move pruning.
        self.key_stack.push(key);
        if may_prune
            && depth >= NMP_MIN_DEPTH
            && let Some(child) = position.after_null_move()
        {
            let null_depth = depth - 1 - (NMP_BASE + depth / NMP_DIVISOR);
            let score = -self.search(budget, &child, null_depth, ply + 1, -beta..1 - beta)?;
            if score >= beta {
                self.key_stack.pop();
                return Some(beta);
            }
        }

        // Step 7. Generate the moves and score them for ordering.
        let mut tt_move = tt_entry.and_then(|entry| entry.best_move);
        if is_root && self.best_root_move.is_some() {
            tt_move = self.best_root_move;
        }
        let first = self.move_stack.len();
        let push = |mv| self.move_stack.push(self.ordering.score(position, mv, ply, tt_move));
        if is_quiescence {
            position.for_each_winning_move(push);
        } else {
            position.for_each_move(push);
        }
        let is_restricted = is_root && !self.root_moves.is_empty();
        if is_restricted {
            self.move_stack.retain(|scored| self.root_moves.contains(&scored.mv));
        }

        let mut best_move = None;
        let mut bound = Bound::Upper;
        for index in first..self.move_stack.len() {
            let scored = pick_best(&mut self.move_stack[index..]);
            let move_count = (index - first) as i32;

            // Step 8. SEE pruning and delta pruning in the quiescence search.
            let gain = scored.facts.victim + scored.facts.promotion;
            if is_quiescence && (scored.is_bad_capture() || eval + gain + DELTA_MARGIN <= alpha) {
                continue;
            }

            // Step 9. Make the move.
            let mut child = position.clone();
            child.play(scored.mv);
            let gives_check = child.is_in_check();
            let is_quiet = scored.is_quiet() && !gives_check && !in_check;

            // Step 10. Futility pruning and late move pruning.
            let is_shallow = !is_quiescence && depth <= FUTILITY_MAX_DEPTH;
            if is_shallow && is_quiet && !is_root && best_score > -MATE_BOUND {
                let is_futile = eval + FUTILITY_MARGIN * (depth + 1) <= alpha;
                let is_late = move_count > LMP_BASE + LMP_FACTOR * depth * depth;
                if is_futile || is_late {
                    continue;
                }
            }

            // Step 11. Check extension.
            let mut new_depth = depth - 1;
            if gives_check && depth > 0 && position.see(scored.mv) >= 0 {
                new_depth += 1;
            }

            // Step 12. Late move reductions. `score` starts above alpha, so that each of the three
            // searches below runs only if none before it has failed low.
            let null_window = -alpha - 1..-alpha;
            let mut score = alpha + 1;
            if is_quiet && depth >= LMR_MIN_DEPTH && move_count >= LMR_MIN_MOVES {
                let reduced_depth = new_depth - (1 + move_count * depth / LMR_DIVISOR).min(LMR_MAX);
                score =
                    -self.search(budget, &child, reduced_depth, ply + 1, null_window.clone())?;
            }

            // Step 13. Principal variation search: a null window first, and then the full one.
            if score > alpha && is_pv && move_count > 0 && depth > 1 {
                score = -self.search(budget, &child, new_depth, ply + 1, null_window)?;
            }
            if score > alpha {
                score = -self.search(budget, &child, new_depth, ply + 1, -beta..-alpha)?;
            }

            // Step 14. A new best move. At the root it counts even if the iteration is cut off.
            best_score = best_score.max(score);
            if score > alpha {
                alpha = score;
                best_move = Some(scored.mv);
                bound = Bound::Exact;
                if is_root {
                    self.best_root_move = best_move;
                }
            }

            // Step 15. Beta cutoff, which updates the killer and the history.
            if score >= beta {
                self.ordering.record_cutoff(&self.move_stack[first..=index], ply, depth.max(1));
                bound = Bound::Lower;
                break;
            }
        }
        self.move_stack.truncate(first);
        self.key_stack.pop();

        // Step 16. Store the result in the transposition table, if it is the position's own.
        if !is_restricted {
            let score = score_to_tt(best_score, ply);
            self.tt.store(Entry { key, best_move, score, depth: depth.max(0) as u8, bound });
        }
        Some(best_score)
    }

    /// By the halfmove clock or by repetition. One repetition is enough: it could be made again.
    #[inline]
    fn is_draw(&self, position: &P, key: u64) -> bool {
        let plies = position.reversible_plies();
        let mut earlier_keys = self.key_stack.iter().rev().take(plies as usize);
        earlier_keys.any(|&earlier| earlier == key) || self.draws.is_reversible_draw(plies)
    }
}

fn terminal_score<P: Searchable>(outcome: Outcome, position: &P, ply: usize) -> i32 {
    // 1 for a win, 0 for a draw and −1 for a loss.
    let sign = i32::from(outcome.half_points(position.side_to_move())) - 1;
    sign * (MATE - ply as i32)
}

/// The search counts a mate in plies, and a [`Score`] in moves.
fn reported_score(score: i32) -> Score {
    if score.abs() > MATE_BOUND {
        Score::Mate(score.signum() * (MATE - score.abs() + 1) / 2)
    } else {
        Score::Centipawns(score)
    }
}

/// The table counts a mate's plies from the entry's position, and the search from the root.
fn score_to_tt(score: i32, ply: usize) -> i16 {
    let shift = if score.abs() > MATE_BOUND { ply as i32 * score.signum() } else { 0 };
    (score + shift) as i16
}

fn score_from_tt(score: i16, ply: usize) -> i32 {
    let score = i32::from(score);
    if score.abs() > MATE_BOUND { score - ply as i32 * score.signum() } else { score }
}
