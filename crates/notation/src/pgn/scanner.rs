//! The tokenizer: from text to one game's tags, moves, comments, glyphs and variations.

use super::{Game, Tag, Token, words};

const MAX_NESTING: usize = 1000;
const MAX_TITLE_LINES: usize = 12;

/// What [`Scanner::scan`] found at the start of a text.
pub(super) struct Scan {
    /// Its ranges are into the text, which the caller has to give it.
    pub(super) game: Game,
    /// The bytes that belong to it.
    pub(super) length: usize,
    /// Whether they held no tag, move or result.
    pub(super) is_empty: bool,
    /// The first thing that is malformed, and its place.
    pub(super) error: Option<(usize, &'static str)>,
}

pub(super) struct Scanner<'a> {
    text: &'a str,
    at: usize,
    game: Game,
    error: Option<(usize, &'static str)>,
    /// The places of the open variations.
    variations: Vec<usize>,
    /// The moves of the main line: all of them, and those on the last line that had any.
    moves: usize,
    moves_on_line: usize,
    is_numbered: bool,
    is_after_number: bool,
    /// The line feeds since the last token.
    line_feeds: usize,
}

impl<'a> Scanner<'a> {
    /// How far past a game the text must go for its end to be certain.
    pub(super) const LOOKAHEAD: usize = 1024;

    /// A game ends at its result, at the start of the next game, or at the end of the text.
    pub(super) fn scan(text: &'a str) -> Scan {
        let mut scanner = Self {
            text,
            at: 0,
            game: Game::default(),
            error: None,
            variations: Vec::new(),
            moves: 0,
            moves_on_line: 0,
            is_numbered: false,
            is_after_number: false,
            line_feeds: 1,
        };
        while scanner.skip_space() && !scanner.is_at_next_game() && scanner.token() {
            scanner.line_feeds = 0;
        }
        if let Some(&open) = scanner.variations.first() {
            scanner.error.get_or_insert((open, "this variation is never closed"));
        }
        let is_empty = !scanner.has_begun() && scanner.game.terminator.is_none();
        Scan { game: scanner.game, length: scanner.at, is_empty, error: scanner.error }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn rest_of_line(&self) -> &'a str {
        let rest = self.rest();
        &rest[..memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len())]
    }

    fn has_begun(&self) -> bool {
        self.moves > 0 || !self.game.tags.is_empty()
    }

    fn fail(&mut self, reason: &'static str, skipped: usize) {
        self.error.get_or_insert((self.at, reason));
        self.at += skipped;
    }

    /// Tells whether any text is left.
    #[inline]
    fn skip_space(&mut self) -> bool {
        for symbol in self.rest().chars() {
            if !symbol.is_whitespace() && symbol != ',' && symbol != '\u{200b}' {
                return true;
            }
            self.line_feeds += usize::from(symbol == '\n');
            self.at += symbol.len_utf8();
        }
        false
    }

    /// Whether the moves so far are those of a game with no tags, outside any variation. Such text
    /// was typed or pasted, and is held to its move numbers.
    fn is_in_bare_game(&self) -> bool {
        self.game.tags.is_empty() && self.variations.is_empty()
    }

    /// Games without results are told apart by their tags, titles, first move numbers or lines.
    #[inline]
    fn is_at_next_game(&self) -> bool {
        let rest = self.rest();
        if self.moves == 0 || rest.starts_with('[') {
            return self.moves > 0;
        }
        if self.line_feeds == 0 || !self.is_in_bare_game() {
            return false;
        }
        if self.is_at_title() {
            return self.line_after_titles().map_or(self.line_feeds > 1, words::starts_game);
        }
        let is_game_a_line = !self.is_numbered && self.moves_on_line > 1;
        words::starts_game(rest) || (is_game_a_line && !rest.starts_with(['{', '(', '*']))
    }

