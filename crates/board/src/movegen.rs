//! The legal moves of orthodox chess.

use std::ops::ControlFlow;

use crate::{BitBoard, Castling, Move, Piece, Position, Rank, Rules, Square, attacks};

const PROMOTIONS: [Piece; 4] = [Piece::Queen, Piece::Rook, Piece::Bishop, Piece::Knight];

impl Position {
    /// Whether `mv` is legal. It may be any move at all.
    #[inline]
    pub fn is_legal(&self, mv: Move) -> bool {
        let us = self.side_to_move();
        let army = self.army(us);
        let Some(piece) = army.piece_on(mv.from) else { return false };
        let promotes = piece == Piece::Pawn && mv.to.rank() == Rank::Eighth.relative_to(us);
        if mv.promotion.map_or(promotes, |piece| !promotes || !PROMOTIONS.contains(&piece)) {
            return false;
        }
        if let Some(castling) = army.castling(mv) {
            return castling.to_move() == mv && self.can_castle(castling);
        }
        let is_en_passant = piece == Piece::Pawn && self.en_passant() == Some(mv.to);
        if is_en_passant {
            return self.en_passant_capturers().has(mv.from);
        }
        let king = if piece == Piece::King { mv.to } else { army.king() };
        self.reach(piece, mv.from).has(mv.to) && self.is_safe_after(king, mv.from, mv.to, mv.to)
    }

    /// Whether the side to move has any legal move.
    #[inline]
    pub fn has_legal_move(&self) -> bool {
        // Nearly always the king's first free neighbour settles it, at far less cost.
        let king = self.army(self.side_to_move()).king();
        let step = self.reach(Piece::King, king).next_square();
        if step.is_some_and(|to| self.is_safe_after(to, king, to, to)) {
            return true;
        }
        self.generate(BitBoard::FULL, |_, _, targets| {
            if targets.is_empty() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
        .is_break()
    }

    /// Visits the legal moves that land on `mask`.
    #[inline]
    pub fn for_each_move_to(&self, mask: BitBoard, mut visit: impl FnMut(Move)) {
        let promoting = Rank::Seventh.relative_to(self.side_to_move());
        let _ = self.generate(mask, |piece, from, targets| {
            for to in targets {
                if piece == Piece::Pawn && from.rank() == promoting {
                    for piece in PROMOTIONS {
                        visit(Move { from, to, promotion: Some(piece) });
                    }
                } else {
                    visit(Move { from, to, promotion: None });
                }
            }
            ControlFlow::Continue(())
        });
    }

    /// The legal pawn captures, as origin and target. One that promotes comes once.
    #[inline]
    pub fn pawn_captures(&self) -> impl Iterator<Item = (Square, Square)> {
        let us = self.side_to_move();
        let (ours, victims) = (self.army(us), self.army(!us).men());
        let ordinary = (attacks::of_pawns(victims, !us) & ours.of(Piece::Pawn))
            .iter()
            .flat_map(move |from| {
                (attacks::pawn(from, us) & victims).iter().map(move |to| (from, to))
            })
            .filter(|&(from, to)| self.is_safe_after(ours.king(), from, to, to));
        let en_passant =
            self.en_passant_capturers().iter().filter_map(|from| Some((from, self.en_passant()?)));
        ordinary.chain(en_passant)
    }

    #[inline]
    pub(crate) fn en_passant_capturers(&self) -> BitBoard {
        let Some(to) = self.en_passant() else { return BitBoard::EMPTY };
        let us = self.side_to_move();
        let army = self.army(us);
        (attacks::pawn(to, !us) & army.of(Piece::Pawn))
            .iter()
            .filter(|&from| {
                self.is_safe_after(army.king(), from, to, Square::new(to.file(), from.rank()))
            })
            .collect()
    }

    /// Visits each man with its legal targets within `mask`, until `visit` breaks off.
    #[inline]
    fn generate(
        &self,
        mask: BitBoard,
        mut visit: impl FnMut(Piece, Square, BitBoard) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let us = self.side_to_move();
        let army = self.army(us);
        let (king, checkers) = (army.king(), self.checkers());
        let allowed = match checkers.next_square() {
            None => mask,
            Some(checker) if checkers.0.is_power_of_two() => {
                mask & (attacks::between(king, checker) | checkers)
            }
            Some(_) => BitBoard::EMPTY,
        };
        let pinned = self.army(!us).slider_blockers(king, self.occupied());
        for piece in [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen, Piece::Pawn] {
            for from in army.of(piece) {
                let rail =
                    if pinned.has(from) { attacks::line(king, from) } else { BitBoard::FULL };
                visit(piece, from, self.reach(piece, from) & allowed & rail)?;
            }
        }
        if let Some(to) = self.en_passant() {
            for from in self.en_passant_capturers() {
                visit(Piece::Pawn, from, to.bitboard() & mask)?;
            }
        }
        for to in self.reach(Piece::King, king) & mask {
            if self.is_safe_after(to, king, to, to) {
                visit(Piece::King, king, to.bitboard())?;
            }
        }
        for castling in army.castlings() {
            if self.can_castle(castling) {
                visit(Piece::King, king, castling.to_move().to.bitboard() & mask)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Where a man could go if checks did not matter, castling and en passant aside.
    #[inline(always)]
    fn reach(&self, piece: Piece, from: Square) -> BitBoard {
        let us = self.side_to_move();
        if piece == Piece::Pawn {
            attacks::pawn_pushes(from, us, self.occupied())
                | (attacks::pawn(from, us) & self.army(!us).men())
        } else {
            attacks::of(piece, us, from, self.occupied()) - self.army(us).men()
        }
    }

    /// Whether `king` is unattacked once a man has gone `from` `to` and taken any man on `victim`.
    #[inline(always)]
    fn is_safe_after(&self, king: Square, from: Square, to: Square, victim: Square) -> bool {
        let them = !self.side_to_move();
        let blockers = (self.occupied() - from.bitboard() - victim.bitboard()) | to.bitboard();
        self.army(them).attackers(them, king, blockers).is_subset(victim.bitboard())
    }

    fn can_castle(&self, castling: Castling) -> bool {
        let them = !self.side_to_move();
        let blockers = self.occupied() - castling.king.bitboard() - castling.rook.bitboard();
        let is_safe = |square| self.army(them).attackers(them, square, blockers).is_empty();
        castling.must_be_empty().is_disjoint(blockers)
            && castling.must_be_safe().iter().all(is_safe)
    }
}
