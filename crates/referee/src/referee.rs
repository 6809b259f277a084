//! The one who sees the board.

use kriegbench_board::{Color, DrawRules, DrawTracker, Ending, Outcome, Position, Rules};

use crate::turn_state::TurnState;
use crate::{Answer, Attempt, RuleSet, judge};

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

    /// The side on turn.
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
        self.outcome.map(|_| &self.position)
    }

    /// Answers an attempt by the side on turn, and makes the move if it is legal.
    /// Once the game is over, every attempt is `nonsense`.
    #[inline]
    pub fn judge(&mut self, attempt: Attempt) -> Answer {
        if self.outcome.is_some() {
            return Answer::Nonsense;
        }
        if !self.turn.is_sensible(self.position.army(self.turn.side), attempt) {
            self.nonsense_this_turn += 1;
            if self.nonsense_this_turn == NONSENSE_LIMIT {
                self.outcome = Some(self.outcome_of(Ending::Nonsense));
            }
            return Answer::Nonsense;
        }
        let answer = match attempt {
            Attempt::Move(mv) if self.position.is_legal(mv) => {
                let announcement = judge::play(&self.rules, &mut self.position, mv, |position| {
                    self.draws.record(position);
                    self.draws.draw(position)
                });
                self.nonsense_this_turn = 0;
                self.outcome = announcement.ending.map(|ending| self.outcome_of(ending));
                Answer::Moved(announcement)
            }
            Attempt::Move(_) => Answer::Illegal,
            _ => Answer::Any(judge::any(&self.rules, &self.position)),
        };
        self.turn.hear(&self.rules, Some(attempt), &answer);
        answer
    }

    /// Ends the game against the side on turn, unless it is over. Nobody loses on time to a bare king.
    pub fn forfeit(&mut self, ending: Ending) -> Outcome {
        let other = !self.turn.side;
        let is_drawn = ending == Ending::Time && self.position.army(other).men().len() == 1;
        *self.outcome.get_or_insert(Outcome { winner: (!is_drawn).then_some(other), ending })
    }

    fn outcome_of(&self, ending: Ending) -> Outcome {
        let on_turn_loses = matches!(ending, Ending::Checkmate | Ending::Nonsense)
            || (ending == Ending::Stalemate && self.rules.stalemate_loses);
        Outcome { winner: on_turn_loses.then_some(!self.position.side_to_move()), ending }
    }
}
