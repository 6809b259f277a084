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
    let mut said = Announcement::default();
    while let Some(word) = words.next() {
        match word {
            "capture" => {
                said.capture = Some(Capture {
                    square: words.next()?.parse().ok()?,
                    victim: None,
                    en_passant: false,
                })
            }
            "pawn" => said.capture.as_mut()?.victim = Some(Victim::Pawn),
            "piece" => said.capture.as_mut()?.victim = Some(Victim::Piece),
            "enpassant" => said.capture.as_mut()?.en_passant = true,
            "promotion" => said.promotion = true,
            "tries" => said.tries = Some(read_tries(words.next()?)?),
            "end" => said.ending = Some(Ending::from_word(words.next()?)?),
            _ => {
                if let Some(line) = CheckLine::ALL.into_iter().find(|line| line.word() == word) {
                    said.checks = said.checks.with(line);
                }
            }
        }
    }
    Some(said)
}

fn read_tries(word: &str) -> Option<Tries> {
    if word == "yes" {
        return Some(Tries::Yes);
    }
    let pawns = || {
        word.split(',').map(|square| square.parse::<Square>().ok()).collect::<Option<BitBoard>>()
    };
    word.parse().ok().map(Tries::Count).or_else(|| pawns().map(Tries::Pawns))
}
