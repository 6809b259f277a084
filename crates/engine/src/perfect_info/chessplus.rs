//! Chessplus, as the search sees it.

use kriegbench_board::{Chessplus, ChessplusMove, Color, Piece, Rules};

use super::{Searchable, evaluation};

/// A little less than the man counts alone: a merged piece is lost in one capture.
const PARTNER_VALUE: [i32; 5] = [85, 300, 300, 470, 900];

impl Searchable for Chessplus {
    /// One man of each square is evaluated as in orthodox chess. Where two have merged, the other
    /// is its partner, and counts as material alone.
    fn evaluate(&self) -> i32 {
        let partners = |color| -> i32 {
            Piece::ALL
                .iter()
                .zip(PARTNER_VALUE)
                .map(|(&piece, value)| value * self.partners(color).of(piece).len() as i32)
                .sum()
        };
        let us = self.side_to_move();
        evaluation::evaluate(Color::ALL.map(|color| self.army(color)), self) + partners(us)
            - partners(!us)
    }

    /// One capture and one recapture.
    fn see(&self, mv: ChessplusMove) -> i32 {
        let us = self.side_to_move();
        let facts = self.facts(mv);
        let blockers = (self.army(us).men() | self.army(!us).men()) - facts.from.bitboard();
        let is_defended = !self.attackers(!us, facts.to, blockers).is_empty();
        facts.victim + if is_defended { -facts.mover } else { facts.promotion }
    }
}
