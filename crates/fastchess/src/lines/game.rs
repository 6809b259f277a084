//! What fastchess says of one game.

use kriegbench_board::{Color, Ending};
use kriegbench_external::shredder_fen;
use kriegbench_game::{Game, Record, Variant};

/// `Started game 1 of 200 (A vs B)`.
pub(crate) fn started(number: u64, games: u64, [white, black]: [&str; 2]) -> String {
    format!("Started game {number} of {games} ({white} vs {black})")
}

/// `Finished game 1 (A vs B): 1-0 {White mates}`.
pub(crate) fn finished(number: u64, game: &Game) -> String {
    let outcome = game.record.outcome;
    let reason = reason(game);
    format!(
        "Finished game {number} ({} vs {}): {} {{{reason}}}",
        game.name(Color::White),
        game.name(Color::Black),
        outcome.result()
    )
}

pub(crate) fn reason(game: &Game) -> String {
    let outcome = game.record.outcome;
    let by_tablebase = game.record.annotations.is_by_tablebase;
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

/// The position before the opening, as the engines got it: Chess960 has its castling rights by file.
pub(crate) fn start_fen(record: &Record) -> String {
    let fen = record.start_fen();
    if record.variant == Variant::Chess960 { shredder_fen(&fen).unwrap_or(fen) } else { fen }
}
