//! The figures of a run, ready to be shown.

use kriegbench_board::Ending;
use kriegbench_notation::Gbr;
use kriegbench_stats::Estimate;

use crate::{Calibration, Gate, TurnTimes, Variant};

/// The tables of a run. They count whole pairs only, since the pair is the unit of chance.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tables {
    /// The tournament's name.
    pub name: String,
    /// The tournament's seed. Games from elsewhere have none.
    pub seed: Option<u64>,
    /// The games that the tables count.
    pub games: u64,
    /// The games of the whole schedule.
    pub scheduled_games: u64,
    /// Whether the run is a lone game from `play`, which makes no pair.
    pub is_one_game: bool,
    /// Each variant, scored apart.
    pub variants: Vec<VariantTables>,
    /// The test, if the run is a gate. The tables then count only the pairs that it does.
    pub gate: Option<Gate>,
    /// The levels, if the run is a calibration.
    pub calibration: Option<Calibration>,
}

/// The tables of one variant.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VariantTables {
    /// The variant.
    pub variant: Variant,
    /// The name of the rule set, in Kriegspiel.
    pub referee: Option<&'static str>,
    /// The engines whose ratings are given, with those ratings. With none, the pool's mean is 0.
    pub anchors: Vec<(String, f64)>,
    /// The games.
    pub games: u64,
    /// The attempts of every kind in them.
    pub attempts: u64,
    /// How they ended, the commonest first.
    pub endings: Vec<(Ending, u64)>,
    /// The men with which drawn games most often ended, the stronger side first.
    pub drawn_material: Vec<(Gbr, u64)>,
    /// What having White is worth, in Elo.
    pub white_advantage: Estimate,
    /// The engines, best first.
    pub standings: Vec<Standing>,
    /// The pairings, in the order of the config.
    pub pairings: Vec<Pairing>,
    /// Reasons to read the figures with care.
    pub caveats: Vec<Caveat>,
}

/// Wins, draws and losses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Results {
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
}

impl Results {
    pub(crate) fn count(&mut self, half_points: u8) {
        *[&mut self.losses, &mut self.draws, &mut self.wins][usize::from(half_points)] += 1;
    }

    /// The number of games.
    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The share of the points, from 0 to 1. It is 0 with no games.
    pub fn share(self) -> f64 {
        (self.wins as f64 + self.draws as f64 / 2.0) / self.games().max(1) as f64
    }
}

/// One engine's row.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standing {
    /// The engine's name.
    pub engine: String,
    /// Its settings, as a spec. Games from elsewhere have none.
    pub spec: Option<String>,
    /// Its particles and probe fee, in Kriegspiel, if nothing else sets it apart.
    pub grid_place: Option<(u32, u32)>,
    /// The time that it took a turn, where that was measured.
    pub times: TurnTimes,
    /// The group of engines that games connect it to, from 0.
    pub group: usize,
    /// Its results against all opponents.
    pub results: Results,
    /// The games that it lost by a crash, a stall, an illegal move, nonsense or time.
    pub faults: u64,
    /// Its share of the points.
    pub score: Estimate,
    /// Its rating in the pool.
    pub elo: Estimate,
    /// Its lead over the engine in the next row.
    pub gap: Estimate,
    /// Its illegal attempts for each move, in Kriegspiel.
    pub illegal_per_move: Option<f64>,
    /// The Brier score of its beliefs, where the config asked for it. Lower is better.
    pub brier: Estimate,
}

/// The games of two engines against each other, from the first one's side.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pairing {
    /// The engine that comes first in the config.
    pub first: String,
    /// Its opponent.
    pub second: String,
    /// The games' results.
    pub results: Results,
    /// The pairs that scored 0, ½, 1, 1½ and 2 points, if every game is in a pair.
    pub pentanomial: Option<[u64; 5]>,
    /// The difference in Elo that these games alone show.
    pub elo: Estimate,
    /// The likelihood of superiority.
    pub los: Option<f64>,
}

/// A reason to read a variant's figures with care.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Caveat {
    /// Two engines differ in nothing that matters in the variant.
    Twins(Variant, [String; 2]),
    /// The anchor won or lost nearly all its games, so it measures the others badly.
    SaturatedAnchor(Variant, String),
    /// The opening already ends the game, so the engines never move.
    OverAtOnce(Variant),
    /// The run needs more openings than the book has, so some are played again.
    ShortBook {
        /// The openings that the run needs.
        needed: u64,
        /// Those in the book.
        available: u64,
    },
    /// No one scale of ratings explains all the pairings.
    Misfit(Variant),
    /// The engines fall into this many groups that no game connects.
    Unconnected(Variant, usize),
}
