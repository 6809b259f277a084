//! What a word among the moves is.

use kriegbench_board::Color;

use super::tags;
use crate::moves::{is_dash, is_suffix, pattern_of, ply};

/// The opponent's move in a player's view of a Kriegspiel game.
pub(super) const HIDDEN: &str = "??";
/// The words of `Q Kt x K B P dis. ch.`, and some to spare.
const MAX_WORDS_IN_MOVE: usize = 12;
/// The words by which a line is told to be a title.
const MAX_TITLE_WORDS: usize = 40;

/// How far a word such as `Mate` may stand from its move, in the next column of a table.
const MAX_GAP: usize = 40;

/// Signs and their numbers as glyphs of PGN. A sign comes before any that it ends with.
const SIGNS: [(&str, u8); 21] = [
    ("!!", 3),
    ("??", 4),
    ("!?", 5),
    ("?!", 6),
    ("!", 1),
    ("?", 2),
    ("+/-", 16),
    ("-/+", 17),
    ("+/=", 14),
    ("=/+", 15),
    ("+-", 18),
    ("-+", 19),
    ("+=", 14),
    ("=+", 15),
    ("=", 10),
    ("±", 16),
    ("∓", 17),
    ("⩲", 14),
    ("⩱", 15),
    ("∞", 13),
    ("□", 7),
];

#[inline]
pub(super) fn result(word: &str) -> Option<&'static str> {
    if !word.starts_with(['1', '0', '½', '*']) {
        return None;
    }
    match word.split_once(|symbol| is_dash(symbol) || symbol == ':') {
        Some(("1", "0")) => Some("1-0"),
        Some(("0", "1")) => Some("0-1"),
        Some(("1/2", "1/2") | ("½", "½") | ("0.5", "0.5")) => Some("1/2-1/2"),
        None if word == "1/2" => Some("1/2-1/2"),
        None if word == "*" => Some("*"),
        _ => None,
    }
}

/// The result that `text` starts with, whose first word is `word`, and its length. A game with no
/// tags may end in words, which are read with the number of its `plies`.
#[inline]
pub(super) fn ending(
    text: &str,
    word: &str,
    plies: Option<usize>,
) -> Option<(&'static str, usize)> {
    const PHRASES: [(&str, Option<&str>); 4] = [
        ("drawn", Some("1/2-1/2")),
        ("white resigns", Some("0-1")),
        ("black resigns", Some("1-0")),
        ("resigns", None),
    ];
    if let Some(plies) = plies {
        for &(phrase, result) in &PHRASES {
            if text.get(..phrase.len()).is_some_and(|start| start.eq_ignore_ascii_case(phrase)) {
                // With no name, it is the side on turn that resigns.
                let resignation = if plies.is_multiple_of(2) { "0-1" } else { "1-0" };
                let has_full_stop = text[phrase.len()..].starts_with('.');
                return Some((
                    result.unwrap_or(resignation),
                    phrase.len() + usize::from(has_full_stop),
                ));
            }
        }
    }
    if matches!(word, "1" | "0" | "½" | "1/2")
        && let Some(rest) = text[word.len()..].strip_prefix(' ')
        && let Some(rest) = rest.strip_prefix(|symbol| is_dash(symbol) || symbol == ':')
        && let Some(rest) = rest.strip_prefix(' ')
        && let Some(result) = result(&format!("{word}-{}", &rest[..length(rest)]))
    {
        return Some((result, text.len() - rest.len() + length(rest)));
    }
    Some((result(word)?, word.len()))
}

/// The move of a word such as `Qg50-1`, in which no space stands before the result.
#[inline]
pub(super) fn before_result(word: &str) -> Option<&str> {
    /// That of `1/2–1/2`.
    const MAX_RESULT_BYTES: usize = 9;
    if !word.ends_with(['0', '1', '2', '½', '*']) || word.len() < 4 && !word.ends_with('*') {
        return None;
    }
    let starts = word.len().saturating_sub(MAX_RESULT_BYTES)..word.len();
    let mut splits = starts.filter_map(|at| word.split_at_checked(at));
    splits.find(|&(mv, end)| result(end).is_some() && is_move(mv)).map(|(mv, _)| mv)
}

/// Whether `text` starts with a move number and its dot or bracket.
pub(super) fn starts_with_number(text: &str) -> bool {
    let text = text.trim_start();
    let rest = text.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
    rest.len() < text.len() && rest.starts_with(['.', '…', ')'])
}

