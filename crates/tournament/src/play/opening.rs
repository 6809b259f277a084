//! The moves that are made for the players.

use kriegbench_board::{Game, Rules};
use kriegbench_engine::Dice;

use crate::{Conditions, Variant, seed};

/// How a game gets from its start position to the players' first move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Opening {
    /// This many plies, drawn from the game's seed.
    Random(u32),
    /// These moves, in UCI form with spaces between them.
    Moves(String),
}

impl Opening {
    /// Open games need variety, but whoever gives a start position wants play to start from it.
    pub fn default_for(variant: Variant, has_start_fen: bool) -> Self {
        Self::Random(if variant.is_open() && !has_start_fen { 8 } else { 0 })
    }
}

pub(crate) fn read_start<P: Rules>(fen: Option<&str>) -> Result<P, String> {
    fen.map_or_else(|| Ok(P::start()), |fen| fen.parse().map_err(|error: P::Err| error.to_string()))
}

/// The game as it stands after its opening.
pub(super) fn open<P: Rules>(conditions: &Conditions, pair_seed: u64) -> Result<Game<P>, String> {
    let mut game = Game::new(read_start(conditions.start_fen.as_deref())?, conditions.draws);
    match &conditions.opening {
        Opening::Random(0) => {}
        Opening::Random(plies) => play_at_random(&mut game, *plies, seed::of_opening(pair_seed)),
        Opening::Moves(moves) => {
            moves.split_whitespace().try_for_each(|text| play_text(&mut game, text))?
        }
    }
    Ok(game)
}

pub(super) fn play_text<P: Rules>(game: &mut Game<P>, text: &str) -> Result<(), String> {
    let ply = game.moves().len() + 1;
    if let Some(outcome) = game.outcome() {
        return Err(format!(
            "ply {ply}, {text:?}, comes after the game's end ({})",
            outcome.ending
        ));
    }
    let mv = game.position().find_move(text).ok_or_else(|| {
        format!("ply {ply}, {text:?}, is not a legal move in UCI form in {}", game.position())
    })?;
    game.play(mv);
    Ok(())
}

/// Each move is uniform among those that leave the game undecided.
fn play_at_random<P: Rules>(game: &mut Game<P>, plies: u32, seed: u64) {
    let mut dice = Dice::new(seed, 0);
    let mut moves = game.position().sorted_moves();
    while game.moves().len() < plies as usize && !moves.is_empty() && game.outcome().is_none() {
        let mv = moves.remove(dice.index(moves.len()));
        let mut next = game.position().clone();
        next.play(mv);
        if next.outcome().is_none() {
            game.play(mv);
            moves = next.sorted_moves();
        }
    }
}

pub(super) fn text_of<M: ToString>(moves: &[M]) -> String {
    moves.iter().map(M::to_string).collect::<Vec<_>>().join(" ")
}
