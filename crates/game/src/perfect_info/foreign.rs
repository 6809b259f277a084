//! Checking a perfect-information game that was played elsewhere.

use kriegbench_notation::pgn::{
    PgnError, {self},
};

use crate::foreign::{FinalPosition, Judged};
use crate::perfect_info_variant::PerfectInfoVariant;
use crate::{Conditions, Moves, Tally, book_plies, opening};

pub(super) fn read_moves<P: PerfectInfoVariant>(game: &pgn::Game) -> Result<Moves, PgnError> {
    let start = game.start::<P>()?;
    let moves = game.moves(&start.clone().unwrap_or_else(P::start), None, usize::MAX)?;
    let (book, played) = moves.split_at(book_plies(game).min(moves.len()));
    Ok(Moves {
        start: start.map(|start| start.to_string()),
        opening: opening::join_moves(book),
        attempts: opening::join_moves(played),
    })
}

pub(super) fn judge<P: PerfectInfoVariant>(
    conditions: &Conditions,
    attempts: &str,
) -> Result<Judged, String> {
    let mut game = opening::play::<P>(conditions, 0)?.game;
    let opening_plies = game.moves().len();
    let mut tallies = [Tally::default(); 2];
    let mut words = attempts.split_whitespace();
    while game.outcome().is_none()
        && let Some(text) = words.next()
    {
        tallies[game.position().side_to_move() as usize].add(Tally {
            attempts: 1,
            moves: 1,
            illegal: 0,
        });
        game.play(opening::next_move(&game, text)?);
    }
    Ok(Judged {
        attempts: opening::join_moves(&game.moves()[opening_plies..]),
        tallies,
        outcome: game.outcome(),
        goes_on: words.next().is_some() || game.moves().len() < conditions.opening.plies(),
        end: FinalPosition::new(game.position(), game.moves().len()),
    })
}
