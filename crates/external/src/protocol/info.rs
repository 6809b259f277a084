//! `info`: scores, depths and beliefs.

use std::fmt;

use kriegbench_board::{Score, Square};
use kriegbench_referee::Belief;

/// What an engine has said of its search so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Info {
    pub(crate) score: Option<Score>,
    pub(crate) depth: Option<u32>,
}

impl Info {
    /// Takes in the words after `info`. Only an exact score of the best line counts.
    pub(crate) fn update(&mut self, line: &str) {
        let mut words = line.split_ascii_whitespace();
        let mut said = Self::default();
        while let Some(word) = words.next() {
            let mut number = || words.next()?.parse::<i32>().ok();
            match word {
                "depth" => said.depth = number().and_then(|depth| depth.try_into().ok()),
                "cp" => said.score = number().map(Score::Centipawns),
                "mate" => said.score = number().map(Score::Mate),
                "multipv" if number() != Some(1) => return,
                "lowerbound" | "upperbound" => return,
                "string" => break,
                _ => {}
            }
        }
        if said.score.is_some() || (self.score.is_none() && said.depth.is_some()) {
            *self = Self { depth: said.depth.or(self.depth), ..said };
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

/// Reads the words after `info`, if they are `belief` and 64 percentages.
pub(crate) fn read_belief(line: &str) -> Option<Belief> {
    let percent =
        |word: &str| word.parse::<f32>().ok().filter(|percent| (0.0..=100.0).contains(percent));
    let chances =
        line.strip_prefix("belief")?.split_whitespace().map(|word| Some(percent(word)? / 100.0));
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
            info.update(line);
        }
        assert_eq!(info.to_string(), "info depth 7 score cp -35");
    }
}
