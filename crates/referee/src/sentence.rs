//! Answers as a human referee would speak them.

use kriegbench_board::{Color, Ending};

use crate::{Announcement, Answer, Any, Capture, CheckLine, Checks, Tries, Victim};

impl Answer {
    /// The answer to an attempt by `mover`, in English.
    ///
    /// ```
    /// use kriegbench_board::Color;
    /// use kriegbench_referee::{Announcement, Answer};
    ///
    /// assert_eq!(Answer::Moved(Announcement::default()).sentence(Color::White), "Black to move.");
    /// ```
    pub fn sentence(&self, mover: Color) -> String {
        match self {
            Self::Moved(announcement) => moved(announcement, !mover),
            Self::Illegal | Self::Any(Any::No) => "No.".to_owned(),
            Self::Any(Any::Yes) => "Try!".to_owned(),
            Self::Any(Any::NoPawns) => "Hell no.".to_owned(),
            Self::Nonsense => "Nonsense.".to_owned(),
        }
    }
}

fn moved(announcement: &Announcement, on_turn: Color) -> String {
    let mut sentences = Vec::new();
    if let Some(announced) = announcement.capture {
        sentences.push(capture(announced));
    }
    if announcement.promotion {
        sentences.push("A pawn has promoted.".to_owned());
    }
    if !announcement.checks.is_empty() {
        sentences.push(check(announcement.checks));
    }
    if let Some(announced) = announcement.tries {
        sentences.push(tries(announced, on_turn));
    }
    if let Some(announced) = announcement.ending {
        sentences.push(ending(announced));
    }
    if sentences.is_empty() { format!("{on_turn:?} to move.") } else { sentences.join(" ") }
}

fn capture(capture: Capture) -> String {
    let what = match capture.victim {
        Some(Victim::Pawn) => "Pawn captured",
        Some(Victim::Piece) => "Piece captured",
        None => "Capture",
    };
    let how = if capture.en_passant { " en passant" } else { "" };
    format!("{what}{how} on {}.", capture.square)
}

fn check(checks: Checks) -> String {
    let mut lines: Vec<CheckLine> = checks.lines().collect();
    lines.sort_by_key(|&line| line != CheckLine::Knight);
    let phrases: Vec<&str> = lines
        .into_iter()
        .map(|line| match line {
            CheckLine::File => "on the file",
            CheckLine::Rank => "on the rank",
            CheckLine::Long => "on the long diagonal",
            CheckLine::Short => "on the short diagonal",
            CheckLine::Knight => "by a knight",
        })
        .collect();
    format!("Check {}.", phrases.join(" and "))
}

fn tries(tries: Tries, on_turn: Color) -> String {
    match tries {
        Tries::Yes => format!("{on_turn:?} has a pawn try."),
        Tries::Count(1) => format!("{on_turn:?} has 1 pawn try."),
        Tries::Count(count) => format!("{on_turn:?} has {count} pawn tries."),
        Tries::Pawns(pawns) => {
            let squares: Vec<String> = pawns.iter().map(|square| square.to_string()).collect();
            format!("{on_turn:?} has a pawn try from {}.", squares.join(" and from "))
        }
    }
}

fn ending(ending: Ending) -> String {
    match ending {
        Ending::Checkmate => "Checkmate.",
        Ending::Stalemate => "Stalemate.",
        Ending::Insufficient => "Draw by insufficient material.",
        Ending::Reversible => "Draw by the fifty-move rule.",
        Ending::Repetition => "Draw by repetition.",
        Ending::MaxPlies => "Draw by the limit on plies.",
        _ => "The game is over.",
    }
    .to_owned()
}
