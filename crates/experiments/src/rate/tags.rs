//! What a PGN game's tags and comments say of its pair and its ending.

use kriegbench_board::{Color, Ending};
use kriegbench_game::seed;
use kriegbench_notation::pgn::{Game, Item};
use kriegbench_tournament::analysis::Fingerprint;

/// Whole words in a game's `Termination` or last comments, and the ending that they tell of.
const ENDING_CLUES: &[(&[&str], Ending)] = &[
    (&["checkmate", "checkmated", "mates"], Ending::Checkmate),
    (&["stalemate", "stalemated"], Ending::Stalemate),
    (&["time forfeit", "on time", "out of time", "timeout"], Ending::Time),
    (&["insufficient", "mating material"], Ending::Insufficient),
    (&["fifty", "50 move", "50 moves"], Ending::Reversible),
    (&["repetition"], Ending::Repetition),
    (&["adjudication", "adjudicated"], Ending::Adjudication),
    (&["disconnects", "disconnection"], Ending::Crash),
    (&["stall", "stalls", "stalled"], Ending::Stall),
    (&["illegal move"], Ending::IllegalMove),
    (&["resign", "resigns", "resigned", "resignation"], Ending::Resignation),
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
    let (moves, book_plies) = moves(game);
    let opening = [&[known(game, "FEN").unwrap_or_default()], &moves[..book_plies]].concat();
    if opening != [""] {
        return Some(hash(&opening));
    }
    let round = known(game, "Round")?;
    let whole_round = round.split('.').next().unwrap_or(round);
    Some(hash(&["round", known(game, "Event").unwrap_or_default(), whole_round]))
}

/// The moves, and how many of them are up to the last comment `{book}`.
pub(super) fn moves(game: &Game) -> (Vec<&str>, usize) {
    let mut moves = Vec::new();
    let mut book_plies = 0;
    for item in game.main_line() {
        match item {
            Item::Move(text, _) => moves.push(text.trim_end_matches(['+', '#'])),
            Item::Comment(text) if text.trim_start().starts_with("book") => {
                book_plies = moves.len()
            }
            _ => {}
        }
    }
    (moves, book_plies)
}

/// A game in which the players made no move has none.
pub(super) fn fingerprint(
    game: &Game,
    winner: Option<Color>,
    is_swapped: bool,
) -> Option<Fingerprint> {
    let (moves, book_plies) = moves(game);
    let (book, played) = moves.split_at(book_plies);
    // The move counters do not make it another position.
    let start: String = known(game, "FEN").unwrap_or_default().split(' ').take(4).collect();
    let texts = [start, book.join(" "), played.join(" ")];
    let plies = played.len() as u64;
    (plies > 0).then(|| {
        Fingerprint::new(texts.each_ref().map(String::as_str), [plies; 2], winner, is_swapped)
    })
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
    let mut last_move = "";
    let mut comments = Vec::new();
    for item in game.main_line() {
        match item {
            Item::Move(text, _) => {
                last_move = text;
                comments.clear();
            }
            Item::Comment(text) => comments.push(text),
        }
    }
    let names = ["White", "Black"].map(|tag| plain_words(game.tag(tag).unwrap_or_default()));
    let by_move = ["#", "mate"].iter().any(|mark| last_move.ends_with(mark));
    let texts = game.tag("Termination").into_iter().chain(comments.into_iter().rev());
    let by_words = texts.filter_map(|text| ending_in(text, &names));
    let result = game.result().unwrap_or("*");
    let fits_result = |ending: &Ending| match ending {
        Ending::Checkmate | Ending::Resignation => result != "1/2-1/2",
        Ending::Insufficient | Ending::Reversible | Ending::Repetition => {
            !["1-0", "0-1"].contains(&result)
        }
        _ => true,
    };
    let mut endings = by_move.then_some(Ending::Checkmate).into_iter().chain(by_words);
    endings.find(fits_result).unwrap_or(Ending::Unknown)
}

/// The ending that `text` tells of, apart from the players' `names`, which may be any words.
fn ending_in(text: &str, names: &[String; 2]) -> Option<Ending> {
    let find = |fits: &dyn Fn(&str) -> bool| {
        let found = ENDING_CLUES.iter().find(|(clues, _)| clues.iter().any(|clue| fits(clue)));
        found.map(|&(_, ending)| ending)
    };
    let words = plain_words(text);
    if let Some(ending) = find(&|clue| clue == words.trim()) {
        return Some(ending);
    }
    let names = || names.iter().filter(|name| !name.trim().is_empty());
    let subject = names().filter(|&name| words.starts_with(name)).map(String::len).max();
    let rest = &words[subject.map_or(0, |length| length - 1)..];
    let phrases = [" won by ", " won on ", " wins by ", " wins on ", " loses on ", " drawn by "];
    let cause = match phrases.iter().filter_map(|phrase| rest.rfind(phrase)).max() {
        Some(start) => rest[start..].to_owned(),
        None => names().fold(rest.to_owned(), |rest, name| rest.replace(name, " ")),
    };
    find(&|clue| cause.contains(&format!(" {clue} ")))
}

/// In lower case, with one space before and after each word.
fn plain_words(text: &str) -> String {
    let words =
        text.split(|symbol: char| !symbol.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(" ".to_owned(), |all, word| all + &word.to_lowercase() + " ")
}

#[cfg(test)]
mod tests {
    use kriegbench_notation::pgn::Reader;

    use super::*;

    #[test]
    fn an_ending_is_read_from_the_words_that_are_no_name() {
        for (white, termination, end, expected) in [
            ("a", "", "Qh5# {[%clk 0:01:00]} {fine} 1-0", "checkmate"),
            ("a", "Normal", "e4 {[%eval #3]} 1-0", "unknown"),
            ("a", "Normal", "e4 {Black resigns.} {[%clk 0:01:00]} 1-0", "resignation"),
            ("a", "", "e4 {avoids a repetition} 1-0", "unknown"),
            ("a", "", "e4 {Black forfeits on time} 1-0", "time"),
            ("a", "abandoned", "e4 {0.1s, Black's connection stalls} 1-0", "stall"),
            ("a", "Game drawn by timeout vs insufficient material", "e4 1/2-1/2", "time"),
            ("a", "Game drawn by 50-move rule", "e4 1/2-1/2", "reversible"),
            ("Stallman#1", "Stallman#1 won - game abandoned", "e4 1-0", "unknown"),
            ("checkmate", "checkmate won on time", "e4 1-0", "time"),
            ("checkmate", "", "e4 {A fine game by Checkmate} 1-0", "unknown"),
            ("won_on_time", "won_on_time won - game abandoned", "e4 1-0", "unknown"),
            ("time", "b won on time", "e4 0-1", "time"),
            ("time", "Time forfeit", "e4 0-1", "time"),
        ] {
            let text = format!("[White \"{white}\"] [Termination \"{termination}\"] 1. {end}");
            let game = Reader::new(text.as_bytes()).unwrap().next().unwrap().unwrap();
            assert_eq!(ending(&game).word(), expected, "{text}");
        }
    }
}
