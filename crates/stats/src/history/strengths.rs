//! The least-squares fit of all the measured leads.

use statrs::distribution::{ContinuousCDF, Normal};

use super::Measure;
use super::network::Network;
use crate::{Estimate, Verdict};

/// A measured lead of one version over another.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// The candidate and the baseline.
    pub versions: [usize; 2],
    pub measure: Measure,
}

pub struct Strengths {
    network: Network,
    elos: Vec<f64>,
    /// How much of each Elo may be the luck by which it and its forerunners were kept.
    flattery: Vec<f64>,
    /// The sum of the biases of the links that lead to each.
    biases: Vec<f64>,
    /// For each version, those over which its lead has a lower bound, if any link is a sweep.
    bounded_over: Option<Vec<Vec<bool>>>,
}

impl Strengths {
    /// A link of a version to itself says nothing.
    pub fn fit(versions: usize, links: &[Link]) -> Self {
        let links: Vec<Link> =
            links.iter().copied().filter(|link| link.versions[0] != link.versions[1]).collect();
        let precisions = links.iter().map(|link| (link.versions, 1.0 / link.measure.variance));
        let network = Network::new(versions, precisions);
        let fit = |leads: Vec<f64>| {
            let mut pulls = vec![0.0; versions];
            for (Link { versions: [candidate, baseline], measure }, lead) in links.iter().zip(leads)
            {
                pulls[*candidate] += lead / measure.variance;
                pulls[*baseline] -= lead / measure.variance;
            }
            network.solve(&pulls)
        };
        let has_sweeps = links.iter().any(|link| link.measure.is_bounded != [true; 2]);
        Self {
            elos: fit(links.iter().map(|link| link.measure.lead).collect()),
            flattery: fit(flattery(versions, &links)),
            biases: fit(links.iter().map(|link| link.measure.bias).collect()),
            bounded_over: has_sweeps.then(|| bounded_over(versions, &links)),
            network,
        }
    }

    /// A number that the versions have in common that links connect.
    pub fn group_of(&self, version: usize) -> usize {
        self.network.group_of(version)
    }

    /// The lead of `version` over `other`, which must be of the same group.
    pub fn lead(&self, version: usize, other: usize) -> Estimate {
        let lead = self.elos[version] - self.elos[other];
        let Estimate { value, low, high } =
            Estimate::normal(lead, self.network.variance(version, other));
        let bound = |bound: Option<f64>, sign: f64, [ahead, behind]: [usize; 2]| {
            Some(bound? + sign * self.allowance(ahead, behind)?)
        };
        let low = bound(low, -1.0, [version, other]);
        let high = bound(high, 1.0, [other, version]);
        Estimate { value: value.filter(|_| low.is_some() && high.is_some()), low, high }
    }

    /// By how much the lead of `version` over `other` may be too high, beyond its error. There is no
    /// such limit if only sweeps lie between them.
    fn allowance(&self, version: usize, other: usize) -> Option<f64> {
        let is_bounded = self.bounded_over.as_ref().is_none_or(|over| over[version][other]);
        let lead = |values: &[f64]| values[version] - values[other];
        is_bounded.then(|| lead(&self.flattery).max(0.0) + lead(&self.biases).abs())
    }

    /// The one of `earlier` that `version` is most surely weaker than, if that survives Bonferroni's
    /// correction for so many `comparisons`. Then chance alone gives one at most once in 40 times.
    pub fn surest_loss(
        &self,
        version: usize,
        earlier: &[usize],
        comparisons: usize,
    ) -> Option<usize> {
        let deviate = |other: usize| {
            let lead = self.elos[version] - self.elos[other] + self.allowance(other, version)?;
            Some((lead / self.network.variance(version, other).sqrt(), other))
        };
        let deviates = earlier.iter().filter_map(|&other| deviate(other));
        let (lowest, other) = deviates.min_by(|(a, _), (b, _)| a.total_cmp(b))?;
        let limit = Normal::standard().inverse_cdf(0.025 / comparisons as f64);
        if lowest < limit { Some(other) } else { None }
    }
}

/// For each link, by how much its lead may be too high because only a pass is built upon.
///
/// A gate that passes with chance p flatters by about its span times p·(1 − p), counting nothing when
/// it fails. Over all gates that is at most the span times the fewer of the passes and the failures.
fn flattery(versions: usize, links: &[Link]) -> Vec<f64> {
    let mut is_built_upon = vec![false; versions];
    for link in links {
        is_built_upon[link.versions[1]] = true;
    }
    let fate =
        |link: &Link| [link.measure.verdict == Verdict::Pass, is_built_upon[link.versions[0]]];
    let [kept, dropped] = [[true; 2], [false; 2]]
        .map(|wanted| links.iter().filter(|link| fate(link) == wanted).count() as f64);
    let share = (dropped / kept).min(1.0);
    let of_link = |link: &Link| {
        if fate(link) == [true; 2] { share * link.measure.span } else { 0.0 }
    };
    links.iter().map(of_link).collect()
}

/// A lead has a lower bound if links lead from one version to the other that each have one.
fn bounded_over(versions: usize, links: &[Link]) -> Vec<Vec<bool>> {
    let mut directly = vec![Vec::new(); versions];
    for Link { versions: ends, measure } in links {
        for side in [0, 1].into_iter().filter(|&side| measure.is_bounded[side]) {
            directly[ends[side]].push(ends[1 - side]);
        }
    }
    let reach = |start: usize| {
        let mut is_reached = vec![false; versions];
        let mut open = vec![start];
        while let Some(version) = open.pop() {
            if !std::mem::replace(&mut is_reached[version], true) {
                open.extend(&directly[version]);
            }
        }
        is_reached
    };
    (0..versions).map(reach).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_gates_are_fitted_in_a_chain_or_apart() {
        let measure = Measure::of_estimate(Estimate::normal(-1.0, 4.0), Verdict::Pass).unwrap();
        let fit = |step: usize| {
            let link = |at| Link { versions: [step * at + 1, step * at], measure };
            Strengths::fit(2000 * step + 1, &(0..2000).map(link).collect::<Vec<_>>())
        };
        assert!((fit(1).lead(2000, 0).variance().unwrap() - 8000.0).abs() < 1e-3);
        assert!((fit(2).lead(3999, 3998).value.unwrap() + 1.0).abs() < 1e-9);
    }

    #[test]
    fn small_losses_along_a_chain_become_a_sure_one() {
        let measure = Measure::of_estimate(Estimate::normal(-10.0, 64.0), Verdict::Pass).unwrap();
        let links: Vec<Link> = (0..6).map(|at| Link { versions: [at + 1, at], measure }).collect();
        let strengths = Strengths::fit(8, &links);
        let lead = strengths.lead(6, 0);
        assert!((lead.value.unwrap() + 60.0).abs() < 1e-3);
        assert!((lead.variance().unwrap() - 6.0 * 64.0).abs() < 1e-2);
        assert_eq!(strengths.surest_loss(2, &[0, 1], 2), None);
        assert_eq!(strengths.surest_loss(6, &[0, 1, 2, 3, 4, 5], 6), Some(0));
        assert_eq!([6, 7].map(|at| strengths.group_of(at) == strengths.group_of(0)), [true, false]);
    }
}
