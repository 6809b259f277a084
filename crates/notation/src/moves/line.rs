//! A line of moves. In descriptive notation a text may fit several, and later moves settle which.

use kriegbench_board::{BitBoard, MoveInfo, Rules};

use super::pattern::Wing;
use super::{MoveError, Notation, Pattern, no_match_error, pattern_of, to_san};

/// The readings that are followed at once. A text that leaves more open is refused as ambiguous.
const MAX_READINGS: usize = 128;

/// A move, or with `None` a null move.
pub(crate) type Ply<P> = Option<<P as Rules>::Move>;

pub(crate) fn is_null(text: &str) -> bool {
    matches!(text, "--" | "Z0" | "0000" | "@@@@")
}

/// Makes a ply that [`read`] gave.
pub(crate) fn make<P: Rules>(position: &mut P, ply: Ply<P>) {
    match ply {
        Some(mv) => position.play(mv),
        None => *position = position.after_pass().unwrap_or_else(|| position.clone()),
    }
}

/// One way to read the moves so far.
#[derive(Clone)]
struct Reading<P: Rules> {
    position: P,
    moves: Vec<Ply<P>>,
    /// The squares of the men that began on the king's wing.
    kingside_men: BitBoard,
    /// How many hints it goes against: a check that is not marked, or a `KR` that is the queen's.
    contradictions: u32,
}

impl<P: Rules> Reading<P> {
    fn play(&mut self, mv: P::Move, info: &MoveInfo, pattern: &Pattern) {
        let squares = [Some(info.from), info.victim.map(|(square, _)| square)];
        for (home, square) in pattern.homes.into_iter().zip(squares) {
            if let (Some(home), Some(square)) = (home, square)
                && (home == Wing::King) != self.kingside_men.has(square)
            {
                self.contradictions += 1;
            }
        }
        let rook = info.castling.map(|castling| (castling.rook(), castling.rook_target()));
        let before = self.kingside_men;
        for (from, to) in [(info.from, info.to)].into_iter().chain(rook) {
            self.kingside_men -= to.bitboard();
            if before.has(from) {
                self.kingside_men |= to.bitboard();
            }
        }
        self.position.play(mv);
        self.moves.push(Some(mv));
        if pattern.is_descriptive && self.position.is_in_check() != pattern.checks {
            self.contradictions += 1;
        }
    }
}

/// The moves that `texts` stand for. An error comes with the index of the text to blame.
pub(crate) fn read<P: Rules>(
    start: &P,
    texts: &[&str],
    only: Option<Notation>,
) -> Result<Vec<Ply<P>>, (usize, MoveError)> {
    let first = Reading {
        position: start.clone(),
        moves: Vec::with_capacity(texts.len()),
        kingside_men: Wing::King.squares(),
        contradictions: 0,
    };
    let mut readings = vec![first];
    let mut matches = Vec::new();
    for (index, text) in texts.iter().enumerate() {
        if is_null(text) {
            readings.retain(|reading| reading.position.after_pass().is_some());
            for reading in &mut readings {
                make(&mut reading.position, None);
                reading.moves.push(None);
            }
            if readings.is_empty() {
                return Err((index, MoveError::Illegal(Vec::new())));
            }
            continue;
        }
        let pattern = pattern_of(text, readings[0].position.side_to_move(), only)
            .ok_or((index, MoveError::Unreadable(only)))?;
        matches.clear();
        for (reading, Reading { position, .. }) in readings.iter().enumerate() {
            pattern.for_each_match(position, |mv, info| matches.push((reading, mv, *info)));
        }
        match (&mut readings[..], &matches[..]) {
            ([best, ..], []) => return Err((index, no_match_error(&best.position, &pattern))),
            ([only], [(_, mv, info)]) => only.play(*mv, info, &pattern),
            _ => {
                let continued = |(reading, mv, info): &(usize, P::Move, MoveInfo)| {
                    let mut reading = readings[*reading].clone();
                    reading.play(*mv, info, &pattern);
                    reading
                };
                let mut next: Vec<Reading<P>> = matches.iter().map(continued).collect();
                next.sort_by_key(|reading| reading.contradictions);
                if next.len() > MAX_READINGS || (!pattern.is_descriptive && readings.len() == 1) {
                    return Err(ambiguity(start, &next));
                }
                readings = next;
            }
        }
    }
    let fewest = readings.iter().map(|reading| reading.contradictions).min();
    readings.retain(|reading| Some(reading.contradictions) == fewest);
    if readings.len() > 1 {
        Err(ambiguity(start, &readings))
    } else {
        Ok(readings.swap_remove(0).moves)
    }
}

/// The first move on which `readings` differ.
fn ambiguity<P: Rules>(start: &P, readings: &[Reading<P>]) -> (usize, MoveError) {
    let first = &readings[0].moves;
    let mut position = start.clone();
    let index = (0..first.len())
        .find(|&index| readings.iter().any(|other| other.moves[index] != first[index]))
        .unwrap_or(0);
    for &ply in &first[..index] {
        make(&mut position, ply);
    }
    let mut candidates = position.sorted_moves();
    candidates.retain(|&mv| readings.iter().any(|reading| reading.moves[index] == Some(mv)));
    (index, MoveError::Ambiguous(to_san(&position, &candidates)))
}
