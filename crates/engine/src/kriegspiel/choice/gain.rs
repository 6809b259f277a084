//! The gain of an option, in pawns, and the choice that follows from it and the probe fee.

use std::sync::LazyLock;

use super::Judge;
use super::features::{OfOption, OfSituation, Prospect, Situation};
use super::network::{Network, Row, WIDTH};
use crate::Rng;

/// The most that chance adds to a value, in pawns. It keeps the engine from going round in circles,
/// and from being read.
const WHIM: f32 = 0.1;

/// The inputs are the features of the situation, and then those of an option.
pub(crate) type Gain = Network<{ OfSituation::COUNT + OfOption::COUNT + 1 }>;

impl Gain {
    /// The file holds whole numbers of this unit.
    pub(crate) const UNIT: f32 = 1.0 / 1024.0;

    pub(crate) fn trained() -> &'static Self {
        static TRAINED: LazyLock<Gain> = LazyLock::new(|| Gain::parse(include_str!("weights.txt")));
        &TRAINED
    }

    pub(crate) fn row_names() -> impl Iterator<Item = &'static str> {
        OfSituation::NAMES.iter().chain(OfOption::NAMES).copied().chain(["Output"])
    }

    /// Reads lines of a name and its weights. A feature that has no line yet has no effect.
    pub(crate) fn parse(text: &str) -> Self {
        let mut gain = Self::ZERO;
        for mut words in text.lines().map(str::split_whitespace) {
            let name = words.next();
            if let Some(index) = Self::row_names().position(|row| Some(row) == name) {
                for (weight, word) in gain.0[index].iter_mut().zip(words) {
                    *weight =
                        word.parse::<i16>().map(f32::from).expect("weights are whole numbers")
                            * Self::UNIT;
                }
            }
        }
        gain
    }

    #[inline(always)]
    pub(crate) fn common_sums(&self, situation: &Situation) -> Row {
        self.add([0.0; WIDTH], 0, &situation.0)
    }

    #[inline(always)]
    pub(crate) fn sums(&self, common_sums: Row, option: &Prospect) -> Row {
        self.add(common_sums, OfSituation::COUNT, &option.0)
    }

    pub(crate) fn charging(&self, probe_fee: u32) -> Charging<'_> {
        Charging { gain: self, fee: probe_fee as f32 / 100.0 }
    }
}

/// Takes the option with the best gain, less the probe fee times the chance of a refusal.
pub(crate) struct Charging<'a> {
    gain: &'a Gain,
    fee: f32,
}

impl Charging<'_> {
    #[inline(always)]
    pub(crate) fn value(&self, sums: &Row, option: &Prospect) -> f32 {
        self.gain.output(sums) - option[OfOption::Refused] * self.fee
    }
}

impl Judge for Charging<'_> {
    #[inline(always)]
    fn pick(&mut self, situation: &Situation, options: &[Prospect], rng: &mut Rng) -> usize {
        let common_sums = self.gain.common_sums(situation);
        let mut best = (f32::MIN, 0);
        for (index, option) in options.iter().enumerate() {
            let whim = rng.below(1024) as f32 * (WHIM / 1024.0);
            let value = self.value(&self.gain.sums(common_sums, option), option) + whim;
            if value > best.0 {
                best = (value, index);
            }
        }
        best.1
    }
}
