//! A game of Kriegspiel, from the side that answers.

use kriegbench_board::{Limits, Rules};
use kriegbench_referee::{Answer, Attempt, Player, Setup, Whose};

use crate::protocol;

pub(super) struct KriegspielGame {
    player: Box<dyn Player>,
    is_on_turn: bool,
    is_new_turn: bool,
    /// The attempt that the next `heard self` answers.
    unanswered: Option<Attempt>,
}

impl KriegspielGame {
    pub(super) fn new(player: Box<dyn Player>, setup: &Setup) -> Self {
        Self {
            player,
            is_on_turn: setup.side == setup.start.side_to_move(),
            is_new_turn: true,
            unanswered: None,
        }
    }

    /// Takes the words after `heard`.
    pub(super) fn hear(&mut self, words: &str) -> Result<(), String> {
        let (whose, answer) = words.split_once(' ').unwrap_or((words, ""));
        let answer = Answer::read(answer).ok_or_else(|| format!("{answer:?} is not an answer"))?;
        let whose = match whose {
            "self" => Whose::Own(self.unanswered.take().ok_or("`heard self` answers no attempt")?),
            "opponent" if !self.is_on_turn => Whose::Opponent,
            _ => return Err("`heard` must name the side that is on turn".to_owned()),
        };
        self.player.hear(whose, &answer);
        if let Answer::Moved(announcement) = answer {
            (self.is_on_turn, self.is_new_turn) =
                (!self.is_on_turn && announcement.ending.is_none(), true);
        }
        Ok(())
    }

    pub(super) fn go(&mut self, limits: &Limits<'_>) -> String {
        if !self.is_on_turn {
            return "info string it is not this side's turn\nbestmove 0000".to_owned();
        }
        let attempt =
            *self.unanswered.insert(self.player.attempt(limits).unwrap_or(Attempt::Unreadable));
        let belief =
            if std::mem::take(&mut self.is_new_turn) { self.player.belief() } else { None };
        let info = belief.map(|belief| protocol::write_belief(&belief) + "\n").unwrap_or_default();
        format!("{info}bestmove {attempt}")
    }
}
