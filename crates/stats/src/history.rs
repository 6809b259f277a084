//! The strength of successive versions, from tests that each compared two of them.

use nalgebra::{DMatrix, DVector};
use statrs::distribution::{ContinuousCDF, Normal};

use crate::{Estimate, Model, Scores, Sprt, Verdict};

/// The variance of a prior on each version's Elo. It only gives each group of versions an origin.
const PRIOR_VARIANCE: f64 = 1e10;

/// A measured lead of one version over another, in Elo.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub versions: [usize; 2],
    pub lead: f64,
    pub variance: f64,
}

/// The lead that a sequential test measured, without the bias that its stopping gave it.
///
/// A test stops just when its estimate is far from the middle of its bounds, so a passing candidate
/// looks better than it is by about a third of their distance. This is the unbiased estimate for a
/// Brownian motion that leaves a strip at the same place and time.
pub fn lead_of_test(sprt: &Sprt, pentanomial: [u64; 5]) -> Estimate {
    let measured = Scores::from_counts(&pentanomial).elo();
    let (Some(lead), Some(variance)) = (measured.value, measured.variance()) else {
        return measured;
    };
    let llr = sprt.llr(&pentanomial);
    let [lower, upper] = sprt.bounds();
    let other_bound = match sprt.verdict(llr) {
        Verdict::Pass => lower,
        Verdict::Fail => upper,
        Verdict::Undecided => return measured,
    };
    let middle = match sprt.model() {
        Model::Logistic => sprt.elos()[0].midpoint(sprt.elos()[1]),
        // Normalised Elo is nearly proportional to Elo, and the sample tells by how much.
        _ => {
            let scores = Scores::from_counts(&pentanomial);
            let scale = scores.normal_elo().1 / scores.normalised_elo().1;
            scale * sprt.elos()[0].midpoint(sprt.elos()[1])
        }
    };
    // The density of that exit is a sum over the images of the start in the two bounds.
    let distance = (lead - middle).abs() / variance;
    let width = distance * (1.0 - other_bound / llr);
    let mut density = 0.0;
    let mut slope = 0.0;
    for image in (-20..=20).map(|index| distance + 2.0 * f64::from(index) * width) {
        let weight = (-variance * (image.powi(2) - distance.powi(2)) / 2.0).exp();
        density += image * weight;
        slope += (variance * image.powi(2) - 1.0) * weight;
    }
    if density < 1e-9 * distance {
        return Estimate::normal(middle, variance);
    }
    Estimate::normal(middle + (slope / density).max(0.0).copysign(lead - middle), variance)
}

/// The least-squares fit of all links.
pub struct Strengths {
    elos: DVector<f64>,
    covariance: DMatrix<f64>,
    /// For each version, the first that links connect it to.
    groups: Vec<usize>,
}

impl Strengths {
    /// Each link's variance must be above 0.
    pub fn fit(versions: usize, links: &[Link]) -> Self {
        let mut information = DMatrix::identity(versions, versions) / PRIOR_VARIANCE;
        let mut pull = DVector::zeros(versions);
        let mut groups: Vec<usize> = (0..versions).collect();
        for &Link { versions: [first, second], lead, variance } in links {
            for (one, other, sign) in [(first, second, 1.0), (second, first, -1.0)] {
                information[(one, one)] += 1.0 / variance;
                information[(one, other)] -= 1.0 / variance;
                pull[one] += sign * lead / variance;
            }
            let joined = [groups[first], groups[second]];
            for group in groups.iter_mut().filter(|group| joined.contains(group)) {
                *group = joined[0].min(joined[1]);
            }
        }
        // The first of each group is held at 0, which keeps the matrix well conditioned.
        for version in (0..versions).filter(|&version| groups[version] == version) {
            information[(version, version)] += 1.0;
        }
        let factor = information.cholesky().expect("the prior makes it positive definite");
        Self { elos: factor.solve(&pull), covariance: factor.inverse(), groups }
    }

    /// The first version that links connect this one to.
    pub fn origin_of(&self, version: usize) -> usize {
        self.groups[version]
    }

    /// The lead of `version` over `other`, which must have the same origin.
    pub fn lead(&self, version: usize, other: usize) -> Estimate {
        let of = &self.covariance;
        let variance = of[(version, version)] + of[(other, other)] - 2.0 * of[(version, other)];
        Estimate::normal(self.elos[version] - self.elos[other], variance)
    }

    /// The one of `earlier` that `version` is most surely weaker than, if that survives Bonferroni's
    /// correction for their number. Then chance alone gives one at most once in 40 times.
    pub fn surest_loss(&self, version: usize, earlier: &[usize]) -> Option<usize> {
        let deviate = |other: usize| {
            let lead = self.lead(version, other);
            Some((lead.value? / lead.variance()?.sqrt(), other))
        };
        let deviates = earlier.iter().filter_map(|&other| deviate(other));
        let (lowest, other) = deviates.min_by(|(a, _), (b, _)| a.total_cmp(b))?;
        let limit = Normal::standard().inverse_cdf(0.025 / earlier.len() as f64);
        if lowest < limit { Some(other) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn the_leads_of_sequential_tests_add_up_without_their_bias() {
        const TESTS: u32 = 150;
        let sprt = Sprt::new(Model::Logistic, [-60.0, 0.0], 0.05, 0.05).unwrap();
        let mut random = Random::new(1);
        let mut raw = 0.0;
        let mut corrected = 0.0;
        for _ in 0..TESTS {
            let mut counts = [0; 5];
            while sprt.verdict(sprt.llr(&counts)) == Verdict::Undecided {
                for (sum, count) in counts.iter_mut().zip(random.pairs(-5.0, 0.2, 2)) {
                    *sum += count;
                }
            }
            raw += Scores::from_counts(&counts).elo().value.unwrap() / f64::from(TESTS);
            corrected += lead_of_test(&sprt, counts).value.unwrap() / f64::from(TESTS);
        }
        assert!(raw > 5.0 && (corrected + 5.0).abs() < 6.0, "{raw} {corrected}");
    }

    #[test]
    fn small_losses_along_a_chain_become_a_sure_one() {
        let link = |version| Link { versions: [version + 1, version], lead: -10.0, variance: 64.0 };
        let links: Vec<Link> = (0..6).map(link).collect();
        let strengths = Strengths::fit(8, &links);
        let lead = strengths.lead(6, 0);
        assert!((lead.value.unwrap() + 60.0).abs() < 1e-3);
        assert!((lead.variance().unwrap() - 6.0 * 64.0).abs() < 1e-2);
        assert_eq!(strengths.surest_loss(2, &[0, 1]), None);
        assert_eq!(strengths.surest_loss(6, &[0, 1, 2, 3, 4, 5]), Some(0));
        assert_eq!([strengths.origin_of(6), strengths.origin_of(7)], [0, 7]);
    }
}
