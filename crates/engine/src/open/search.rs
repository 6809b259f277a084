//! Alpha-beta with iterative deepening, within a budget of nodes, depth or time.

use std::ops::Range;

use kriegbench_board::{Choice, DrawRules, Ending, Game, Limits, OpenPlayer, Outcome, Score};

use super::Searchable;
use super::budget::Budget;
use super::ordering::{Ordering, Ranked, select_best};
use super::table::{Bound, Entry, Table};
use crate::baseline::random_move;
use crate::{Rng, Settings};

const MAX_PLY: usize = 96;
const MATE: i32 = 30_000;
/// Scores beyond this are mates, and count the plies to them.
const DECISIVE: i32 = MATE - MAX_PLY as i32 - 1;

/// The most that one ply of quiet play is assumed to change the evaluation.
const FUTILITY_MARGIN: i32 = 90;

pub(crate) struct AlphaBeta<P: Searchable> {
    settings: Settings,
    rng: Rng,
    /// Nudges each evaluation by a few centipawns, so that seeds and salts give different games.
    taste: u64,
    table: Table<P::Move>,
    ordering: Ordering<P::Move>,
    draws: DrawRules,
    /// The keys of the game's repeatable positions, and then those of the line being searched.
    line: Vec<u64>,
    /// The moves of every node on that line, one stretch for each.
    moves: Vec<Ranked<P::Move>>,

    best: Option<P::Move>,
}

impl<P: Searchable> OpenPlayer<P> for AlphaBeta<P> {
    fn choose(&mut self, game: &Game<P>, limits: &Limits<'_>) -> Result<Choice<P::Move>, Ending> {
        let position = game.position();
        if self.rng.chance(self.settings.blunder_rate) {
            return Ok(Choice::new(random_move(position, &mut self.rng)));
        }
        let mut budget = Budget::new(&self.settings, limits, position.side_to_move());
        self.table.allocate(budget.nodes());
        (self.draws, self.best) = (game.draw_rules(), None);
        let mut finished = None;
        for depth in 1..=budget.depth.min(MAX_PLY as u32 - 1) {
            self.moves.clear();
            self.line.clear();
            self.line.extend(game.repeatable_keys().split_last().map_or(&[][..], |split| split.1));
            let Some(score) = self.search(&mut budget, position, depth as i32, 0, -MATE..MATE)
            else {
                break;
            };
            finished = Some((depth, score));
            if score >= MATE - depth as i32 || !budget.allows_another_iteration() {
                break;
            }
        }
        let mut choice =
            Choice::new(self.best.unwrap_or_else(|| random_move(position, &mut self.rng)));
        (choice.depth, choice.score) =
            finished.map(|(depth, score)| (depth, as_reported(score))).unzip();
        Ok(choice)
    }
}

impl<P: Searchable> AlphaBeta<P> {
    pub(crate) fn new(settings: &Settings, mut rng: Rng) -> Self {
        Self {
            settings: *settings,
            taste: u64::from(rng.word()) << 32 | u64::from(rng.word()) | 1,
            rng,
            table: Table::default(),
            ordering: Ordering::new(MAX_PLY),
            draws: DrawRules::OPEN,
            line: Vec::new(),
            moves: Vec::new(),

            best: None,
        }
    }

