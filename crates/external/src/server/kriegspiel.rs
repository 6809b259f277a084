//! A game of Kriegspiel, from the side that answers.

use kriegbench_board::Rules;
use kriegbench_referee::{Answer, Attempt, Player, Setup, View, Whose};

use super::search::{Reply, ServedSearch, wait_for};
use crate::protocol;

pub(super) struct KriegspielGame {
    player: Box<dyn Player>,
    /// Kept beside the player, which trusts its referee and must hear nothing impossible.
    view: View,
    is_on_turn: bool,
    is_new_turn: bool,
    /// The attempt that the next `heard self` answers.
    unanswered: Option<Attempt>,
}

impl KriegspielGame {
    pub(super) fn new(player: Box<dyn Player>, setup: &Setup) -> Self {
        Self {
            player,
            view: View::new(setup),
            is_on_turn: setup.side == setup.start.side_to_move(),
            is_new_turn: true,
            unanswered: None,
        }
    }

    /// Takes the word after `attempt`: an attempt that was made for this side.
    pub(super) fn accept_attempt(&mut self, word: &str) -> Result<(), String> {
        let attempt = Attempt::read(word);
        self.unanswered = None;
        if !self.is_on_turn || !self.view.makes_sense(attempt) {
            return Err(format!("this side cannot attempt {word:?} now"));
        }
        self.unanswered = Some(attempt);
        Ok(())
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
        let heard = self.view.try_hear(whose, &answer);
        heard
            .map_err(|reason| format!("`{answer}` cannot be true of this side's men: {reason}"))?;
        self.player.hear(whose, &answer);
        if let Answer::Moved(announcement) = answer {
            self.is_on_turn = !self.is_on_turn && announcement.ending.is_none();
            self.is_new_turn = true;
        }
        Ok(())
    }

    pub(super) fn go(&mut self, search: &ServedSearch<'_>) -> Reply {
        // An attempt cannot be taken back, so the player does not think while it ponders.
        if search.go.is_ponder {
            wait_for(&search.control.ponder_end);
        }
        if !self.is_on_turn {
            let info = Some("info string it is not this side's turn".to_owned());
            return Reply { info, ..Reply::no_move() };
        }
        let attempt = self.player.attempt(&search.limits()).unwrap_or(Attempt::Unreadable);
        self.unanswered = Some(attempt);
        let belief =
            if std::mem::take(&mut self.is_new_turn) { self.player.belief() } else { None };
        let info = belief.as_ref().map(protocol::write_belief);
        Reply { info, best_move: attempt.to_string(), depth: None }
    }
}
