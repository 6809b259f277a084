//! Which pairs a calibration plays next. That follows from its stored games alone, so it resumes.

use kriegbench_game::EngineConfig;
use kriegbench_stats::{Curves, Point};
use kriegbench_tournament::ConfigError;
use kriegbench_tournament::runner::NewStage;

use super::fit::{self, CalibrationFit, Pick, is_off, margin};
use super::order;
use super::result::LevelStep;
use crate::stages::{self, StopReason, pairs_of};

const LEAST_PAIRS: u64 = 16;
/// A stage has about one in this many of the pairs before it, so that few stages are needed.
const GROWTH: u64 = 12;
/// The share of the budget after which the search gives way to the confirmation.
const SEARCH_SHARE: f64 = 0.55;
/// The share of the budget after which a failed confirmation no longer starts another search.
const RETRY_SHARE: f64 = 0.7;
/// Each stage costs a fit of all the curves. After so many, even the smallest has one in
/// `LATE_GROWTH` of all the pairs before it.
const MANY_STAGES: usize = 400;
const LATE_GROWTH: u64 = 100;
/// The places in each range that are played first, to find which way its curve runs.
const FIRST_PLACES: [f64; 2] = [0.25, 0.55];
/// A target that is surely out of reach needs only this many times the precision.
const OUT_OF_REACH_SLACK: f64 = 3.0;

pub(super) enum NextStep {
    Play(Box<NewStage>),
    Stop(StopReason),
}

impl NextStep {
    /// There are no `engines` if all that could play have come to repeat their games.
    fn stage(engines: Option<[EngineConfig; 2]>, pairs: u64, confirms: bool) -> Self {
        match engines {
            Some(engines) => Self::Play(Box::new(NewStage { engines, pairs, confirms })),
            None => Self::Stop(StopReason::Repeats),
        }
    }
}

/// An engine that could play next, and where the curves have it.
#[derive(Clone, Copy)]
struct Contender<'a> {
    engine: &'a EngineConfig,
    point: Point,
}

