//! The running table of three or more engines, and the lines of `-output format=cutechess`.

use std::fmt::Write;

use kriegbench_tournament::analysis::Results;

use super::{SEPARATOR, figure, ratio};
use crate::{Match, Scoreboard, Standing, Standings};

const MIN_NAME_WIDTH: usize = 25;

/// A row for each engine, against all its opponents together.
pub fn standings(given: &Match, standings: &Standings) -> String {
    let rows = standings.rows();
    let width = rows.iter().map(|row| row.name.chars().count()).fold(MIN_NAME_WIDTH, usize::max);
    let is_cutechess = given.output.is_cutechess;
    let line = |rank: &str, name: &str, cells: [String; 7], pairs: &str| {
        let mut line = format!("{rank:>4} {name:<width$}");
        // Writing to a string cannot fail.
        let _ = cells.iter().try_for_each(|cell| write!(line, " {cell:>10}"));
        if is_cutechess { line } else { format!("{line} {pairs:>20}") }
    };
    let titles = ["Elo", "+/-", "nElo", "+/-", "Games", "Score", "Draw"].map(str::to_owned);
    let mut lines = vec![line("Rank", "Name", titles, "Ptnml(0-2)")];
    for (rank, row) in (1..).zip(&rows) {
        let pairs = row.pentanomial.map(|pairs| format!("{pairs:?}")).unwrap_or_default();
        lines.push(line(&format!("{rank}"), row.name, cells(row), &pairs));
    }
    let table = lines.join("\n");
    if is_cutechess { table } else { format!("{SEPARATOR}\n{table}\n{SEPARATOR}") }
}

fn cells(row: &Standing<'_>) -> [String; 7] {
    let figures = row.scores.normal_figures();
    let [elo, margin] = figures.elo.map(figure);
    let [nelo, nelo_margin] = figures.nelo.map(figure);
    let games = row.results.games();
    let draws = match row.pentanomial {
        Some(pairs) => ratio(pairs[2], games / 2),
        None => ratio(row.results.draws, games),
    };
    let [score, draws] =
        [row.results.share(), draws].map(|share| format!("{:.1}%", 100.0 * share).to_lowercase());
    [elo, margin, nelo, nelo_margin, games.to_string(), score, draws]
}

/// `Score of A vs B: 3 - 1 - 4  [0.625] 8`.
pub fn cutechess_meeting([first, second]: [&str; 2], results: Results) -> String {
    let Results { wins, draws, losses } = results;
    let (share, games) = (results.share(), results.games());
    format!("Score of {first} vs {second}: {wins} - {losses} - {draws}  [{share:.3}] {games}")
}

/// The `Elo difference` line, and that of the test.
pub fn cutechess_score(board: &Scoreboard) -> String {
    let figures = board.scores().normal_figures();
    let [elo, margin] = figures.elo.map(figure);
    let los = figure(100.0 * figures.los);
    let draws = figure(100.0 * ratio(board.results.draws, board.results.games()));
    let line = format!("Elo difference: {elo} +/- {margin}, LOS: {los} %, DrawRatio: {draws} %");
    let Some((sprt, llr)) = board.test else { return line };
    let [lower, upper] = sprt.bounds();
    let progress = 100.0 * llr / if llr < 0.0 { lower } else { upper };
    let verdict = match board.verdict() {
        Some(true) => " - H1 was accepted",
        Some(false) => " - H0 was accepted",
        None => "",
    };
    format!(
        "{line}\nSPRT: llr {llr:.2} ({progress:.1}%), lbound {lower:.2}, ubound {upper:.2}{verdict}"
    )
}
