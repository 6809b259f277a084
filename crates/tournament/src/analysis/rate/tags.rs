//! What a PGN game's tags and comments say of its pair and its ending.

use kriegbench_board::Ending;
use kriegbench_notation::pgn::{Game, Item};

use crate::game::seed;

/// Words in a game's last move, last comment or `Termination`, and the ending that each tells of.
const ENDING_CLUES: &[(&str, Ending)] = &[
    ("#", Ending::Checkmate),
    (" mates", Ending::Checkmate),
    ("stalemate", Ending::Stalemate),
    ("time forfeit", Ending::Time),
    ("insufficient", Ending::Insufficient),
    ("fifty", Ending::Reversible),
    ("repetition", Ending::Repetition),
    ("adjudication", Ending::Adjudication),
    ("disconnects", Ending::Crash),
    ("stall", Ending::Stall),
    ("illegal move", Ending::IllegalMove),
    ("resign", Ending::Resignation),
];

/// The value of a tag, unless that stands for "unknown".
pub(crate) fn known<'a>(game: &'a Game, tag: &str) -> Option<&'a str> {
    game.tag(tag).map(str::trim).filter(|value| !matches!(*value, "" | "?" | "-"))
}

/// Whether the tag `Result` is one that pairing programs give a game that nobody played: `+/-`,
/// `-/+`, `0-0` or the like.
pub(super) fn is_unplayed(game: &Game) -> bool {
    let result = game.tag("Result").unwrap_or_default();
    result.chars().all(|symbol| "+-–/:0 ".contains(symbol)) && !result.trim().is_empty()
}

/// A key that the two games of a pair have in common: a hash of their seed, or else of their opening,
/// or else at least of their round.
pub(crate) fn pair_key(game: &Game) -> Option<u64> {
    if let Some(seed) = known(game, "Seed") {
        return Some(key_of_seed(seed));
    }
    let mut opening = vec![known(game, "FEN").unwrap_or_default()];
    let mut book_end = 1;
    for item in game.main_line() {
        match item {
            Item::Move(text, _) => opening.push(text),
            Item::Comment(text) if text.trim_start().starts_with("book") => {
                book_end = opening.len();
            }
            _ => {}
        }
    }
    opening.truncate(book_end);
    if opening != [""] {
        return Some(hash(&opening));
    }
    let round = known(game, "Round")?;
    let whole_round = round.split('.').next().unwrap_or(round);
    Some(hash(&["round", known(game, "Event").unwrap_or_default(), whole_round]))
}

pub(super) fn key_of_seed(seed: &str) -> u64 {
    hash(&["seed", seed])
}

fn hash(parts: &[&str]) -> u64 {
    let bytes: Vec<&[u8]> = parts.iter().map(|part| part.as_bytes()).collect();
    seed::hash(&bytes)
}

pub(crate) fn ending(game: &Game) -> Ending {
    if let Some(ending) = game.tag("Ending").and_then(Ending::from_word) {
        return ending;
    }
    let words = game.main_line().filter_map(|item| match item {
        Item::Move(text, _) | Item::Comment(text) => Some(text),
        _ => None,
    });
    let last_words = words.last().unwrap_or_default();
    let termination = game.tag("Termination").unwrap_or_default();
    let said = format!("{last_words} {termination}").to_lowercase();
    let found = ENDING_CLUES.iter().find(|(clue, _)| said.contains(clue));
    found.map_or(Ending::Unknown, |&(_, ending)| ending)
}
