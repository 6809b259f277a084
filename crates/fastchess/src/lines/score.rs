//! The score, in fastchess's lines and in those of `-output format=cutechess`.

use kriegbench_stats::Verdict;
use kriegbench_tournament::analysis::{PairCounts, Results, SequentialTest};

use crate::Match;
use crate::scoreboard::Scoreboard;

const SEPARATOR: &str = "--------------------------------------------------";
const REMEDY: &str = "Give -openings a book with an opening for each round";
const MIN_NAME_WIDTH: usize = 25;

/// The score so far, with the normal interval that such scripts expect. It has no blank line, at
/// which OpenBench would stop reading.
pub(crate) fn so_far(given: &Match, board: &Scoreboard) -> String {
    let is_cutechess = given.output.is_cutechess;
    let lines = match given.config.engines.len() {
        2 if is_cutechess => cutechess_duel(board),
        2 => duel(given, board),
        _ => standings(given, board),
    };
    let lines = lines.join("\n");
    if is_cutechess { lines } else { format!("{SEPARATOR}\n{lines}\n{SEPARATOR}") }
}

fn duel(given: &Match, board: &Scoreboard) -> Vec<String> {
    let (engines, seed) = (&given.config.engines, given.config.seed);
    let counts = board.of_pairing([0, 1]);
    let figures = counts.scores().normal_figures();
    let mut lines =
        vec![format!("Results of {} vs {} (seed {seed}):", engines[0].name, engines[1].name)];

    let [elo, margin] = figures.elo.map(figure);
    let [nelo, nelo_margin] = figures.nelo.map(figure);
    lines.push(format!("Elo: {elo} +/- {margin}, nElo: {nelo} +/- {nelo_margin}"));

    let pairs = counts.pentanomial();
    let los = figure(100.0 * figures.los);
    let mut ratios = format!("LOS: {los} %, DrawRatio: {:.2} %", 100.0 * draw_ratio(&counts));
    if given.is_pentanomial {
        ratios += ", PairsRatio: ";
        ratios += &figure(ratio(pairs[3] + pairs[4], pairs[0] + pairs[1]));
    }
    lines.push(ratios);

    let results @ Results { wins, draws, losses } = counts.results();
    lines.push(format!(
        "Games: {}, Wins: {wins}, Losses: {losses}, Draws: {draws}, Points: {:.1} ({:.2} %)",
        results.games(),
        wins as f64 + draws as f64 / 2.0,
        100.0 * results.share()
    ));
    if given.is_pentanomial {
        let wl_dd_ratio = figure(ratio(pairs[2] - counts.double_draws(), counts.double_draws()));
        lines.push(format!("Ptnml(0-2): {pairs:?}, WL/DD Ratio: {wl_dd_ratio}"));
    }
    if let Some(test @ SequentialTest { sprt, llr, .. }) = &board.test {
        let [lower, upper] = sprt.bounds();
        // The share of the way to a bound is signed here, and not in cutechess's line.
        let progress = 100.0 * llr / if *llr < 0.0 { -lower } else { upper };
        let elos = elos(test);
        lines.push(format!("LLR: {llr:.2} ({progress:.1}%) ({lower:.2}, {upper:.2}) {elos}"));
    }
    lines
}

/// The `Elo difference` line, and that of the test.
fn cutechess_duel(board: &Scoreboard) -> Vec<String> {
    let counts = board.of_pairing([0, 1]);
    let figures = counts.scores().normal_figures();
    let [elo, margin] = figures.elo.map(figure);
    let [los, draws] = [figures.los, draw_ratio(&counts)].map(|share| figure(100.0 * share));
    let mut lines =
        vec![format!("Elo difference: {elo} +/- {margin}, LOS: {los} %, DrawRatio: {draws} %")];
    if let Some(test @ SequentialTest { sprt, llr, .. }) = &board.test {
        let [lower, upper] = sprt.bounds();
        let progress = 100.0 * llr / if *llr < 0.0 { lower } else { upper };
        let verdict = accepted(test).unwrap_or_default();
        lines.push(format!(
            "SPRT: llr {llr:.2} ({progress:.1}%), lbound {lower:.2}, ubound {upper:.2}{verdict}"
        ));
    }
    lines
}

