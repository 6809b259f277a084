//! What a player knows for certain without reasoning: its own men, and what it may attempt.

use kriegbench_board::{Army, Color, Move, Piece, Rules, Square, attacks};

use crate::turn_state::{TurnState, is_pawn_capture};
use crate::{Announcement, Answer, Attempt, Capture, MoveSet, RuleSet, Setup, Whose, nonsense};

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

    #[inline]
    pub fn side(&self) -> Color {
        self.side
    }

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

    /// Whether `attempt` would not be `nonsense` now.
    pub fn makes_sense(&self, attempt: Attempt) -> bool {
        match attempt {
            Attempt::Move(wanted) => self.moves().iter().any(|mv| mv == wanted),
            Attempt::Any => self.may_ask(),
            Attempt::Unreadable => false,
        }
    }

    /// Every attempt that would not be `nonsense` now.
    pub fn candidates(&self) -> impl Iterator<Item = Attempt> {
        let question = (self.is_on_turn() && self.may_ask()).then_some(Attempt::Any);
        self.moves.iter().map(Attempt::Move).chain(question)
    }

    pub fn is_on_turn(&self) -> bool {
        self.turn.side == self.side
    }

    /// Why `attempt` would be `nonsense` now, if it would.
    pub fn why_nonsense(&self, attempt: Attempt) -> Option<String> {
        if !self.is_on_turn() {
            return Some("it is the opponent's turn".to_owned());
        }
        nonsense::reason(&self.rules, &self.turn, &self.army, attempt)
    }

    /// As [`Self::hear`], for an answer that may come from no referee.
    ///
    /// # Errors
    /// With the reason, if the player's own men show that it cannot be. Nothing has changed then.
    pub fn try_hear(&mut self, whose: Whose, answer: &Answer) -> Result<(), String> {
        match whose {
            Whose::Own(attempt) => self.check_own(attempt, answer)?,
            Whose::Opponent => self.check_opponent(answer)?,
        }
        self.hear(whose, answer);
        Ok(())
    }

    fn check_own(&self, attempt: Attempt, answer: &Answer) -> Result<(), String> {
        match (self.why_nonsense(attempt), attempt, answer) {
            (None, Attempt::Move(mv), Answer::Moved(said)) if !self.may_take(mv, said.capture) => {
                Err(format!("{mv} cannot be announced so"))
            }
            (Some(_), _, Answer::Nonsense)
            | (None, Attempt::Any, Answer::Any(_))
            | (None, Attempt::Move(_), Answer::Illegal | Answer::Moved(_)) => Ok(()),
            (Some(reason), ..) => Err(format!("{attempt} is `nonsense`: {reason}")),
            (None, ..) => Err(format!("`{answer}` is no answer to {attempt}")),
        }
    }

    /// Whether the player's `mv` can make this capture, or none.
    fn may_take(&self, mv: Move, capture: Option<Capture>) -> bool {
        let is_pawn = self.army.of(Piece::Pawn).has(mv.from);
        let beside = Square::new(mv.to.file(), mv.from.rank());
        let may_be_en_passant = is_pawn && !self.army.men().has(beside);
        let is_reached = |square| square == mv.to || (may_be_en_passant && square == beside);
        capture.is_none_or(|capture| is_reached(capture.square))
            && (!is_pawn || is_pawn_capture(&self.army, mv) == capture.is_some())
    }

    fn check_opponent(&self, answer: &Answer) -> Result<(), String> {
        if self.is_on_turn() {
            return Err("it is not the opponent's turn".to_owned());
        }
        if !self.rules.is_public(answer) || (matches!(answer, Answer::Any(_)) && !self.may_ask()) {
            return Err(format!("{} rules never let this be heard here", self.rules.name));
        }
        if let Answer::Moved(Announcement { capture: Some(capture), .. }) = *answer {
            let lost = self.lost_man(capture);
            let pawns = self.army.of(Piece::Pawn);
            let capturable = if lost == capture.square { self.army.men() } else { pawns };
            if !capturable.has(lost) || lost == self.army.king() {
                return Err(format!("the player has no man to lose on {}", capture.square));
            }
        }
        Ok(())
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

    #[inline]
    pub fn hear(&mut self, whose: Whose, answer: &Answer) {
        if let Answer::Moved(announcement) = answer {
            self.hear_move(whose, announcement);
        } else if let Answer::Any(any) = answer {
            self.turn.hear_any(*any);
            self.list_moves();
        } else if matches!(answer, Answer::Illegal) {
            self.hear_illegal(whose);
        }
    }

    #[inline(always)]
    fn hear_move(&mut self, whose: Whose, announcement: &Announcement) {
        self.turn.hear_move(&self.rules, announcement);
        match whose {
            Whose::Own(Attempt::Move(mv)) => self.army.play(mv),
            Whose::Own(_) => {}
            Whose::Opponent => {
                if let Some(capture) = announcement.capture {
                    self.army.remove(self.lost_man(capture));
                }
            }
        }
        self.list_moves();
    }

    #[inline(always)]
    fn hear_illegal(&mut self, whose: Whose) {
        let refused = match whose {
            Whose::Own(Attempt::Move(mv)) => Some(mv),
            _ => None,
        };
        let owed_pawn_capture = self.turn.owes_pawn_capture;
        self.turn.hear_illegal(&self.rules, refused);
        if self.turn.owes_pawn_capture != owed_pawn_capture {
            self.list_moves();
        } else if let Some(mv) = refused {
            self.moves.remove(mv);
        }
    }

    #[inline(always)]
    fn list_moves(&mut self) {
        if self.turn.side == self.side {
            self.turn.list_moves(&self.army, &mut self.moves);
        } else {
            self.moves.clear();
        }
    }
}
