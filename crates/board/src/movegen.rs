//! The legal moves of orthodox chess.

use std::hint::select_unpredictable;
use std::ops::ControlFlow;

use crate::army::is_single;
use crate::{BitBoard, Castling, Move, Piece, Position, Rank, Rules, Square, attacks};

const PROMOTIONS: [Piece; 4] = [Piece::Queen, Piece::Rook, Piece::Bishop, Piece::Knight];

impl Position {
    /// Whether `mv` is legal. It may be any move at all.
    #[inline(always)]
    pub fn is_legal(&self, mv: Move) -> bool {
        let us = self.side_to_move();
        let army = self.army(us);
        let Some(piece) = army.piece_on(mv.from) else { return false };
        if let Some(castling) = army.castling(mv) {
            return castling.to_move() == mv && self.can_castle(castling);
        }

        let promotes =
            (army.of(Piece::Pawn) & Rank::Seventh.relative_to(us).bitboard()).has(mv.from);
        let has_right_promotion = match mv.promotion {
            Some(promotion) => promotes && PROMOTIONS.contains(&promotion),
            None => !promotes,
        };
        if !has_right_promotion {
            return false;
        }
        if self.en_passant() == Some(mv.to) && self.en_passant_capturers().has(mv.from) {
            return true;
        }
        // `&` and `|` in place of `&&` and `||`: a branch on the kind of man would be mispredicted.
        let is_pawn = piece == Piece::Pawn;
        let captures = self.army(!us).men().has(mv.to);
        let is_diagonal = !(mv.from as u8 ^ mv.to as u8).is_multiple_of(8);
        let suits_target = !army.men().has(mv.to) & (!is_pawn | (is_diagonal == captures));
        if !suits_target || !attacks::has_path(piece, us, mv.from, mv.to, self.occupied()) {
            return false;
        }
        let king = select_unpredictable(piece == Piece::King, mv.to, army.king());
        self.is_safe_after(king, mv.from, mv.to, mv.to)
    }

    #[inline(always)]
    pub fn has_legal_move(&self) -> bool {
        (self.checkers().is_empty() && self.has_unpinned_step()) || self.search_for_legal_move()
    }

    /// Whether a pawn or a slider that is on no line with its king, and so cannot be pinned, can go
    /// one square. Out of check this nearly always shows a legal move, at little cost.
    #[inline(always)]
    fn has_unpinned_step(&self) -> bool {
        let us = self.side_to_move();
        let army = self.army(us);
        let king_lines = attacks::orthogonals(army.king()) | attacks::diagonals(army.king());
        let pushes = attacks::forward(army.of(Piece::Pawn) - king_lines, us);
        let rooks = army.orthogonal_sliders() - king_lines;
        let bishops = army.of(Piece::Bishop) - king_lines;
        let steps = attacks::above_and_below(rooks | attacks::beside(bishops));
        !(pushes | steps).is_subset(self.occupied())
    }

    fn search_for_legal_move(&self) -> bool {
        // The king comes first, since it is often alone or in check here.
        let king = self.army(self.side_to_move()).king();
        for to in self.pseudo_legal_targets(Piece::King, king) {
            if self.is_safe_after(to, king, to, to) {
                return true;
            }
        }
        let search = self.generate(BitBoard::FULL, |_, _, targets| {
            if targets.is_empty() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        search.is_break()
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
        let ours = self.army(us);
        let victims = self.army(!us).men();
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
        let king = army.king();
        let checkers = self.checkers();
        let allowed = match checkers.next_square() {
            None => mask,
            Some(checker) if is_single(checkers) => {
                mask & (attacks::between(king, checker) | checkers)
            }
            Some(_) => BitBoard::EMPTY,
        };
        let pinned = self.army(!us).slider_blockers(king, self.occupied());
        for piece in [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen, Piece::Pawn] {
            for from in army.of(piece) {
                let pin_ray =
                    if pinned.has(from) { attacks::line(king, from) } else { BitBoard::FULL };
                visit(piece, from, self.pseudo_legal_targets(piece, from) & allowed & pin_ray)?;
            }
        }
        if let Some(to) = self.en_passant() {
            for from in self.en_passant_capturers() {
                visit(Piece::Pawn, from, to.bitboard() & mask)?;
            }
        }
        for to in self.pseudo_legal_targets(Piece::King, king) & mask {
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
    fn pseudo_legal_targets(&self, piece: Piece, from: Square) -> BitBoard {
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
