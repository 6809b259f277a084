//! How often the target wins the basic mates against a bare king.

use std::borrow::Cow;

use kriegbench_board::{Army, Color, File, Piece, Position, Rank, Rules, Square, attacks};
use kriegbench_engine::Rng;
use kriegbench_game::{Conditions, EngineConfig, Error, Game, Measures, Opening, ScheduledGame};
use kriegbench_stats::{Estimate, Scores};
use kriegbench_tournament::config;
use kriegbench_tournament::store::journal::line;
use serde::{Deserialize, Serialize};

use super::arena::{self, Arena, built_in, without_lines};
use super::workers::Workers;

/// The men besides the king, and the name of each ending.
const MATERIALS: [(&[Piece], &str); 5] = [
    (&[Piece::Queen], "KQ v K"),
    (&[Piece::Rook], "KR v K"),
    (&[Piece::Bishop, Piece::Bishop], "KBB v K"),
    (&[Piece::Bishop, Piece::Knight], "KBN v K"),
    (&[Piece::Pawn], "KP v K"),
];
const DEFENDERS: [&str; 2] = ["random", "evader"];
/// Each ending against each defender.
pub(super) const KINDS: usize = MATERIALS.len() * DEFENDERS.len();

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct StoredEndgame {
    material: String,
    defender: String,
    pub(super) games: u64,
    wins: u64,
    /// The line that a journal would have for [`Endgame::example`].
    example: String,
}

/// One ending against one defender.
#[derive(Clone, Debug)]
pub struct Endgame {
    /// Such as `KR v K`.
    pub material: String,
    /// The baseline that had the bare king.
    pub defender: String,
    pub games: u64,
    pub wins: u64,
    /// The share of the games that were won.
    pub won: Estimate,
    /// The first game that was not won, or else the first.
    pub example: Game,
    conditions: Conditions,
    /// White's and Black's in the example.
    engines: [EngineConfig; 2],
}

impl Endgame {
    /// What it takes to play the example again.
    pub fn scheduled(&self) -> ScheduledGame<'_> {
        ScheduledGame {
            conditions: Cow::Borrowed(&self.conditions),
            seed: self.example.record.seed,
            engines: self.engines.each_ref(),
            measures: Measures::default(),
        }
    }

    /// The tables with which a config plays the example's start against the defender.
    pub fn to_toml(&self) -> String {
        let defender = &self.engines[!target_side(self.example.pair) as usize];
        let fen = self.example.record.start_fen();
        format!("[rules]\nstart_fen = \"{fen}\"\n\n{}", config::text::of_engine(defender))
    }
}

/// Plays each ending `games` times against each defender. The target has either colour in turn.
pub(super) fn play(
    arena: &Arena<'_>,
    games: u64,
    workers: &Workers<'_>,
) -> Result<Vec<StoredEndgame>, Error> {
    workers.begin("Playing the endings", KINDS);
    let target = without_lines(arena.target);
    let numbers: Vec<u64> = (0..games).collect();
    let mut endgames = Vec::new();
    for (men, material) in MATERIALS {
        for defender in DEFENDERS {
            let opponent = built_in(defender)?;
            let scheduled = |number: u64| {
                let seed = arena.seed(material, number);
                let side = target_side(number);
                let start = random_start(men, side, &mut Rng::new(seed, 0));
                let mut scheduled = arena.game(seed, side, &target, &opponent);
                scheduled.conditions = Cow::Owned(from_start(arena.conditions, start.to_string()));
                scheduled
            };
            let played = workers.map(&numbers, 1.0, |&number, factory| {
                let record = arena::play(&scheduled(number), factory)?;
                let is_won = record.outcome.winner == Some(target_side(number));
                Ok((is_won, record))
            })?;
            let number = played.iter().position(|(is_won, _)| !is_won).unwrap_or(0);
            let Some((_, record)) = played.get(number) else { continue };
            let names = scheduled(number as u64).engines.map(|engine| engine.name.clone());
            let example = Game { pair: number as u64, names, record: record.clone() };
            endgames.push(StoredEndgame {
                material: material.to_owned(),
                defender: defender.to_owned(),
                games,
                wins: played.iter().filter(|(is_won, _)| *is_won).count() as u64,
                example: String::from_utf8_lossy(&line::write(&example)).into_owned(),
            });
        }
    }
    Ok(endgames)
}

fn target_side(number: u64) -> Color {
    if number.is_multiple_of(2) { Color::White } else { Color::Black }
}

fn from_start(conditions: &Conditions, fen: String) -> Conditions {
    Conditions { start_fen: Some(fen), opening: Opening::default(), ..conditions.clone() }
}

impl StoredEndgame {
    /// `None` if it is damaged.
    pub(super) fn read(&self, arena: &Arena<'_>) -> Option<Endgame> {
        let example = line::read(self.example.as_bytes())?;
        let mut engines = [without_lines(arena.target), built_in(&self.defender).ok()?];
        if target_side(example.pair) == Color::Black {
            engines.reverse();
        }
        let others = self.games.checked_sub(self.wins)?;
        Some(Endgame {
            material: self.material.clone(),
            defender: self.defender.clone(),
            games: self.games,
            wins: self.wins,
            won: Scores::from_counts(&[others, 0, self.wins]).score(),
            conditions: from_start(arena.conditions, example.record.start_fen()),
            example,
            engines,
        })
    }
}

/// A position that `side`, which has `men` and the move, wins in orthodox chess.
fn random_start(men: &[Piece], side: Color, rng: &mut Rng) -> Position {
    loop {
        if let Some(position) = try_start(men, rng) {
            return if side == Color::White { position } else { position.mirrored() };
        }
    }
}

fn try_start(men: &[Piece], rng: &mut Rng) -> Option<Position> {
    let mut random_square = || Square::index(rng.index(Square::NUM));
    let king = random_square();
    let bare_king = random_square();
    let mut white = Army::default();
    white.put(Piece::King, king);
    for &piece in men {
        let square = random_square();
        // The bare king starts out of reach of every man, so that none is lost by force.
        let is_near = attacks::of_kings(attacks::king(bare_king)).has(square);
        if white.men().has(square)
            || is_near
            || (piece == Piece::Pawn && !is_key_square(king, square))
        {
            return None;
        }
        white.put(piece, square);
    }
    let colours =
        white.of(Piece::Bishop).iter().map(|square| square.file() as u8 + square.rank() as u8);
    let has_like_bishops = white.of(Piece::Bishop).len() == 2 && colours.sum::<u8>() % 2 == 0;
    if has_like_bishops || bare_king == king {
        return None;
    }
    let mut black = Army::default();
    black.put(Piece::King, bare_king);
    Position::new([white, black], Color::White, None).ok().filter(|start| start.outcome().is_none())
}

/// Whether a king on `king` wins for White's pawn on `pawn` against any defence: it stands two ranks
/// ahead of a pawn in its own half, which is no rook's pawn.
fn is_key_square(king: Square, pawn: Square) -> bool {
    (Rank::Second..=Rank::Fourth).contains(&pawn.rank())
        && !matches!(pawn.file(), File::A | File::H)
        && king.rank() as u8 == pawn.rank() as u8 + 2
        && (king.file() as u8).abs_diff(pawn.file() as u8) <= 1
}
