//! The lines that scripts written for fastchess parse.

mod pgn;
mod tables;

use kriegbench_board::{Color, Ending};
use kriegbench_game::Game;
use kriegbench_tournament::analysis::Results;

pub use self::pgn::pgn;
pub use self::tables::{cutechess_meeting, cutechess_score, standings};
use crate::{Match, Scoreboard};

const SEPARATOR: &str = "--------------------------------------------------";
const REMEDY: &str = "Give -openings a book with an opening for each round";

/// `Started game 1 of 200 (A vs B)`.
pub fn started(number: u64, games: u64, [white, black]: [&str; 2]) -> String {
    format!("Started game {number} of {games} ({white} vs {black})")
}

/// `Finished game 1 (A vs B): 1-0 {White mates}`.
pub fn finished(number: u64, game: &Game) -> String {
    let outcome = game.record.outcome;
    let reason = reason(game);
    format!(
        "Finished game {number} ({} vs {}): {} {{{reason}}}",
        game.name(Color::White),
        game.name(Color::Black),
        outcome.result()
    )
}

fn reason(game: &Game) -> String {
    let outcome = game.record.outcome;
    let by_tablebase = game.record.is_by_tablebase();
    match (outcome.ending, outcome.winner) {
        (_, Some(winner)) if by_tablebase => format!("{winner:?} wins by adjudication: SyzygyTB"),
        (_, None) if by_tablebase => "Draw by adjudication: SyzygyTB".to_owned(),
        (Ending::Checkmate, Some(winner)) => format!("{winner:?} mates"),
        (Ending::Time, Some(winner)) => format!("{:?} loses on time", !winner),
        (Ending::Crash, Some(winner)) => format!("{:?} disconnects", !winner),
        (Ending::Stall, Some(winner)) => format!("{:?}'s connection stalls", !winner),
        (Ending::IllegalMove | Ending::Nonsense, Some(winner)) => {
            format!("{:?} makes an illegal move", !winner)
        }
        (ending, Some(winner)) => format!("{winner:?} wins by {ending}"),
        (Ending::Insufficient, None) => "Draw by insufficient mating material".to_owned(),
        (Ending::Repetition, None) => "Draw by 3-fold repetition".to_owned(),
        (Ending::Reversible, None) => "Draw by fifty moves rule".to_owned(),
        (Ending::Time, None) => "Draw by timeout vs insufficient material".to_owned(),
        (ending, None) => format!("Draw by {ending}"),
    }
}

/// The block of results of two engines, with the normal interval that such scripts expect.
/// It has no blank line, at which OpenBench would stop reading.
pub fn score(given: &Match, board: &Scoreboard) -> String {
    let engines = given.config.engines();
    let seed = given.config.seed();
    let figures = board.scores().normal_figures();
    let mut lines = vec![SEPARATOR.to_owned()];
    lines.push(format!("Results of {} vs {} (seed {seed}):", engines[0].name, engines[1].name));

    let [elo, margin] = figures.elo.map(figure);
    let [nelo, nelo_margin] = figures.nelo.map(figure);
    lines.push(format!("Elo: {elo} +/- {margin}, nElo: {nelo} +/- {nelo_margin}"));

    let counts = board.counts();
    let los = figure(100.0 * figures.los);
    let draw_ratio = 100.0 * ratio(counts[counts.len() / 2], counts.iter().sum());
    let mut ratios = format!("LOS: {los} %, DrawRatio: {draw_ratio:.2} %");
    if let Some(pairs) = board.pentanomial {
        ratios += ", PairsRatio: ";
        ratios += &figure(ratio(pairs[3] + pairs[4], pairs[0] + pairs[1]));
    }
    lines.push(ratios);

    let Results { wins, draws, losses } = board.results;
    lines.push(format!(
        "Games: {}, Wins: {wins}, Losses: {losses}, Draws: {draws}, Points: {:.1} ({:.2} %)",
        board.results.games(),
        wins as f64 + draws as f64 / 2.0,
        100.0 * board.results.share()
    ));
    if let Some(pairs) = board.pentanomial {
        let wl_dd_ratio = figure(ratio(pairs[2] - board.double_draws, board.double_draws));
        lines.push(format!("Ptnml(0-2): {pairs:?}, WL/DD Ratio: {wl_dd_ratio}"));
    }
    if let Some((sprt, llr)) = board.test {
        let [lower, upper] = sprt.bounds();
        let [elo0, elo1] = sprt.elos();
        let progress = 100.0 * llr / if llr < 0.0 { -lower } else { upper };
        lines.push(format!(
            "LLR: {llr:.2} ({progress:.1}%) ({lower:.2}, {upper:.2}) [{elo0:.2}, {elo1:.2}]"
        ));
    }
    lines.push(SEPARATOR.to_owned());
    lines.join("\n")
}

fn ratio(numerator: u64, denominator: u64) -> f64 {
    numerator as f64 / denominator as f64
}

/// Two decimals, or `inf` or `nan` as C prints them.
fn figure(value: f64) -> String {
    // Adding zero turns -0 into 0.
    format!("{:.2}", value + 0.0).to_lowercase()
}

/// `SPRT ([0.00, 5.00]) completed - H1 was accepted`, once the test has ended.
pub fn verdict(board: &Scoreboard) -> Option<String> {
    let (sprt, _) = board.test?;
    let [elo0, elo1] = sprt.elos();
    let hypothesis = if board.verdict()? { "H1" } else { "H0" };
    Some(format!("SPRT ([{elo0:.2}, {elo1:.2}]) completed - {hypothesis} was accepted"))
}

/// The warning at the first repeat, which game `number` completes.
pub fn first_repeat(given: &Match, number: u64) -> String {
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

/// What the repeats did to a test, if it met any.
pub fn repeats_in_test(board: &Scoreboard) -> Option<String> {
    let (sprt, _) = board.test?;
    let [elo0, elo1] = sprt.elos();
    let repeats = board.repeats();
    let trials: u64 = board.counts().iter().sum();
    let unit = if board.pentanomial.is_some() { "pairs" } else { "games" };
    let count = format!("{repeats} of {trials} {unit} repeat earlier ones move for move");
    if board.has_only_repeats() {
        Some(format!("SPRT ([{elo0:.2}, {elo1:.2}]) stopped without a verdict - {count}. {REMEDY}"))
    } else if repeats > 0 {
        Some(format!("SPRT ([{elo0:.2}, {elo1:.2}]) left out the repeats - {count}"))
    } else {
        None
    }
}
