//! Midnight, as the search sees it.

use kriegbench_board::{Army, BitBoard, Color, Midnight, Move, Piece, Rules, attacks};

use super::Searchable;
use super::evaluation::{centrality, scale_by_halfmove_clock};
use crate::geometry::distance;

/// Any one man keeps a game alive, so pawns count for more than in chess.
const MATERIAL: [i32; 5] = [130, 300, 330, 520, 950];
const PAWN_STEP: i32 = 9;
/// The king cannot be taken, so it is the best attacker. This is the cost of each step between it
/// and the nearest enemy man.
const KING_STEP: i32 = 14;
const ATTACKED_SQUARE: i32 = 2;
const CENTRE_STEP: i32 = 3;
/// The score is multiplied by `(EMPTY_BOARD_SCALE - men) / FULL_BOARD_SCALE`, which is 1 with all
/// 32 men and nears 1.5 as the board empties.
const EMPTY_BOARD_SCALE: i32 = 96;
const FULL_BOARD_SCALE: i32 = EMPTY_BOARD_SCALE - 32;

fn evaluate_side(color: Color, ours: &Army, theirs: &Army) -> i32 {
    let blockers = ours.men() | theirs.men();
    let mut attacked = BitBoard::EMPTY;
    let mut score = 0;
    for (piece, value) in Piece::ALL.into_iter().zip(MATERIAL) {
        for square in ours.of(piece) {
            attacked |= attacks::of(piece, color, square, blockers);
            let advance = square.rank().relative_to(color) as i32;
            score += value
                + if piece == Piece::Pawn {
                    PAWN_STEP * advance
                } else {
                    CENTRE_STEP * centrality(square)
                };
        }
    }
    let targets = (theirs.men() - theirs.of(Piece::King)).iter();
    let nearest = targets.map(|square| distance(ours.king(), square)).min().unwrap_or(0);
    score + ATTACKED_SQUARE * attacked.len() as i32 - KING_STEP * nearest
}

impl Searchable for Midnight {
    fn evaluate(&self) -> i32 {
        let us = self.side_to_move();
        let ours = self.army(us);
        let theirs = self.army(!us);
        let lead = evaluate_side(us, ours, theirs) - evaluate_side(!us, theirs, ours);
        // A lead grows as the board empties.
        let men = (ours.men() | theirs.men()).len() as i32;
        scale_by_halfmove_clock(lead * (EMPTY_BOARD_SCALE - men) / FULL_BOARD_SCALE, self)
    }

    /// One capture and one recapture, which a king need not fear.
    fn see(&self, mv: Move) -> i32 {
        let us = self.side_to_move();
        let facts = self.facts(mv);
        let ours = self.army(us);
        let theirs = self.army(!us);
        let blockers = (ours.men() | theirs.men()) - mv.from.bitboard();
        let is_lost = mv.from != ours.king() && !theirs.attackers(!us, mv.to, blockers).is_empty();
        facts.victim + if is_lost { -facts.mover } else { facts.promotion }
    }
}
