//! What the referee says, and the words for it.

use std::fmt;

use kriegbench_board::{BitBoard, Ending, Square, attacks};

/// The referee's answer to an attempt. `Display` gives its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Answer {
    /// The move was legal and has been made.
    Moved(Announcement),
    /// The hidden men forbid the move. The player tries again.
    Illegal,
    /// The answer to the question `any`.
    Any(Any),
    /// The player could have known better. Nothing changes, and the opponent hears nothing.
    Nonsense,
}

/// Whether the player on turn has a legal pawn capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Any {
    /// There is one, and the player now owes an attempt at one.
    Yes,
    No,
    /// The player has no pawns, and the rule set says so aloud.
    NoPawns,
}

/// What both players hear of a legal move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Announcement {
    pub capture: Option<Capture>,
    /// Whether the move promoted, where the rule set says so.
    pub promotion: bool,
    /// The checks on the player now on turn. Empty once the game is over.
    pub checks: Checks,
    /// That player's pawn captures, where the rule set announces them and there are any.
    pub tries: Option<Tries>,
    pub ending: Option<Ending>,
}

/// What is said of a capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Capture {
    /// Where it happened. For en passant, see [`EnPassant`](crate::EnPassant).
    pub square: Square,
    /// What was taken, where the rule set says so.
    pub victim: Option<Victim>,
    /// Whether it was en passant, where the rule set says so.
    pub en_passant: bool,
}

/// As much as is ever said of a captured man.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Victim {
    Pawn,
    /// Any other man.
    Piece,
}

/// The legal pawn captures of the player now on turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tries {
    /// There is at least one.
    Yes,
    /// There are this many.
    Count(u8),
    /// These pawns have one.
    Pawns(BitBoard),
}

/// The way by which a check comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CheckLine {
    File,
    Rank,
    /// Along the longer of the two diagonals through the king's square.
    Long,
    /// Along the shorter of them.
    Short,
    Knight,
}

impl CheckLine {
    /// All of them, in the order in which they are announced.
    pub const ALL: [Self; 5] = [Self::File, Self::Rank, Self::Long, Self::Short, Self::Knight];

    /// The line by which a man on `checker` checks a king on `king`.
    #[inline]
    pub fn between(king: Square, checker: Square) -> Self {
        let file = king.file() as i8;
        let rank = king.rank() as i8;
        let across = checker.file() as i8 - file;
        let up = checker.rank() as i8 - rank;
        let rising_is_long = (file - rank).abs() < (file + rank - 7).abs();
        match (across, up) {
            (0, _) => Self::File,
            (_, 0) => Self::Rank,
            _ if across.abs() != up.abs() => Self::Knight,
            _ if (across == up) == rising_is_long => Self::Long,
            _ => Self::Short,
        }
    }

    /// The squares from which a king on `king` is checked by this line, on an empty board.
    pub fn origins(self, king: Square) -> BitBoard {
        match self {
            Self::File => king.file().bitboard() - king.bitboard(),
            Self::Rank => king.rank().bitboard() - king.bitboard(),
            Self::Knight => attacks::knight(king),
            Self::Long | Self::Short => attacks::diagonals(king)
                .iter()
                .filter(|&from| Self::between(king, from) == self)
                .collect(),
        }
    }

    pub(crate) fn word(self) -> &'static str {
        ["file", "rank", "long", "short", "knight"][self as usize]
    }
}

/// A set of [`CheckLine`]s. No move gives two checks by one line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Checks {
    bits: u8,
}

impl Checks {
    /// The lines by which `checkers` check a king on `king`.
    pub fn of(king: Square, checkers: BitBoard) -> Self {
        let mut checks = Self::default();
        for checker in checkers {
            checks = checks.with(CheckLine::between(king, checker));
        }
        checks
    }

    #[inline]
    #[must_use]
    pub fn with(self, line: CheckLine) -> Self {
        Self { bits: self.bits | 1 << line as u8 }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.bits == 0
    }

    /// The lines, in the order in which they are announced.
    #[inline]
    pub fn lines(self) -> impl Iterator<Item = CheckLine> {
        CheckLine::ALL.into_iter().filter(move |&line| self.bits >> line as u8 & 1 == 1)
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Moved(announcement) => announcement.fmt(f),
            Self::Illegal => f.write_str("illegal"),
            Self::Any(Any::Yes) => f.write_str("any yes"),
            Self::Any(Any::No) => f.write_str("any no"),
            Self::Any(Any::NoPawns) => f.write_str("any nopawns"),
            Self::Nonsense => f.write_str("nonsense"),
        }
    }
}

impl fmt::Display for Announcement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("moved")?;
        if let Some(capture) = self.capture {
            write!(f, " capture {}", capture.square)?;
            match capture.victim {
                Some(Victim::Pawn) => f.write_str(" pawn")?,
                Some(Victim::Piece) => f.write_str(" piece")?,
                None => {}
            }
            if capture.en_passant {
                f.write_str(" enpassant")?;
            }
        }
        if self.promotion {
            f.write_str(" promotion")?;
        }
        if !self.checks.is_empty() {
            f.write_str(" check")?;
            for line in self.checks.lines() {
                write!(f, " {}", line.word())?;
            }
        }
        match self.tries {
            Some(Tries::Yes) => f.write_str(" tries yes")?,
            Some(Tries::Count(count)) => write!(f, " tries {count}")?,
            Some(Tries::Pawns(pawns)) => {
                let squares: Vec<String> = pawns.iter().map(|square| square.to_string()).collect();
                write!(f, " tries {}", squares.join(","))?;
            }
            None => {}
        }
        if let Some(ending) = self.ending {
            write!(f, " end {ending}")?;
        }
        Ok(())
    }
}
