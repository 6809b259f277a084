//! One game in the export format of PGN.

use std::fmt::Write;

use kriegbench_board::Color;

const LINE_WIDTH: usize = 79;

/// Appends a game to a text: first all its tags, and then its moves and what goes with them.
pub struct Writer<'a> {
    text: &'a mut String,
    /// Where the present line of moves starts.
    line: Option<usize>,
    needs_number: bool,
    is_after_bracket: bool,
    word: String,
}

impl<'a> Writer<'a> {
    /// Starts a game at the end of `text`.
    pub fn new(text: &'a mut String) -> Self {
        Self { text, line: None, needs_number: true, is_after_bracket: false, word: String::new() }
    }

    /// Adds a tag, whose value may be any text.
    pub fn tag(&mut self, name: &str, value: &str) {
        self.text.extend(["[", name, " \""]);
        for symbol in value.chars() {
            if matches!(symbol, '"' | '\\') {
                self.text.push('\\');
            }
            self.text.push(if symbol.is_control() { ' ' } else { symbol });
        }
        self.text.push_str("\"]\n");
    }

    /// Adds a move, with its number where that is needed.
    #[inline]
    pub fn play(&mut self, number: u64, side: Color, mv: &str) {
        if std::mem::take(&mut self.needs_number) || side == Color::White {
            let dots = if side == Color::White { "." } else { "..." };
            self.formatted(format_args!("{number}{dots}"));
        }
        self.word(mv, " ");
    }

    /// Adds a comment. It may break at its spaces, and a long list in brackets after its commas.
    pub fn comment(&mut self, comment: &str) {
        let mut inside = comment.trim().replace('}', ")");
        if inside.contains('[') {
            // A tag and then a brace would read as a cut comment, followed by another game.
            inside = inside.replace('{', "(");
        }
        let braced = format!("{{{inside}}}");
        for word in braced
            .split(|symbol: char| symbol.is_whitespace() || symbol.is_control())
            .filter(|word| !word.is_empty())
        {
            if word.len() > LINE_WIDTH && word.trim_start_matches('{').starts_with('(') {
                for (index, piece) in word.split_inclusive(',').enumerate() {
                    self.word(piece, if index == 0 { " " } else { "" });
                }
            } else {
                self.word(word, " ");
            }
        }
        self.needs_number = true;
    }

    /// Adds a comment that stays on one line, and after which Black's move gets no number, for
    /// scripts that read PGN with patterns.
    pub fn unbroken_comment(&mut self, comment: &str) {
        let inside = comment.replace('}', ")").replace('{', "(").replace(char::is_control, " ");
        self.formatted(format_args!("{{{inside}}}"));
    }

    pub(super) fn glyph(&mut self, glyph: u8) {
        self.formatted(format_args!("${glyph}"));
    }

    pub(super) fn open_variation(&mut self) {
        self.word("(", " ");
        self.needs_number = true;
        self.is_after_bracket = true;
    }

    pub(super) fn close_variation(&mut self) {
        self.word(")", "");
        self.needs_number = true;
    }

    /// Ends the game with its result and a blank line.
    pub fn finish(mut self, result: &str) {
        self.word(result, " ");
        self.text.push_str("\n\n");
    }

    #[inline]
    fn formatted(&mut self, arguments: std::fmt::Arguments<'_>) {
        let mut word = std::mem::take(&mut self.word);
        word.clear();
        // Writing to a string cannot fail.
        let _ = word.write_fmt(arguments);
        self.word(&word, " ");
        self.word = word;
    }

    #[inline]
    fn word(&mut self, word: &str, gap: &str) {
        let gap = if std::mem::take(&mut self.is_after_bracket) { "" } else { gap };
        // Some readers skip a line that starts with `%`, or take `[` there for a tag.
        let fits = |line| {
            self.text.len() - line + gap.len() + word.len() <= LINE_WIDTH
                || word.starts_with(['%', '['])
        };
        if self.line.is_some_and(fits) {
            self.text.push_str(gap);
        } else {
            self.text.push('\n');
            self.line = Some(self.text.len());
        }
        self.text.push_str(word);
    }
}
