//! The moves that are made for the players.

use kriegbench_board::{Game, Rules};
use kriegbench_engine::Dice;
use kriegbench_notation::read_move;

use super::open_variant::OpenVariant;
use super::{Conditions, Variant, seed};

/// How a game gets from its start position to the players' first move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Opening {
    /// Fixed moves, in any notation with spaces between them.
    pub moves: String,
    /// The plies after those that are drawn from the game's seed.
    pub random_plies: u32,
}

impl Opening {
    /// Open games need variety, but whoever gives a start wants play to begin there.
    pub fn default_for(variant: Variant, is_start_given: bool) -> Self {
        Self {
            moves: String::new(),
            random_plies: if variant.is_open() && !is_start_given { 8 } else { 0 },
        }
    }
}

pub(crate) fn read_start<P: Rules>(fen: Option<&str>) -> Result<P, String> {
    match fen {
        Some(fen) if fen.trim() != "startpos" => {
            fen.parse().map_err(|error: P::Err| error.to_string())
        }
        _ => Ok(P::start()),
    }
}

/// The game as it stands after its opening, and the FEN of its start unless that goes without saying.
pub(super) fn open<P: OpenVariant>(
    conditions: &Conditions,
    pair_seed: u64,
) -> Result<(Game<P>, Option<String>), String> {
    let mut dice = Dice::new(seed::of_opening(pair_seed), 0);
    let fen = conditions.start_fen.clone().or_else(|| Some(P::drawn_start(&mut dice)?.to_string()));
    let mut game = Game::<P>::new(read_start(fen.as_deref())?, conditions.draws);
    for text in conditions.opening.moves.split_whitespace() {
        // The draw rules may cut an opening short.
        if game.outcome().is_none() || game.position().outcome().is_some() {
            let spelt = read_move(game.position(), text).map(|mv| mv.to_string());
            play_text(&mut game, spelt.as_deref().unwrap_or(text))?;
        }
    }
    play_at_random(&mut game, conditions.opening.random_plies, &mut dice);
    Ok((game, fen))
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
fn play_at_random<P: Rules>(game: &mut Game<P>, plies: u32, dice: &mut Dice) {
    let last_ply = game.moves().len() + plies as usize;
    let mut moves = if plies > 0 { game.position().sorted_moves() } else { Vec::new() };
    while game.moves().len() < last_ply && !moves.is_empty() && game.outcome().is_none() {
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
