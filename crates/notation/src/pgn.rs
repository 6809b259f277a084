//! Reading the main lines of a PGN file.
//!
//! ```
//! use kriegbench_notation::pgn;
//!
//! let games: Vec<_> = pgn::games("[White \"A\"]\n1. e4 {best} e5 (1... c5) 2.Nf3! *").collect();
//! let game = games[0].as_ref().unwrap();
//! assert_eq!(game.tag("White"), Some("A"));
//! assert_eq!(game.moves.iter().map(|mv| mv.text).collect::<Vec<_>>(), ["e4", "e5", "Nf3!"]);
//! ```

const RESULTS: [&str; 6] = ["1-0", "0-1", "1/2-1/2", "½-½", "1/2", "*"];

/// A game's tags and main line, as text.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Game<'a> {
    /// The line on which it starts, from 1.
    pub line: usize,
    /// Each tag's name and value.
    pub tags: Vec<(&'a str, String)>,
    /// The moves, without numbers, comments or variations.
    pub moves: Vec<Token<'a>>,
}

/// A move as it is written.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Token<'a> {
    /// Its line, from 1.
    pub line: usize,
    /// Its text.
    pub text: &'a str,
}

impl Game<'_> {
    /// The value of a tag, whose name may be in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1.as_str())
    }
}

/// What is malformed in a PGN file, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
#[non_exhaustive]
pub struct PgnError {
    /// The line, from 1.
    pub line: usize,
    reason: &'static str,
}

/// The games of `text`. A game ends at its result, at the next game's tags or at the end of the
/// text. Nothing comes after an error.
pub fn games(text: &str) -> impl Iterator<Item = Result<Game<'_>, PgnError>> {
    let mut scanner = Scanner { rest: text, line: 1 };
    std::iter::from_fn(move || scanner.game().inspect_err(|_| scanner.rest = "").transpose())
}

struct Scanner<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Scanner<'a> {
    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = rest;
        taken
    }

    fn take_until(&mut self, is_end: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(is_end).unwrap_or(self.rest.len()))
    }

    fn error(&self, reason: &'static str) -> PgnError {
        PgnError { line: self.line, reason }
    }

    fn game(&mut self) -> Result<Option<Game<'a>>, PgnError> {
        let mut game = Game::default();
        let (mut depth, mut unclosed) = (0u32, None);
        loop {
            self.take_until(|character| !character.is_whitespace() && character != '\u{feff}');
            if game.tags.is_empty() && game.moves.is_empty() {
                game.line = self.line;
            }
            match self.rest.chars().next() {
                None => break,
                Some('[') if !game.moves.is_empty() => break,
                Some('[') => game.tags.push(self.tag()?),
                Some(';' | '%') => _ = self.take_until(|character| character == '\n'),
                Some('{') => {
                    _ = self.take(
                        1 + self
                            .rest
                            .find('}')
                            .ok_or(self.error("this comment is never closed"))?,
                    )
                }
                Some('}' | ']') => return Err(self.error("this bracket closes nothing")),
                Some('(') => {
                    unclosed = unclosed
                        .filter(|_| depth > 0)
                        .or(Some(self.error("this variation is never closed")));
                    depth += 1;
                    self.take(1);
                }
                Some(')') => {
                    depth =
                        depth.checked_sub(1).ok_or(self.error("this bracket closes nothing"))?;
                    self.take(1);
                }
                Some(_) => {
                    let line = self.line;
                    let word = self.take_until(|character| {
                        character.is_whitespace() || "{}()[];".contains(character)
                    });
                    if depth == 0 && RESULTS.contains(&word) {
                        return Ok(Some(game));
                    }
                    game.moves.extend(
                        move_in(word).filter(|_| depth == 0).map(|text| Token { line, text }),
                    );
                }
            }
        }
        match unclosed.filter(|_| depth > 0) {
            Some(error) => Err(error),
            None => Ok(Some(game).filter(|game| !game.tags.is_empty() || !game.moves.is_empty())),
        }
    }

    fn tag(&mut self) -> Result<(&'a str, String), PgnError> {
        let malformed = self.error("a tag looks like [Name \"value\"]");
        let line = self.rest.lines().next().unwrap_or_default();
        let (name, quoted) = line[1..].split_once('"').ok_or(malformed)?;
        // The value ends at the quotation mark before the bracket: not all writers escape theirs.
        let closes = |&(at, _): &(usize, &str)| {
            let backslashes = quoted[..at].len() - quoted[..at].trim_end_matches('\\').len();
            backslashes % 2 == 0 && quoted[at + 1..].trim_start().starts_with(']')
        };
        let (end, _) = quoted.match_indices('"').find(closes).ok_or(malformed)?;
        let value = quoted[..end]
            .split("\\\\")
            .map(|part| part.replace("\\\"", "\""))
            .collect::<Vec<_>>()
            .join("\\");
        self.take(line.len() - quoted[end + 1..].trim_start().len() + 1);
        Ok((name.trim(), value))
    }
}

/// A word without its move number and NAG, if a move is left.
fn move_in(word: &str) -> Option<&str> {
    let unnumbered = word.trim_start_matches(|character: char| character.is_ascii_digit());
    let is_numbered = unnumbered.starts_with(['.', '…']) || unnumbered.is_empty();
    let word = if is_numbered { unnumbered.trim_start_matches(['.', '…']) } else { word };
    let word = word.split('$').next().unwrap_or_default();
    (word.contains(char::is_alphanumeric) && word != "e.p.").then_some(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn main_lines(text: &str) -> Result<Vec<String>, PgnError> {
        games(text)
            .map(|game| Ok(game?.moves.iter().map(|mv| mv.text).collect::<Vec<_>>().join(" ")))
            .collect()
    }

    #[test]
    fn games_are_told_apart_however_they_are_laid_out() {
        let text = "% made by hand\n[A \"1\"]\n\n[B \"x \\\"]\\\\\"] 1.e4$1 ; 1-0\n1... e5 (1... c5 (1... d5 *) {)}) 2. 0-0 +- \
                    [A \"2\"]\n1. d4 1/2-1/2 1. c4";
        assert_eq!(main_lines(text).unwrap(), ["e4 e5 0-0", "d4", "c4"]);
        assert_eq!(games(text).next().unwrap().unwrap().tag("b"), Some("x \"]\\"));
    }

    #[test]
    fn what_is_left_open_is_reported_where_it_starts() {
        for text in ["e4\n{ oops\n\n", "e4\n( e5\n\n[A \"\"]", "*\n[Event]\n", "e4\n)"] {
            assert_eq!(main_lines(text).unwrap_err().line, 2, "{text}");
        }
    }
}
