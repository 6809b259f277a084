//! The legal moves of Chessplus.

use super::{Chessplus, ChessplusMove};
use crate::army::promotions;
use crate::{BitBoard, Move, Piece, Rank, Rules, Square, Unit, attacks};

impl Chessplus {
    /// Visits the moves to `mask` that the men can make, whatever becomes of their king.
    pub(super) fn for_each_pseudo_legal_move(
        &self,
        mask: BitBoard,
        mut visit: impl FnMut(ChessplusMove),
    ) {
        let us = self.side_to_move();
        let ours = self.army(us);
        let partners = self.partners(us);
        let hosts = ours.men() - partners.men() - ours.of(Piece::King);
        let last_rank = Rank::Eighth.relative_to(us).bitboard();
        for from in ours.men() {
            let Some(unit) = self.diagram.unit_of(us, from) else { continue };
            let lone_men = unit.men().take(if unit.partner == Some(unit.piece) { 1 } else { 2 });
            let mut joint_targets = BitBoard::EMPTY;
            for piece in lone_men {
                let hosts = if piece == Piece::King { BitBoard::EMPTY } else { hosts };
                let targets = self.pseudo_legal_targets(piece, from, hosts) & mask;
                joint_targets |= targets - hosts;
                for to in targets {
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
            if unit.partner.is_none() {
                continue;
            }
            for to in joint_targets {
                let promotes = unit.has(Piece::Pawn) && last_rank.has(to);
                let promotion = if promotes { Some(Piece::Queen) } else { None };
                visit(ChessplusMove { mv: Move { from, to, promotion }, split: None });
            }
        }
        for castling in ours.castlings() {
            let blockers =
                self.diagram.occupied() - castling.king.bitboard() - castling.rook.bitboard();
            let is_safe = |square| self.attackers(!us, square, blockers).is_empty();
            if castling.must_be_empty().is_disjoint(blockers)
                && castling.must_be_safe().iter().all(is_safe)
            {
                visit(ChessplusMove { mv: castling.to_move(), split: None });
            }
        }
    }

    /// Where one man can go from `from`. It may merge onto `hosts`.
    fn pseudo_legal_targets(&self, piece: Piece, from: Square, hosts: BitBoard) -> BitBoard {
        let us = self.side_to_move();
        let occupied = self.diagram.occupied();
        let theirs = self.army(!us).men();
        if piece != Piece::Pawn {
            return attacks::of(piece, us, from, occupied) & (!occupied | theirs | hosts);
        }
        let single_push = attacks::forward(from.bitboard(), us);
        let double_push =
            attacks::forward((single_push - occupied) & Rank::Third.relative_to(us).bitboard(), us);
        let pawn_targets = theirs | self.diagram.en_passant.into_iter().collect::<BitBoard>();
        ((single_push | double_push) & (!occupied | hosts))
            | (attacks::pawn(from, us) & pawn_targets)
    }

    /// Whether a pseudo-legal move leaves the mover's king out of check.
    pub(super) fn is_safe(&self, mv: ChessplusMove, is_in_check: bool) -> bool {
        let us = self.side_to_move();
        let king = self.army(us).king();
        let lines = attacks::orthogonals(king) | attacks::diagonals(king) | king.bitboard();
        if !is_in_check && !lines.has(mv.mv.from) && self.diagram.en_passant != Some(mv.mv.to) {
            return true;
        }
        let mut next = *self;
        next.move_men(&self.move_info(mv));
        next.attackers(!us, next.army(us).king(), next.diagram.occupied()).is_empty()
    }

    /// What `mv` moves: the whole unit on its square, or the man that splits off.
    pub(super) fn mover(&self, mv: ChessplusMove) -> Unit {
        let whole = self.diagram.unit_of(self.side_to_move(), mv.mv.from);
        mv.split.map(Unit::lone).or(whole).unwrap_or(Unit::lone(Piece::Pawn))
    }
}
