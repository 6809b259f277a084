//! What one test measured, in a form that adds up along a chain.

use crate::logistic::elo_of_score;
use crate::{ELO_PER_LOGIT, Estimate, Lead, Model, Scores, Sprt, Verdict};

/// Pairs are no Brownian motion, so up to this share of a margin may be left of a stop's bias. It is
/// little in one gate, but it adds up along a chain.
const BIAS_SHARE: f64 = 0.06;

/// A measured lead in Elo, with a normal error.
#[derive(Clone, Copy, Debug)]
pub struct Measure {
    pub(super) lead: f64,
    pub(super) variance: f64,
    /// Whether the games bound the lead from below, and from above. A sweep does only one.
    pub(super) is_bounded: [bool; 2],
    pub verdict: Verdict,
    /// The Elo between the bounds of a gate.
    pub(super) span: f64,
    /// What may be left of the bias of its stop, either way. A failure has the other sign than a pass.
    pub(super) bias: f64,
}

impl Measure {
    /// There is none unless `lead` has all its parts, and some width.
    pub fn of_estimate(lead: Estimate, verdict: Verdict) -> Option<Self> {
        let variance = lead.variance().filter(|&variance| variance > 0.0)?;
        Some(Self {
            lead: lead.value?,
            variance,
            is_bounded: [true; 2],
            verdict,
            span: 0.0,
            bias: 0.0,
        })
    }

    /// That of a sequential test that has come to these counts. It is never surer than the test's own
    /// interval. There is none before the first pair.
    pub fn of_test(sprt: &Sprt, pentanomial: [u64; 5]) -> Option<Self> {
        let own = Lead::of_test(sprt, &pentanomial).elo;
        let scores = Scores::from_counts(&pentanomial);
        let verdict = sprt.judge(&pentanomial);
        let scale = match sprt.model() {
            Model::Logistic => 1.0,
            // Normalised Elo is nearly proportional to Elo, and the sample tells by how much.
            _ => scores.elo_per_nelo(),
        };
        let [elo0, elo1] = sprt.elos().map(|elo| scale * elo);
        let (lead, margin) = match own.margin() {
            Some(margin) => (unbiased_lead(sprt, pentanomial, [elo0, elo1]), margin),
            None => {
                // A drawn pair gives a sweep a place, from which its one bound is measured.
                let mut counts = pentanomial;
                counts[2] += 1;
                let lead = Scores::from_counts(&counts).elo().value?;
                (lead, (own.low.or(own.high)? - lead).abs())
            }
        };
        let side = match verdict {
            Verdict::Pass if scores.is_varied() => 1.0,
            Verdict::Fail if scores.is_varied() => -1.0,
            _ => 0.0,
        };
        let [low, high] = [lead - margin, lead + margin].map(Some);
        Some(Self {
            is_bounded: [own.low.is_some(), own.high.is_some()],
            span: elo1 - elo0,
            bias: side * BIAS_SHARE * margin,
            ..Self::of_estimate(Estimate { value: Some(lead), low, high }, verdict)?
        })
    }
}

/// The lead without the bias that its stopping gave it. A gate's own figure is right in the median, but
/// a sum needs one that is right in the mean.
///
/// A test stops just when its estimate is far from the middle of its `elos`, so a passing candidate
/// looks better than it is by about a third of their distance. This is the unbiased estimate for a
/// Brownian motion that leaves the bounds at the same place and time.
fn unbiased_lead(sprt: &Sprt, pentanomial: [u64; 5], elos: [f64; 2]) -> f64 {
    let middle = elos[0].midpoint(elos[1]);
    let scores = Scores::from_counts(&pentanomial);
    let (mean, deviation) = scores.mean_and_deviation();
    let lead = elo_of_score(mean);
    let [lower, upper] = sprt.bounds();
    let (side, other_bound) = match sprt.judge(&pentanomial) {
        // Pairs that are all alike have one path, which no bound has chosen.
        _ if !scores.is_varied() => return lead,
        Verdict::Pass => (1.0, -lower),
        Verdict::Fail => (-1.0, upper),
        Verdict::Undecided => return lead,
    };
    let variance = (ELO_PER_LOGIT * deviation / (mean * (1.0 - mean))).powi(2) / scores.trials();
    let distance = side * (lead - middle) / variance;
    let closing = sprt.closing(&pentanomial);
    // What one unit of the ratio is worth. Bounds that close in may stop it at 0, where it does not tell.
    let unit = if closing > 0.0 {
        1.0 / (elos[1] - elos[0])
    } else {
        (distance / sprt.llr(&pentanomial)).abs()
    };
    let first_distance = distance + closing * unit;
    let last_width = (distance + (other_bound - closing) * unit).max(0.0);
    let first_width = first_distance + other_bound * unit;
    // The density of that exit is a sum over the images of the start in the two bounds.
    let mut density = 0.0;
    let mut slope = 0.0;
    for index in (-20..=20).map(f64::from) {
        let image = first_distance + 2.0 * index * first_width;
        let rate = 2.0 * variance * index * last_width;
        let weight = (-rate * (index * first_width + first_distance)).exp();
        density += image * weight;
        slope += (image * (rate + variance * distance) - 1.0) * weight;
    }
    if density <= 1e-9 * first_distance.abs() || last_width == 0.0 {
        return middle;
    }
    middle + side * (slope / density).max(0.0)
}
