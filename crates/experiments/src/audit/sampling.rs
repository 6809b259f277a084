//! Whether the target's play follows from its seed, and stand-ins for one whose play does not.
//!
//! A stand-in opens as the target once did, and `particles=16` takes over when it is disturbed. Only
//! the search meets stand-ins: the scores are against the target itself.

use kriegbench_board::{Color, Rules};
use kriegbench_game::script::{Script, ScriptStep};
use kriegbench_game::{EngineConfig, Error, PlayerFactory, Record};
use kriegbench_referee::Attempt;
use serde::{Deserialize, Serialize};

use super::arena::{Arena, built_in, play, with_line};
use super::workers::Workers;

/// The seeds that are each played twice, with either colour.
const TRIED_SEEDS: u64 = 6;
/// The length of a sampled opening, in moves of each side.
const OPENING_MOVES: u32 = 16;
/// What plays on for a stand-in once its opening is disturbed.
const STAND_IN: &str = "particles=16";

/// How the target uses its seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Seeding {
    /// One seed gives one game, and another seed another.
    Seeded,
    /// Every seed gives the same game.
    Constant,
    /// One seed gives different games, so the search works on a sample of its openings.
    Sampled,
}

pub(super) fn seeding(arena: &Arena<'_>, workers: &Workers<'_>) -> Result<Seeding, Error> {
    if arena.target.limits.is_timed() {
        return Ok(Seeding::Sampled);
    }
    let mut seeding = Seeding::Constant;
    for side in Color::ALL {
        let numbers: Vec<u64> = (0..2 * TRIED_SEEDS).map(|game| game / 2).collect();
        let games =
            workers.map(&numbers, 0.0, |&number, factory| opening(arena, side, number, factory))?;
        if games.chunks(2).any(|twice| twice[0].attempts != twice[1].attempts) {
            return Ok(Seeding::Sampled);
        }
        let first_moves = |record: &Record| own_moves(arena, record, side).map(|moves| moves.steps);
        for game in &games {
            if first_moves(game)? != first_moves(&games[0])? {
                seeding = Seeding::Seeded;
            }
        }
    }
    Ok(seeding)
}

/// Players for `side` that each open as the target once did.
pub(super) fn stand_ins(
    arena: &Arena<'_>,
    side: Color,
    count: usize,
    workers: &Workers<'_>,
) -> Result<Vec<EngineConfig>, Error> {
    let engine = built_in(STAND_IN)?;
    let numbers: Vec<u64> = (0..count as u64).collect();
    workers.map(&numbers, 0.0, |&number, factory| {
        let moves = own_moves(arena, &opening(arena, side, number, factory)?, side)?;
        Ok(with_line(&engine, side, &moves))
    })
}

/// A short game of the target with `side`, against an opponent that only moves a knight to and fro.
fn opening(
    arena: &Arena<'_>,
    side: Color,
    number: u64,
    factory: &PlayerFactory<'_>,
) -> Result<Record, Error> {
    let waiting = if side == Color::Black { "g1h3 h3g1 " } else { "g8h6 h6g8 " };
    let waiting = Script::read(&waiting.repeat(OPENING_MOVES as usize)).unwrap_or_default();
    let opponent = with_line(&built_in("recapture")?, !side, &waiting);
    let mut scheduled = arena.game(arena.seed("openings", number), side, arena.target, &opponent);
    let opening_plies = scheduled.conditions.opening.moves.split_whitespace().count() as u32;
    let draws = &mut scheduled.conditions.to_mut().draws;
    draws.max_plies = draws.max_plies.min(opening_plies + 2 * OPENING_MOVES);
    draws.repetition = false;
    play(&scheduled, factory)
}

/// The legal moves of `side` after the opening of `record`, as a line.
fn own_moves(arena: &Arena<'_>, record: &Record, side: Color) -> Result<Script, Error> {
    let opening_plies = record.opening_plies();
    let first = opening_plies + usize::from(arena.start(record.seed)?.side_to_move() != side);
    let moves = record.moves().skip(first).step_by(2);
    Ok(Script { steps: moves.map(|text| ScriptStep::plain(Attempt::read(text))).collect() })
}
