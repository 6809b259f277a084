//! Which pairs a calibration plays next. That follows from its stored games alone, so it resumes.

use kriegbench_stats::{Curves, Point};

use super::survey::{History, Pick, is_off, margin};
use crate::{Entrant, Error};

const LEAST_PAIRS: u64 = 16;
/// A stage has about this share of the pairs before it, so that few stages are needed.
const GROWTH: u64 = 12;
/// The shares of the budget after which the search gives way to the confirmation, and after which a
/// failed confirmation no longer starts another search.
const SEARCH_SHARE: f64 = 0.55;
const RETRY_SHARE: f64 = 0.7;
const MAX_STAGES: usize = 400;

pub(super) struct NextStage {
    pub(super) engines: [Entrant; 2],
    pub(super) pairs: u64,
    pub(super) confirms: bool,
}

impl History<'_> {
    /// `None` once there is nothing left to learn, or no budget to learn it with.
    pub(super) fn next_stage(&self) -> Result<Option<NextStage>, Error> {
        let (spent, budget, precision) =
            (self.pairs(), self.run.config().pairs, self.brief.precision);
        if spent >= budget || self.stages.len() >= MAX_STAGES {
            return Ok(None);
        }
        let has_left = |share: f64| (spent as f64) < share * budget as f64;
        let stage = |engines, confirms, before: u64| {
            Some(NextStage {
                engines,
                pairs: (before / GROWTH).max(LEAST_PAIRS).min(budget - spent),
                confirms,
            })
        };

        // 1. Find which way each curve runs. Its cheap end comes first.
        if let Some(engines) = self.first_look()?.filter(|_| has_left(SEARCH_SHARE)) {
            return Ok(stage(engines, false, 0));
        }

        // 2. Search until each level's value is known to the precision.
        let curves = self.curves(self.searched());
        let picks = self.picks(&curves)?;
        if has_left(SEARCH_SHARE)
            && picks.iter().any(|pick| margin(pick.rating) > self.needed_margin(pick))
        {
            return Ok(stage(self.search(&curves, &picks), false, spent));
        }

        // 3. Measure those values again, on fresh seeds and with no curve.
        let confirmation = self.confirmation();
        let fresh_point = |(level, pick): (usize, &Pick)| {
            self.lone_point(self.index_of(&pick.entrant).unwrap_or(self.points.len() + level))
        };
        let reachable = || picks.iter().enumerate().filter(|(_, pick)| !pick.is_out_of_reach);
        let field: Vec<_> =
            reachable().map(|entry| (&entry.1.entrant, fresh_point(entry))).collect();
        if field.iter().any(|entry| margin(confirmation.rating(entry.1)) > precision) {
            let confirmed = self.stages[self.searched()..].iter().flat_map(|stage| stage.1).sum();
            return Ok(stage(self.most_telling(&confirmation, &field, &field), true, confirmed));
        }

        // 4. If one is off, the search goes on with the confirmation's games too.
        let is_missed = |entry: (usize, &Pick)| {
            let rating = confirmation.rating(fresh_point(entry));
            is_off(rating, self.brief.targets[entry.0].elo, precision)
        };
        if !has_left(RETRY_SHARE) || !reachable().any(is_missed) {
            return Ok(None);
        }
        let curves = self.curves(self.stages.len());
        Ok(stage(self.search(&curves, &self.picks(&curves)?), false, spent))
    }

    /// A target that is surely out of reach needs no precise figure.
    fn needed_margin(&self, pick: &Pick) -> f64 {
        self.brief.precision * if pick.is_out_of_reach { 3.0 } else { 1.0 }
    }

    fn anchor_entry(&self) -> (&Entrant, Point) {
        (&self.run.config().engines[self.anchor], Point::Anchor)
    }

    fn first_look(&self) -> Result<Option<[Entrant; 2]>, Error> {
        for family in &self.brief.families {
            for place in [0.25, 0.55] {
                let member = family.member(family.dial.value_at(place))?;
                if self.index_of(&member).is_none() {
                    return Ok(Some([member, self.anchor_entry().0.clone()]));
                }
            }
        }
        Ok(None)
    }

    /// Any engine that has played may serve as a step between the anchor and a far level.
    fn search(&self, curves: &Curves, picks: &[Pick]) -> [Entrant; 2] {
        let entries = |needs_games: bool| {
            picks
                .iter()
                .filter(move |pick| !needs_games || margin(pick.rating) > self.needed_margin(pick))
                .map(|pick| (&pick.entrant, pick.point))
        };
        let played = self.run.config().engines.iter().zip(self.points.iter().copied());
        let played = played.filter(
            |entry| matches!(entry.1, Point::On(curve, _) if curve < self.brief.families.len()),
        );
        let goals: Vec<_> = entries(entries(true).next().is_some()).collect();
        self.most_telling(curves, &goals, &entries(false).chain(played).collect::<Vec<_>>())
    }

    /// The two of `field` and the anchor whose games say most about the least certain of `goals`.
    fn most_telling(
        &self,
        curves: &Curves,
        goals: &[(&Entrant, Point)],
        field: &[(&Entrant, Point)],
    ) -> [Entrant; 2] {
        let anchor = self.anchor_entry();
        let doubt = |entry: &&(&Entrant, Point)| margin(curves.rating(entry.1));
        let goal = *goals.iter().max_by(|a, b| doubt(a).total_cmp(&doubt(b))).unwrap_or(&field[0]);
        let mut best = (f64::MIN, [goal.0, anchor.0]);
        for (index, one) in field.iter().enumerate() {
            for other in
                field[..index].iter().chain([&anchor]).filter(|other| other.0.name != one.0.name)
            {
                let worth = curves.worth([one.1, other.1], LEAST_PAIRS, goal.1);
                if worth > best.0 {
                    best = (worth, [one.0, other.0]);
                }
            }
        }
        best.1.map(Entrant::clone)
    }
}
