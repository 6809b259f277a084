//! What the engine remembers of the game besides its belief: its own habits, and the opponent's.

use kriegbench_board::{BitBoard, Move, Piece, attacks};

use crate::kriegspiel::facts::Event;

/// After this many of our moves, the squares that our men have crossed count as unseen again.
const SEEN_FOR: [u32; 2] = [4, 16];

/// A share that starts at a prior and follows the evidence.
#[derive(Clone, Copy, Default)]
pub(super) struct Habit {
    times: u32,
    chances: u32,
}

impl Habit {
    fn note(&mut self, happened: bool) {
        self.times += u32::from(happened);
        self.chances += 1;
    }

    /// The share, as if `prior` had already been seen over `weight` chances.
    pub(super) fn share(self, prior: f32, weight: f32) -> f32 {
        (self.times as f32 + prior * weight) / (self.chances as f32 + weight)
    }
}

pub(super) struct Memory {
    moves: u32,
    /// The squares that no man of ours has left or entered.
    pub(super) unmoved: BitBoard,
    /// The squares that our men have crossed lately, and less lately.
    pub(super) seen: [BitBoard; 2],
    seen_since: [BitBoard; 2],
    /// The last two squares that each kind of man has left.
    pub(super) left: [BitBoard; Piece::NUM],
    last_left: [BitBoard; Piece::NUM],
    pub(super) last_target: BitBoard,
    /// The square of our man that has given itself away by capturing, until it moves on.
    pub(super) known_square: BitBoard,
    refusals: [Option<Move>; 6],
    pub(super) they_take_back: Habit,
    pub(super) they_attack: Habit,
    pub(super) they_ask: Habit,
    pub(super) their_refusals: u32,
}

impl Default for Memory {
    fn default() -> Self {
        Self {
            moves: 0,
            unmoved: BitBoard::FULL,
            seen: Default::default(),
            seen_since: Default::default(),
            left: Default::default(),
            last_left: Default::default(),
            last_target: BitBoard::EMPTY,
            known_square: BitBoard::EMPTY,
            refusals: [None; 6],
            they_take_back: Habit::default(),
            they_attack: Habit::default(),
            they_ask: Habit::default(),
            their_refusals: 0,
        }
    }
}

impl Memory {
    #[inline(always)]
    pub(super) fn was_refused(&self, mv: Move) -> bool {
        self.refusals.contains(&Some(mv))
    }

    pub(super) fn note(&mut self, event: &Event) {
        match *event {
            Event::OwnMove { mv, before, capture } => {
                let (from, to) = (mv.from.bitboard(), mv.to.bitboard());
                self.moves += 1;
                self.unmoved -= from | to;
                self.last_target = to;
                self.known_square = if capture.is_some() { to } else { self.known_square - from };
                let kind = before.piece_on(mv.from).unwrap_or(Piece::Pawn) as usize;
                self.left[kind] = std::mem::replace(&mut self.last_left[kind], from) | from;
                let crossed = before.men() | attacks::between(mv.from, mv.to) | to;
                for (span, period) in SEEN_FOR.into_iter().enumerate() {
                    if self.moves.is_multiple_of(period) {
                        self.seen[span] = std::mem::take(&mut self.seen_since[span]);
                    }
                    self.seen[span] |= crossed;
                    self.seen_since[span] |= crossed;
                }
            }
            Event::OwnRefusal(mv) => {
                self.refusals.rotate_right(1);
                self.refusals[0] = Some(mv);
            }
            Event::TheirMove { turn, announcement, .. } => {
                let taken = announcement.capture.map(|capture| capture.square);
                self.known_square -= taken.into_iter().collect();
                self.they_ask.note(turn.has_asked);
                self.their_refusals = turn.refusals;
                match turn.capturer {
                    Some(bait) => self.they_take_back.note(taken == Some(bait)),
                    None => self.they_attack.note(taken.is_some()),
                }
            }
            Event::TheirRefusal | Event::Asked => {}
        }
    }
}
