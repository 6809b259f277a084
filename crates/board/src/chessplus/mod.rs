//! Chessplus: chess in which a man may merge with a friendly one. `docs/reference/rules.md` has the rules.

mod movegen;

use std::fmt;
use std::str::FromStr;

use crate::diagram::{self, Diagram};
use crate::{
    Army, BitBoard, Color, Ending, FenError, ImpossiblePosition, Move, MoveInfo, Outcome, Piece,
    Position, Rules, Square, Unit, attacks, fen,
};

/// A position of Chessplus. In its FEN a merged piece is two letters in brackets.
///
/// ```
/// use kriegbench_board::{Chessplus, Rules};
///
/// let mut position = Chessplus::start();
/// position.play(position.find_move("c1b2").expect("the bishop joins the pawn"));
/// assert!(position.to_string().contains("/P(BP)PPPPPP/RN1QKBNR "));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chessplus {
    diagram: Diagram,
}

/// A move in UCI form, with `/` and a letter after it where that man leaves its partner: `b2c3/b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChessplusMove {
    mv: Move,
    split: Option<Piece>,
}

impl Chessplus {
    /// One side's lone men, and the first man of each of its merged pieces.
    #[inline]
    pub fn army(&self, color: Color) -> &Army {
        &self.diagram.armies[color as usize]
    }

    /// The second man of each of one side's merged pieces.
    #[inline]
    pub fn partners(&self, color: Color) -> &Army {
        &self.diagram.partners[color as usize]
    }

    /// The squares from which `color` attacks `target`.
    #[inline]
    pub fn attackers(&self, color: Color, target: Square, blockers: BitBoard) -> BitBoard {
        self.army(color).attackers(color, target, blockers)
            | self.partners(color).attackers(color, target, blockers)
    }

    /// The squares from which the side to move is checked.
    #[inline]
    pub fn checkers(&self) -> BitBoard {
        let us = self.side_to_move();
        self.attackers(!us, self.army(us).king(), self.diagram.occupied())
    }

    /// The square onto which a pawn can capture en passant.
    pub fn en_passant(&self) -> Option<Square> {
        self.diagram.en_passant
    }

    fn move_men(&mut self, info: &MoveInfo) {
        let us = self.side_to_move();
        if let Some(castling) = info.castling {
            let rook = self.diagram.unit_of(us, castling.rook).unwrap_or(Unit::lone(Piece::Rook));
            self.diagram.clear(us, castling.king);
            self.diagram.clear(us, castling.rook);
            self.diagram.put(us, info.unit, info.to);
            self.diagram.put(us, rook, castling.rook_target());
            return;
        }
        if let Some((square, _)) = info.victim {
            self.diagram.clear(!us, square);
        }
        let left_behind = match self.diagram.unit_of(us, info.from) {
            Some(unit) if info.splits && unit.piece == info.unit.piece => unit.partner,
            Some(unit) if info.splits => Some(unit.piece),
            _ => None,
        };
        self.replace(info.from, left_behind.map(Unit::lone));
        let arrived = if let Some(promotion) = info.promotion {
            Unit::lone(promotion)
        } else if let Some(host) = self.diagram.unit_of(us, info.to) {
            Unit::merged(host.piece, info.unit.piece)
        } else {
            info.unit
        };
        self.replace(info.to, Some(arrived));
    }

    /// A castling right lasts as long as a rook stays on its square.
    fn replace(&mut self, square: Square, unit: Option<Unit>) {
        let us = self.side_to_move();
        let had_right = self.army(us).castling_rooks().has(square);
        self.diagram.clear(us, square);
        if let Some(unit) = unit {
            self.diagram.put(us, unit, square);
            if had_right && unit.has(Piece::Rook) {
                self.diagram.armies[us as usize].allow_castling(square);
            }
        }
    }

