//! The moves that are made for the players.

use std::fmt::{Display, Write};

use kriegbench_board::{Game, Rules};
use kriegbench_engine::Rng;
use kriegbench_notation::read_move;

use crate::driver::steer_opening;
use crate::perfect_info_variant::PerfectInfoVariant;
use crate::{Conditions, seed};

/// A game as it stands when the players take over.
pub(super) struct PlayedOpening<P: Rules> {
    pub(super) game: Game<P>,
    /// The position before the opening, if it was given or picked at random.
    pub(super) start_fen: Option<String>,
}

/// The position of `fen`. No FEN, or the word `startpos`, means the usual start.
pub fn read_start<P: Rules>(fen: Option<&str>) -> Result<P, String> {
    match fen {
        Some(fen) if fen.trim() != "startpos" => {
            fen.parse().map_err(|error: P::Err| error.to_string())
        }
        _ => Ok(P::start()),
    }
}

/// Sets up the start position, and plays the fixed moves, the random ones and the steered ones.
pub(super) fn play<P: PerfectInfoVariant>(
    conditions: &Conditions,
    pair_seed: u64,
) -> Result<PlayedOpening<P>, String> {
    let new_rng = || Rng::new(seed::of_opening(pair_seed), 0);
    // The start and the moves share one stream. Most games need none, and seeding costs a hash.
    let mut rng = None;
    let start_fen = match (&conditions.start_fen, P::RANDOM_START) {
        (Some(fen), _) => Some(fen.clone()),
        (None, Some(random_start)) => Some(random_start(rng.insert(new_rng())).to_string()),
        (None, None) => None,
    };
    let mut game = Game::<P>::new(read_start(start_fen.as_deref())?, conditions.draws);
    play_fixed_moves(&mut game, &conditions.opening.moves)?;
    let random_plies = conditions.opening.random_plies;
    if random_plies > 0 {
        play_random_moves(&mut game, random_plies, rng.get_or_insert_with(new_rng));
    }
    let steered_plies = conditions.opening.steered_plies;
    if steered_plies > 0 && game.outcome().is_none() {
        steer_opening(&mut game, steered_plies, seed::of_opening(pair_seed));
    }
    Ok(PlayedOpening { game, start_fen })
}

fn play_fixed_moves<P: Rules>(game: &mut Game<P>, moves: &str) -> Result<(), String> {
    for text in moves.split_whitespace() {
        // The draw rules may cut an opening short. A move after mate, though, is an error.
        if game.outcome().is_some() && game.position().outcome().is_none() {
            break;
        }
        let uci = read_move(game.position(), text).map(|mv| mv.to_string());
        game.play(next_move(game, uci.as_deref().unwrap_or(text))?);
    }
    Ok(())
}

/// Each move is uniform among those that leave the game undecided.
fn play_random_moves<P: Rules>(game: &mut Game<P>, plies: u32, rng: &mut Rng) {
    let last_ply = game.moves().len() + plies as usize;
    while game.moves().len() < last_ply && game.outcome().is_none() {
        let Some(mv) = random_move_that_plays_on(game.position(), rng) else { break };
        game.play(mv);
    }
}

fn random_move_that_plays_on<P: Rules>(position: &P, rng: &mut Rng) -> Option<P::Move> {
    let mut candidates = position.sorted_moves();
    while !candidates.is_empty() {
        let mv = candidates.remove(rng.index(candidates.len()));
        if position.after(mv).outcome().is_none() {
            return Some(mv);
        }
    }
    None
}

/// The move whose UCI form is `text`, if it can be the next of `game`.
pub(super) fn next_move<P: Rules>(game: &Game<P>, text: &str) -> Result<P::Move, String> {
    let ply = game.moves().len() + 1;
    if let Some(outcome) = game.outcome() {
        let ending = outcome.ending;
        return Err(format!("ply {ply}, {text:?}, comes after the game's end ({ending})"));
    }
    game.position().find_move(text).ok_or_else(|| {
        format!("ply {ply}, {text:?}, is not a legal move in UCI form in {}", game.position())
    })
}

pub(super) fn join_moves(moves: &[impl Display]) -> String {
    let mut text = String::with_capacity(moves.len() * "e2e4 ".len());
    for mv in moves {
        // Writing to a string cannot fail.
        let _ = write!(text, "{mv} ");
    }
    text.pop();
    text
}
