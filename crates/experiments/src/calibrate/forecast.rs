//! How many more pairs a calibration will take, by playing it out on simulated games.

use kriegbench_game::{EngineConfig, Error};
use kriegbench_stats::Point;
use kriegbench_stats::random::Random;
use kriegbench_tournament::Config;
use kriegbench_tournament::rounds::rehearsal::Rehearsal;
use kriegbench_tournament::rounds::stages::{self, PlayedStage};
use kriegbench_tournament::runner::NewStage;

use super::fit::CalibrationFit;
use super::spec::CalibrationSpec;

const SIMULATIONS: u64 = 4;
/// Before so many pairs the curves say nothing, and each is taken to run straight through its targets.
const LEAST_PAIRS: u64 = 32;
/// Such a line reaches so many Elo past its targets at these places.
const OVERHANG: f64 = 50.0;
const PLACES: [f64; 2] = [0.1, 0.8];
const USUAL_DRAWS: f64 = 0.1;

impl CalibrationSpec {
    pub(super) fn next_round(
        &self,
        config: &Config,
        played: &[PlayedStage],
    ) -> Result<Vec<NewStage>, Error> {
        Ok(CalibrationFit::new(config, self, played)?.next_round()?)
    }
}

impl CalibrationFit<'_> {
    /// The mean number of further pairs, with this `budget` for all.
    pub(super) fn pairs_to_go(&self, budget: u64) -> Result<u64, Error> {
        let spent = stages::pairs_of(self.stages);
        let has_curves = spent >= LEAST_PAIRS;
        let draws =
            if has_curves { (1.0 - self.curves.dispersion()).max(0.0) } else { USUAL_DRAWS };
        let mut sum = 0;
        for seed in 0..SIMULATIONS {
            let mut rehearsal = Rehearsal::new(self.config, self.stages);
            rehearsal.config.pairs = budget;
            let planner =
                &|config: &Config, played: &[PlayedStage]| self.spec.next_round(config, played);
            let elo_of = |engine: &EngineConfig| self.likely_elo(engine, has_curves);
            let ended = rehearsal.simulate(planner, elo_of, draws, &mut Random::new(seed))?;
            sum += stages::pairs_of(&ended.stages) - spent;
        }
        Ok((sum / SIMULATIONS).max(stages::pairs_lacking(self.stages)))
    }

    fn likely_elo(&self, engine: &EngineConfig, has_curves: bool) -> f64 {
        let mut families = self.spec.families.iter().enumerate();
        let Some((curve, place)) = families.find_map(|(curve, family)| {
            Some((curve, family.parameter.place_of(family.value_of(engine)?)))
        }) else {
            return 0.0;
        };
        if has_curves {
            return self.curves.rating(Point::On(curve, place)).value.unwrap_or(0.0);
        }
        let targets = self.spec.targets.iter().filter(|target| target.family == curve);
        let low = targets.clone().fold(f64::MAX, |low, target| low.min(target.elo)) - OVERHANG;
        let high = targets.fold(f64::MIN, |high, target| high.max(target.elo)) + OVERHANG;
        low + (high - low) * (place - PLACES[0]) / (PLACES[1] - PLACES[0])
    }
}
