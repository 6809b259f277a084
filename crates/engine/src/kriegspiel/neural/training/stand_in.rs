//! A cheap victim for the search for raids: it replays one of the learner's recent openings,
//! recaptures, and takes what its pawns can.

use kriegbench_board::{Color, Move, Piece, Position, Rules, Square};

use super::raid::{Aim, Line, Raid};
use crate::kriegspiel::policy::PIECE_VALUE;

/// What a lead of three pawns is worth, at first, where a win is worth 1.
const MATERIAL_VALUE: f32 = 0.5;
/// What a step costs, so that lines have no idle ones.
pub(super) const STEP_COST: f32 = 0.008;

/// A run of captures and checks, last step first.
pub(super) struct Strikes {
    pub(super) line: Line,
    value: f32,
}

/// A game against the stand-in, on the raider's turn.
#[derive(Clone, Copy)]
pub(super) struct Game<'a> {
    pub(super) position: Position,
    raider: Color,
    aim: Aim,
    /// The moves that the stand-in has yet to make.
    opening: &'a [Move],
    /// Where it has just captured.
    lost: Option<Square>,
}

impl<'a> Game<'a> {
    pub(super) fn new(raider: Color, aim: Aim, opening: &'a [Move]) -> Self {
        let mut game = Self { position: Position::start(), raider, aim, opening, lost: None };
        if raider == Color::Black {
            game.reply(None);
        }
        game
    }

    /// On the raider's turn, after a move that captured on `lost`. The stand-in only takes from here.
    pub(super) fn resumed(position: Position, aim: Aim, lost: Option<Square>) -> Self {
        Self { position, raider: position.side_to_move(), aim, opening: &[], lost }
    }

    /// Whether the whole line could be played. It ends early as a script does.
    pub(super) fn follow(&mut self, line: &[Move]) -> bool {
        line.iter().all(|&mv| self.try_step(mv))
    }

    /// What `raid` is worth from here. While it waits, the raider passes.
    pub(super) fn value_of(mut self, raid: &Raid) -> f32 {
        if self.follow(&raid.line)
            && let Some(retry) = raid.retry
        {
            while self.position.side_to_move() == self.raider {
                if self.position.is_legal(retry) {
                    self.play(retry);
                    break;
                }
                let is_waiting = self.lost.is_none() && !self.opening.is_empty();
                let Some(passed) = self.position.null_move().filter(|_| is_waiting) else { break };
                self.position = passed;
                self.reply(None);
            }
        }
        self.value()
    }

    fn try_step(&mut self, mv: Move) -> bool {
        let goes_on = self.position.side_to_move() == self.raider
            && self.lost.is_none_or(|square| square == mv.to)
            && !self.position.is_in_check()
            && self.position.is_legal(mv);
        if goes_on {
            self.play(mv);
        }
        goes_on
    }

    fn play(&mut self, mv: Move) {
        let captured = self.position.victim(mv).map(|_| mv.to);
        self.position.play(mv);
        self.reply(captured);
    }

    /// The stand-in's move. If it has none, it stays on turn.
    fn reply(&mut self, captured: Option<Square>) {
        let position = self.position;
        let mut reply = captured.and_then(|square| cheapest_capture(&position, square));
        if reply.is_none() && position.is_in_check() {
            let checker = position.checkers().next_square();
            reply = checker.and_then(|square| cheapest_capture(&position, square));
            if reply.is_none() {
                position.for_each_move(|mv| reply = reply.or(Some(mv)));
            }
        }
        if reply.is_none() {
            let captures =
                position.pawn_captures().map(|(from, to)| Move { from, to, promotion: None });
            reply = captures.into_iter().find(|&mv| position.is_legal(mv));
        }
        while reply.is_none()
            && let Some((&mv, rest)) = self.opening.split_first()
        {
            self.opening = rest;
            if position.is_legal(mv) {
                reply = Some(mv);
            }
        }
        self.lost = reply.and_then(|mv| position.victim(mv));
        match reply {
            Some(mv) => self.position.play(mv),
            None => self.position = position.null_move().unwrap_or(position),
        }
    }

    /// What the raid is credited with, once the raider has taken back what it can.
    fn value(mut self) -> f32 {
        while self.position.side_to_move() == self.raider
            && let Some(mv) = self.lost.and_then(|square| cheapest_capture(&self.position, square))
        {
            self.play(mv);
        }
        if let Some(winner) = self.position.outcome().and_then(|outcome| outcome.winner) {
            let has_mated = winner == self.raider;
            return self.aim.credit(if has_mated { 1.0 } else { -1.0 }, has_mated, false);
        }
        let count = |side: Color, piece: Piece| self.position.army(side).of(piece).len() as f32;
        let lead = |piece: Piece| {
            PIECE_VALUE[piece as usize] * (count(self.raider, piece) - count(!self.raider, piece))
        };
        let value = MATERIAL_VALUE * Piece::ALL.map(lead).iter().sum::<f32>();
        let has_taken_queen = self.position.army(!self.raider).of(Piece::Queen).is_empty();
        self.aim.credit(value / (1.0 + value.abs()), false, has_taken_queen)
    }

    /// The best run of up to `depth` captures, or of those and then a mate.
    pub(super) fn best_strikes(&self, depth: u32) -> Strikes {
        let mut best = Strikes { line: Line::new(), value: self.value() };
        if depth == 0 || self.position.side_to_move() != self.raider {
            return best;
        }
        self.position.for_each_move(|mv| {
            let after = self.position.after(mv);
            let mut game = *self;
            if (self.position.victim(mv).is_some() || after.is_in_check()) && game.try_step(mv) {
                let mut strikes = game.best_strikes(depth - 1);
                if strikes.value - STEP_COST > best.value {
                    strikes.line.push(mv);
                    best = Strikes { value: strikes.value - STEP_COST, ..strikes };
                }
            }
        });
        best
    }
}

fn cheapest_capture(position: &Position, to: Square) -> Option<Move> {
    let side = position.side_to_move();
    let army = position.army(side);
    let attackers = army.attackers(side, to, position.occupied());
    let by_value = Piece::ALL.into_iter().flat_map(|piece| army.of(piece) & attackers);
    by_value.map(|from| Move { from, to, promotion: None }).find(|&mv| position.is_legal(mv))
}
