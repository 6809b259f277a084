//! Which pairs a calibration plays next. That follows from its stored games alone, so it resumes.

use std::ops::RangeInclusive;

use kriegbench_game::EngineConfig;
use kriegbench_stats::{Contender, Curves, Point, Round};
use kriegbench_tournament::ConfigError;
use kriegbench_tournament::rounds::stages::{self, StopReason, pairs_of};
use kriegbench_tournament::runner::NewStage;

use super::fit::{self, CalibrationFit, Pick, is_off, margin};
use super::order;
use super::result::LevelStep;

const LEAST_PAIRS: u64 = 16;
/// A round of the search has at most so many times the pairs before it. Rounds are few and long, since
/// workers idle at the end of each.
const GROWTH: u64 = 3;
/// Any round has at least one in this many of the pairs before it, so that small ones do not pile up.
const LEAST_GROWTH: u64 = 24;
/// What a round aims at, as a share of the precision, so that chance seldom makes another necessary.
const AIM: f64 = 0.97;
/// The same for the first round of a confirmation, which does not know yet how its games scatter.
const FIRST_AIM: f64 = 1.15;
/// The share of the budget after which the search gives way to the confirmation.
const SEARCH_SHARE: f64 = 0.55;
/// The share of the budget after which a failed confirmation no longer starts another search.
const RETRY_SHARE: f64 = 0.7;
/// The places in each range that are played first, to find which way its curve runs.
const FIRST_PLACES: [f64; 2] = [0.25, 0.55];
/// A target that is surely out of reach needs only this many times the precision.
const OUT_OF_REACH_SLACK: f64 = 3.0;

enum NextStep {
    Play(Vec<NewStage>),
    Stop(StopReason),
}

impl NextStep {
    /// A round is empty if all that could play have come to repeat their games.
    fn of(round: Vec<NewStage>) -> Self {
        if round.is_empty() { Self::Stop(StopReason::Repeats) } else { Self::Play(round) }
    }
}

