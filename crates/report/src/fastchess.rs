//! The lines that scripts written for fastchess parse.

use kriegbench_board::{Color, Ending};
use kriegbench_tournament::{Game, Match, Results, Scoreboard};

const RULE: &str = "--------------------------------------------------";

/// `Started game 1 of 200 (A vs B)`.
pub fn started(number: u64, games: u64, [white, black]: [&str; 2]) -> String {
    format!("Started game {number} of {games} ({white} vs {black})")
}

/// `Finished game 1 (A vs B): 1-0 {White mates}`.
pub fn finished(number: u64, game: &Game) -> String {
    let outcome = game.record.outcome;
    let reason = match (outcome.ending, outcome.winner) {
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
    };
    format!(
        "Finished game {number} ({} vs {}): {} {{{reason}}}",
        game.name(Color::White),
        game.name(Color::Black),
        outcome.result()
    )
}

/// The block of results of two engines, with the normal interval that such scripts expect.
/// It has no blank line, at which OpenBench would stop reading.
pub fn score(given: &Match, board: &Scoreboard) -> String {
    let (Results { wins, draws, losses }, scores) = (board.results, board.scores());
    let ((elo, margin), (nelo, nelo_margin)) = (scores.normal_elo(), scores.normalised_elo());
    let ratio = |over: u64, under: u64| if over == 0 { 0.0 } else { over as f64 / under as f64 };
    let counts = board.counts();
    let level = 100.0 * ratio(counts[counts.len() / 2], counts.iter().sum());
    let pairs_ratio = board.pentanomial.map(|pairs| {
        format!(", PairsRatio: {:.2}", ratio(pairs[3] + pairs[4], pairs[0] + pairs[1]))
    });
    let engines = given.config.engines();
    let mut lines = vec![
        RULE.to_owned(),
        format!(
            "Results of {} vs {} (seed {}):",
            engines[0].name,
            engines[1].name,
            given.config.seed()
        ),
        format!(
            "Elo: {:.2} +/- {margin:.2}, nElo: {:.2} +/- {nelo_margin:.2}",
            elo + 0.0,
            nelo + 0.0
        ),
        format!(
            "LOS: {:.2} %, DrawRatio: {level:.2} %{}",
            100.0 * scores.los().unwrap_or(0.5),
            pairs_ratio.unwrap_or_default()
        ),
        format!(
            "Games: {}, Wins: {wins}, Losses: {losses}, Draws: {draws}, Points: {:.1} ({:.2} %)",
            board.results.games(),
            wins as f64 + draws as f64 / 2.0,
            100.0 * board.results.share()
        ),
    ];
    lines.extend(board.pentanomial.map(|pairs| {
        format!(
            "Ptnml(0-2): {pairs:?}, WL/DD Ratio: {:.2}",
            ratio(pairs[2] - board.double_draws, board.double_draws)
        )
    }));
    lines.extend(board.test.map(|(sprt, llr)| {
        let ([lower, upper], [elo0, elo1]) = (sprt.bounds(), sprt.elos());
        let way = 100.0 * llr / if llr < 0.0 { -lower } else { upper };
        format!("LLR: {llr:.2} ({way:.1}%) ({lower:.2}, {upper:.2}) [{elo0:.2}, {elo1:.2}]")
    }));
    lines.push(RULE.to_owned());
    lines.join("\n")
}

/// `SPRT ([0.00, 5.00]) completed - H1 was accepted`, once the test has ended.
pub fn verdict(board: &Scoreboard) -> Option<String> {
    let ([elo0, elo1], accepted) = (board.test?.0.elos(), u8::from(board.verdict()?));
    Some(format!("SPRT ([{elo0:.2}, {elo1:.2}]) completed - H{accepted} was accepted"))
}
