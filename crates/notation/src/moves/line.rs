//! A line of moves. In descriptive notation a text may fit several, and later moves settle which.

use kriegbench_board::{BitBoard, Color, MoveInfo, Rules};

use super::error::{MoveError, no_match_error, to_san};
use super::notation::Notation;
use super::pattern::{Pattern, Wing};
use super::ply::{Ply, is_null, make};
use super::spelling::Spelling;
use super::{algebraic, descriptive, iccf};

/// The readings that are followed at once. A text that leaves more open is refused as ambiguous.
const MAX_READINGS: usize = 128;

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
        let rook = info.castling.map(|castling| (castling.rook, castling.rook_target()));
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

/// Reads a move in any notation.
///
/// # Errors
/// Unless exactly one legal move fits.
pub fn read_move<P: Rules>(position: &P, text: &str) -> Result<P::Move, MoveError> {
    let moves = read(position, &[text], None).map_err(|(_, error)| error)?;
    moves[0].ok_or(MoveError::Illegal(Vec::new()))
}

/// What `text` says of a move of `side`. No text means one thing in one notation and another thing
/// in another, so each move tells its own.
pub(crate) fn pattern_of(text: &str, side: Color, only: Option<Notation>) -> Option<Pattern> {
    let spelling = Spelling::of(text)?;
    let symbols = spelling.symbols();
    let pattern = Pattern::of_castling(symbols).or_else(|| match only {
        None => algebraic::read(symbols)
            .or_else(|| iccf::read(symbols))
            .or_else(|| descriptive::read(symbols, side)),
        Some(Notation::San) => algebraic::read(symbols),
        Some(Notation::Long | Notation::Uci) => {
            algebraic::read(symbols).filter(|pattern| pattern.origins.len() == 1)
        }
        Some(Notation::Descriptive) => descriptive::read(symbols, side),
        Some(Notation::Iccf) => iccf::read(symbols),
    })?;
    Some(Pattern { checks: spelling.checks, ..pattern })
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
