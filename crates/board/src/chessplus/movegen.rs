//! The legal moves of Chessplus.

use super::{Chessplus, ChessplusMove};
use crate::army::promotions;
use crate::{BitBoard, Move, Piece, Rank, Rules, Square, Unit, attacks};

impl Chessplus {
    /// Visits the moves to `wanted` that the men can make, whatever becomes of their king.
    pub(super) fn for_each_try(&self, wanted: BitBoard, mut visit: impl FnMut(ChessplusMove)) {
        let us = self.side_to_move();
        let (ours, partners) = (self.army(us), self.partners(us));
        let hosts = ours.men() - partners.men() - ours.of(Piece::King);
        let far_rank = Rank::Eighth.relative_to(us).bitboard();
        for from in ours.men() {
            let Some(unit) = self.0.unit_of(us, from) else { continue };
            let lone_men = unit.men().take(if unit.partner == Some(unit.piece) { 1 } else { 2 });
            let mut joint_reach = BitBoard::EMPTY;
            for piece in lone_men {
                let hosts = if piece == Piece::King { BitBoard::EMPTY } else { hosts };
                let reach = self.reach(piece, from, hosts) & wanted;
                joint_reach |= reach - hosts;
                for to in reach {
                    let choices = promotions(piece, us, to);
                    // A pawn that merges onto the far rank has no choice: the pair is one queen.
                    for &promotion in if hosts.has(to) { &choices[..1] } else { choices } {
                        visit(ChessplusMove {
                            mv: Move { from, to, promotion },
                            split: unit.partner.map(|_| piece),
                        });
                    }
                }
            }
            for to in if unit.partner.is_some() { joint_reach } else { BitBoard::EMPTY } {
                let promotion = (unit.has(Piece::Pawn) && far_rank.has(to)).then_some(Piece::Queen);
                visit(ChessplusMove { mv: Move { from, to, promotion }, split: None });
            }
        }
        for castling in ours.castlings() {
            let blockers = self.0.occupied() - castling.king.bitboard() - castling.rook.bitboard();
            let is_safe = |square| self.attackers(!us, square, blockers).is_empty();
            if castling.must_be_empty().is_disjoint(blockers)
                && castling.must_be_safe().iter().all(is_safe)
            {
                visit(ChessplusMove { mv: castling.to_move(), split: None });
            }
        }
    }

    /// Where one man can go from `from`. It may merge onto `hosts`.
    fn reach(&self, piece: Piece, from: Square, hosts: BitBoard) -> BitBoard {
        let (us, occupied) = (self.side_to_move(), self.0.occupied());
        let theirs = self.army(!us).men();
        if piece != Piece::Pawn {
            return attacks::of(piece, us, from, occupied) & (!occupied | theirs | hosts);
        }
        let step = attacks::forward(from.bitboard(), us);
        let leap = attacks::forward((step - occupied) & Rank::Third.relative_to(us).bitboard(), us);
        let prey = theirs | self.0.en_passant.into_iter().collect::<BitBoard>();
        ((step | leap) & (!occupied | hosts)) | (attacks::pawn(from, us) & prey)
    }

    /// Whether a try leaves the mover's king out of check.
    pub(super) fn is_safe(&self, mv: ChessplusMove, is_in_check: bool) -> bool {
        let us = self.side_to_move();
        let king = self.army(us).king();
        let lines = attacks::orthogonals(king) | attacks::diagonals(king) | king.bitboard();
        if !is_in_check && !lines.has(mv.mv.from) && self.0.en_passant != Some(mv.mv.to) {
            return true;
        }
        let mut next = *self;
        next.move_men(&self.move_info(mv));
        next.attackers(!us, next.army(us).king(), next.0.occupied()).is_empty()
    }

    /// What `mv` moves: the whole unit on its square, or the man that splits off.
    pub(super) fn mover(&self, mv: ChessplusMove) -> Unit {
        let whole = self.0.unit_of(self.side_to_move(), mv.mv.from);
        mv.split.map(Unit::lone).or(whole).unwrap_or(Unit::lone(Piece::Pawn))
    }
}
