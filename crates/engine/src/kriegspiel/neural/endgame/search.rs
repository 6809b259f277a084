//! A beam search over belief states, for the attempt that mates soonest.
//!
//! A cost is a number of moves. That of an attempt lies between the mean and the worst of its
//! answers, so the search takes no needless risk and still has a preference where all is risky.

use arrayvec::ArrayVec;
use kriegbench_board::Move;

use super::answers::{BeliefState, Sequel, Sequels};
use super::inputs::{EndgameNet, encode};
use crate::cpu::Cpu;
use crate::kriegspiel::bare_king::pseudo_legal_moves;
use crate::kriegspiel::neural::network::Sums;

pub(crate) const DRAW_COST: f32 = 80.0;
/// The cost for each unit of the network's output.
pub(crate) const COST_SCALE: f32 = 16.0;
/// The share of an attempt's cost that is that of its worst answer.
pub(crate) const CAUTION: f32 = 0.6;
const REFUSAL_COST: f32 = 0.1;
/// How many of the best attempts of a state are searched more deeply.
const BEAM_WIDTH: usize = 3;

#[derive(Clone, Copy)]
pub(crate) struct ScoredMove {
    pub(crate) mv: Move,
    pub(crate) cost: f32,
    /// The part of `cost` that does not come from the search.
    bias: f32,
}

pub(crate) struct Search<'a> {
    pub(crate) cpu: Cpu,
    pub(crate) net: &'a EndgameNet,
    pub(crate) caution: f32,
    pub(crate) stalemate_wins: bool,
}

impl Search<'_> {
    /// The cheapest of `moves`, each of which comes with its bias, `depth` attempts deep.
    pub(crate) fn best_move(
        &self,
        state: &BeliefState,
        depth: u32,
        moves: impl Iterator<Item = (Move, f32)>,
    ) -> Option<ScoredMove> {
        let mut beam = ArrayVec::<ScoredMove, { BEAM_WIDTH + 1 }>::new();
        for (mv, bias) in moves {
            if state.may_be_legal(mv) {
                let cost = self.move_cost(state, mv, 0) + bias;
                let place = beam.partition_point(|scored| scored.cost <= cost);
                beam.insert(place, ScoredMove { mv, cost, bias });
                beam.truncate(BEAM_WIDTH);
            }
        }
        if depth > 1 {
            for scored in &mut beam {
                scored.cost = self.move_cost(state, scored.mv, depth - 1) + scored.bias;
            }
        }
        beam.iter().copied().min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    pub(crate) fn move_cost(&self, state: &BeliefState, mv: Move, depth: u32) -> f32 {
        self.cpu.run(
            #[inline(always)]
            || {
                let mut sequels = Sequels::new();
                state.sequels(mv, &mut sequels);
                let mut total_weight = 0.0;
                let mut total_cost = 0.0;
                let mut worst = 0f32;
                for (weight, sequel) in &sequels {
                    let cost = self.sequel_cost(sequel, depth);
                    total_weight += weight;
                    total_cost += weight * cost;
                    worst = worst.max(cost);
                }
                self.caution * worst + (1.0 - self.caution) * total_cost / total_weight
            },
        )
    }

    #[inline(always)]
    pub(crate) fn sequel_cost(&self, sequel: &Sequel, depth: u32) -> f32 {
        let (spent, state) = match sequel {
            Sequel::Stalemate if !self.stalemate_wins => return DRAW_COST,
            Sequel::Mate | Sequel::Stalemate => return 1.0,
            Sequel::Refused(state) => (REFUSAL_COST, state),
            Sequel::Continues(state) => (1.0, state),
        };
        let mut accumulator = self.net.accumulator();
        if !encode(&state.own, state.control, state.kings, &mut accumulator) {
            return DRAW_COST;
        }
        if depth > 0
            && let Some(best) =
                self.best_move(state, depth, pseudo_legal_moves(&state.own).map(|mv| (mv, 0.0)))
        {
            return spent + best.cost;
        }
        spent + (COST_SCALE * accumulator.output()).clamp(1.0, DRAW_COST - 2.0)
    }
}
