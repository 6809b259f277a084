//! The referee, who alone sees the board.

use kriegbench_board::{Color, DrawRules, DrawTracker, Ending, Move, Outcome, Position, Rules};

use crate::turn_state::TurnState;
use crate::{Announcement, Answer, Attempt, RuleSet, judge};

/// The `nonsense` answers in one turn that forfeit the game.
const NONSENSE_LIMIT: u32 = 50;

/// The referee of one game. It holds the true position, and shows it to nobody until the end.
#[derive(Clone)]
pub struct Referee {
    rules: RuleSet,
    position: Position,
    draws: DrawTracker,
    turn: TurnState,
    nonsense_this_turn: u32,
    outcome: Option<Outcome>,
}

impl Referee {
    /// Starts a game, which is over at once if `start` is a final position.
    pub fn new(rules: RuleSet, draws: DrawRules, start: Position) -> Self {
        let mut referee = Self {
            rules,
            position: start,
            draws: DrawTracker::new(draws, &start),
            turn: TurnState::first(&rules, start.side_to_move()),
            nonsense_this_turn: 0,
            outcome: None,
        };
        let ending = start.outcome().map(|outcome| outcome.ending).or(referee.draws.draw(&start));
        referee.outcome = ending.map(|ending| referee.outcome_of(ending));
        referee
    }

    #[inline]
    pub fn side_to_move(&self) -> Color {
        self.turn.side
    }

    /// The outcome, once the game is over.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The true position, once the game is over and not before.
    pub fn final_position(&self) -> Option<&Position> {
        if self.outcome.is_some() { Some(&self.position) } else { None }
    }

    /// Answers an attempt by the side on turn, and makes the move if it is legal.
    /// Once the game is over, every attempt is `nonsense`.
    #[inline(never)]
    pub fn judge(&mut self, attempt: Attempt) -> Answer {
        if self.outcome.is_some() {
            return Answer::Nonsense;
        }
        match attempt {
            Attempt::Move(mv) => self.judge_move(mv),
            Attempt::Any if self.turn.may_ask => {
                let any = judge::any(&self.rules, &self.position);
                self.turn.hear_any(any);
                Answer::Any(any)
            }
            Attempt::Any | Attempt::Unreadable => self.count_nonsense(),
        }
    }

    #[inline(always)]
    fn judge_move(&mut self, mv: Move) -> Answer {
        let army = self.position.army(self.position.side_to_move());
        // Nothing true that was said this turn speaks against a legal move, so it is `nonsense` only
        // if it evades a pawn capture. That spares most attempts the full test.
        if self.position.is_legal(mv) && !self.turn.evades_pawn_capture(army, mv) {
            Answer::Moved(self.play(mv))
        } else if self.turn.is_sensible(army, mv) {
            self.turn.hear_illegal(&self.rules, Some(mv));
            Answer::Illegal
        } else {
            self.count_nonsense()
        }
    }

    #[inline(always)]
    fn play(&mut self, mv: Move) -> Announcement {
        let announcement = judge::play(&self.rules, &mut self.position, mv, |position| {
            self.draws.record(position);
            self.draws.draw(position)
        });
        self.turn.hear_move(&self.rules, &announcement);
        self.nonsense_this_turn = 0;
        if let Some(ending) = announcement.ending {
            self.outcome = Some(self.outcome_of(ending));
        }
        announcement
    }

    #[cold]
    fn count_nonsense(&mut self) -> Answer {
        self.nonsense_this_turn += 1;
        if self.nonsense_this_turn == NONSENSE_LIMIT {
            self.outcome = Some(self.outcome_of(Ending::Nonsense));
        }
        Answer::Nonsense
    }

    /// Ends the game as [`Outcome::of_forfeit`] does, unless it is over.
    pub fn forfeit(&mut self, ending: Ending) -> Outcome {
        *self.outcome.get_or_insert_with(|| Outcome::of_forfeit(&self.position, ending))
    }

    fn outcome_of(&self, ending: Ending) -> Outcome {
        let on_turn_loses = matches!(ending, Ending::Checkmate | Ending::Nonsense)
            || (ending == Ending::Stalemate && self.rules.stalemate_loses);
        if on_turn_loses {
            Outcome::win(!self.position.side_to_move(), ending)
        } else {
            Outcome::draw(ending)
        }
    }
}
