//! Reading an answer's words. Writing them is `Display`.

use kriegbench_board::{BitBoard, Ending, Square};

use crate::{Announcement, Answer, Any, Capture, CheckLine, Tries, Victim};

impl Answer {
    /// Reads what `Display` writes. After `moved`, words that it does not know are skipped.
    ///
    /// ```
    /// use kriegbench_referee::Answer;
    ///
    /// let words = "moved capture d5 pawn check file knight tries c4,e4";
    /// assert_eq!(Answer::read(words).unwrap().to_string(), words);
    /// ```
    pub fn read(text: &str) -> Option<Self> {
        let mut words = text.split_whitespace();
        match words.next()? {
            "moved" => read_announcement(words).map(Self::Moved),
            "illegal" => Some(Self::Illegal),
            "nonsense" => Some(Self::Nonsense),
            "any" => match words.next()? {
                "yes" => Some(Self::Any(Any::Yes)),
                "no" => Some(Self::Any(Any::No)),
                "nopawns" => Some(Self::Any(Any::NoPawns)),
                _ => None,
            },
            _ => None,
        }
    }
}

fn read_announcement<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<Announcement> {
    let mut announcement = Announcement::default();
    while let Some(word) = words.next() {
        match word {
            "capture" => {
                announcement.capture = Some(Capture {
                    square: words.next()?.parse().ok()?,
                    victim: None,
                    en_passant: false,
                })
            }
            "pawn" => announcement.capture.as_mut()?.victim = Some(Victim::Pawn),
            "piece" => announcement.capture.as_mut()?.victim = Some(Victim::Piece),
            "enpassant" => announcement.capture.as_mut()?.en_passant = true,
            "promotion" => announcement.promotion = true,
            "tries" => announcement.tries = Some(read_tries(words.next()?)?),
            "end" => announcement.ending = Some(Ending::from_word(words.next()?)?),
            _ => {
                if let Some(line) = CheckLine::ALL.into_iter().find(|line| line.word() == word) {
                    announcement.checks = announcement.checks.with(line);
                }
            }
        }
    }
    Some(announcement)
}

fn read_tries(word: &str) -> Option<Tries> {
    if word == "yes" {
        return Some(Tries::Yes);
    }
    if let Ok(count) = word.parse() {
        return Some(Tries::Count(count));
    }
    let mut pawns = BitBoard::EMPTY;
    for square in word.split(',') {
        pawns |= square.parse::<Square>().ok()?.bitboard();
    }
    Some(Tries::Pawns(pawns))
}
