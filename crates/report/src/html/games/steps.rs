//! A game's steps in the short form that `games.js` reads.
//!
//! A step is its *shape* and the two squares of its attempt. The shape is all that the viewer shows of it, with
//! `{` and `}` in the place of those squares. So a few thousand shapes serve for any number of games, and the
//! script needs to know no rules.

use kriegbench_board::{Color, Square};
use kriegbench_game::Step;
use kriegbench_referee::Answer;

pub(super) struct ShortStep {
    /// `flags|attempt|text|own text|answer|square of the capture|changes to the board`.
    pub(super) shape: String,
    pub(super) squares: Option<[Square; 2]>,
}

/// The letters on each square, with zeros for none. A merged piece has two.
pub(super) struct Board([[u8; 2]; Square::NUM]);

impl Board {
    const EMPTY: Self = Self([[0; 2]; Square::NUM]);

    /// A `blind` side has only its own men.
    pub(super) fn of_fen(fen: &str, blind: Option<Color>) -> Self {
        let mut board = Self::EMPTY;
        let mut marks = fen.bytes().take_while(|&mark| mark != b' ');
        // From a8, row by row.
        let mut place = 0;
        while let Some(mark) = marks.next() {
            let men = match mark {
                b'/' | b')' => continue,
                b'1'..=b'8' => {
                    place += usize::from(mark - b'0');
                    continue;
                }
                b'(' => [(); 2].map(|()| marks.next().unwrap_or(0)),
                _ => [mark, 0],
            };
            if blind.is_none_or(|side| men[0].is_ascii_uppercase() == (side == Color::White)) {
                board.0[place ^ 56] = men;
            }
            place += 1;
        }
        board
    }

    /// The changes that set it up.
    pub(super) fn setup(&self) -> String {
        let mut text = String::new();
        Self::EMPTY.write_changes(self, &[], &mut text);
        text
    }

    /// Each square that differs in `next`, with its men there, as in `e2,e4P,`. The `leading` squares come
    /// first, so that a move has one shape whichever way it goes.
    fn write_changes(&self, next: &Self, leading: &[Square], text: &mut String) {
        let differs = |square: &Square| self.0[*square as usize] != next.0[*square as usize];
        let others = Square::ALL.into_iter().filter(differs).filter(|it| !leading.contains(it));
        for square in leading.iter().copied().filter(differs).chain(others) {
            text.extend(name(square).map(char::from));
            let men = next.0[square as usize].into_iter().filter(|&man| man != 0);
            text.extend(men.map(char::from));
            text.push(',');
        }
    }
}

/// The steps that the `blind` side heard, or all, from the `board` at the start.
pub(super) fn shorten(mut board: Board, steps: &[Step], blind: Option<Color>) -> Vec<ShortStep> {
    let mut short = Vec::with_capacity(steps.len());
    let mut text = String::new();
    for step in steps.iter().filter(|step| step.is_heard_by(blind)) {
        let attempt = if step.is_seen_by(blind) { step.attempt.as_str() } else { "" };
        let square = |at| attempt.get(at..at + 2)?.parse::<Square>().ok();
        let squares = square(0).zip(square(2)).map(<[Square; 2]>::from);
        text.clear();
        write_fields(step, attempt, blind, &mut text);
        if let Some(fen) = &step.fen_after {
            let next = Board::of_fen(fen, blind);
            board.write_changes(&next, squares.as_slice().as_flattened(), &mut text);
            board = next;
        }
        let shape = squares.map_or_else(|| text.clone(), |squares| with_gaps(&text, squares));
        short.push(ShortStep { shape, squares });
    }
    short
}

fn write_fields(step: &Step, attempt: &str, blind: Option<Color>, text: &mut String) {
    let flags = [
        ('w', step.side == Color::White),
        ('m', step.fen_after.is_some()),
        // The opponent does not hear of it.
        ('p', !step.is_public),
        // The opponent does not see what was attempted.
        ('s', !step.is_seen_by(Some(!step.side))),
    ];
    text.extend(flags.into_iter().filter_map(|(flag, holds)| holds.then_some(flag)));
    let (written, own) = (step.text(blind), step.text(blind.or(Some(step.side))));
    let said = step.answer.map(|answer| answer.sentence(step.side)).unwrap_or_default();
    for field in [attempt, written, if own == written { "" } else { own }, &said, ""] {
        text.push('|');
        text.push_str(field);
    }
    if let Some(Answer::Moved(announcement)) = step.answer
        && let Some(capture) = announcement.capture
    {
        text.extend(name(capture.square).map(char::from));
    }
    text.push('|');
}

fn with_gaps(text: &str, squares: [Square; 2]) -> String {
    let names = squares.map(name);
    let mut shape = String::with_capacity(text.len());
    let mut copied = 0;
    for (at, two) in text.as_bytes().windows(2).enumerate() {
        if let Some(which) = names.iter().position(|name| [two[0], two[1]] == *name) {
            shape.push_str(&text[copied..at]);
            shape.push(['{', '}'][which]);
            copied = at + 2;
        }
    }
    shape + &text[copied..]
}

fn name(square: Square) -> [u8; 2] {
    [b'a' + square.file() as u8, b'1' + square.rank() as u8]
}
