//! Which pairs a calibration plays next. That follows from its stored games alone, so it resumes.

use kriegbench_stats::{Curves, Point};

use super::fit::{self, CalibrationFit, Pick, is_off, margin};
use super::stages::{self, pairs_of};
use crate::error::ConfigError;
use crate::game::Entrant;

const LEAST_PAIRS: u64 = 16;
/// A stage has about one in this many of the pairs before it, so that few stages are needed.
const GROWTH: u64 = 12;
/// The share of the budget after which the search gives way to the confirmation.
const SEARCH_SHARE: f64 = 0.55;
/// The share of the budget after which a failed confirmation no longer starts another search.
const RETRY_SHARE: f64 = 0.7;
const MAX_STAGES: usize = 400;
/// The places in each range that are played first, to find which way its curve runs.
const FIRST_PLACES: [f64; 2] = [0.25, 0.55];
/// A target that is surely out of reach needs only this many times the precision.
const OUT_OF_REACH_SLACK: f64 = 3.0;

pub(super) struct NextStage {
    pub(super) engines: [Entrant; 2],
    pub(super) pairs: u64,
    pub(super) confirms: bool,
}

/// An engine that could play next, and where the curves have it.
#[derive(Clone, Copy)]
struct Contender<'a> {
    entrant: &'a Entrant,
    point: Point,
}

impl CalibrationFit<'_> {
    /// `None` once there is nothing left to learn, or no budget to learn it with.
    pub(super) fn next_stage(&self) -> Result<Option<NextStage>, ConfigError> {
        let spent = pairs_of(self.stages);
        let budget = self.config.pairs;
        let precision = self.spec.precision;
        if spent >= budget || self.stages.len() >= MAX_STAGES {
            return Ok(None);
        }
        let is_within = |share: f64| (spent as f64) < share * budget as f64;
        let size_after = |pairs: u64| (pairs / GROWTH).max(LEAST_PAIRS).min(budget - spent);

        if is_within(SEARCH_SHARE) {
            // Step 1: find which way each curve runs. Its cheap end comes first.
            if let Some(engines) = self.first_look()? {
                return Ok(Some(NextStage { engines, pairs: size_after(0), confirms: false }));
            }
            // Step 2: search until each level's value is known to the precision.
            if self.picks.iter().any(|pick| self.needs_games(pick)) {
                let engines = self.search(&self.curves, &self.picks);
                return Ok(Some(NextStage { engines, pairs: size_after(spent), confirms: false }));
            }
        }

        // Step 3: measure those values again, on fresh seeds and with no curve.
        let mut field = Vec::new();
        let mut is_any_off = false;
        for (level, (pick, target)) in self.picks.iter().zip(&self.spec.targets).enumerate() {
            if !pick.is_out_of_reach {
                // One that has not played yet gets a number that no engine has.
                let engine = self.config.engine_index(&pick.entrant.name);
                let point = self.lone_point(engine.unwrap_or(self.points.len() + level));
                is_any_off |= is_off(self.confirmation.rating(point), target.elo, precision);
                field.push(Contender { entrant: &pick.entrant, point });
            }
        }
        if field.iter().any(|level| margin(self.confirmation.rating(level.point)) > precision) {
            let engines = self.most_informative(&self.confirmation, &field, &field);
            let pairs = size_after(pairs_of(self.confirming));
            return Ok(Some(NextStage { engines, pairs, confirms: true }));
        }

        // Step 4: if a level is off, the search goes on with the confirmation's games too.
        if !is_any_off || !is_within(RETRY_SHARE) {
            return Ok(None);
        }
        let curves = stages::fit(self.stages, |engine| self.points[engine]);
        let engines = self.search(&curves, &fit::picks(self.spec, &curves)?);
        Ok(Some(NextStage { engines, pairs: size_after(spent), confirms: false }))
    }

    fn needs_games(&self, pick: &Pick) -> bool {
        let slack = if pick.is_out_of_reach { OUT_OF_REACH_SLACK } else { 1.0 };
        margin(pick.rating) > self.spec.precision * slack
    }

    fn anchor(&self) -> Contender<'_> {
        Contender { entrant: &self.config.engines[self.anchor], point: Point::Anchor }
    }

    fn first_look(&self) -> Result<Option<[Entrant; 2]>, ConfigError> {
        for family in &self.spec.families {
            for place in FIRST_PLACES {
                let member = family.member(family.parameter.value_at(place))?;
                if self.config.engine_index(&member.name).is_none() {
                    return Ok(Some([member, self.anchor().entrant.clone()]));
                }
            }
        }
        Ok(None)
    }

    /// The next pairing of the search.
    fn search(&self, curves: &Curves, picks: &[Pick]) -> [Entrant; 2] {
        let mut field = Vec::new();
        let mut goals = Vec::new();
        for pick in picks {
            let contender = Contender { entrant: &pick.entrant, point: pick.point };
            field.push(contender);
            if self.needs_games(pick) {
                goals.push(contender);
            }
        }
        if goals.is_empty() {
            goals.clone_from(&field);
        }
        // Any member that has played may serve as a step between the anchor and a far level.
        for (entrant, &point) in self.config.engines.iter().zip(&self.points) {
            if matches!(point, Point::On(curve, _) if curve < self.spec.families.len()) {
                field.push(Contender { entrant, point });
            }
        }
        self.most_informative(curves, &goals, &field)
    }

    /// The two of `field` and the anchor whose games say most about the least certain of `goals`.
    fn most_informative(
        &self,
        curves: &Curves,
        goals: &[Contender<'_>],
        field: &[Contender<'_>],
    ) -> [Entrant; 2] {
        let anchor = self.anchor();
        let doubt = |goal: &Contender<'_>| margin(curves.rating(goal.point));
        let goal = goals.iter().max_by(|a, b| doubt(a).total_cmp(&doubt(b))).unwrap_or(&field[0]);
        let mut best = [goal.entrant, anchor.entrant];
        let mut best_worth = f64::MIN;
        for (index, one) in field.iter().enumerate() {
            for other in field[..index].iter().chain([&anchor]) {
                if other.entrant.name == one.entrant.name {
                    continue;
                }
                let worth = curves.worth([one.point, other.point], LEAST_PAIRS, goal.point);
                if worth > best_worth {
                    best = [one.entrant, other.entrant];
                    best_worth = worth;
                }
            }
        }
        best.map(Entrant::clone)
    }
}
