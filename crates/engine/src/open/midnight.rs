//! Midnight, as the search sees it.

use kriegbench_board::{Army, BitBoard, Color, Midnight, Move, Piece, Rules, attacks};

use super::Searchable;
use super::evaluation::{centrality, distance};

/// Any one man keeps a game alive, so pawns count for more than in chess.
const MATERIAL: [i32; 5] = [130, 300, 330, 520, 950];
const PAWN_STEP: i32 = 9;
/// The king cannot be taken, so it is the best hunter: this is for each step nearer to its prey.
const KING_STEP: i32 = 14;
const ATTACKED_SQUARE: i32 = 2;
const CENTRE_STEP: i32 = 3;

fn side(color: Color, ours: &Army, theirs: &Army) -> i32 {
    let (blockers, mut covered, mut score) = (ours.men() | theirs.men(), BitBoard::EMPTY, 0);
    for (piece, worth) in Piece::ALL.into_iter().zip(MATERIAL) {
        for square in ours.of(piece) {
            covered |= attacks::of(piece, color, square, blockers);
            let advance = square.rank().relative_to(color) as i32;
            score += worth
                + if piece == Piece::Pawn {
                    PAWN_STEP * advance
                } else {
                    CENTRE_STEP * centrality(square)
                };
        }
    }
    let prey = (theirs.men() - theirs.of(Piece::King)).iter();
    let nearest = prey.map(|square| distance(ours.king(), square)).min().unwrap_or(0);
    score + ATTACKED_SQUARE * covered.len() as i32 - KING_STEP * nearest
}

impl Searchable for Midnight {
    fn evaluate(&self) -> i32 {
        let us = self.side_to_move();
        let (ours, theirs) = (self.army(us), self.army(!us));
        let lead = side(us, ours, theirs) - side(!us, theirs, ours);
        // A lead grows as the board empties, and fades as the fifty-move rule nears.
        let men = (ours.men() | theirs.men()).len() as i32;
        lead * (96 - men) / 64 * (300 - self.reversible_plies().min(100) as i32) / 300
    }

    /// One capture and one recapture, which a king need not fear.
    fn exchange(&self, mv: Move) -> i32 {
        let (us, facts) = (self.side_to_move(), self.facts(mv));
        let (ours, theirs) = (self.army(us), self.army(!us));
        let blockers = (ours.men() | theirs.men()) - mv.from.bitboard();
        let is_lost = mv.from != ours.king() && !theirs.attackers(!us, mv.to, blockers).is_empty();
        facts.victim + if is_lost { -facts.mover } else { facts.promotion }
    }
}