    /// Keeps the square only if the capture is legal, so that equal positions compare equal.
    fn set_en_passant(&mut self, passed: Option<Square>) {
        self.diagram.en_passant = passed;
        let Some(square) = passed else { return };
        let mut has_capture = false;
        self.for_each_move_near(square.bitboard(), |mv| {
            has_capture |= self.move_info(mv).victim.is_some()
        });
        if !has_capture {
            self.diagram.en_passant = None;
        }
    }
}

impl Rules for Chessplus {
    type Move = ChessplusMove;

    const MERGES: bool = true;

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
        !self.checkers().is_empty()
    }

    fn move_info(&self, mv: ChessplusMove) -> MoveInfo {
        let us = self.side_to_move();
        let unit = self.mover(mv);
        let Move { from, to, .. } = mv.mv;
        let is_en_passant = self.diagram.en_passant == Some(to)
            && unit.has(Piece::Pawn)
            && attacks::pawn(from, us).has(to);
        let victim_square = if is_en_passant { Square::new(to.file(), from.rank()) } else { to };
        MoveInfo {
            unit,
            victim: self.diagram.unit_of(!us, victim_square).map(|victim| (victim_square, victim)),
            splits: mv.split.is_some(),
            merges: unit.piece != Piece::King && self.army(us).men().has(to),
            ..MoveInfo::of(self.army(us), mv.mv)
        }
    }

    fn for_each_move(&self, visit: impl FnMut(ChessplusMove)) {
        self.for_each_move_near(BitBoard::FULL, visit);
    }

    fn for_each_move_near(&self, targets: BitBoard, mut visit: impl FnMut(ChessplusMove)) {
        let is_in_check = self.is_in_check();
        self.for_each_pseudo_legal_move(targets, |mv| {
            if self.is_safe(mv, is_in_check) {
                visit(mv);
            }
        });
    }

    fn play(&mut self, mv: ChessplusMove) {
        let us = self.side_to_move();
        let info = self.move_info(mv);
        self.move_men(&info);
        // Pawns come last in a unit, so these two are true only of pawns with no other man.
        let is_pawn_move = info.unit.piece == Piece::Pawn;
        let allows_en_passant = is_pawn_move && self.army(us).of(Piece::Pawn).has(info.to);
        self.diagram.end_turn(!is_pawn_move && info.victim.is_none() && info.promotion.is_none());
        if allows_en_passant {
            self.set_en_passant(attacks::between(info.from, info.to).next_square());
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        let is_in_check = self.is_in_check();
        let mut can_move = false;
        self.for_each_pseudo_legal_move(BitBoard::FULL, |mv| {
            can_move = can_move || self.is_safe(mv, is_in_check)
        });
        if !can_move && is_in_check {
            Some(Outcome::win(!self.side_to_move(), Ending::Checkmate))
        } else if !can_move {
            Some(Outcome::draw(Ending::Stalemate))
        } else if self.diagram.occupied().len() == 2 {
            Some(Outcome::draw(Ending::Insufficient))
        } else {
            None
        }
    }

    fn reversible_plies(&self) -> u32 {
        self.diagram.reversible_plies
    }

    fn key(&self) -> u64 {
        let Diagram { armies, partners, side_to_move, en_passant, .. } = &self.diagram;
        diagram::mix(
            diagram::key(armies, *side_to_move, *en_passant),
            diagram::key(partners, Color::White, None),
        )
    }
}

impl FromStr for Chessplus {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Self, FenError> {
        let mut position = Self { diagram: fen::read(text, true)? };
        position.diagram.validate(true)?;
        let us = position.side_to_move();
        if !position
            .attackers(us, position.army(!us).king(), position.diagram.occupied())
            .is_empty()
        {
            return Err(ImpossiblePosition::CheckOffTurn(!us).into());
        }
        position.set_en_passant(position.diagram.en_passant);
        Ok(position)
    }
}

impl fmt::Display for Chessplus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagram.fmt(f)
    }
}

impl fmt::Display for ChessplusMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.mv.fmt(f)?;
        if let Some(piece) = self.split {
            write!(f, "/{piece}")?;
        }
        Ok(())
    }
}