    /// The first of the next few lines that is neither blank nor words.
    fn line_after_titles(&self) -> Option<&'a str> {
        let mut lines = self.rest().lines().map(str::trim_start).take(MAX_TITLE_LINES);
        lines.find(|line| !line.is_empty() && !words::is_title(line))
    }

    /// A heading or a remark between two numbered lines. The numbers show that no move is lost with it.
    fn is_at_remark(&self) -> bool {
        self.is_numbered
            && self.is_in_bare_game()
            && self.is_at_title()
            && self.line_after_titles().is_some_and(words::starts_with_number)
    }

    fn is_at_title(&self) -> bool {
        self.line_feeds > 0
            && !self.rest().starts_with(['{', '(', ';', '%', '$'])
            && words::is_title(self.rest_of_line())
    }

    /// Takes one token. Tells whether the game goes on.
    #[inline]
    fn token(&mut self) -> bool {
        let is_after_number = std::mem::take(&mut self.is_after_number);
        if !self.has_begun() {
            self.game.start = self.at;
        }
        let rest = self.rest();
        let at = self.at;
        match rest.as_bytes()[0] {
            b'[' => return self.tag(),
            b'%' if self.line_feeds > 0 => self.at += self.rest_of_line().len(),
            // Old books end each pair of moves with a semicolon.
            b';' if self.moves > 0
                && self.is_in_bare_game()
                && words::starts_with_number(&rest[1..]) =>
            {
                self.at += 1
            }
            b';' => {
                self.at += self.rest_of_line().len();
                // Above a game, such a line speaks of the file.
                if self.has_begun() {
                    self.game.tokens.push(Token::Comment(at + 1..self.at));
                }
            }
            b'{' => self.comment(),
            b'}' | b']' => self.fail("this bracket closes nothing", 1),
            b'(' if self.variations.len() == MAX_NESTING => {
                self.fail("variations are nested past the limit of 1,000", 1)
            }
            b'(' => {
                self.variations.push(at);
                self.push(Token::Open, 1);
            }
            b')' => match self.variations.pop() {
                Some(_) => self.push(Token::Close, 1),
                None => self.fail("this bracket closes nothing", 1),
            },
            b'$' => {
                let digits = rest[1..].bytes().take_while(u8::is_ascii_digit).count();
                match rest[1..=digits].parse() {
                    Ok(glyph) => self.push(Token::Nag(glyph), 1 + digits),
                    Err(_) => self.fail("a glyph is $ and a number up to 255", 1 + digits),
                }
            }
            _ if self.moves == 0 && !self.is_numbered && self.is_at_title() => {
                self.game.title.get_or_insert(
                    self.rest_of_line().split_whitespace().collect::<Vec<_>>().join(" "),
                );
                self.at += self.rest_of_line().len();
            }
            _ if self.is_at_remark() => self.at += self.rest_of_line().len(),
            _ => return self.word(is_after_number),
        }
        true
    }

    #[inline]
    fn push(&mut self, token: Token, length: usize) {
        // The rest of a malformed game is only skipped, so that it takes no memory.
        if self.error.is_none() {
            self.game.tokens.push(token);
        }
        self.at += length;
    }

    fn comment(&mut self) {
        let rest = self.rest().as_bytes();
        let end = memchr::memchr(b'}', rest);
        let inside = &rest[..end.unwrap_or(rest.len())];
        // Without this, a lost brace would swallow the games after it in silence.
        let next_game =
            memchr::memchr_iter(b'\n', inside).find(|&at| inside[at..].starts_with(b"\n[Event \""));
        match (end, next_game) {
            (Some(end), None) => self.push(Token::Comment(self.at + 1..self.at + end), end + 1),
            _ => {
                self.moves += 1;
                self.fail("this comment is never closed", next_game.unwrap_or(rest.len()));
            }
        }
    }

    /// What stands in brackets behind the result still belongs to its game, and so does the result
    /// behind a resignation.
    fn remarks_after_result(&mut self) {
        loop {
            let rest = self.rest().trim_start_matches([' ', '\t']);
            let at = self.text.len() - rest.len();
            let word = &rest[..words::length(rest)];
            match rest.bytes().next() {
                Some(b'{') => {
                    self.at = at;
                    self.comment();
                }
                Some(b'(') => {
                    let Some(end) =
                        rest.find([')', '\n']).filter(|&end| rest[end..].starts_with(')'))
                    else {
                        return;
                    };
                    self.at = at;
                    self.push(Token::Comment(at + 1..at + end), end + 1);
                }
                _ if words::result(word).is_some()
                    && words::result(word) == self.game.terminator =>
                {
                    self.at = at + word.len()
                }
                _ => return,
            }
        }
    }

    fn tag(&mut self) -> bool {
        let Some((name, value, length)) = read_tag(self.rest()) else {
            self.fail("a tag looks like [Name \"value\"]", self.rest_of_line().len());
            return true;
        };
        if self.game.tags.is_empty() {
            // What stands above the tags speaks of the file.
            self.game.title = None;
            self.game.tokens.clear();
        } else if name == "Event" && self.game.tag("Event").is_some() {
            return false;
        }
        self.game.tags.push(Tag { name: name.to_owned(), value });
        self.at += length;
        true
    }

    #[inline]
    fn word(&mut self, is_after_number: bool) -> bool {
        let rest = self.rest();
        let word = &rest[..words::length(rest)];
        let plies = if self.is_in_bare_game() { Some(self.moves) } else { None };
        if let Some((result, length)) = words::ending(rest, word, plies) {
            self.at += length;
            if !self.variations.is_empty() {
                return true;
            }
            self.game.terminator = Some(result);
            self.remarks_after_result();
            return false;
        }
        let number = words::number_length(word);
        if number > 0 {
            if self.is_in_bare_game() && !words::is_number_of_ply(&word[..number], self.moves) {
                self.fail(
                    "this move number is out of sequence, so moves are missing or in another order",
                    0,
                );
            }
            let has_bracket = self.variations.is_empty() && rest[number..].starts_with(')');
            self.at += number + usize::from(has_bracket);
            self.is_numbered = true;
            self.is_after_number = true;
            return true;
        }
        let is_sign = words::without_signs(word).is_empty();
        let whole = if is_sign { word } else { &rest[..words::move_length(rest, word.len())] };
        let mv = if is_after_number && word == words::HIDDEN {
            word
        } else {
            words::without_signs(whole)
        };
        if !mv.is_empty() {
            if self.line_feeds > 0 {
                self.moves_on_line = 0;
            }
            if self.variations.is_empty() {
                self.moves += 1;
                self.moves_on_line += 1;
            }
            self.push(Token::Move(self.at..self.at + mv.len()), 0);
        }
        let first_glyph = self.game.tokens.len();
        let mut signs = &whole[mv.len()..];
        while let Some((rest, glyph)) = words::strip_sign(signs) {
            self.push(Token::Nag(glyph), 0);
            signs = rest;
        }
        self.game.tokens[first_glyph..].reverse();
        self.at += whole.len();
        true
    }
}