/// Whether `text` starts with tags, or with the number of White's first move.
pub(super) fn starts_game(text: &str) -> bool {
    let after_number = text.strip_prefix('1').and_then(|rest| rest.strip_prefix(['.', ')']));
    text.starts_with('[')
        || after_number.is_some_and(|rest| !rest.trim_start().starts_with(['.', '…']))
}

/// The length of the move number that `text` starts with: `12`, `12.`, `12...` or dots alone.
#[inline]
pub(super) fn number_length(word: &str) -> usize {
    let undotted = word.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
    let rest = undotted.trim_start_matches(['.', '…']);
    // Four digits are a move in ICCF, and `00` is castling.
    let is_number = rest.len() < undotted.len()
        || (rest.is_empty() && word.len() < 4 && !word.starts_with('0'));
    if is_number { word.len() - rest.len() } else { 0 }
}

/// `word` without its last sign, and that sign's glyph.
#[inline]
pub(super) fn strip_sign(word: &str) -> Option<(&str, u8)> {
    // Most moves end in a square or a check, and need no search.
    if let [.., last, b'+'] | [.., last] = word.as_bytes()
        && (last.is_ascii_alphanumeric() || *last == b'#')
    {
        return None;
    }
    for &(sign, glyph) in &SIGNS {
        let mut rest = word.chars();
        let matches = sign.chars().rev().all(|symbol| {
            rest.next_back().is_some_and(|last| last == symbol || (symbol == '-' && is_dash(last)))
        });
        if matches {
            return Some((rest.as_str(), glyph));
        }
    }
    None
}

pub(super) fn without_signs(mut word: &str) -> &str {
    while let Some((rest, _)) = strip_sign(word) {
        word = rest;
    }
    word
}

/// The length of the word that `text` starts with. The brackets of `P-K8(Q)` and `N(QN1)` are part
/// of it.
#[inline]
pub(super) fn length(text: &str) -> usize {
    let mut end = 0;
    loop {
        let is_end = |symbol: char| {
            matches!(symbol, '{' | '}' | '(' | ')' | '[' | ']' | ';' | '$' | ',' | '\u{200b}')
                || symbol.is_whitespace()
        };
        end += text[end..].find(is_end).unwrap_or(text.len() - end);
        let [b'(', inner @ ..] = &text.as_bytes()[end..] else { return end };
        let name = inner
            .iter()
            .take(8)
            .take_while(|symbol| b"KQRBNStsq 12345678".contains(symbol))
            .count();
        let is_place = name == 1 || inner.first().is_some_and(u8::is_ascii_uppercase);
        if !is_place || inner.get(name) != Some(&b')') {
            return end;
        }
        end += name + 2;
    }
}

pub(crate) fn is_move(text: &str) -> bool {
    ply::is_null(text) || pattern_of(without_signs(text), Color::White, None).is_some()
}

/// The length of the move that `text` starts with, whose first word has the length `first`. Old
/// books put spaces inside a move: `Kt - Q B 3`, `Castles KR`, `PxP e.p.`.
#[inline]
pub(super) fn move_length(text: &str, first: usize) -> usize {
    let word_after = |end: usize, gap: usize| {
        let rest = text.get(end + gap..).unwrap_or_default();
        &rest[..length(rest)]
    };
    let next_word = |end: usize| {
        Some(word_after(end, 1)).filter(|word| text[end..].starts_with(' ') && !word.is_empty())
    };
    let is_separator = |symbol| is_dash(symbol) || symbol == 'x';
    let starts_with_separator =
        |word: &str| word.starts_with(is_separator) && !without_signs(word).is_empty();
    let is_algebraic = text.as_bytes()[..first].windows(2).any(is_algebraic_pair);
    let is_before_separator = text[first..]
        .strip_prefix(' ')
        .and_then(|rest| rest.strip_prefix(is_separator))
        .is_some_and(|rest| rest.starts_with(' '));
    let mut best = first;
    if !is_algebraic || is_before_separator {
        let max_separators = if text.starts_with(['O', 'o', '0']) { 2 } else { 1 };
        // The most words that make a move, and leave the next move its mover.
        let mut end = first;
        let mut separators = usize::from(text[..first].contains(is_separator));
        for _ in 1..MAX_WORDS_IN_MOVE {
            let Some(word) =
                next_word(end).filter(|word| !word.contains('.') && result(word).is_none())
            else {
                break;
            };
            end += 1 + word.len();
            separators += usize::from(word.contains(is_separator));
            if separators > max_separators {
                break;
            }
            if !starts_with_separator(word)
                && is_move(&text[..end])
                && !next_word(end).is_some_and(starts_with_separator)
            {
                best = end;
            }
        }
        if best == first && !is_algebraic {
            best = dashless_length(text).unwrap_or(first).max(first);
        }
    }
    loop {
        let gap = text[best..].bytes().take(MAX_GAP).take_while(u8::is_ascii_whitespace).count();
        let may_follow = gap > 0
            && matches!(
                text.as_bytes().get(best + gap..),
                Some(
                    [b'+' | b'#' | b'm' | b'M', ..] | [b'c' | b'd' | b'e', b'.' | b'a'..=b'w', ..]
                )
            );
        if !may_follow || !is_suffix(word_after(best, gap)) {
            return best;
        }
        best += gap + word_after(best, gap).len();
    }
}

