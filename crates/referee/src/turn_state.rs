//! What has been said in one turn, and which attempts still make sense after it.
//!
//! All of it is known to the mover. The referee and the player's [`View`](crate::View) keep a copy
//! each, so they cannot disagree about `nonsense`, and `nonsense` cannot leak a hidden man.

use kriegbench_board::{Army, BitBoard, Color, Move, Piece, Rank, attacks};

use crate::move_set::GroupWriter;
use crate::{Announcement, Any, MoveSet, PawnCaptures, RuleSet, Tries};

const PROMOTIONS: [Piece; 4] = [Piece::Queen, Piece::Rook, Piece::Bishop, Piece::Knight];

#[derive(Clone, Debug)]
pub(crate) struct TurnState {
    pub(crate) side: Color,
    pub(crate) refused: Vec<Move>,
    /// The targets of `refused`, which spare most searches of it.
    refused_targets: BitBoard,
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
            refused_targets: BitBoard::EMPTY,
            may_ask: rules.has_any(),
            owes_pawn_capture: false,
            may_capture_from: BitBoard::FULL,
        }
    }

    /// Starts the other side's turn, after a legal move.
    #[inline(always)]
    pub(crate) fn hear_move(&mut self, rules: &RuleSet, announcement: &Announcement) {
        self.side = !self.side;
        self.refused.clear();
        self.refused_targets = BitBoard::EMPTY;
        self.may_ask = rules.has_any();
        self.owes_pawn_capture = false;
        self.may_capture_from = match announcement.tries {
            Some(Tries::Pawns(pawns)) => pawns,
            None if rules.has_tries() => BitBoard::EMPTY,
            _ => BitBoard::FULL,
        };
    }

    /// Takes in `illegal`. Only the mover knows the `refused` move.
    #[inline(always)]
    pub(crate) fn hear_illegal(&mut self, rules: &RuleSet, refused: Option<Move>) {
        if let Some(mv) = refused {
            self.refused.push(mv);
            self.refused_targets |= mv.to.bitboard();
        }
        self.owes_pawn_capture &= rules.pawn_captures == PawnCaptures::AskThenCapture;
    }

    pub(crate) fn hear_any(&mut self, any: Any) {
        self.may_ask = false;
        self.owes_pawn_capture = any == Any::Yes;
        if any != Any::Yes {
            self.may_capture_from = BitBoard::EMPTY;
        }
    }

    /// Whether the side on turn owes a pawn capture, and `mv` is no attempt at one.
    #[inline(always)]
    pub(crate) fn evades_pawn_capture(&self, army: &Army, mv: Move) -> bool {
        self.owes_pawn_capture && !is_pawn_capture(army, mv)
    }

    /// Whether `mv` is not `nonsense`, which is whether [`Self::list_moves`] lists it.
    #[inline(always)]
    pub(crate) fn is_sensible(&self, army: &Army, mv: Move) -> bool {
        let Some(piece) = army.piece_on(mv.from) else { return false };
        let was_refused = self.refused_targets.has(mv.to) && self.refused.contains(&mv);
        if was_refused || self.evades_pawn_capture(army, mv) {
            return false;
        }
        if !self.may_capture_from.has(mv.from) && is_pawn_capture(army, mv) {
            return false;
        }
        let men = army.men();
        if men.has(mv.to) || !attacks::has_path(piece, self.side, mv.from, mv.to, men) {
            return army.castling(mv).is_some_and(|castling| castling.to_move() == mv);
        }
        let promoting = army.of(Piece::Pawn) & Rank::Seventh.relative_to(self.side).bitboard();
        match mv.promotion {
            Some(promotion) => promoting.has(mv.from) && PROMOTIONS.contains(&promotion),
            None => !promoting.has(mv.from),
        }
    }

    /// Fills `moves` with the sensible moves of the side on turn, whose men are `army`.
    #[inline(never)]
    pub(crate) fn list_moves(&self, army: &Army, moves: &mut MoveSet) {
        moves.refill(|writer| {
            // Each colour gets code of its own, with the direction of its pawns built in.
            match self.side {
                Color::White => self.list_pawn_moves(army, Color::White, writer),
                Color::Black => self.list_pawn_moves(army, Color::Black, writer),
            }
            if !self.owes_pawn_capture {
                list_piece_moves(army, writer);
            }
        });
        for &mv in &self.refused {
            moves.remove(mv);
        }
    }

    #[inline(always)]
    fn list_pawn_moves(&self, army: &Army, side: Color, writer: &mut GroupWriter<'_>) {
        let free = !army.men();
        let free_to_push = if self.owes_pawn_capture { BitBoard::EMPTY } else { free };
        let third_rank = Rank::Third.relative_to(side).bitboard();
        let seventh_rank = Rank::Seventh.relative_to(side).bitboard();
        for from in army.of(Piece::Pawn) {
            let single_push = attacks::forward(from.bitboard(), side) & free_to_push;
            let double_push = attacks::forward(single_push & third_rank, side) & free;
            let mut targets = single_push | double_push;
            if self.may_capture_from.has(from) {
                targets |= attacks::pawn(from, side) & free;
            }
            if seventh_rank.has(from) {
                for promotion in PROMOTIONS {
                    writer.push(from, Some(promotion), targets);
                }
            } else {
                writer.push(from, None, targets);
            }
        }
    }
}

/// Each kind has a loop of its own, so that there is no branch on the kind.
#[inline(always)]
fn list_piece_moves(army: &Army, writer: &mut GroupWriter<'_>) {
    let men = army.men();
    for from in army.of(Piece::Knight) {
        writer.push(from, None, attacks::knight(from) - men);
    }
    for from in army.of(Piece::Bishop) {
        writer.push(from, None, attacks::bishop(from, men) - men);
    }
    for from in army.of(Piece::Rook) {
        writer.push(from, None, attacks::compact_rook(from, men) - men);
    }
    for from in army.of(Piece::Queen) {
        let targets = attacks::bishop(from, men) | attacks::compact_rook(from, men);
        writer.push(from, None, targets - men);
    }
    for from in army.of(Piece::King) {
        let mut targets = attacks::king(from) - men;
        if !army.castling_rooks().is_empty() {
            targets |= castling_targets(army);
        }
        writer.push(from, None, targets);
    }
}

#[inline]
pub(crate) fn is_pawn_capture(army: &Army, mv: Move) -> bool {
    army.of(Piece::Pawn).has(mv.from) && mv.from.file() != mv.to.file()
}

#[inline(never)]
fn castling_targets(army: &Army) -> BitBoard {
    army.castlings().map(|castling| castling.to_move().to).collect()
}
