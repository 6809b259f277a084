//! A network's rows as the 16-bit whole numbers that its file has.
//!
//! The inputs of a position are nearly all 0 or 1. Such rows are added exactly, in half the
//! instructions and half the cache that `f32` takes. A long run of other inputs is rounded, and then
//! takes one multiplication for each two rows.

use super::network::{Accumulator, Inputs, Network, Sums};
use crate::cpu::Cpu;

/// Such inputs are rounded to multiples of one over this, and must be between −32 and 32.
const INPUT_SCALE: f32 = 1024.0;
/// A shorter run does not win back the time of rounding it.
const MIN_RUN: usize = 16;
const MAX_RUN: usize = 80;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct IntegerRow<const WIDTH: usize> {
    units: [i16; WIDTH],
}

/// For each unit, its weight in one row and then in the next.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct RowPair<const WIDTH: usize> {
    units: [[i16; 2]; WIDTH],
}

#[derive(Clone)]
pub(super) struct IntegerRows<const WIDTH: usize> {
    rows: Vec<IntegerRow<WIDTH>>,
    pairs: Vec<RowPair<WIDTH>>,
    /// The weight that the number 1 stands for.
    unit: f32,
}

impl<const WIDTH: usize> IntegerRows<WIDTH> {
    pub(super) fn of(net: &Network<WIDTH>, unit: f32) -> Self {
        let whole = |weight: f32| (weight / unit) as i16;
        let rows = net.rows.iter().map(|row| IntegerRow { units: row.units.map(whole) });
        let rows: Vec<_> = rows.collect();
        let pair = |two: &[IntegerRow<WIDTH>]| RowPair {
            units: std::array::from_fn(|unit| [two[0].units[unit], two[1].units[unit]]),
        };
        Self { pairs: rows.windows(2).map(pair).collect(), rows, unit }
    }

    /// `net` is the one that these rows are of. It takes the inputs that are not 0 or 1.
    #[inline(always)]
    pub(super) fn accumulator<'a>(
        &'a self,
        net: &'a Network<WIDTH>,
        cpu: Cpu,
    ) -> IntegerAccumulator<'a, WIDTH> {
        let sums = IntegerRow { units: [0; WIDTH] };
        IntegerAccumulator { net: self, cpu, sums, others: net.accumulator() }
    }
}

#[derive(Clone, Copy)]
pub(super) struct IntegerAccumulator<'a, const WIDTH: usize> {
    net: &'a IntegerRows<WIDTH>,
    cpu: Cpu,
    sums: IntegerRow<WIDTH>,
    others: Accumulator<'a, WIDTH>,
}

impl<const WIDTH: usize> Inputs for IntegerAccumulator<'_, WIDTH> {
    #[inline(always)]
    fn set(&mut self, input: usize) {
        let row = &self.net.rows[input];
        for unit in 0..WIDTH {
            self.sums.units[unit] = self.sums.units[unit].saturating_add(row.units[unit]);
        }
    }

    #[inline(always)]
    fn add(&mut self, input: usize, value: f32) {
        self.others.add(input, value);
    }

    #[inline(always)]
    fn add_all(&mut self, first: usize, values: &[f32]) {
        if !(MIN_RUN..=MAX_RUN).contains(&values.len()) {
            return self.others.add_all(first, values);
        }
        let mut inputs = [0; MAX_RUN];
        for (input, &value) in inputs.iter_mut().zip(values) {
            *input = rounded(value);
        }
        let rows = self.net.pairs[first..first + values.len()].iter().step_by(2);
        let inputs = inputs.as_chunks().0.iter().copied();
        let sums = self.cpu.dot_pairs(rows.map(|pair| &pair.units).zip(inputs));
        let scale = self.net.unit / INPUT_SCALE;
        for (sum, more) in self.others.sums.units.iter_mut().zip(sums) {
            *sum += more as f32 * scale;
        }
    }
}

#[inline(always)]
fn rounded(input: f32) -> i16 {
    // The sum has no bits left for a fraction, so its last ones are the nearest whole number.
    const SHIFTER: f32 = (3 << 22) as f32;
    (input * INPUT_SCALE + SHIFTER).to_bits() as i16
}

impl<const WIDTH: usize> Sums for IntegerAccumulator<'_, WIDTH> {
    #[inline(always)]
    fn output(&self) -> f32 {
        let mut all = self.others;
        for unit in 0..WIDTH {
            all.sums.units[unit] += f32::from(self.sums.units[unit]) * self.net.unit;
        }
        all.output()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kriegspiel::neural::network::Row;

    #[test]
    fn the_output_is_that_of_the_same_network_in_floats() {
        let unit = 1.0 / 2048.0;
        let weight = |row: usize, at: usize| ((row * 997 + at * 389) % 4001) as f32 - 2000.0;
        let row = |row| Row::<16> { units: std::array::from_fn(|at| weight(row, at) * unit) };
        let net = Network { rows: (0..24).map(row).collect() };
        fn output(mut sums: impl Sums) -> f32 {
            [0, 1, 1, 4].into_iter().for_each(|input| sums.set(input));
            sums.add(2, 0.5);
            sums.add_all(3, &[0.25, -1.5, 0.0, 2.0].repeat(5)[1..]);
            sums.output()
        }
        let in_floats = output(net.accumulator());
        assert_ne!(in_floats, 0.0);
        for cpu in Cpu::available() {
            assert_eq!(output(IntegerRows::of(&net, unit).accumulator(&net, cpu)), in_floats);
        }
    }
}
