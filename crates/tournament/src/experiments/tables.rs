//! What came of a run: the tables of its games, and the result of its experiment.

use std::any::Any;
use std::sync::Arc;

use super::calibration::Calibration;
use super::gate::Gate;
use crate::analysis::{Summary, VariantTables, Warning};

/// The tables of a run. They count whole pairs only, since the two games of a pair are not
/// independent.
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
    /// Reasons to read all of it with care. Those of one variant's ratings are with that variant.
    pub warnings: Vec<Warning>,
    /// The test, if the run is a gate. The tables then count only the pairs that it does.
    pub gate: Option<Gate>,
    /// The levels, if the run is a calibration.
    pub calibration: Option<Calibration>,
    /// The result of any experiment. The two fields above are promised copies, and get no siblings.
    result: Arc<dyn Any + Send + Sync>,
}

impl Tables {
    pub(crate) fn new(summary: Summary, result: impl Any + Send + Sync) -> Self {
        let result: Arc<dyn Any + Send + Sync> = Arc::new(result);
        let Summary { name, seed, scheduled_games, is_one_game, variants, warnings } = summary;
        Self {
            name,
            seed,
            games: variants.iter().map(|tables| tables.games).sum(),
            scheduled_games,
            is_one_game,
            variants,
            warnings,
            gate: result.downcast_ref().cloned(),
            calibration: result.downcast_ref().cloned(),
            result,
        }
    }

    /// The result of the run's experiment, if it is a `T`.
    pub fn result<T: Any>(&self) -> Option<&T> {
        self.result.downcast_ref()
    }
}
