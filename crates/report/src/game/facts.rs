//! What every view of a game says in the same way.

use kriegbench_board::{Color, Ending, Score};
use kriegbench_game::{Conditions, Game, Note, Record, Step};

/// The moves of a game, and each side's illegal attempts, as far as one viewer knows them.
pub(crate) struct KnownPlay {
    /// With spaces between them, and `??` for one that is hidden.
    pub(crate) moves: String,
    pub(crate) illegal: [Option<u64>; 2],
}

impl KnownPlay {
    pub(crate) fn to_referee(record: &Record) -> Self {
        Self { moves: record.move_list(), illegal: record.tallies.map(|tally| Some(tally.illegal)) }
    }

    pub(crate) fn to_side(
        record: &Record,
        steps: &[Step],
        side: Color,
        conditions: &Conditions,
    ) -> Self {
        let made = steps.iter().filter(|step| step.fen_after.is_some());
        let moves = made.map(|step| if step.is_seen_by(Some(side)) { &step.attempt } else { "??" });
        let mut illegal = record.tallies.map(|tally| Some(tally.illegal));
        if !conditions.variant.has_perfect_info() && !conditions.referee.illegal_is_public {
            illegal[!side as usize] = None;
        }
        Self { moves: moves.collect::<Vec<_>>().join(" "), illegal }
    }
}

/// `1-0 by checkmate`, or `Drawn by the fifty-move rule`.
pub(crate) fn describe_result(record: &Record) -> String {
    let result = if record.outcome.winner.is_some() { record.result() } else { "Drawn" };
    match record.outcome.ending {
        _ if !record.has_result() => "No result".to_owned(),
        Ending::Unknown => result.to_owned(),
        ending => format!("{result} by {}", ending.phrase()),
    }
}

/// `Fifty-move rule`, for a list of endings.
pub(crate) fn describe_ending(ending: Ending) -> String {
    let phrase = ending.phrase();
    let bare = ["a ", "an ", "the "].iter().find_map(|article| phrase.strip_prefix(article));
    let (initial, rest) = bare.unwrap_or(phrase).split_at(1);
    initial.to_uppercase() + rest
}

/// `viewer`, if `game` hides anything from it. Such a view has no seed, digest or replay line, which
/// would give the whole game away, and no times.
pub fn blind_side(game: &Game, viewer: Option<Color>) -> Option<Color> {
    viewer.filter(|_| !game.record.variant.has_perfect_info())
}

pub fn first_move_number(record: &Record) -> u64 {
    if !record.has_own_start() {
        return 1;
    }
    record.start_fen().rsplit(' ').next().and_then(|field| field.parse().ok()).unwrap_or(1)
}

/// `+0.35/12 0.103s`, as cutechess-cli and fastchess write it.
pub(crate) fn annotation(note: Note) -> String {
    let depth = note.depth.unwrap_or(0);
    let time = format_args!("{}.{:03}s", note.time.as_secs(), note.time.subsec_millis());
    match note.score {
        Some(Score::Centipawns(lead)) => {
            let sign = if lead < 0 { '-' } else { '+' };
            let lead = lead.unsigned_abs();
            format!("{sign}{}.{:02}/{depth} {time}", lead / 100, lead % 100)
        }
        Some(Score::Mate(moves @ 1..)) => format!("+M{moves}/{depth} {time}"),
        Some(Score::Mate(moves)) => format!("-M{}/{depth} {time}", moves.unsigned_abs()),
        None => time.to_string(),
    }
}
