//! All that an engine said in one search.

use std::time::Duration;

use crate::protocol::InfoLine;

/// Past this, the older half of a search's lines is dropped.
const MAX_BYTES: usize = 1 << 18;

/// The lines between a `go` and its `bestmove`.
#[derive(Clone, Debug, Default)]
pub struct Search {
    text: String,
    /// The word after `bestmove`, if that came.
    pub best_move: Option<String>,
    /// What was on the engine's clock at the start, with the increment for this move.
    pub time_left: Option<Duration>,
}

impl Search {
    /// With room for a few lines.
    pub(crate) fn new() -> Self {
        Self { text: String::with_capacity(512), ..Self::default() }
    }

    pub(crate) fn push(&mut self, line: &str) {
        if self.text.len() > MAX_BYTES {
            let middle = self.text.len() / 2;
            let rest = memchr::memchr(b'\n', &self.text.as_bytes()[middle..]).unwrap_or(0);
            self.text.drain(..=middle + rest);
        }
        self.text.push_str(line);
        self.text.push('\n');
    }

    /// Every line, the last being `bestmove`.
    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.text.split_terminator('\n')
    }

    /// The lines that have a score.
    pub fn scored_lines(&self) -> impl DoubleEndedIterator<Item = InfoLine<'_>> {
        self.lines().filter_map(InfoLine::read).filter(|line| line.has_score)
    }

    /// The last exact score of the best line, or else its last bound.
    pub fn conclusion(&self) -> Option<InfoLine<'_>> {
        let best = || self.scored_lines().rev().filter(|line| line.is_best);
        best().find(|line| !line.is_bound).or_else(|| best().next())
    }
}

#[cfg(test)]
mod tests {
    use kriegbench_board::Score;

    use super::*;

    #[test]
    fn the_conclusion_is_the_last_exact_score_of_the_best_line() {
        let mut search = Search::default();
        search.push("info depth 6 score mate -3 upperbound");
        assert_eq!(search.conclusion().unwrap().score, Some(Score::Mate(-3)));
        for _ in 0..10_000 {
            search.push("info depth 7 pv e2e4 a7a8q nodes 50 score cp -35");
        }
        search.push("info depth 7 multipv 2 score cp -90");
        search.push("info depth 8 score cp 10 lowerbound");
        search.push("info string score cp 5");
        let line = search.conclusion().unwrap();
        assert_eq!(line.score, Some(Score::Centipawns(-35)));
        assert_eq!((line.depth, line.count("nodes")), (Some(7), 50));
        assert_eq!(line.pv().collect::<Vec<_>>(), ["e2e4", "a7a8q"]);
        assert!(search.lines().count() < 10_000 && search.lines().all(|l| l.starts_with("info")));
    }
}
