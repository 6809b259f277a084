//! What a player knows for certain without reasoning: its own men, and what it may attempt.

use kriegbench_board::{Army, Color, Move, Piece, Rules, Square, attacks};

use crate::turn_state::TurnState;
use crate::{Answer, Attempt, Capture, MoveSet, RuleSet, Setup, Whose};

/// A player's own half of the board, kept up to date from the answers.
///
/// ```
/// use kriegbench_board::{Color, DrawRules, Position, Rules};
/// use kriegbench_referee::{RuleSet, Setup, View};
///
/// let start = Position::start();
/// let setup = Setup::new(Color::White, RuleSet::STANDARD, DrawRules::KRIEGSPIEL, start, 1);
/// assert_eq!(View::new(&setup).moves().len(), 20 + 14); // Pawns may try either diagonal.
/// ```
#[derive(Clone, Debug)]
pub struct View {
    side: Color,
    rules: RuleSet,
    army: Army,
    turn: TurnState,
    moves: MoveSet,
}

impl View {
    /// The view at the start of a game.
    pub fn new(setup: &Setup) -> Self {
        let mut view = Self {
            side: setup.side,
            rules: setup.rules,
            army: *setup.start.army(setup.side),
            turn: TurnState::first(&setup.rules, setup.start.side_to_move()),
            moves: MoveSet::default(),
        };
        view.list_moves();
        view
    }

    /// The player's colour.
    #[inline]
    pub fn side(&self) -> Color {
        self.side
    }

    /// The player's men.
    #[inline]
    pub fn army(&self) -> &Army {
        &self.army
    }

    /// The moves that are not `nonsense`. Empty on the opponent's turn.
    #[inline]
    pub fn moves(&self) -> &MoveSet {
        &self.moves
    }

    /// The player's moves that were refused this turn.
    #[inline]
    pub fn refused(&self) -> &[Move] {
        &self.turn.refused
    }

    /// Whether the side on turn may ask `any`.
    #[inline]
    pub fn may_ask(&self) -> bool {
        self.turn.may_ask
    }

    /// Whether the side on turn must attempt a pawn capture.
    #[inline]
    pub fn owes_pawn_capture(&self) -> bool {
        self.turn.owes_pawn_capture
    }

    /// The square of the player's man that the opponent took with `capture`.
    #[inline]
    pub fn lost_man(&self, capture: Capture) -> Square {
        // No man on the announced square: a pawn that had just passed it was taken en passant.
        let ahead = attacks::forward(capture.square.bitboard() - self.army.men(), self.side);
        ahead.next_square().unwrap_or(capture.square)
    }

    /// Takes in an answer.
    #[inline]
    pub fn hear(&mut self, whose: Whose, answer: &Answer) {
        let attempt = match whose {
            Whose::Own(attempt) => Some(attempt),
            Whose::Opponent => None,
        };
        let owed = self.turn.owes_pawn_capture;
        self.turn.hear(&self.rules, attempt, answer);
        match (attempt, answer) {
            (Some(Attempt::Move(mv)), Answer::Illegal) if owed == self.turn.owes_pawn_capture => {
                return self.moves.remove(mv);
            }
            (Some(Attempt::Move(mv)), Answer::Moved(_)) => self.army.play(mv),
            (None, Answer::Moved(announcement)) => {
                if let Some(capture) = announcement.capture {
                    self.army.remove(self.lost_man(capture));
                }
            }
            _ => {}
        }
        self.list_moves();
    }

    #[inline]
    fn list_moves(&mut self) {
        self.moves.clear();
        if self.turn.side != self.side {
            return;
        }
        // Spelt out, so that each kind gets code of its own, with no branch on the kind.
        self.list_moves_of(Piece::Pawn);
        self.list_moves_of(Piece::Knight);
        self.list_moves_of(Piece::Bishop);
        self.list_moves_of(Piece::Rook);
        self.list_moves_of(Piece::Queen);
        self.list_moves_of(Piece::King);
        self.turn.refused.iter().for_each(|&mv| self.moves.remove(mv));
    }

    #[inline(always)]
    fn list_moves_of(&mut self, piece: Piece) {
        for from in self.army.of(piece) {
            let targets = self.turn.targets(&self.army, piece, from);
            for &promotion in self.turn.promotions(piece, from) {
                self.moves.push(from, promotion, targets);
            }
        }
    }
}
