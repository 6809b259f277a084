//! A game that was read, written in another form.

use kriegbench_board::Rules;

use super::tags::SEVEN_TAG_ROSTER;
use super::{Game, PgnError, Tag, Token, Writer};
use crate::moves::ply::{self, Ply};
use crate::{Gbr, Notation};

/// What to make of a game. All but PGN are one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Strict PGN, with the tags, comments, glyphs and variations.
    Pgn,
    /// The moves of the main line.
    Moves(Notation),
    /// All that the players attempted, in UCI form. Outside Kriegspiel that is the moves.
    Attempts,
    /// The final position.
    Fen,
    /// Its material.
    Gbr,
}

impl Game {
    /// Appends the game to `text`, with a line feed after it. Its moves are in the notation `only`,
    /// or else in any. `variant` is the tag that PGN gets if it has none.
    ///
    /// # Errors
    /// If the game does not follow the rules of `P`. Part of it may have been appended by then.
    pub fn rewrite<P: Rules>(
        &self,
        only: Option<Notation>,
        target: Target,
        variant: Option<&str>,
        text: &mut String,
    ) -> Result<(), PgnError> {
        let mut position = self.start()?.unwrap_or_else(P::start);
        let moves = self.main_moves(&position, only, usize::MAX)?;
        let last = || {
            let mut last = position.clone();
            for &ply in &moves {
                ply::make(&mut last, ply);
            }
            last
        };
        let notation = match target {
            Target::Pgn => {
                let mut result = self.result()?;
                if result == "*"
                    && self.terminator.is_none()
                    && let Some(outcome) = last().outcome()
                {
                    result = outcome.result();
                }
                let mut writer = Writer::new(text);
                self.write_tags(&mut writer, result, &position, variant);
                self.write_line(&mut writer, position, &self.tokens, &moves, only)?;
                writer.finish(result);
                return Ok(());
            }
            Target::Fen => {
                text.push_str(&format!("{}\n", last()));
                return Ok(());
            }
            Target::Gbr => {
                text.push_str(&format!("{}\n", Gbr::of(&last())));
                return Ok(());
            }
            Target::Attempts => Notation::Uci,
            Target::Moves(notation) => notation,
        };
        if !notation.suits::<P>() {
            return Err(self.fault(format!(
                "the notation `{}` has no way to write merged pieces",
                notation.name()
            )));
        }
        for (index, mv) in moves.into_iter().enumerate() {
            if index > 0 {
                text.push(' ');
            }
            notation.write_and_play(text, &mut position, mv);
        }
        text.push('\n');
        Ok(())
    }

    fn write_tags(
        &self,
        writer: &mut Writer<'_>,
        result: &str,
        start: &impl Rules,
        variant: Option<&str>,
    ) {
        for name in SEVEN_TAG_ROSTER {
            let value = match name {
                "Result" => result,
                "Date" => self.tag(name).unwrap_or("????.??.??"),
                "Event" => self.tag(name).or(self.title.as_deref()).unwrap_or("?"),
                _ => self.tag(name).unwrap_or("?"),
            };
            writer.tag(name, value);
        }
        for Tag { name, value } in &self.tags {
            if SEVEN_TAG_ROSTER.iter().any(|written| name.eq_ignore_ascii_case(written)) {
                continue;
            }
            if !name.eq_ignore_ascii_case("FEN") {
                writer.tag(name, value);
                continue;
            }
            if self.tag("SetUp").is_none() {
                writer.tag("SetUp", "1");
            }
            writer.tag("FEN", &start.to_string());
        }
        if let Some(variant) = variant
            && self.tag("Variant").is_none()
        {
            writer.tag("Variant", variant);
        }
    }

    /// `moves` are those of the outermost line of `tokens`.
    fn write_line<P: Rules>(
        &self,
        writer: &mut Writer<'_>,
        mut position: P,
        mut tokens: &[Token],
        moves: &[Ply<P>],
        only: Option<Notation>,
    ) -> Result<(), PgnError> {
        let mut before = position.clone();
        let mut moves = moves.iter();
        let mut written = String::new();
        while let Some((token, rest)) = tokens.split_first() {
            tokens = rest;
            match token {
                Token::Move(_) => {
                    let Some(&mv) = moves.next() else { break };
                    before.clone_from(&position);
                    written.clear();
                    Notation::San.write_and_play(&mut written, &mut position, mv);
                    writer.play(before.move_number().into(), before.side_to_move(), &written);
                }
                Token::Comment(range) => writer.comment(&self.text[range.clone()]),
                Token::Nag(glyph) => writer.glyph(*glyph),
                Token::Open => {
                    let variation;
                    (variation, tokens) = tokens.split_at(variation_length(tokens));
                    if !variation.is_empty() {
                        let moves = self.line(&before, variation, only, usize::MAX)?;
                        writer.open_variation();
                        self.write_line(writer, before.clone(), variation, &moves, only)?;
                        writer.close_variation();
                    }
                }
                Token::Close => {}
            }
        }
        Ok(())
    }
}

/// The tokens before the bracket that closes the variation in which `tokens` start.
fn variation_length(tokens: &[Token]) -> usize {
    let mut depth = 1;
    let closes = |token: &Token| {
        depth += token.depth_change();
        depth == 0
    };
    tokens.iter().position(closes).unwrap_or(tokens.len())
}
