//! A referee that is spoken to in lines of text.

use std::io::{self, BufRead, BufReader, Read, Write};

use kriegbench_board::{DrawRules, Position, Rules};
use kriegbench_game::{Variant, read_start};
use kriegbench_referee::{Attempt, Referee, RuleSet};

use crate::exit::{tell, warn};

const MAX_LINE_BYTES: u64 = 1 << 20;
const MAX_QUOTED_CHARS: usize = 40;

/// Referees one game after another, the first from the usual start.
pub(crate) struct RefereeConsole {
    rules: RuleSet,
    draws: DrawRules,
    /// `None` after a bad FEN, so that the attempts meant for it are not judged in another game.
    referee: Option<Referee>,
    /// The number of the line that is being answered, from 1.
    line: u64,
    has_warned_of_nonsense: bool,
    pub(crate) has_bad_line: bool,
}

impl RefereeConsole {
    /// A referee whose only draw by history is after `reversible_plies`, unless that is 0.
    pub(crate) fn new(rules: RuleSet, reversible_plies: u32) -> Self {
        let draws = DrawRules { reversible_plies, ..DrawRules::NONE };
        let referee = Some(Referee::new(rules, draws, Position::start()));
        Self { rules, draws, referee, line: 0, has_warned_of_nonsense: false, has_bad_line: false }
    }

    /// `ok` for `new` or `new FEN`. Any other line is an attempt, and gets its answer's words.
    ///
    /// # Errors
    /// With the reason, for a bad FEN and for each attempt between it and the next game.
    fn reply(&mut self, line: &str) -> Result<String, String> {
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

    /// Answers each line of `input` with one of `out`, until the input ends or cannot be read.
    pub(crate) fn serve(&mut self, input: impl Read, out: &mut dyn Write) -> io::Result<()> {
        let mut input = BufReader::new(input);
        loop {
            // A program that waits for its answer must get it. A file need not, line by line.
            if !input.buffer().contains(&b'\n') {
                out.flush()?;
            }
            let text = match read_line(&mut input) {
                Ok(Some(text)) => text,
                Ok(None) => return Ok(()),
                Err(reason) => {
                    self.refuse(self.line + 1, &reason);
                    return Ok(());
                }
            };
            // Old Mac files end their lines with a carriage return alone.
            for line in text.trim_end_matches(['\r', '\n']).split('\r') {
                self.line += 1;
                self.answer(trim(line), out)?;
            }
        }
    }

    fn answer(&mut self, line: &str, out: &mut dyn Write) -> io::Result<()> {
        let words = match self.reply(line) {
            Ok(words) => words,
            Err(reason) => {
                self.refuse(self.line, &reason);
                return writeln!(out, "error {reason}");
            }
        };
        writeln!(out, "{words}")?;
        let place = format_args!("standard input, line {}", self.line);
        // The answers have no word for a game that ends otherwise than by a move.
        if let Some(outcome) = self.referee.as_ref().and_then(Referee::outcome)
            && !words.starts_with("moved")
        {
            warn(format_args!(
                "{place}: the game is over ({}); start another with `new`",
                outcome.ending
            ));
        }
        // Only once, since a program may never empty the pipe that warnings go to.
        if !self.has_warned_of_nonsense
            && words != "ok"
            && Attempt::read(line) == Attempt::Unreadable
        {
            let start: String = line.chars().take(MAX_QUOTED_CHARS).collect();
            warn(format_args!(
                "{place}: {start:?} is not `new`, `any` or a move such as e2e4, so it gets \
                 `nonsense`, as will other such lines"
            ));
            self.has_warned_of_nonsense = true;
        }
        Ok(())
    }

    fn refuse(&mut self, line: u64, reason: &str) {
        tell(format_args!("error: standard input, line {line}: {reason}"));
        self.has_bad_line = true;
    }
}

/// The text up to the next line feed, or `None` at the end.
fn read_line(input: &mut impl BufRead) -> Result<Option<String>, String> {
    let mut line = Vec::new();
    let read = input.take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut line);
    match read.map_err(|error| error.to_string())? as u64 {
        0 => Ok(None),
        length if length > MAX_LINE_BYTES => Err("a line has a limit of 1 MiB".to_owned()),
        _ if line.contains(&0) => Err("this is UTF-16 or binary; send UTF-8".to_owned()),
        _ => Ok(Some(String::from_utf8_lossy(&line).into_owned())),
    }
}

fn trim(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim()
}

/// The position that the words after `new` name.
fn read_position(fen: &str) -> Result<Position, String> {
    if fen.is_empty() {
        return Ok(Position::start());
    }
    let strict = Variant::Kriegspiel.game_loop().check_start(fen)?;
    read_start(Some(&strict))
}
