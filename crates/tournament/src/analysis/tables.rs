//! The figures of a run, ready to be shown.

use kriegbench_board::Ending;
use kriegbench_game::{TurnTimes, Variant};
use kriegbench_notation::Gbr;
use kriegbench_stats::Estimate;

use super::{Results, Warning};
use crate::store::ResultIndex;

/// The tables of a run. They count whole pairs only, since the two games of a pair are not
/// independent.
#[derive(Clone, Debug)]
pub struct Tables {
    pub name: String,
    /// The tournament's seed. Games from elsewhere have none.
    pub seed: Option<u64>,
    pub scheduled_games: u64,
    /// Whether the run is a lone game from `play`, which makes no pair.
    pub is_one_game: bool,
    /// The games that count, by their index, where those are whole pairs.
    pub counted: Option<ResultIndex>,
    /// Each variant, scored apart.
    pub variants: Vec<VariantTables>,
    /// Reasons to read all of it with care. Those of one variant's ratings are with that variant.
    pub warnings: Vec<Warning>,
}

impl Tables {
    /// Games from elsewhere have no seed, and no schedule but themselves.
    pub fn of_foreign_games(
        name: String,
        variants: Vec<VariantTables>,
        warnings: Vec<Warning>,
    ) -> Self {
        let scheduled_games = variants.iter().map(|tables| tables.games).sum();
        Self {
            name,
            seed: None,
            scheduled_games,
            is_one_game: false,
            counted: None,
            variants,
            warnings,
        }
    }

    pub fn games(&self) -> u64 {
        self.variants.iter().map(|variant| variant.games).sum()
    }
}

#[derive(Clone, Debug)]
pub struct VariantTables {
    pub variant: Variant,
    /// The name of the rule set, in Kriegspiel.
    pub referee: Option<&'static str>,
    /// The engines whose ratings are given, with those ratings. With none, the pool's mean is 0.
    pub anchors: Vec<(String, f64)>,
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
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Debug)]
pub struct Standing {
    pub engine: String,
    /// Its settings, as a spec for this release. Games from elsewhere have none.
    pub spec: Option<String>,
    /// Its revision, if it is the built-in engine.
    pub engine_revision: Option<u32>,
    /// Its particles and probe fee, in Kriegspiel, if nothing else sets it apart.
    pub grid_place: Option<(u32, u32)>,
    /// Its options whose values differ among the engines that run its program.
    pub varied_options: Vec<(String, String)>,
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
pub struct Pairing {
    pub first: String,
    pub second: String,
    pub results: Results,
    /// The pairs that scored 0, ½, 1, 1½ and 2 points, if every game is in a pair.
    pub pentanomial: Option<[u64; 5]>,
    /// The difference in Elo that these games alone show.
    pub elo: Estimate,
    /// The likelihood of superiority.
    pub los: Option<f64>,
}
