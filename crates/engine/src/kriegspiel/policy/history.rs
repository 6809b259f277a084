//! What the engine remembers of the game besides its belief: its recent moves, and the
//! opponent's tendencies.

use kriegbench_board::{BitBoard, Move, Piece, attacks};

use crate::kriegspiel::belief::COMPETENT_RECAPTURE_RATE;
use crate::kriegspiel::facts::Observation;

/// The lengths, in our moves, of the periods of the two sets of [`VisitedSquares`].
const SHORT_PERIOD: u32 = 4;
const LONG_PERIOD: u32 = 16;
const REFUSALS_KEPT: usize = 6;
/// For the particle filter, the prior of the opponent's recapture rate counts as this many chances
/// to recapture. The network's input has a prior of its own, which it was trained on.
const RECAPTURE_PRIOR_WEIGHT: f32 = 2.0;

/// How often something happens, as the mean of a beta posterior.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rate {
    successes: u32,
    trials: u32,
}

impl Rate {
    fn record(&mut self, happened: bool) {
        self.successes += u32::from(happened);
        self.trials += 1;
    }

    /// The rate, as if `prior` had already been seen over `prior_weight` trials.
    pub(crate) fn mean(self, prior: f32, prior_weight: f32) -> f32 {
        (self.successes as f32 + prior * prior_weight) / (self.trials as f32 + prior_weight)
    }
}

/// The squares that our men have stood on or crossed in this period of moves and the one before.
#[derive(Clone, Copy, Default)]
pub(crate) struct VisitedSquares {
    pub(crate) squares: BitBoard,
    this_period: BitBoard,
}

impl VisitedSquares {
    fn record(&mut self, crossed: BitBoard, starts_period: bool) {
        if starts_period {
            self.squares = self.this_period;
            self.this_period = BitBoard::EMPTY;
        }
        self.squares |= crossed;
        self.this_period |= crossed;
    }
}

pub(crate) struct History {
    moves: u32,
    /// The squares that no man of ours has left or entered.
    pub(crate) unmoved: BitBoard,
    pub(crate) visited_short: VisitedSquares,
    pub(crate) visited_long: VisitedSquares,
    /// The last two squares that each kind of man has left.
    pub(crate) recent_origins: [BitBoard; Piece::NUM],
    last_origin: [BitBoard; Piece::NUM],
    /// Where our last move ended.
    pub(crate) last_target: BitBoard,
    /// The square of our man that has given itself away by capturing, until it moves on.
    pub(crate) revealed_square: BitBoard,
    /// Our latest refused moves, of this turn and earlier ones.
    refusals: [Option<Move>; REFUSALS_KEPT],
    pub(crate) their_recapture_rate: Rate,
    /// Over the turns on which it had nothing to recapture.
    pub(crate) their_capture_rate: Rate,
    pub(crate) their_ask_rate: Rate,
    /// On its last turn.
    pub(crate) their_refusals: u32,
    /// Its latest turns in a row with a refusal. One that waits for a line to open has many.
    pub(crate) their_refused_turns: u32,
    /// Our moves since either side last captured.
    pub(crate) moves_since_capture: u32,
}

impl Default for History {
    fn default() -> Self {
        Self {
            moves: 0,
            unmoved: BitBoard::FULL,
            visited_short: VisitedSquares::default(),
            visited_long: VisitedSquares::default(),
            recent_origins: Default::default(),
            last_origin: Default::default(),
            last_target: BitBoard::EMPTY,
            revealed_square: BitBoard::EMPTY,
            refusals: [None; REFUSALS_KEPT],
            their_recapture_rate: Rate::default(),
            their_capture_rate: Rate::default(),
            their_ask_rate: Rate::default(),
            their_refusals: 0,
            their_refused_turns: 0,
            moves_since_capture: 0,
        }
    }
}

impl History {
    /// The share of our captures that the opponent recaptures. The prior is a competent player's.
    pub(crate) fn expected_recapture_rate(&self) -> f32 {
        self.their_recapture_rate.mean(COMPETENT_RECAPTURE_RATE, RECAPTURE_PRIOR_WEIGHT)
    }

    #[inline(always)]
    pub(crate) fn was_refused(&self, mv: Move) -> bool {
        self.refusals.contains(&Some(mv))
    }

    pub(crate) fn observe(&mut self, observation: &Observation) {
        match *observation {
            Observation::OwnMove { mv, before, capture } => {
                let from = mv.from.bitboard();
                let to = mv.to.bitboard();
                self.moves += 1;
                self.moves_since_capture =
                    if capture.is_some() { 0 } else { self.moves_since_capture + 1 };
                self.unmoved -= from | to;
                self.last_target = to;
                self.revealed_square =
                    if capture.is_some() { to } else { self.revealed_square - from };
                let kind = before.piece_on(mv.from).unwrap_or(Piece::Pawn) as usize;
                self.recent_origins[kind] = self.last_origin[kind] | from;
                self.last_origin[kind] = from;
                let crossed = before.men() | attacks::between(mv.from, mv.to) | to;
                self.visited_short.record(crossed, self.moves.is_multiple_of(SHORT_PERIOD));
                self.visited_long.record(crossed, self.moves.is_multiple_of(LONG_PERIOD));
            }
            Observation::OwnRefusal(mv) => {
                self.refusals.rotate_right(1);
                self.refusals[0] = Some(mv);
            }
            Observation::TheirMove { turn, announcement, .. } => {
                let taken = announcement.capture.map(|capture| capture.square);
                self.revealed_square -= taken.into_iter().collect();
                if taken.is_some() {
                    self.moves_since_capture = 0;
                }
                self.their_ask_rate.record(turn.has_asked);
                self.their_refusals = turn.refusals;
                self.their_refused_turns =
                    if turn.refusals_before_tries > 0 { self.their_refused_turns + 1 } else { 0 };
                match turn.recapture_square {
                    Some(square) => self.their_recapture_rate.record(taken == Some(square)),
                    None => self.their_capture_rate.record(taken.is_some()),
                }
            }
            Observation::TheirRefusal | Observation::Asked => {}
        }
    }
}