/// A row for each engine, best first. Those that have not played come last.
fn standings(given: &Match, board: &Scoreboard) -> Vec<String> {
    let names = given.config.engines.iter().map(|engine| engine.name.as_str());
    let width = names.clone().map(|name| name.chars().count()).fold(MIN_NAME_WIDTH, usize::max);
    let mut rows: Vec<_> = names.zip(board.of_engines(given.config.engines.len())).collect();
    let share = |results: Results| if results.games() == 0 { -1.0 } else { results.share() };
    rows.sort_by(|(_, a), (_, b)| share(b.results()).total_cmp(&share(a.results())));

    let line = |rank: &str, name: &str, cells: [String; 7], pairs: &str| {
        let cells = cells.map(|cell| format!(" {cell:>10}")).concat();
        let line = format!("{rank:>4} {name:<width$}{cells}");
        if given.output.is_cutechess { line } else { format!("{line} {pairs:>20}") }
    };
    let titles = ["Elo", "+/-", "nElo", "+/-", "Games", "Score", "Draw"].map(str::to_owned);
    let mut lines = vec![line("Rank", "Name", titles, "Ptnml(0-2)")];
    for (rank, (name, counts)) in (1..).zip(rows) {
        let pairs = given.is_pentanomial.then(|| format!("{:?}", counts.pentanomial()));
        lines.push(line(&format!("{rank}"), name, cells(&counts), &pairs.unwrap_or_default()));
    }
    lines
}

fn cells(counts: &PairCounts) -> [String; 7] {
    let figures = counts.scores().normal_figures();
    let [elo, margin] = figures.elo.map(figure);
    let [nelo, nelo_margin] = figures.nelo.map(figure);
    let results = counts.results();
    let percent = |share: f64| format!("{:.1}%", 100.0 * share).to_lowercase();
    let [score, draws] = [results.share(), draw_ratio(counts)].map(percent);
    [elo, margin, nelo, nelo_margin, results.games().to_string(), score, draws]
}

/// `Score of A vs B: 3 - 1 - 4  [0.625] 8`.
pub(crate) fn of_pairing(given: &Match, board: &Scoreboard, pairing: [usize; 2]) -> String {
    let [first, second] = pairing.map(|engine| &given.config.engines[engine].name);
    let results @ Results { wins, draws, losses } = board.of_pairing(pairing).results();
    let (share, games) = (results.share(), results.games());
    format!("Score of {first} vs {second}: {wins} - {losses} - {draws}  [{share:.3}] {games}")
}

/// The warning at the first repeat, which game `number` completes.
pub(crate) fn first_repeat(given: &Match, number: u64) -> String {
    let what = if given.is_pentanomial {
        format!("games {} and {number} repeat an earlier pair", number.saturating_sub(1))
    } else {
        format!("game {number} repeats an earlier game")
    };
    let test = if given.sprt.is_some() { ", but the SPRT leaves them out" } else { "" };
    format!(
        "{what} move for move. Repeats are no new evidence. The score counts them{test}. {REMEDY}"
    )
}

/// The last lines of a finished match: what the repeats did to its test, and the verdict.
pub(crate) fn closing(given: &Match, board: &Scoreboard) -> String {
    let mut lines = Vec::new();
    if let Some(test) = &board.test {
        let (elos, repeats, trials) = (elos(test), board.repeats, board.trials);
        let unit = if given.is_pentanomial { "pairs" } else { "games" };
        let count = format!("{repeats} of {trials} {unit} repeat earlier ones move for move");
        if test.has_only_repeats() {
            lines.push(format!("SPRT ({elos}) stopped without a verdict - {count}. {REMEDY}"));
        } else if repeats > 0 && accepted(test).is_none() {
            let line = format!("SPRT ({elos}) left out the repeats - {count}");
            lines.push(format!("{line}. It has no verdict. {REMEDY}"));
        } else if repeats > 0 {
            lines.push(format!("SPRT ({elos}) left out the repeats - {count}"));
        }
        match accepted(test) {
            Some(_) if given.output.is_cutechess => lines.push("Tournament finished".to_owned()),
            Some(verdict) => lines.push(format!("SPRT ({elos}) completed{verdict}")),
            None => {}
        }
    }
    lines.push("Finished match".to_owned());
    lines.join("\n")
}

fn elos(test: &SequentialTest) -> String {
    let [elo0, elo1] = test.sprt.elos();
    format!("[{elo0:.2}, {elo1:.2}]")
}

fn accepted(test: &SequentialTest) -> Option<&'static str> {
    match test.verdict {
        Verdict::Pass => Some(" - H1 was accepted"),
        Verdict::Fail => Some(" - H0 was accepted"),
        Verdict::Undecided => None,
    }
}

/// The share of the pairs that are level, or else of the games that are drawn.
fn draw_ratio(counts: &PairCounts) -> f64 {
    let trials = counts.trials();
    ratio(trials[trials.len() / 2], trials.iter().sum())
}

fn ratio(numerator: u64, denominator: u64) -> f64 {
    numerator as f64 / denominator as f64
}

/// Two decimals, or `inf` or `nan` as C prints them.
fn figure(value: f64) -> String {
    // Adding zero turns -0 into 0.
    format!("{:.2}", value + 0.0).to_lowercase()
}
