//! The gain of an option: a weighted sum of its features, plus one small hidden layer.
//!
//! Only `f32` addition, multiplication and comparison are used, in a fixed order, and IEEE 754
//! makes those the same on every platform and at every vector width.

use std::sync::LazyLock;

use super::Judge;
use super::features::{OfOption, OfSituation, Prospect, Situation};
use crate::Dice;

/// Lane 0 is the weighted sum. The others are the hidden units.
pub(crate) const WIDTH: usize = 32;
pub(crate) type Row = [f32; WIDTH];

/// The file holds whole numbers of this unit.
pub(crate) const UNIT: f32 = 1.0 / 1024.0;

/// A row of weights for each feature of the situation, each of an option, and the output.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct Network(pub(crate) [Row; Self::ROWS]);

impl Network {
    pub(crate) const ROWS: usize = OfSituation::COUNT + OfOption::COUNT + 1;

    pub(crate) fn trained() -> &'static Self {
        static TRAINED: LazyLock<Network> =
            LazyLock::new(|| Network::parse(include_str!("weights.txt")));
        &TRAINED
    }

    pub(crate) fn row_names() -> impl Iterator<Item = &'static str> {
        OfSituation::NAMES.iter().chain(OfOption::NAMES).copied().chain(["Output"])
    }

    /// Reads lines of a name and its weights. A feature that has no line yet has no effect.
    pub(crate) fn parse(text: &str) -> Self {
        let mut rows = [[0.0; WIDTH]; Self::ROWS];
        for mut words in text.lines().map(str::split_whitespace) {
            let name = words.next();
            if let Some(index) = Self::row_names().position(|row| Some(row) == name) {
                for (weight, word) in rows[index].iter_mut().zip(words) {
                    *weight =
                        word.parse::<i16>().map(f32::from).expect("weights are whole numbers")
                            * UNIT;
                }
            }
        }
        Self(rows)
    }

    #[inline(always)]
    fn add_rows(mut sums: Row, rows: &[Row], values: &[f32]) -> Row {
        for (row, value) in rows.iter().zip(values) {
            for lane in 0..WIDTH {
                sums[lane] += row[lane] * value;
            }
        }
        sums
    }

    #[inline(always)]
    pub(crate) fn common_sums(&self, situation: &Situation) -> Row {
        Self::add_rows([0.0; WIDTH], &self.0, &situation.0)
    }

    #[inline(always)]
    pub(crate) fn activations(&self, common_sums: Row, prospect: &Prospect) -> Row {
        let sums = Self::add_rows(common_sums, &self.0[OfSituation::COUNT..], &prospect.0);
        let mut activations = sums.map(|sum| if sum > 0.0 { sum } else { 0.0 });
        activations[0] = sums[0];
        activations
    }

    /// In pawns.
    #[inline(always)]
    pub(crate) fn gain(&self, activations: &Row) -> f32 {
        let output = &self.0[Self::ROWS - 1];
        let mut terms: Row = std::array::from_fn(|lane| activations[lane] * output[lane]);
        let mut half = WIDTH / 2;
        while half > 0 {
            for lane in 0..half {
                terms[lane] += terms[lane + half];
            }
            half /= 2;
        }
        terms[0]
    }

    pub(crate) fn charging(&self, probe_fee: u32) -> Charging<'_> {
        Charging { network: self, fee: probe_fee as f32 / 100.0 }
    }
}

/// Takes the option with the best gain, less the probe fee times the chance of a refusal.
pub(crate) struct Charging<'a> {
    network: &'a Network,
    fee: f32,
}

impl Judge for Charging<'_> {
    #[inline(always)]
    fn pick(&mut self, situation: &Situation, options: &[Prospect], dice: &mut Dice) -> usize {
        let common_sums = self.network.common_sums(situation);
        let mut best = (f32::MIN, 0);
        for (index, option) in options.iter().enumerate() {
            // A little chance keeps the engine from going round in circles, and from being read.
            let whim = dice.below(1024) as f32 * crate::knob(20, 10) as f32 / 102_400.0;
            let gain = self.network.gain(&self.network.activations(common_sums, option));
            let value = gain - option[OfOption::Refused] * self.fee + whim;
            if value > best.0 {
                best = (value, index);
            }
        }
        best.1
    }
}