/// The engines that could play in a round, each with where the curves have it.
type Field<'a> = Vec<(&'a EngineConfig, Contender)>;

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

    /// The next round, which is empty if there is no more to play.
    pub(super) fn next_round(&self) -> Result<Vec<NewStage>, ConfigError> {
        Ok(if let NextStep::Play(round) = self.next_step()? { round } else { Vec::new() })
    }

    /// What follows once all the stages so far are played.
    fn next_step(&self) -> Result<NextStep, ConfigError> {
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
        let sizes = |most: u64| LEAST_PAIRS.max(spent / LEAST_GROWTH)..=most.min(budget - spent);

        if is_within(SEARCH_SHARE) {
            // Step 1: find which way each curve runs.
            let first_looks = self.first_looks(budget - spent)?;
            if !first_looks.is_empty() {
                return Ok(NextStep::Play(first_looks));
            }
            // Step 2: search until each level's value is known to the precision.
            if self.picks.iter().any(|pick| margin(pick.rating) > self.wanted_margin(pick)) {
                let left = (SEARCH_SHARE * budget as f64).ceil() as u64 - spent;
                let sizes = sizes((GROWTH * spent).min(left).max(LEAST_PAIRS));
                return Ok(self.search(&self.curves, &self.picks, sizes));
            }
        }

        // Step 3: measure those values again, on fresh seeds and with no curve.
        let aim = if self.confirming.is_empty() { FIRST_AIM } else { AIM };
        let mut field = vec![self.anchor()];
        let (mut is_any_off, mut is_any_loose) = (false, false);
        for (level, (pick, target)) in self.picks.iter().zip(&self.spec.targets).enumerate() {
            if !pick.is_out_of_reach {
                let point = self.confirmation_point(level);
                let rating = self.confirmation.rating(point);
                is_any_off |= is_off(rating, target.elo, precision);
                is_any_loose |= margin(rating) > precision;
                enter(&mut field, &pick.engine, point, pick.rating.value, Some(aim * precision));
            }
        }
        if is_any_loose {
            return Ok(self.round(&self.confirmation, &field, sizes(budget), true));
        }

        // Step 4: neighbours whose order is not shown play each other, unless another search is better.
        let may_retry = is_within(RETRY_SHARE);
        if !is_any_off {
            let levels = self.levels();
            let steps = self.steps(&levels);
            let doubts = order::in_doubt(&levels, &steps);
            if doubts.is_empty() {
                return Ok(NextStep::Stop(StopReason::Done));
            }
            if !may_retry || !doubts.iter().any(|step| self.is_too_short(step)) {
                return Ok(self.play_offs(&doubts, budget - spent));
            }
        }

        // Step 5: if a level or a step is off, the search goes on with the confirmation's games too.
        if !may_retry {
            return Ok(NextStep::Stop(StopReason::Budget));
        }
        let curves = fit::curves_through(self.stages, |engine| self.points[engine]);
        Ok(self.search(&curves, &fit::picks(self.config, self.spec, &curves)?, sizes(spent)))
    }

    /// Whether the lead is surely under half of what it should be.
    fn is_too_short(&self, step: &LevelStep) -> bool {
        let [lower, higher] = [step.lower, step.higher].map(|level| self.spec.targets[level].elo);
        step.lead.high.is_some_and(|high| high < (higher - lower) / 2.0)
    }

    /// Games between the two levels of each step. They about double what is known of their lead, since
    /// many looks would sooner or later show an order that is not there.
    fn play_offs(&self, steps: &[&LevelStep], mut most_pairs: u64) -> NextStep {
        let exhausted = self.exhausted_pairings();
        let mut round = Vec::new();
        for step in steps {
            let levels = [step.higher, step.lower];
            let points = levels.map(|level| self.confirmation_point(level));
            // A level that is the anchor plays as the anchor.
            let engines = levels.map(|level| match &self.picks[level] {
                pick if pick.is_anchor => self.anchor().0,
                pick => &pick.engine,
            });
            let pairs = self.confirmation.pairs_to_double(points).max(LEAST_PAIRS).min(most_pairs);
            if pairs > 0 && can_play(engines, &exhausted) {
                most_pairs -= pairs;
                round.push(NewStage {
                    engines: engines.map(EngineConfig::clone),
                    pairs,
                    confirms: true,
                });
            }
        }
        NextStep::of(round)
    }

    fn wanted_margin(&self, pick: &Pick) -> f64 {
        self.spec.precision * if pick.is_out_of_reach { OUT_OF_REACH_SLACK } else { 1.0 }
    }

    fn anchor(&self) -> (&EngineConfig, Contender) {
        let contender = Contender { point: Point::Anchor, elo: 0.0, wanted_margin: None };
        (&self.config.engines[self.anchor], contender)
    }

    /// The first places of each range against the anchor, as far as they have not played.
    fn first_looks(&self, mut most_pairs: u64) -> Result<Vec<NewStage>, ConfigError> {
        let mut round: Vec<NewStage> = Vec::new();
        for family in &self.spec.families {
            for place in FIRST_PLACES {
                let member = family.member(family.parameter.value_at(place))?;
                let is_known = self.config.engine_index(&member.name).is_some()
                    || round.iter().any(|stage| stage.engines[0].name == member.name);
                let pairs = LEAST_PAIRS.min(most_pairs);
                if pairs > 0 && !is_known && !fit::is_anchor(self.config, &member) {
                    most_pairs -= pairs;
                    round.push(NewStage {
                        engines: [member, self.anchor().0.clone()],
                        pairs,
                        confirms: false,
                    });
                }
            }
        }
        Ok(round)
    }

    fn search(&self, curves: &Curves, picks: &[Pick], sizes: RangeInclusive<u64>) -> NextStep {
        let mut field = vec![self.anchor()];
        for pick in picks {
            let wanted_margin = Some(AIM * self.wanted_margin(pick));
            enter(&mut field, &pick.engine, pick.point, pick.rating.value, wanted_margin);
        }
        // Any member that has played may serve as a step between the anchor and a far level.
        for (engine, &point) in self.config.engines.iter().zip(&self.points) {
            if matches!(point, Point::On(curve, _) if curve < self.spec.families.len()) {
                enter(&mut field, engine, point, curves.rating(point).value, None);
            }
        }
        self.round(curves, &field, sizes, false)
    }

    /// The games that say most about the ratings that matter.
    fn round(
        &self,
        curves: &Curves,
        field: &Field<'_>,
        pairs: RangeInclusive<u64>,
        confirms: bool,
    ) -> NextStep {
        let exhausted = self.exhausted_pairings();
        let engines = |pairing: [usize; 2]| pairing.map(|index| field[index].0);
        let can_play = &|pairing| can_play(engines(pairing), &exhausted);
        // A confirmation that has no games yet will scatter as the search did.
        let dispersion =
            if self.confirming.is_empty() { &self.curves } else { curves }.dispersion();
        let contenders: Vec<Contender> = field.iter().map(|&(_, contender)| contender).collect();
        let mut planned = curves.plan(&contenders, &Round { pairs, dispersion, can_play });
        // Strong engines tend to be slow, and short games fill the gaps at the end of a round best.
        let strength =
            |pairing: [usize; 2]| contenders[pairing[0]].elo + contenders[pairing[1]].elo;
        planned.sort_by(|a, b| strength(b.0).total_cmp(&strength(a.0)));
        let stage = |(pairing, pairs)| NewStage {
            engines: engines(pairing).map(EngineConfig::clone),
            pairs,
            confirms,
        };
        NextStep::of(planned.into_iter().map(stage).collect())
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

/// Adds an engine to `field`, unless that has its point. So a level that is the anchor plays as the anchor.
fn enter<'a>(
    field: &mut Field<'a>,
    engine: &'a EngineConfig,
    point: Point,
    elo: Option<f64>,
    wanted_margin: Option<f64>,
) {
    if field.iter().all(|(known, contender)| contender.point != point && known.name != engine.name)
    {
        field.push((engine, Contender { point, elo: elo.unwrap_or(0.0), wanted_margin }));
    }
}

/// One engine learns nothing from itself, and nor do two that have come to repeat their games.
fn can_play(engines: [&EngineConfig; 2], exhausted: &[[&str; 2]]) -> bool {
    let mut names = engines.map(|engine| engine.name.as_str());
    names.sort_unstable();
    names[0] != names[1] && !exhausted.contains(&names)
}
