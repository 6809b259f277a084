//! The driver before a referee. It also makes illegal attempts and asks `any`, for the engine to hear.

use std::cell::Cell;
use std::rc::Rc;

use kriegbench_board::{Ending, Limits, Move, Piece, Position};
use kriegbench_referee::{Answer, Attempt, Player, Setup, View, Whose};

use super::steering::Driver;

/// It makes an illegal attempt at one chance in so many, and asks `any` as often.
const PROBE_ONE_IN: usize = 10;

pub(crate) struct KriegspielDriver {
    driver: Driver,
    /// The true position, which the game loop keeps up to date.
    board: Rc<Cell<Position>>,
    view: View,
    /// The move that will end this turn.
    chosen: Option<Move>,
}

impl KriegspielDriver {
    pub(crate) fn new(setup: &Setup, board: Rc<Cell<Position>>) -> Self {
        let driver = Driver::new(setup.seed, setup.draws);
        Self { driver, board, view: View::new(setup), chosen: None }
    }

    /// An attempt that leaves the turn open, and the `chosen` move possible.
    fn probe(&mut self, position: &Position, chosen: Move) -> Option<Attempt> {
        let is_pawn = self.view.army().of(Piece::Pawn).has(chosen.from);
        let is_pawn_capture = is_pawn && position.victim(chosen).is_some();
        // A yes obliges a pawn capture, so there are few chances for one.
        let may_ask = self.view.may_ask();
        if may_ask && is_pawn_capture && self.driver.rng.index(2) == 0 {
            return Some(Attempt::Any);
        }
        match self.driver.rng.index(PROBE_ONE_IN) {
            0 if may_ask && position.pawn_captures().next().is_none() => Some(Attempt::Any),
            1 => {
                let illegal = || self.view.moves().iter().filter(|&mv| !position.is_legal(mv));
                illegal().nth(self.driver.rng.index(illegal().count())).map(Attempt::Move)
            }
            _ => None,
        }
    }
}

impl Player for KriegspielDriver {
    fn attempt(&mut self, _: &Limits<'_>) -> Result<Attempt, Ending> {
        let position = self.board.get();
        let chosen = self.chosen.or_else(|| Some(self.driver.next_move(&position)?.0));
        let chosen = chosen.ok_or(Ending::Resignation)?;
        let probe = self.probe(&position, chosen);
        self.chosen = probe.and(Some(chosen));
        Ok(probe.unwrap_or(Attempt::Move(chosen)))
    }

    fn hear(&mut self, whose: Whose, answer: &Answer) {
        self.view.hear(whose, answer);
    }
}
