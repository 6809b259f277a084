//! How much more a figure may scatter than it would if all games were independent and never drawn.

use statrs::distribution::{ChiSquared, ContinuousCDF, StudentsT};

use super::scatter::Scatter;
use crate::CHI_SQUARED_95;

/// The dispersion of pairs whose two games always go to the same engine. It is assumed before any
/// is seen, with the weight of one round.
const LOCKED_PAIRS: f64 = 2.0;

/// A few results are too coarse for χ², so they get this many more such rounds. Those have half their
/// weight once the squared surpluses add up to so many points.
const EXTRA_ROUNDS: f64 = 1.2;
const FEW_SQUARES: f64 = 9.0;

/// Where so few rounds carry all the scatter, it is taken to be twice what they show.
const FEW_CARRIERS: f64 = 2.0;

/// From so many rounds on, their scatter is measured well enough to need no allowance.
const MANY_ROUNDS: f64 = 30.0;

/// A scatter this unlikely for locked pairs shows that a round's pairs share their luck.
const SHARED_LUCK_P_VALUE: f64 = 0.01;

/// Fewer openings than this say next to nothing of White's advantage in others.
const FEWEST_OPENINGS: f64 = 5.0;
/// Among so many, those that decide the game for one colour have come up.
const MANY_OPENINGS: f64 = 100.0;

/// What the rounds show of one figure's dispersion.
pub(super) struct Dispersion {
    measured: f64,
    freedom: f64,
    carriers: f64,
    /// The inverse of the figure's variance under the model, as if it were a lead.
    information: f64,
    /// How many pairs are taken to share their luck wholly. A game by itself is half a pair.
    locked_pairs: f64,
}

impl Dispersion {
    /// `ratio` is the figure's sandwich variance over the model's.
    pub(super) fn of_lead(ratio: f64, information: f64, scatter: &Scatter) -> Self {
        // A pair has both colours. Single games spend a degree of freedom on White's advantage.
        let (locked_pairs, fitted) =
            if scatter.games > scatter.rounds { (1.0, 1.0) } else { (0.5, 2.0) };
        let freedom = (scatter.rounds - fitted).max(0.0);
        let measured = ratio * scatter.rounds / freedom.max(1.0);
        Self { measured, freedom, carriers: scatter.carriers(), information, locked_pairs }
    }

    /// The games of a round share an opening, which may favour one colour in all of them. There is
    /// none if the openings are too few for that to be measured.
    pub(super) fn of_advantage(ratio: f64, information: f64, scatter: &Scatter) -> Option<Self> {
        let more_pairs = (scatter.round_size() / 2.0 - 1.0).max(0.0);
        let openings = scatter.games / scatter.round_size();
        if more_pairs > 0.0 && openings.round() < FEWEST_OPENINGS {
            return None;
        }
        let mut dispersion = Self::of_lead(ratio, information, scatter);
        dispersion.locked_pairs += more_pairs * (1.0 - openings / MANY_OPENINGS).max(0.0);
        Some(dispersion)
    }

    /// The dispersion with which a 95% interval keeps its word. The allowances were set by the
    /// enumeration in `tests/rates/duels.rs`.
    pub(super) fn cautious(&self) -> f64 {
        // In a lopsided match only the few points that the loser took say anything of the scatter.
        let evidence = self.freedom.min(self.information / self.locked_pairs);
        let measured = self.measured / self.locked_pairs;
        let squares = evidence * measured;
        let imagined_rounds = 1.0 + EXTRA_ROUNDS / (1.0 + (squares / FEW_SQUARES).powi(2));
        // Like Student's correction, this is large where a few rounds carry all the scatter.
        let doubt = measured.max(FEW_CARRIERS * squares / self.carriers);
        let sum = squares + doubt + imagined_rounds * LOCKED_PAIRS;
        let own = self.locked_pairs * sum / (evidence + 1.0);
        self.of_shared_luck().map_or(own, |shared| shared.max(own))
    }

    /// What gives Student's interval, if a few rounds scatter more than independent pairs can.
    fn of_shared_luck(&self) -> Option<f64> {
        let squares = self.freedom * self.measured / (LOCKED_PAIRS * self.locked_pairs);
        if self.freedom + 1.0 >= MANY_ROUNDS
            || ChiSquared::new(self.freedom).ok()?.sf(squares) >= SHARED_LUCK_P_VALUE
        {
            return None;
        }
        let student = StudentsT::new(0.0, 1.0, self.freedom).ok()?.inverse_cdf(0.975);
        Some(self.measured * student.powi(2) / CHI_SQUARED_95)
    }
}
