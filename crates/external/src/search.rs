//! All that an engine said in one search.

use std::time::Duration;

use kriegbench_board::Score;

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
        self.lines().filter_map(InfoLine::read)
    }

    /// The last exact score of the best line, or else its last bound.
    pub fn conclusion(&self) -> Option<InfoLine<'_>> {
        let best = || self.scored_lines().rev().filter(|line| line.is_best);
        best().find(|line| !line.is_bound).or_else(|| best().next())
    }
}

/// An `info` line that has a score. A number that it lacks is 0.
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs, reason = "the fields have the protocol's names")]
pub struct InfoLine<'a> {
    pub text: &'a str,
    /// `None` if it cannot be read.
    pub score: Option<Score>,
    pub is_bound: bool,
    /// Whether it is not a second or later line of `multipv`.
    pub is_best: bool,
    pub depth: i64,
    pub seldepth: i64,
    pub nodes: i64,
    pub nps: i64,
    pub hashfull: i64,
    pub tbhits: i64,
    pub time: i64,
    /// All that follows `pv`.
    after_pv: &'a str,
}

impl<'a> InfoLine<'a> {
    pub(crate) fn read(text: &'a str) -> Option<Self> {
        let mut line = Self { text, is_best: true, ..Self::default() };
        let mut has_score = false;
        let mut words = text.strip_prefix("info")?.split_ascii_whitespace();
        while let Some(word) = words.next() {
            let mut number = || words.next()?.parse::<i64>().ok();
            match word {
                "score" => has_score = true,
                "cp" => {
                    line.score = number().and_then(|cp| cp.try_into().ok()).map(Score::Centipawns)
                }
                "mate" => line.score = number().and_then(|n| n.try_into().ok()).map(Score::Mate),
                "lowerbound" | "upperbound" => line.is_bound = true,
                "multipv" => line.is_best = number() == Some(1),
                "depth" => line.depth = number().unwrap_or(0),
                "seldepth" => line.seldepth = number().unwrap_or(0),
                "nodes" => line.nodes = number().unwrap_or(0),
                "nps" => line.nps = number().unwrap_or(0),
                "hashfull" => line.hashfull = number().unwrap_or(0),
                "tbhits" => line.tbhits = number().unwrap_or(0),
                "time" => line.time = number().unwrap_or(0),
                "pv" => line.after_pv = text.split_once(" pv ").unwrap_or_default().1,
                "string" => break,
                _ => {}
            }
        }
        has_score.then_some(line)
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

#[cfg(test)]
mod tests {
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
        assert_eq!((line.score, line.depth, line.nodes), (Some(Score::Centipawns(-35)), 7, 50));
        assert_eq!(line.pv().collect::<Vec<_>>(), ["e2e4", "a7a8q"]);
        assert!(search.lines().count() < 10_000 && search.lines().all(|l| l.starts_with("info")));
    }
}
