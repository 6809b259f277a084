//! Turns Black's game into White's, and back.

use kriegbench_board::{Color, Move, Square};
use kriegbench_referee::{Answer, Attempt, Setup, Tries, Whose};

/// Each conversion is its own inverse. Checks need none: flipping the ranks turns the long diagonal
/// through a king into the long diagonal through its image.
#[derive(Clone, Copy)]
pub(super) struct Mirror {
    pub(super) side: Color,
}

impl Mirror {
    pub(super) fn square(self, square: Square) -> Square {
        square.relative_to(self.side)
    }

    pub(super) fn setup(self, setup: &Setup) -> Setup {
        let start = if self.side == Color::White { setup.start } else { setup.start.mirrored() };
        Setup::new(Color::White, setup.rules, setup.draws, start, setup.seed)
    }

    pub(super) fn attempt(self, attempt: Attempt) -> Attempt {
        match attempt {
            Attempt::Move(mv) => {
                Attempt::Move(Move { from: self.square(mv.from), to: self.square(mv.to), ..mv })
            }
            other => other,
        }
    }

    pub(super) fn whose(self, whose: Whose) -> Whose {
        match whose {
            Whose::Own(attempt) => Whose::Own(self.attempt(attempt)),
            Whose::Opponent => Whose::Opponent,
        }
    }

    pub(super) fn answer(self, answer: &Answer) -> Answer {
        let mut answer = *answer;
        if let Answer::Moved(announcement) = &mut answer {
            if let Some(capture) = &mut announcement.capture {
                capture.square = self.square(capture.square);
            }
            if let Some(Tries::Pawns(pawns)) = &mut announcement.tries {
                *pawns = pawns.iter().map(|square| self.square(square)).collect();
            }
        }
        answer
    }
}
