//! Midnight: a war of annihilation with the ordinary men and moves.

use std::fmt;
use std::str::FromStr;

use crate::diagram::{self, Diagram};
use crate::{
    Army, BitBoard, Color, Ending, FenError, ImpossiblePosition, Move, MoveInfo, Outcome, Piece,
    Position, Rules, Square, Unit, attacks, fen, move_info,
};

/// A position of Midnight. There is no check, a king cannot be captured, and a side that has only
/// its king left has lost.
///
/// ```
/// use kriegbench_board::{Ending, Midnight, Rules};
///
/// let mut position: Midnight = "4k3/4r3/4K3/8/8/8/P7/8 w - -".parse()?;
/// position.play(position.find_move("e6e7").expect("a king fears nothing"));
/// assert_eq!(position.outcome().map(|outcome| outcome.ending), Some(Ending::Annihilation));
/// # Ok::<(), kriegbench_board::FenError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Midnight {
    diagram: Diagram,
}

impl Midnight {
    #[inline]
    pub fn army(&self, color: Color) -> &Army {
        &self.diagram.armies[color as usize]
    }

    /// The square onto which a pawn can capture en passant.
    pub fn en_passant(&self) -> Option<Square> {
        self.diagram.en_passant
    }

    fn loser(&self) -> Option<Color> {
        Color::ALL.into_iter().find(|&color| self.army(color).men().len() == 1)
    }

    fn victim(&self, mv: Move) -> Option<Square> {
        move_info::victim(&self.diagram.armies, self.side_to_move(), self.diagram.en_passant, mv)
    }

    /// Keeps the square only if a pawn can capture on it, so that equal positions compare equal.
    fn set_en_passant(&mut self, passed: Option<Square>) {
        let us = self.side_to_move();
        let pawn_targets = attacks::of_pawns(self.army(us).of(Piece::Pawn), us);
        self.diagram.en_passant = passed.filter(|&square| pawn_targets.has(square));
    }
}

impl Rules for Midnight {
    type Move = Move;

    const WINS_BY_MATE: bool = false;

    fn start() -> Self {
        Self { diagram: Position::start().diagram() }
    }

    fn side_to_move(&self) -> Color {
        self.diagram.side_to_move
    }

    fn move_number(&self) -> u32 {
        self.diagram.move_number
    }

    fn unit_on(&self, square: Square) -> Option<(Color, Unit)> {
        self.diagram.unit_on(square)
    }

    fn is_in_check(&self) -> bool {
        false
    }

    fn move_info(&self, mv: Move) -> MoveInfo {
        let us = self.side_to_move();
        MoveInfo::of(self.army(us), mv).with_victim(self.army(!us), self.victim(mv))
    }

    fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        if self.loser().is_some() {
            return;
        }
        let us = self.side_to_move();
        let theirs = self.army(!us);
        let pawn_targets = theirs.men() | self.diagram.en_passant.into_iter().collect::<BitBoard>();
        self.army(us).for_each_move(us, self.diagram.occupied(), pawn_targets, |mv| {
            if !theirs.of(Piece::King).has(mv.to) {
                visit(mv);
            }
        });
    }

    fn play(&mut self, mv: Move) {
        let us = self.side_to_move();
        let victim = self.victim(mv);
        let is_pawn_move = self.army(us).of(Piece::Pawn).has(mv.from);
        if let Some(square) = victim {
            self.diagram.clear(!us, square);
        }
        self.diagram.armies[us as usize].play(mv);
        self.diagram.end_turn(!is_pawn_move && victim.is_none());
        if is_pawn_move {
            self.set_en_passant(attacks::between(mv.from, mv.to).next_square());
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        if let Some(loser) = self.loser() {
            return Some(Outcome::win(!loser, Ending::Annihilation));
        }
        let ours = self.army(self.side_to_move());
        let theirs = self.army(!self.side_to_move());
        let mut can_move =
            !(attacks::king(ours.king()) - ours.men() - theirs.of(Piece::King)).is_empty();
        if !can_move {
            self.for_each_move(|_| can_move = true);
        }
        if can_move { None } else { Some(Outcome::draw(Ending::Stalemate)) }
    }

    fn reversible_plies(&self) -> u32 {
        self.diagram.reversible_plies
    }

    fn key(&self) -> u64 {
        diagram::key(&self.diagram.armies, self.diagram.side_to_move, self.diagram.en_passant)
    }
}

impl FromStr for Midnight {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Self, FenError> {
        let mut position = Self { diagram: fen::read(text, false)? };
        position.diagram.validate(false)?;
        if position.diagram.occupied().len() == 2 {
            return Err(ImpossiblePosition::BothAnnihilated.into());
        }
        position.set_en_passant(position.diagram.en_passant);
        Ok(position)
    }
}

impl fmt::Display for Midnight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagram.fmt(f)
    }
}
