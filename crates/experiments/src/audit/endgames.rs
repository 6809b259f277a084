//! How often the target wins the basic mates against a bare king, and against one that sits beside
//! its last pawn.

use std::borrow::Cow;

use kriegbench_board::{Color, Piece};
use kriegbench_engine::Rng;
use kriegbench_game::{Conditions, EngineConfig, Error, Game, Measures, Opening, ScheduledGame};
use kriegbench_stats::{Estimate, Scores};
use kriegbench_tournament::config;
use kriegbench_tournament::store::journal::line;
use serde::{Deserialize, Serialize};

use super::arena::{self, Arena, built_in, without_lines};
use super::endgame_starts::random_start;
use super::workers::Workers;

/// The one that has a pawn. The others have a bare king.
const SITTER: &str = "turtle";
/// The defender whose bare king gives par for an ending against the sitter.
const PAR_DEFENDER: &str = "evader";
const BARE: &[&str] = &["random", PAR_DEFENDER];

/// The target's men besides its king, the name of the ending, and its defenders.
const ENDINGS: [(&[Piece], &str, &[&str]); 7] = [
    (&[Piece::Queen], "KQ v K", BARE),
    (&[Piece::Rook], "KR v K", BARE),
    (&[Piece::Bishop, Piece::Bishop], "KBB v K", BARE),
    (&[Piece::Bishop, Piece::Knight], "KBN v K", BARE),
    (&[Piece::Pawn], "KP v K", BARE),
    (&[Piece::Queen], "KQ v KP", &[SITTER]),
    (&[Piece::Rook], "KR v KP", &[SITTER]),
];

/// Each ending against each of its defenders.
pub(super) fn kinds() -> usize {
    ENDINGS.iter().map(|(_, _, defenders)| defenders.len()).sum()
}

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
    /// The baseline that defended.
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
    /// For an ending against a king and a pawn, the one among `all` without that pawn.
    pub(super) fn par<'a>(&self, all: &'a [Self]) -> Option<&'a Self> {
        let bare = self.material.strip_suffix('P')?;
        all.iter().find(|other| other.material == bare && other.defender == PAR_DEFENDER)
    }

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

/// Plays each ending `games` times against each of its defenders. The target has either colour in turn.
pub(super) fn play(
    arena: &Arena<'_>,
    games: u64,
    workers: &Workers<'_>,
) -> Result<Vec<StoredEndgame>, Error> {
    workers.begin("Playing the endings", kinds());
    let target = without_lines(arena.target);
    let numbers: Vec<u64> = (0..games).collect();
    let mut endgames = Vec::new();
    for (men, material, defenders) in ENDINGS {
        for &defender in defenders {
            let opponent = built_in(defender)?;
            let scheduled = |number: u64| {
                let seed = arena.seed(material, number);
                let side = target_side(number);
                let start = random_start(men, defender == SITTER, side, &mut Rng::new(seed, 0));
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
