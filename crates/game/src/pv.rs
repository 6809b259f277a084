//! Checks the principal variations that engines gave against the rules.

use kriegbench_board::{Ending, Rules, Score};
use kriegbench_external::{InfoLine, Search};

use crate::{Record, read_start};

const FIFTY_MOVES: u32 = 100;

/// What is wrong with one `info` line.
pub struct PvFlaw<'a> {
    /// The index of its search.
    pub search: usize,
    pub line: &'a str,
    pub kind: FlawKind<'a>,
}

#[derive(Clone, Copy)]
pub enum FlawKind<'a> {
    IllegalMove(&'a str),
    /// This move comes after the game would have ended.
    ContinuesAfter(Ending, &'a str),
    ShortMate,
    LongMate,
    NoMate,
    /// This move was played, and the last line began with another.
    OtherBestMove(&'a str),
}

/// `None` if the record breaks the rules.
pub(super) fn flaws<'a, P: Rules>(
    record: &Record,
    searches: &'a [Search],
    checks_mates: bool,
) -> Option<Vec<PvFlaw<'a>>> {
    let mut position = read_start::<P>(record.start.as_deref()).ok()?;
    let mut keys = vec![position.key()];
    let mut moves = record.moves();
    let play = |position: &mut P, keys: &mut Vec<u64>, text| {
        position.play(position.find_move(text)?);
        keys.push(position.key());
        Some(())
    };
    for text in moves.by_ref().take(record.opening_plies()) {
        play(&mut position, &mut keys, text)?;
    }
    let mut flaws = Vec::new();
    for (index, search) in searches.iter().enumerate() {
        let mut note =
            |line: &InfoLine<'a>, kind| flaws.push(PvFlaw { search: index, line: line.text, kind });
        let mut last_best = None;
        for line in search.scored_lines() {
            let played = keys.len();
            if let Some(kind) = flaw_of(&line, position.clone(), &mut keys, checks_mates) {
                note(&line, kind);
            }
            keys.truncate(played);
            if line.is_best {
                last_best = Some(line);
            }
        }
        let Some(text) = moves.next() else { break };
        if let (Some(line), Some(best)) = (last_best, &search.best_move)
            && !line.is_bound
            && line.pv().next().is_some_and(|first| first != best)
        {
            note(&line, FlawKind::OtherBestMove(best));
        }
        play(&mut position, &mut keys, text)?;
    }
    Some(flaws)
}

/// `keys` are those of the game's positions so far, and the line's are added to them.
fn flaw_of<'a, P: Rules>(
    line: &InfoLine<'a>,
    mut position: P,
    keys: &mut Vec<u64>,
    checks_mates: bool,
) -> Option<FlawKind<'a>> {
    let mut plies = 0;
    for text in line.pv() {
        let Some(mv) = position.find_move(text) else {
            return Some(match position.outcome().map(|outcome| outcome.ending) {
                Some(ending @ (Ending::Checkmate | Ending::Stalemate)) => {
                    FlawKind::ContinuesAfter(ending, text)
                }
                _ => FlawKind::IllegalMove(text),
            });
        };
        let reversible = position.reversible_plies();
        if reversible >= FIFTY_MOVES {
            return Some(FlawKind::ContinuesAfter(Ending::Reversible, text));
        }
        let repeatable = &keys[keys.len().saturating_sub(reversible as usize + 1)..];
        if repeatable.iter().filter(|&key| Some(key) == keys.last()).count() >= 3 {
            return Some(FlawKind::ContinuesAfter(Ending::Repetition, text));
        }
        position.play(mv);
        keys.push(position.key());
        plies += 1;
    }
    let Some(Score::Mate(moves)) = line.score else { return None };
    if !checks_mates || line.is_bound || plies == 0 {
        return None;
    }
    let announced = 2 * i64::from(moves).abs() - i64::from(moves > 0);
    let is_mate = position.outcome().is_some_and(|outcome| outcome.ending == Ending::Checkmate);
    match announced - plies {
        1.. => Some(FlawKind::ShortMate),
        0 => (!is_mate).then_some(FlawKind::NoMate),
        _ => Some(FlawKind::LongMate),
    }
}
