//! The tables of a run that a sequential test stopped.
//!
//! Their plain figures would be biased by that stop, so the test's own take their place.

use kriegbench_stats::{Estimate, Lead};

use super::{Standing, VariantTables};

impl VariantTables {
    /// Gives each pairing the figures of `lead_of` its engines, where that has any. The standings
    /// follow, if it has them for all.
    pub fn take_leads(&mut self, lead_of: impl Fn([&str; 2]) -> Option<Lead>) {
        let lead = |first: &str, second: &str| {
            lead_of([first, second]).or_else(|| Some(lead_of([second, first])?.reversed()))
        };
        let mut has_all = true;
        for pairing in &mut self.pairings {
            match lead(&pairing.first, &pairing.second) {
                Some(lead) => (pairing.elo, pairing.los) = (lead.elo, lead.los),
                None => has_all = false,
            }
        }
        if !has_all {
            return;
        }
        let elo = |first: &str, second: &str| lead(first, second).unwrap_or_default().elo;
        for standing in &mut self.standings {
            let own = standing.engine.clone();
            let (mut low, mut high) = (0.0, 0.0);
            for pairing in self.pairings.iter().filter(|it| it.first == own || it.second == own) {
                let other = if pairing.first == own { &pairing.second } else { &pairing.first };
                let Lead { score, elo, .. } = lead(&own, other).unwrap_or_default();
                let share = pairing.results.games() as f64 / standing.results.games() as f64;
                low += share * score.low.unwrap_or(0.0);
                high += share * score.high.unwrap_or(1.0);
                // Two engines with no anchor lie about their mean.
                standing.elo = elo.map(|part| part / 2.0);
            }
            // The share of the points is a count, and stays.
            let points = standing.results.share();
            standing.score.low = Some(points.min(low));
            standing.score.high = Some(points.max(high));
            if let Some((anchor, _)) = self.anchors.first() {
                let zero = Estimate { value: Some(0.0), low: None, high: None };
                standing.elo = if *anchor == own { zero } else { elo(&own, anchor) };
            }
        }
        self.standings.sort_by(|a, b| a.group.cmp(&b.group).then(rank(b).total_cmp(&rank(a))));
        for place in 0..self.standings.len() {
            let own = &self.standings[place];
            let next = self.standings.get(place + 1).filter(|next| next.group == own.group);
            self.standings[place].gap =
                next.map(|next| elo(&own.engine, &next.engine)).unwrap_or_default();
        }
    }
}

/// A sweep has no figure, and lies on the side that has no bound.
fn rank(standing: &Standing) -> f64 {
    let Estimate { value, high, .. } = standing.elo;
    value.unwrap_or(if high.is_none() { f64::INFINITY } else { f64::NEG_INFINITY })
}
