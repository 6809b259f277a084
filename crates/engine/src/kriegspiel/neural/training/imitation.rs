//! Fitting the opponent model to the league's games, by iterative scaling towards the maximum
//! likelihood.

use kriegbench_board::{BitBoard, Color, Move, Piece, Position, Rules, Square};

use crate::kriegspiel::belief::non_capture_targets;
use crate::kriegspiel::belief::opponent_model::{
    ActiveFactors, COLUMNS, MoveContext, OpponentModel, ROWS,
};
use crate::kriegspiel::{THEM, US};

/// Pseudocounts for each factor, which keep rare ones near 1.
const PRIOR: f32 = 10.0;
/// The exponent that damps iterative scaling, since up to three factors of a choice move at once.
const DAMPING: f32 = 0.3;

/// How often a factor was part of the choice that was made, and how often the model expects that.
#[derive(Clone, Copy)]
struct Count {
    observed: f32,
    expected: f32,
}

pub(super) struct Tally {
    counts: Vec<[Count; COLUMNS]>,
}

/// What the model is told of a game so far. Squares are as the true board has them.
#[derive(Default)]
pub(super) struct RecentMoves {
    last_moved: [BitBoard; Color::NUM],
    last_capture: BitBoard,
}

impl RecentMoves {
    pub(super) fn record(&mut self, position: &Position, mv: Move) {
        self.last_moved[position.side_to_move() as usize] = mv.to.bitboard();
        if let Some(square) = position.victim(mv) {
            self.last_capture = square.bitboard();
        }
    }
}

impl Tally {
    pub(super) fn new() -> Self {
        Self { counts: vec![[Count { observed: 0.0, expected: 0.0 }; COLUMNS]; ROWS] }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        for (count, more) in
            self.counts.as_flattened_mut().iter_mut().zip(other.counts.as_flattened())
        {
            count.observed += more.observed;
            count.expected += more.expected;
        }
    }

    /// One step of iterative scaling.
    pub(super) fn improve(&self, model: &mut OpponentModel) {
        for (factor, count) in
            model.factors.as_flattened_mut().iter_mut().zip(self.counts.as_flattened())
        {
            *factor *=
                ((count.observed + PRIOR) / (count.expected + PRIOR * *factor)).powf(DAMPING);
        }
    }

    /// Counts `mv`, which is legal in `position`, if it is quiet.
    pub(super) fn add_move(
        &mut self,
        model: &OpponentModel,
        position: &Position,
        recent: &RecentMoves,
        mv: Move,
    ) {
        if position.victim(mv).is_some()
            || position.is_in_check()
            || position.after(mv).is_in_check()
        {
            return;
        }
        // The model takes Black to be the mover.
        let side = position.side_to_move();
        let mirrored = |square: Square| square.relative_to(!side);
        let position = if side == THEM { *position } else { position.mirrored() };
        let last_moved = recent.last_moved[side as usize].iter().map(mirrored).collect();
        let last_capture = recent.last_capture.iter().map(mirrored).collect();
        let mv = Move { from: mirrored(mv.from), to: mirrored(mv.to), ..mv };

        let army = position.army(THEM);
        let context = MoveContext::new(army, position.army(US).men(), last_moved, last_capture);
        let Some(piece) = army.piece_on(mv.from) else { return };
        let mut origins = Vec::new();
        for kind in Piece::ALL {
            for from in context.movable(army, kind) {
                origins.push(context.origin_factors(kind, from));
            }
        }
        self.add_choice(model, context.origin_factors(piece, mv.from), &origins);
        let reach = non_capture_targets(piece, mv.from, position.occupied()) | mv.to.bitboard();
        let targets: Vec<_> =
            reach.iter().map(|to| context.target_factors(piece, mv.from, to)).collect();
        self.add_choice(model, context.target_factors(piece, mv.from, mv.to), &targets);
    }

    fn add_choice<const COUNT: usize>(
        &mut self,
        model: &OpponentModel,
        chosen: ActiveFactors<COUNT>,
        options: &[ActiveFactors<COUNT>],
    ) {
        for column in chosen.columns {
            self.counts[chosen.row][column].observed += 1.0;
        }
        let total: f32 = options.iter().map(|&option| model.weight(option)).sum();
        for &option in options {
            let probability = model.weight(option) / total;
            for column in option.columns {
                self.counts[option.row][column].expected += probability;
            }
        }
    }
}