/// The name, the value and the length of the tag that `text` starts with.
fn read_tag(text: &str) -> Option<(&str, String, usize)> {
    let inside = text[1..].trim_start_matches([' ', '\t']);
    let is_in_name = |symbol: char| symbol.is_ascii_alphanumeric() || "_+#=:-".contains(symbol);
    let (name, rest) = inside.split_at(inside.find(|symbol| !is_in_name(symbol))?);
    if name.is_empty() {
        return None;
    }
    let quoted = rest.trim_start_matches([' ', '\t']).strip_prefix(['"', '“', '„'])?;
    // The value ends at the quotation mark before the bracket: not all writers escape theirs.
    let closers: &[char] = if rest[..rest.len() - quoted.len()].ends_with('"') {
        &['"']
    } else {
        &['"', '”', '“']
    };
    let mut value = String::new();
    let mut symbols = quoted.chars();
    loop {
        let symbol = symbols.next().filter(|&symbol| symbol != '\n')?;
        let rest = symbols.as_str();
        match symbol {
            _ if closers.contains(&symbol)
                && rest.trim_start_matches([' ', '\t']).starts_with(']') =>
            {
                return Some((name, value, text.len() - rest.trim_start().len() + 1));
            }
            '\\' if rest.starts_with(['"', '\\']) && !rest.starts_with("\"]\n") => {
                value.extend(symbols.next())
            }
            _ => value.push(symbol),
        }
    }
}
