//! What has been said in one turn, and which attempts still make sense after it.
//!
//! All of it is known to the mover. The referee and the player's [`View`](crate::View) keep a copy
//! each, so they cannot disagree about `nonsense`, and `nonsense` cannot leak a hidden man.

use kriegbench_board::{Army, BitBoard, Color, Move, Piece, Rank, Square, attacks};

use crate::{Answer, Any, Attempt, PawnCaptures, RuleSet, Tries};

#[derive(Clone, Debug)]
pub(crate) struct TurnState {
    pub(crate) side: Color,
    pub(crate) refused: Vec<Move>,
    pub(crate) may_ask: bool,
    pub(crate) owes_pawn_capture: bool,
    /// A pawn outside these squares is known to have no capture.
    pub(crate) may_capture_from: BitBoard,
}

impl TurnState {
    pub(crate) fn first(rules: &RuleSet, side: Color) -> Self {
        Self {
            side,
            refused: Vec::with_capacity(64),
            may_ask: rules.has_any(),
            owes_pawn_capture: false,
            may_capture_from: BitBoard::FULL,
        }
    }

    /// Takes in an answer to the side on turn. A listener that is not the mover has no attempt.
    #[inline]
    pub(crate) fn hear(&mut self, rules: &RuleSet, attempt: Option<Attempt>, answer: &Answer) {
        match answer {
            Answer::Moved(announcement) => {
                self.side = !self.side;
                self.refused.clear();
                self.may_ask = rules.has_any();
                self.owes_pawn_capture = false;
                self.may_capture_from = match announcement.tries {
                    Some(Tries::Pawns(pawns)) => pawns,
                    None if rules.has_tries() => BitBoard::EMPTY,
                    _ => BitBoard::FULL,
                };
            }
            Answer::Illegal => {
                if let Some(Attempt::Move(mv)) = attempt {
                    self.refused.push(mv);
                }
                self.owes_pawn_capture &= rules.pawn_captures == PawnCaptures::AskThenCapture;
            }
            Answer::Any(any) => {
                self.may_ask = false;
                self.owes_pawn_capture = *any == Any::Yes;
                if *any != Any::Yes {
                    self.may_capture_from = BitBoard::EMPTY;
                }
            }
            Answer::Nonsense => {}
        }
    }

    #[inline]
    pub(crate) fn is_sensible(&self, army: &Army, attempt: Attempt) -> bool {
        let Attempt::Move(mv) = attempt else { return attempt == Attempt::Any && self.may_ask };
        let Some(piece) = army.piece_on(mv.from) else { return false };
        self.targets(army, piece, mv.from).has(mv.to)
            && self.promotions(piece, mv.from).contains(&mv.promotion)
            && !self.refused.contains(&mv)
    }

    /// Where it makes sense to send a man, refusals aside.
    #[inline(always)]
    pub(crate) fn targets(&self, army: &Army, piece: Piece, from: Square) -> BitBoard {
        let men = army.men();
        let pawn_captures = if piece == Piece::Pawn && self.may_capture_from.has(from) {
            attacks::pawn(from, self.side) - men
        } else {
            BitBoard::EMPTY
        };
        match piece {
            _ if self.owes_pawn_capture => pawn_captures,
            Piece::Pawn => pawn_captures | attacks::pawn_pushes(from, self.side, men),
            Piece::King => {
                let castlings: BitBoard =
                    army.castlings().map(|castling| castling.to_move().to).collect();
                (attacks::king(from) - men) | castlings
            }
            _ => attacks::of(piece, self.side, from, men) - men,
        }
    }

    /// The promotion suffixes that a move of this man can have.
    #[inline(always)]
    pub(crate) fn promotions(&self, piece: Piece, from: Square) -> &'static [Option<Piece>] {
        if piece == Piece::Pawn && from.rank() == Rank::Seventh.relative_to(self.side) {
            &[Some(Piece::Queen), Some(Piece::Rook), Some(Piece::Bishop), Some(Piece::Knight)]
        } else {
            &[None]
        }
    }
}
