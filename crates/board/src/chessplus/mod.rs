//! Chessplus: chess in which a man may merge with a friendly one. `docs/variants.md` has the rules.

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
pub struct Chessplus(Diagram);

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
        &self.0.armies[color as usize]
    }

    /// The second man of each of one side's merged pieces.
    #[inline]
    pub fn partners(&self, color: Color) -> &Army {
        &self.0.partners[color as usize]
    }

    /// The squares from which `color` attacks `target`.
    #[inline]
    pub fn attackers(&self, color: Color, target: Square, blockers: BitBoard) -> BitBoard {
        self.army(color).attackers(color, target, blockers)
            | self.partners(color).attackers(color, target, blockers)
    }

    fn move_men(&mut self, info: &MoveInfo) {
        let us = self.side_to_move();
        if let Some(castling) = info.castling {
            let rook = self.0.unit_of(us, castling.rook).unwrap_or(Unit::lone(Piece::Rook));
            self.0.clear(us, castling.king);
            self.0.clear(us, castling.rook);
            self.0.put(us, info.unit, info.to);
            return self.0.put(us, rook, castling.rook_target());
        }
        info.victim.into_iter().for_each(|(square, _)| self.0.clear(!us, square));
        let left_behind = self.0.unit_of(us, info.from).filter(|_| info.splits).and_then(|unit| {
            if unit.piece == info.unit.piece { unit.partner } else { Some(unit.piece) }
        });
        self.replace(info.from, left_behind.map(Unit::lone));
        let merged =
            self.0.unit_of(us, info.to).map(|host| Unit::merged(host.piece, info.unit.piece));
        self.replace(info.to, info.promotion.map(Unit::lone).or(merged).or(Some(info.unit)));
    }

    /// A castling right lasts as long as a rook stays on its square.
    fn replace(&mut self, square: Square, unit: Option<Unit>) {
        let us = self.side_to_move();
        let had_right = self.army(us).castling_rooks().has(square);
        self.0.clear(us, square);
        if let Some(unit) = unit {
            self.0.put(us, unit, square);
            if had_right && unit.has(Piece::Rook) {
                self.0.armies[us as usize].allow_castling(square);
            }
        }
    }

    /// Keeps the square only if the capture is legal, so that equal positions compare equal.
    fn offer_en_passant(&mut self, passed: Option<Square>) {
        self.0.en_passant = passed;
        let Some(square) = passed else { return };
        let mut is_wanted = false;
        self.for_each_move_near(square.bitboard(), |mv| {
            is_wanted |= self.move_info(mv).victim.is_some()
        });
        self.0.en_passant = passed.filter(|_| is_wanted);
    }
}

impl Rules for Chessplus {
    type Move = ChessplusMove;

    const MERGES: bool = true;

    fn start() -> Self {
        Self(Position::start().diagram())
    }

    fn side_to_move(&self) -> Color {
        self.0.side_to_move
    }

    fn move_number(&self) -> u32 {
        self.0.move_number
    }

    fn unit_on(&self, square: Square) -> Option<(Color, Unit)> {
        self.0.unit_on(square)
    }

    fn is_in_check(&self) -> bool {
        let us = self.side_to_move();
        !self.attackers(!us, self.army(us).king(), self.0.occupied()).is_empty()
    }

    fn move_info(&self, mv: ChessplusMove) -> MoveInfo {
        let (us, unit, Move { from, to, .. }) = (self.side_to_move(), self.mover(mv), mv.mv);
        let is_en_passant = self.0.en_passant == Some(to)
            && unit.has(Piece::Pawn)
            && attacks::pawn(from, us).has(to);
        let prey = if is_en_passant { Square::new(to.file(), from.rank()) } else { to };
        MoveInfo {
            unit,
            victim: self.0.unit_of(!us, prey).map(|victim| (prey, victim)),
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
        self.for_each_try(targets, |mv| {
            if self.is_safe(mv, is_in_check) {
                visit(mv);
            }
        });
    }

    fn play(&mut self, mv: ChessplusMove) {
        let (us, info) = (self.side_to_move(), self.move_info(mv));
        self.move_men(&info);
        // Pawns come last in a unit, so these two are true only of pawns with no other man.
        let is_pawn_move = info.unit.piece == Piece::Pawn;
        let is_exposed = is_pawn_move && self.army(us).of(Piece::Pawn).has(info.to);
        self.0.end_turn(!is_pawn_move && info.victim.is_none() && info.promotion.is_none());
        self.offer_en_passant(
            attacks::between(info.from, info.to).next_square().filter(|_| is_exposed),
        );
    }

    fn outcome(&self) -> Option<Outcome> {
        let (is_in_check, mut can_move) = (self.is_in_check(), false);
        self.for_each_try(BitBoard::FULL, |mv| {
            can_move = can_move || self.is_safe(mv, is_in_check)
        });
        match (can_move, is_in_check) {
            (true, _) => {
                (self.0.occupied().len() == 2).then_some(Outcome::draw(Ending::Insufficient))
            }
            (false, true) => Some(Outcome::win(!self.side_to_move(), Ending::Checkmate)),
            (false, false) => Some(Outcome::draw(Ending::Stalemate)),
        }
    }

    fn reversible_plies(&self) -> u32 {
        self.0.reversible_plies
    }

    fn key(&self) -> u64 {
        let Diagram { armies, partners, side_to_move, en_passant, .. } = &self.0;
        diagram::mix(
            diagram::key(armies, *side_to_move, *en_passant),
            diagram::key(partners, Color::White, None),
        )
    }
}

impl FromStr for Chessplus {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Self, FenError> {
        let mut position = Self(fen::read(text, true)?);
        position.0.validate(true)?;
        let us = position.side_to_move();
        if !position.attackers(us, position.army(!us).king(), position.0.occupied()).is_empty() {
            return Err(ImpossiblePosition::CheckOffTurn(!us).into());
        }
        position.offer_en_passant(position.0.en_passant);
        Ok(position)
    }
}

impl fmt::Display for Chessplus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for ChessplusMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.mv.fmt(f)?;
        self.split.map_or(Ok(()), |piece| write!(f, "/{piece}"))
    }
}