/// The length of `P Q 4` or the like at the start of `text`. It is no move, but its error should
/// quote all of it, and its rank is no move number.
fn dashless_length(text: &str) -> Option<usize> {
    let is_in_name = |symbol: &u8| b"KQRBNPt ".contains(symbol);
    let names = text.bytes().take(2 * MAX_WORDS_IN_MOVE).take_while(is_in_name).count();
    let rank = &text[names..names + length(&text[names..])];
    let is_rank = matches!(rank.as_bytes(), [b'1'..=b'8']);
    if is_rank && !text[..names].contains("  ") { Some(names + 1) } else { None }
}

/// Whether two bytes in a row show a word to be algebraic, numeric or castling, and so a whole move.
#[inline]
fn is_algebraic_pair(pair: &[u8]) -> bool {
    match pair {
        [b'a'..=b'h', next] => matches!(next, b'1'..=b'8' | b'a'..=b'h' | b'x' | b':'),
        [b'0'..=b'8' | b'O', next] => matches!(next, b'0'..=b'8' | b'-'),
        _ => false,
    }
}

/// The length of the words about a game that `line` starts with. That is all of it or none, unless
/// tags or a game's moves follow them, as in `Sicilian: 1. e4 c5`.
pub(super) fn title_length(line: &str) -> usize {
    if line.starts_with('[') || starts_with_number(line) && !is_title(line) {
        return 0;
    }
    let end = tags::find(line).or_else(|| start_of_moves(line)).unwrap_or(line.len());
    if is_title(&line[..end]) { end } else { 0 }
}

/// Where the first move's number is, if nothing but moves follows it. A lone move is more likely
/// part of a title, unless it is set apart.
fn start_of_moves(line: &str) -> Option<usize> {
    if line.starts_with('#') {
        return None;
    }
    let (start, _) = line.match_indices("1.").find(|&(at, _)| {
        line[..at].ends_with([' ', '\t', ',', ';', ':']) && starts_game(&line[at..])
    })?;
    let mut moves = 0;
    for word in line[start..].split_whitespace().take(MAX_TITLE_WORDS) {
        let word = &word[number_length(word)..];
        if is_move(word) {
            moves += 1;
        } else if !word.is_empty() && result(word).is_none() {
            return None;
        }
    }
    let is_set_apart = line[..start].trim_end_matches(' ').ends_with(['\t', ',', ';']);
    if moves > usize::from(!is_set_apart) { Some(start) } else { None }
}

/// Whether a line is words about a game, and not its moves.
fn is_title(line: &str) -> bool {
    let words = || line.split_whitespace().take(MAX_TITLE_WORDS);
    let Some(first) = words().next() else { return false };
    let is_year = first.len() >= 4 && first.bytes().all(|symbol| symbol.is_ascii_digit());
    let is_numbered = first.starts_with(['.', '…'])
        || first
            .trim_start_matches(|symbol: char| symbol.is_ascii_digit())
            .starts_with(['.', '…', ')'])
            && first.matches('.').count() != 2;
    let text = line.trim_start();
    if !is_year
        && (is_numbered
            || ending(text, first, Some(0)).is_some()
            || is_move(&text[..move_length(text, length(text))]))
    {
        return false;
    }
    let is_played =
        |word: &&str| is_move(&word[number_length(word)..]) || (is_year && result(word).is_some());
    let moves = words().skip(usize::from(is_year)).filter(is_played).count();
    2 * moves < words().count()
        && words().any(|word| {
            word.chars().filter(|symbol| symbol.is_alphabetic()).count() > 2
                || !word.contains(char::is_numeric)
        })
}