    /// The score for the side to move, or `None` once the budget is spent.
    fn search(
        &mut self,
        budget: &mut Budget<'_>,
        position: &P,
        depth: i32,
        ply: usize,
        window: Range<i32>,
    ) -> Option<i32> {
        let Range { start: mut alpha, end: beta } = window;
        // 1. Games that are over. One repetition is enough: it could be repeated again.
        let key = position.key();
        if ply > 0 {
            budget.spend_node()?;
            if let Some(outcome) = position.outcome() {
                return Some(score_of(outcome, position, ply));
            }
            let reversible = position.reversible_plies();
            let is_repeated =
                self.line.iter().rev().take(reversible as usize).any(|&earlier| earlier == key);
            if is_repeated || self.draws.is_reversible_draw(reversible) {
                return Some(0);
            }
        }

        // 2. The transposition table.
        let is_principal = beta - alpha > 1;
        let stored = self.table.get(key);
        if let Some(entry) = stored.filter(|entry| !is_principal && i32::from(entry.depth) >= depth)
        {
            let score = shift_mate(entry.score.into(), -(ply as i32));
            if entry.bound != if score >= beta { Bound::AtMost } else { Bound::AtLeast } {
                return Some(score);
            }
        }

        // 3. At the horizon the side to move may stand pat, or go on with moves that win material.
        let in_check = position.is_in_check();
        let estimate = position.evaluate().clamp(-DECISIVE / 2, DECISIVE / 2)
            + (key.wrapping_mul(self.taste) >> 62) as i32;
        let is_quiescent = depth <= 0 && !in_check;
        if ply >= MAX_PLY || (is_quiescent && estimate >= beta) {
            return Some(estimate);
        }
        let mut best = if is_quiescent { estimate } else { -MATE };
        alpha = alpha.max(best);

        // 4. A position that is too good even after losing a margin, or a move, needs no search.
        self.line.push(key);
        if !is_principal && !in_check && depth > 0 && estimate >= beta && beta.abs() < DECISIVE {
            let holds = (depth <= 4 && estimate - FUTILITY_MARGIN * depth >= beta)
                || self.holds_after_passing(budget, position, depth, ply, beta)?;
            if holds {
                self.line.pop();
                return Some(beta);
            }
        }

        // 5. List the moves.
        let (first, hint) = (
            self.moves.len(),
            if ply == 0 { self.best } else { None }.or(stored.and_then(|entry| entry.best)),
        );
        let list = |mv| self.moves.push(self.ordering.rank(position, mv, ply, hint));
        if is_quiescent {
            position.for_each_winning_move(list)
        } else {
            position.for_each_move(list)
        }

        let (mut best_move, mut bound) = (None, Bound::AtMost);
        for index in first..self.moves.len() {
            let ranked = select_best(&mut self.moves[index..]);
            let tried = (index - first) as i32;
            let mut next = position.clone();
            next.play(ranked.mv);
            let gives_check = next.is_in_check();

            // 6. Skip moves that cannot plausibly raise alpha.
            let is_dull = ranked.is_quiet() && !gives_check && !in_check;
            let reach = estimate
                + ranked.facts.victim
                + ranked.facts.promotion
                + FUTILITY_MARGIN * (depth.max(0) + 1);
            let is_futile = if is_quiescent {
                ranked.is_losing() || reach + FUTILITY_MARGIN <= alpha
            } else {
                ply > 0
                    && best > -DECISIVE
                    && is_dull
                    && depth <= 3
                    && (reach <= alpha || tried > 4 + 3 * depth * depth)
            };
            if is_futile {
                continue;
            }

            // 7. Search the first move in full, and try to refute the others cheaply.
            let remaining = depth - 1
                + i32::from(gives_check && depth > 0 && position.exchange(ranked.mv) >= 0);
            let reduction = if is_dull && depth >= 3 && tried >= 3 {
                1 + (tried * depth / 48).min(2)
            } else {
                0
            };
            let mut score = alpha + 1;
            if reduction > 0 {
                score = -self.search(
                    budget,
                    &next,
                    remaining - reduction,
                    ply + 1,
                    -alpha - 1..-alpha,
                )?;
            }
            if score > alpha && is_principal && tried > 0 && depth > 1 {
                score = -self.search(budget, &next, remaining, ply + 1, -alpha - 1..-alpha)?;
            }
            if score > alpha {
                score = -self.search(budget, &next, remaining, ply + 1, -beta..-alpha)?;
            }

            // 8. Keep the best. At the root it counts even if this iteration is never finished.
            best = best.max(score);
            if score > alpha {
                (alpha, best_move, bound) = (score, Some(ranked.mv), Bound::Exact);
                if ply == 0 {
                    self.best = best_move;
                }
            }
            if score >= beta {
                self.ordering.learn(&self.moves[first..=index], ply, depth.max(1));
                bound = Bound::AtLeast;
                break;
            }
        }

        // 9. Remember the result.
        self.moves.truncate(first);
        self.line.pop();
        let score = shift_mate(best, ply as i32) as i16;
        self.table.put(Entry { key, best: best_move, score, depth: depth.max(0) as u8, bound });
        Some(best)
    }

    /// The null-move test.
    fn holds_after_passing(
        &mut self,
        budget: &mut Budget<'_>,
        position: &P,
        depth: i32,
        ply: usize,
        beta: i32,
    ) -> Option<bool> {
        let Some(passed) = position.after_null_move().filter(|_| depth >= 2) else {
            return Some(false);
        };
        Some(
            -self.search(budget, &passed, depth - 4 - depth / 4, ply + 1, -beta..1 - beta)? >= beta,
        )
    }
}

fn score_of<P: Searchable>(outcome: Outcome, position: &P, ply: usize) -> i32 {
    (i32::from(outcome.half_points(position.side_to_move())) - 1) * (MATE - ply as i32)
}

fn as_reported(score: i32) -> Score {
    if score.abs() > DECISIVE {
        Score::Mate(score.signum() * (MATE - score.abs() + 1) / 2)
    } else {
        Score::Centipawns(score)
    }
}

/// The table counts a mate's plies from its own position, and the search from the root.
fn shift_mate(score: i32, plies: i32) -> i32 {
    if score.abs() > DECISIVE { score + plies * score.signum() } else { score }
}
