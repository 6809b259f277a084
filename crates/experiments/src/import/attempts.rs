//! Plain lists of Kriegspiel attempts: a game on each line, or an attempt on each line.

use kriegbench_board::{Ending, Outcome};
use kriegbench_game::{ForeignGame, Moves, winner_of};
use kriegbench_notation::text::Decoder;
use kriegbench_referee::Attempt;

const CHUNK_BYTES: usize = 1 << 16;
/// The limit on a line, and on a game.
const MAX_BYTES: usize = 16 << 20;
const SEED: &str = "seed=";

fn words(line: &str) -> impl Iterator<Item = &str> {
    let (line, _comment) = line.split_once('#').unwrap_or((line, ""));
    line.split(|mark: char| mark.is_whitespace() || ",;\"".contains(mark))
        .filter(|word| !word.is_empty())
}

fn is_attempt(word: &str) -> bool {
    word == "0000" || Attempt::read(&word.to_ascii_lowercase()) != Attempt::Unreadable
}

/// Whether a file that starts with `head` is such a list, and not PGN.
pub(super) fn is_list(head: &str) -> bool {
    head.lines()
        .flat_map(words)
        .next()
        .is_some_and(|word| word == "new" || word.starts_with(SEED) || is_attempt(word))
}

pub(super) struct AttemptLists {
    /// `None` at the end of the file.
    decoder: Option<Decoder<'static>>,
    text: String,
    /// Where the next line starts in `text`.
    start: usize,
    lines_read: usize,
    game_line: usize,
}

/// A game as far as it has been read.
#[derive(Default)]
struct Draft {
    moves: Moves,
    outcome: Option<Outcome>,
    has_result: bool,
    seed: Option<u64>,
    error: Option<String>,
}

impl AttemptLists {
    /// Goes on with a decoder that has already given `text`.
    pub(super) fn after(text: String, decoder: Decoder<'static>) -> Self {
        Self { decoder: Some(decoder), text, start: 0, lines_read: 0, game_line: 1 }
    }

    pub(super) fn line(&self) -> usize {
        self.game_line
    }

    /// The next game, or why it cannot be read. A game that starts with `new` runs to the next
    /// `new`. Any other is one line of several words, or else runs to a blank line.
    ///
    /// # Errors
    /// If the file cannot be read any further.
    pub(super) fn next_game(&mut self) -> Result<Option<Result<ForeignGame, String>>, String> {
        let mut draft: Option<Draft> = None;
        let mut is_opened_by_new = false;
        while let Some(length) = self.next_line_length()? {
            let line = &self.text[self.start..self.start + length];
            let found: Vec<&str> = words(line).collect();
            let is_new = found.first() == Some(&"new");
            let is_whole_game = found.len() > 1 && !is_new && !is_opened_by_new;
            let is_gap = line.trim().is_empty() && !is_opened_by_new;
            if draft.is_some() && (is_new || is_whole_game || is_gap) {
                break;
            }
            self.start += length;
            self.lines_read += 1;
            if found.is_empty() {
                continue;
            }
            if draft.is_none() {
                self.game_line = self.lines_read;
            }
            let game = draft.get_or_insert_default();
            if is_new {
                is_opened_by_new = true;
                game.moves.start = (found.len() > 1).then(|| found[1..].join(" "));
            } else {
                found.iter().for_each(|word| game.add(word, self.lines_read));
            }
            if game.moves.attempts.len() > MAX_BYTES {
                return Err("the game is past the limit of 16 MiB".to_owned());
            }
            if is_whole_game || (game.has_result && !is_opened_by_new) {
                break;
            }
        }
        Ok(draft.map(|Draft { moves, outcome, seed, error, .. }| match error {
            Some(reason) => Err(reason),
            None => Ok(ForeignGame { moves, outcome, seed }),
        }))
    }

    /// With its line feed, if it has one.
    fn next_line_length(&mut self) -> Result<Option<usize>, String> {
        loop {
            let rest = &self.text[self.start..];
            if let Some(end) = rest.find('\n') {
                return Ok(Some(end + 1));
            }
            let Some(decoder) = &mut self.decoder else {
                return Ok(if rest.is_empty() { None } else { Some(rest.len()) });
            };
            if rest.len() > MAX_BYTES {
                self.game_line = self.lines_read + 1;
                return Err("the line is past the limit of 16 MiB".to_owned());
            }
            let bytes = CHUNK_BYTES.max(rest.len());
            self.text.drain(..std::mem::take(&mut self.start));
            if !decoder.read_into(&mut self.text, bytes).map_err(|error| error.to_string())? {
                self.decoder = None;
            }
        }
    }
}

impl Draft {
    fn add(&mut self, word: &str, line: usize) {
        let mut refuse = |why: &str| {
            let start: String = word.chars().take(24).collect();
            self.error.get_or_insert_with(|| format!("{start:?} on line {line} {why}"));
        };
        if self.has_result {
            refuse("comes after the result");
        } else if is_attempt(word) {
            self.moves.attempts.extend([&word.to_ascii_lowercase(), " "]);
        } else if let Some(Ok(seed)) = word.strip_prefix(SEED).map(str::parse) {
            self.seed = Some(seed);
        } else if word == "*" || winner_of(word).is_some() {
            self.has_result = true;
            self.outcome =
                winner_of(word).map(|winner| Outcome { winner, ending: Ending::Unknown });
        } else {
            refuse("is not a move in UCI form, `any`, seed=N or a result");
        }
    }
}