impl CalibrationFit<'_> {
    /// Why the calibration has got no further than its stored games.
    pub(super) fn stop_reason(&self) -> Result<StopReason, ConfigError> {
        if !stages::are_complete(self.stages) {
            return Ok(StopReason::Unfinished);
        }
        Ok(match self.next_step()? {
            NextStep::Play(_) => StopReason::Unfinished,
            NextStep::Stop(stop_reason) => stop_reason,
        })
    }

    /// What follows once all the stages so far are played.
    pub(super) fn next_step(&self) -> Result<NextStep, ConfigError> {
        let spent = pairs_of(self.stages);
        let budget = self.config.pairs;
        let precision = self.spec.precision;
        if stages::are_often_repeats(self.stages) {
            return Ok(NextStep::Stop(StopReason::Repeats));
        }
        if spent >= budget {
            return Ok(NextStep::Stop(StopReason::Budget));
        }
        let is_within = |share: f64| (spent as f64) < share * budget as f64;
        let late_pairs = if self.stages.len() < MANY_STAGES { 0 } else { spent / LATE_GROWTH };
        let least_pairs = LEAST_PAIRS.max(late_pairs);
        let size_after = |pairs: u64| (pairs / GROWTH).max(least_pairs).min(budget - spent);

        if is_within(SEARCH_SHARE) {
            // Step 1: find which way each curve runs. Its cheap end comes first.
            if let Some(engines) = self.first_look()? {
                return Ok(NextStep::stage(Some(engines), size_after(0), false));
            }
            // Step 2: search until each level's value is known to the precision.
            if self.picks.iter().any(|pick| self.needs_games(pick)) {
                let engines = self.search(&self.curves, &self.picks);
                return Ok(NextStep::stage(engines, size_after(spent), false));
            }
        }

        // Step 3: measure those values again, on fresh seeds and with no curve.
        let mut field = Vec::new();
        let mut is_any_off = false;
        for (level, (pick, target)) in self.picks.iter().zip(&self.spec.targets).enumerate() {
            if !pick.is_out_of_reach {
                let point = self.confirmation_point(level);
                is_any_off |= is_off(self.confirmation.rating(point), target.elo, precision);
                field.push(self.contender(pick, point));
            }
        }
        if field.iter().any(|level| margin(self.confirmation.rating(level.point)) > precision) {
            let engines = self.most_informative(&self.confirmation, &field, &field);
            let pairs = size_after(pairs_of(self.confirming));
            return Ok(NextStep::stage(engines, pairs, true));
        }

        // Step 4: neighbours whose order is not shown play each other, unless another search is better.
        let may_retry = is_within(RETRY_SHARE);
        if !is_any_off {
            let levels = self.levels();
            let steps = self.steps(&levels);
            let doubts = order::in_doubt(&levels, &steps);
            let Some(first) = doubts.first() else { return Ok(NextStep::Stop(StopReason::Done)) };
            if !may_retry || !doubts.iter().any(|step| self.is_too_short(step)) {
                return Ok(self.play_off(first, least_pairs, budget - spent));
            }
        }

        // Step 5: if a level or a step is off, the search goes on with the confirmation's games too.
        if !may_retry {
            return Ok(NextStep::Stop(StopReason::Budget));
        }
        let curves = fit::curves_through(self.stages, |engine| self.points[engine]);
        let engines = self.search(&curves, &fit::picks(self.config, self.spec, &curves)?);
        Ok(NextStep::stage(engines, size_after(spent), false))
    }

    /// Whether the lead is surely under half of what it should be.
    fn is_too_short(&self, step: &LevelStep) -> bool {
        let [lower, higher] = [step.lower, step.higher].map(|level| self.spec.targets[level].elo);
        step.lead.high.is_some_and(|high| high < (higher - lower) / 2.0)
    }

    /// Games between the two levels of `step`. Each stage about doubles what is known of their lead,
    /// since many looks would sooner or later show an order that is not there.
    fn play_off(&self, step: &LevelStep, least_pairs: u64, most_pairs: u64) -> NextStep {
        let levels = [step.higher, step.lower];
        let engines = levels
            .map(|level| self.contender(&self.picks[level], self.confirmation_point(level)).engine);
        let pairs =
            self.confirmation.pairs_to_double(levels.map(|level| self.confirmation_point(level)));
        let engines =
            can_play(engines, &self.exhausted_pairings()).then(|| engines.map(EngineConfig::clone));
        NextStep::stage(engines, pairs.max(least_pairs).min(most_pairs), true)
    }

    /// A level that is the anchor plays as the anchor.
    fn contender<'a>(&'a self, pick: &'a Pick, point: Point) -> Contender<'a> {
        if point == Point::Anchor {
            self.anchor()
        } else {
            Contender { engine: &pick.engine, point }
        }
    }

    fn needs_games(&self, pick: &Pick) -> bool {
        let slack = if pick.is_out_of_reach { OUT_OF_REACH_SLACK } else { 1.0 };
        margin(pick.rating) > self.spec.precision * slack
    }

    fn anchor(&self) -> Contender<'_> {
        Contender { engine: &self.config.engines[self.anchor], point: Point::Anchor }
    }

    fn first_look(&self) -> Result<Option<[EngineConfig; 2]>, ConfigError> {
        for family in &self.spec.families {
            for place in FIRST_PLACES {
                let member = family.member(family.parameter.value_at(place))?;
                if self.config.engine_index(&member.name).is_none()
                    && !fit::is_anchor(self.config, &member)
                {
                    return Ok(Some([member, self.anchor().engine.clone()]));
                }
            }
        }
        Ok(None)
    }

    /// The next pairing of the search.
    fn search(&self, curves: &Curves, picks: &[Pick]) -> Option<[EngineConfig; 2]> {
        let mut field = Vec::new();
        let mut goals = Vec::new();
        for pick in picks {
            let contender = self.contender(pick, pick.point);
            field.push(contender);
            if self.needs_games(pick) {
                goals.push(contender);
            }
        }
        if goals.is_empty() {
            goals.clone_from(&field);
        }
        // Any member that has played may serve as a step between the anchor and a far level.
        for (engine, &point) in self.config.engines.iter().zip(&self.points) {
            if matches!(point, Point::On(curve, _) if curve < self.spec.families.len()) {
                field.push(Contender { engine, point });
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
    ) -> Option<[EngineConfig; 2]> {
        let anchor = self.anchor();
        let doubt = |goal: &Contender<'_>| margin(curves.rating(goal.point));
        let goal = goals.iter().max_by(|a, b| doubt(a).total_cmp(&doubt(b))).unwrap_or(&field[0]);
        let exhausted = self.exhausted_pairings();
        let mut best = None;
        let mut best_worth = f64::MIN;
        for (index, one) in field.iter().enumerate() {
            for other in field[..index].iter().chain([&anchor]) {
                if !can_play([one.engine, other.engine], &exhausted) {
                    continue;
                }
                let worth = curves.worth([one.point, other.point], LEAST_PAIRS, goal.point);
                if worth > best_worth {
                    best = Some([one.engine, other.engine]);
                    best_worth = worth;
                }
            }
        }
        best.map(|engines| engines.map(EngineConfig::clone))
    }

    /// The sorted names of each pairing that had a stage of mostly repeats.
    fn exhausted_pairings(&self) -> Vec<[&str; 2]> {
        let mut exhausted = Vec::new();
        for played in self.stages {
            if played.is_exhausted() {
                let mut names =
                    played.stage.pairing.map(|at| self.config.engines[at].name.as_str());
                names.sort_unstable();
                exhausted.push(names);
            }
        }
        exhausted
    }
}

/// One engine learns nothing from itself, and nor do two that have come to repeat their games.
fn can_play(engines: [&EngineConfig; 2], exhausted: &[[&str; 2]]) -> bool {
    let mut names = engines.map(|engine| engine.name.as_str());
    names.sort_unstable();
    names[0] != names[1] && !exhausted.contains(&names)
}
