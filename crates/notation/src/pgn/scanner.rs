//! The tokenizer: from text to one game's tags, moves, comments, glyphs and variations.

use super::numbering::{Damage, Numbering};
use super::tags::{self, Boundary, Splitter};
use super::{Game, Tag, Token, words};

const MAX_NESTING: usize = 1000;
const MAX_TAGS: usize = 1000;
const MAX_TITLE_LINES: usize = 12;
/// Two plies, each with a glyph and a comment.
const TOKENS_OF_A_MOVE: usize = 6;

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
    /// Whether the innermost open variation has a move.
    has_moved_in_variation: bool,
    is_numbered: bool,
    is_after_number: bool,
    numbering: Numbering,
    /// The moves before the last `??` that stood alone.
    lone_question_marks: Option<usize>,
    splitter: Splitter,
    /// Where the last tag ends.
    tag_end: usize,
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
            has_moved_in_variation: false,
            is_numbered: false,
            is_after_number: false,
            numbering: Numbering::USUAL,
            lone_question_marks: None,
            splitter: Splitter::default(),
            tag_end: 0,
            line_feeds: 1,
        };
        while scanner.skip_space() && !scanner.is_at_next_game() && scanner.token() {
            scanner.line_feeds = 0;
        }
        if let Some(&open) = scanner.variations.first() {
            scanner.error.get_or_insert((open, "this variation is never closed"));
        }
        scanner.game.misnumbering = scanner.numbering.misnumbering;
        if let Some(number) = scanner.game.misnumbering
            && number.damage == Some(Damage::Restart)
        {
            scanner.error.get_or_insert((number.place, number.reason()));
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
    /// was typed or pasted.
    fn is_in_bare_game(&self) -> bool {
        self.game.tags.is_empty() && self.variations.is_empty()
    }

    /// Games without results are told apart by their tags, titles, first move numbers or lines.
    #[inline]
    fn is_at_next_game(&self) -> bool {
        let rest = self.rest();
        if let Some(inside) = rest.strip_prefix('[') {
            let starts_line = self.line_feeds > 0 && !inside.starts_with(['%', '#']);
            return self.moves > 0 && (starts_line || tags::is_start(rest));
        }
        if self.moves == 0 || self.line_feeds == 0 {
            return false;
        }
        if !self.is_in_bare_game() {
            let has_moved = if self.variations.is_empty() {
                self.moves > 1
            } else {
                self.has_moved_in_variation
            };
            let is_apart = self.line_feeds > 1 || self.game.tags.is_empty();
            return has_moved && is_apart && words::starts_game(rest);
        }
        if self.is_at_title() {
            return self.line_after_titles().map_or(self.line_feeds > 1, words::starts_game);
        }
        let is_game_a_line = !self.is_numbered && self.moves_on_line > 1;
        words::starts_game(rest) || (is_game_a_line && !rest.starts_with(['{', '(', '*']))
    }

    /// The first of the next few lines that is neither blank nor words.
    fn line_after_titles(&self) -> Option<&'a str> {
        for line in self.rest().lines().map(str::trim_start).take(MAX_TITLE_LINES) {
            let after_title = &line[words::title_length(line)..];
            if !after_title.is_empty() {
                return Some(after_title);
            }
        }
        None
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
            && words::title_length(self.rest_of_line()) > 0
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
                self.has_moved_in_variation = false;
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
            _ if self.moves == 0 && !self.is_numbered && self.is_at_title() => self.title(),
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

    fn title(&mut self) {
        let line = self.rest_of_line();
        let mut title = &line[..words::title_length(line)];
        if words::starts_with_number(&line[title.len()..]) && self.is_above_game(line) {
            // The moves name the opening of that game.
            title = line;
        }
        self.game.title.get_or_insert(title.split_whitespace().collect::<Vec<_>>().join(" "));
        self.at += title.len();
    }

    /// Whether a game with no name of its own follows `line`, which is the present one.
    fn is_above_game(&self, line: &str) -> bool {
        let mut lines =
            self.rest()[line.len()..].lines().map(str::trim_start).take(MAX_TITLE_LINES);
        lines.find(|line| words::title_length(line) < line.len()).is_some_and(words::starts_game)
    }

    fn comment(&mut self) {
        let rest = self.rest();
        let brace = memchr::memchr2(b'{', b'}', &rest.as_bytes()[1..]).map(|at| at + 1);
        let end = match brace {
            Some(end) if rest.as_bytes()[end] == b'}' => Ok(end),
            _ => self.end_of_doubtful_comment(),
        };
        match end {
            Ok(end) => self.push(Token::Comment(self.at + 1..self.at + end), end + 1),
            Err(next_game) => {
                self.moves += 1;
                self.fail("this comment is never closed", next_game);
            }
        }
    }

    /// The closing brace of a comment that holds an opening one, or else where the next game starts.
    /// A comment that was cut short would otherwise swallow all up to the end of a later one.
    #[cold]
    fn end_of_doubtful_comment(&self) -> Result<usize, usize> {
        let rest = self.rest();
        let end = rest.find('}');
        let swallowed = match end {
            Some(end) => &rest[..rest[..end].rfind('{').unwrap_or(end)],
            None => rest,
        };
        let is_bare = self.game.tags.is_empty() && self.moves > 0;
        let next_game = memchr::memchr2_iter(b'[', b'\n', swallowed.as_bytes()).find(|&at| {
            match swallowed[at..].strip_prefix('\n') {
                Some(line) => is_bare && !line.starts_with('[') && words::starts_game(line),
                None => tags::is_start(&swallowed[at..]),
            }
        });
        match next_game {
            Some(next_game) => Err(next_game),
            None => end.ok_or(rest.len()),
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
        let here =
            Boundary { place: self.at, tags: self.game.tags.len(), tokens: self.game.tokens.len() };
        if self.line_feeds > 1 || !self.text[self.tag_end..self.at].trim().is_empty() {
            self.splitter.mark_gap(here);
        }
        let Some((name, value, length)) = tags::read(self.rest()) else {
            self.fail("a tag looks like [Name \"value\"]", tags::malformed_length(self.rest()));
            self.tag_end = self.at;
            // A game that was appended to a cut tag is whole.
            let rest = if here.tags == 0 { self.rest().trim_start() } else { self.rest() };
            return !rest.starts_with("[Event ");
        };
        if self.game.tags.is_empty() {
            // What stands above the tags speaks of the file.
            self.game.title = None;
            self.game.tokens.clear();
            self.numbering = Numbering::USUAL;
            self.is_numbered = false;
        }
        let is_doubled = |last: &Tag| last.name == name && last.value == value;
        if self.line_feeds == 1 && name != "FEN" && self.game.tags.last().is_some_and(is_doubled) {
            // A line that was pasted twice says nothing new.
        } else if let Some(boundary) = self.splitter.split(&self.game.tags, name, here) {
            self.end_at(boundary);
            return false;
        } else if self.game.tags.len() == MAX_TAGS {
            self.fail("the tags are past the limit of 1,000", 0);
        } else {
            if name.eq_ignore_ascii_case("FEN") {
                self.numbering = Numbering::after_setup(&value);
            }
            self.game.tags.push(Tag { name: name.to_owned(), value });
        }
        self.at += length;
        self.tag_end = self.at;
        true
    }

    /// Leaves all that follows `boundary` to the next game.
    fn end_at(&mut self, boundary: Boundary) {
        self.at = boundary.place;
        self.game.tags.truncate(boundary.tags);
        self.game.tokens.truncate(boundary.tokens);
        self.variations.retain(|&place| place < boundary.place);
        self.error.take_if(|(place, _)| *place >= boundary.place);
    }

    /// Checks a move number of the main line.
    #[inline]
    fn number(&mut self, number: &str) {
        let damage = || {
            let has_open_brace = |token: &Token| matches!(token, Token::Comment(range) if self.text[range.clone()].contains('{'));
            if self.lone_question_marks.is_some_and(|at| self.moves <= at + 1) {
                Some(Damage::HiddenMove)
            } else if self.game.tokens.iter().rev().take(TOKENS_OF_A_MOVE).any(has_open_brace) {
                Some(Damage::LostMoves)
            } else {
                None
            }
        };
        self.numbering.add(number, self.at, self.moves, damage);
    }

    /// Whether the last token is a comment with a Kriegspiel referee's announcements.
    fn is_after_announcements(&self) -> bool {
        let Some(Token::Comment(range)) = self.game.tokens.last() else { return false };
        crate::kriegspiel::is_announcement(&self.text[range.clone()])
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
            if self.variations.is_empty() {
                self.number(&word[..number]);
            }
            let has_bracket = self.variations.is_empty() && rest[number..].starts_with(')');
            self.at += number + usize::from(has_bracket);
            self.is_numbered = true;
            self.is_after_number = true;
            return true;
        }
        let whole = match words::before_result(word) {
            Some(mv) => mv,
            None if words::without_signs(word).is_empty() => word,
            None => &rest[..words::move_length(rest, word.len())],
        };
        let mut mv = words::without_signs(whole);
        if word == words::HIDDEN {
            if is_after_number || self.is_after_announcements() {
                mv = word;
            } else {
                self.lone_question_marks = Some(self.moves);
            }
        }
        if !mv.is_empty() {
            if self.line_feeds > 0 {
                self.moves_on_line = 0;
            }
            if self.variations.is_empty() {
                self.moves += 1;
                self.moves_on_line += 1;
            }
            self.has_moved_in_variation = true;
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
