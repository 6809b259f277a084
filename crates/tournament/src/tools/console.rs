//! A referee that is spoken to in lines of text.

use kriegbench_board::{DrawRules, Outcome, Position, Rules};
use kriegbench_referee::{Attempt, Referee, RuleSet};

use crate::game::{Variant, read_start};

/// Referees one game after another, the first from the usual start.
pub struct RefereeConsole {
    rules: RuleSet,
    draws: DrawRules,
    /// `None` after a bad FEN, so that the attempts meant for it are not judged in another game.
    referee: Option<Referee>,
}

impl RefereeConsole {
    /// A referee whose only draw by history is after `reversible_plies`, unless that is 0.
    pub fn new(rules: RuleSet, reversible_plies: u32) -> Self {
        let mut draws = DrawRules::KRIEGSPIEL;
        draws.reversible_plies = reversible_plies;
        draws.max_plies = u32::MAX;
        Self { rules, draws, referee: Some(Referee::new(rules, draws, Position::start())) }
    }

    /// How the present game has ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.referee.as_ref()?.outcome()
    }

    /// `ok` for `new` or `new FEN`. Any other line is an attempt, and gets its answer's words.
    ///
    /// # Errors
    /// With the reason, for a bad FEN and for each attempt between it and the next game.
    pub fn reply(&mut self, line: &str) -> Result<String, String> {
        let line = line.trim_start_matches('\u{feff}').trim();
        let (word, fen) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        if !word.eq_ignore_ascii_case("new") {
            let referee = self.referee.as_mut().ok_or("there is no game; start one with `new`")?;
            return Ok(referee.judge(Attempt::read(line)).to_string());
        }
        self.referee = None;
        let start = read_position(fen).map_err(|reason| format!("not a valid FEN: {reason}"))?;
        self.referee = Some(Referee::new(self.rules, self.draws, start));
        Ok("ok".to_owned())
    }
}

/// The position that the words after `new` name.
fn read_position(fen: &str) -> Result<Position, String> {
    if fen.is_empty() {
        return Ok(Position::start());
    }
    let strict = Variant::Kriegspiel.game_loop().check_start(fen)?;
    read_start(Some(&strict))
}
