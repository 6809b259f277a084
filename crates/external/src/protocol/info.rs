//! `info`: scores, depths and beliefs.

use std::fmt;

use kriegbench_board::{Score, Square};
use kriegbench_referee::Belief;

/// An `info` line.
#[derive(Clone, Copy, Debug, Default)]
pub struct InfoLine<'a> {
    pub text: &'a str,
    pub(crate) has_score: bool,
    /// `None` if it cannot be read.
    pub score: Option<Score>,
    pub is_bound: bool,
    /// Whether it is not a second or later line of `multipv`.
    pub is_best: bool,
    pub depth: Option<u32>,
    after_pv: &'a str,
}

impl<'a> InfoLine<'a> {
    pub(crate) fn read(text: &'a str) -> Option<Self> {
        let mut line = Self { text, is_best: true, ..Self::default() };
        let mut words = text.strip_prefix("info")?.split_ascii_whitespace();
        while let Some(word) = words.next() {
            let mut number = || words.next()?.parse::<i64>().ok();
            match word {
                "score" => line.has_score = true,
                "cp" => {
                    line.score = number().and_then(|cp| cp.try_into().ok()).map(Score::Centipawns)
                }
                "mate" => line.score = number().and_then(|n| n.try_into().ok()).map(Score::Mate),
                "lowerbound" | "upperbound" => line.is_bound = true,
                "multipv" => line.is_best = number() == Some(1),
                "depth" => line.depth = number().and_then(|depth| depth.try_into().ok()),
                "pv" => line.after_pv = &text[word.as_ptr().addr() - text.as_ptr().addr() + 2..],
                "string" => break,
                _ => {}
            }
        }
        Some(line)
    }

    /// The number after `key`, such as `nodes` or `time`, or 0 if there is none.
    pub fn count(&self, key: &str) -> i64 {
        let words = self.text.split_ascii_whitespace().take_while(|&word| word != "string");
        let value = words.skip_while(|&word| word != key).nth(1);
        value.and_then(|value| value.parse().ok()).unwrap_or(0)
    }

    /// The moves of its principal variation.
    pub fn pv(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.after_pv.split_ascii_whitespace().take_while(|word| Self::is_move(word))
    }

    /// Whether `word` has the form of a move of chess.
    pub fn is_move(word: &str) -> bool {
        matches!(
            word.as_bytes(),
            [b'a'..=b'h', b'1'..=b'8', b'a'..=b'h', b'1'..=b'8']
                | [b'a'..=b'h', b'1'..=b'8', b'a'..=b'h', b'1'..=b'8', b'q' | b'r' | b'b' | b'n']
        )
    }
}

/// What an engine has said of its search so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Info {
    pub(crate) score: Option<Score>,
    pub(crate) depth: Option<u32>,
}

impl Info {
    /// Takes in an `info` line. Only an exact score of the best line counts.
    pub(crate) fn update(&mut self, text: &str) {
        let Some(line) = InfoLine::read(text).filter(|line| line.is_best && !line.is_bound) else {
            return;
        };
        if line.score.is_some() || self.score.is_none() {
            *self = Self { score: line.score, depth: line.depth.or(self.depth) };
        }
    }
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "info depth {}", self.depth.unwrap_or(0))?;
        match self.score {
            Some(Score::Centipawns(lead)) => write!(f, " score cp {lead}"),
            Some(Score::Mate(moves)) => write!(f, " score mate {moves}"),
            None => Ok(()),
        }
    }
}

pub(crate) fn write_belief(belief: &Belief) -> String {
    let percent = |square| ((belief.of_any(square) * 100.0).round() as u8).to_string();
    format!("info belief {}", Square::ALL.map(percent).join(" "))
}

/// Reads an `info` line, if it is `belief` and 64 percentages.
pub(crate) fn read_belief(line: &str) -> Option<Belief> {
    let percent =
        |word: &str| word.parse::<f32>().ok().filter(|percent| (0.0..=100.0).contains(percent));
    let words = line.strip_prefix("info")?.trim_start().strip_prefix("belief")?.split_whitespace();
    let chances = words.map(|word| Some(percent(word)? / 100.0));
    Some(Belief::of_men(chances.collect::<Option<Vec<f32>>>()?.try_into().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_exact_score_of_the_best_line_stands() {
        let mut info = Info::default();
        for line in [
            "depth 7 seldepth 9 multipv 1 score cp -35 pv e2e4",
            "depth 7 multipv 2 score cp -90",
            "depth 8 score mate 10 lowerbound",
            "depth 9 currmove e2e4",
            "pv d2d4",
            "string depth 1 score cp 5",
        ] {
            info.update(&format!("info {line}"));
        }
        assert_eq!(info.to_string(), "info depth 7 score cp -35");
    }
}
