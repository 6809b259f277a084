//! A network with sparse inputs, one hidden layer of ReLUs and a linear skip connection.
//!
//! Only `f32` addition, multiplication and comparison are used, in a fixed order, and IEEE 754
//! makes those the same on every platform and at every vector width.

use crate::kriegspiel::weights_file::WeightsLayout;

/// Declares the inputs of a network, as groups of a given size.
macro_rules! input_groups {
    ($($(#[$doc:meta])* $name:ident: $size:expr,)*) => {
        #[derive(Clone, Copy)]
        pub(crate) enum Group { $($(#[$doc])* $name,)* }

        const GROUPS: &[(&str, usize)] = &[$((stringify!($name), $size),)*];

        impl Group {
            /// The number of this group's input at `index`, among all inputs.
            #[inline(always)]
            pub(super) fn at(self, index: usize) -> usize {
                debug_assert!(index < GROUPS[self as usize].1, "{}", GROUPS[self as usize].0);
                let sizes = [$($size,)*];
                sizes[..self as usize].iter().sum::<usize>() + index
            }
        }
    };
}
pub(super) use input_groups;

/// Which of its inputs a network has. A later revision appends groups to those of an earlier one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum InputSet {
    Basic,
    Extended,
}

/// What a file of weights holds.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// The name and the size of each group of inputs.
    pub(super) groups: &'static [(&'static str, usize)],
    /// The weight that the number 1 stands for.
    pub(super) unit: f32,
}

impl Layout {
    fn layout(self) -> WeightsLayout {
        let mut row_names = Vec::new();
        for &(name, size) in self.groups {
            row_names.extend((0..size).map(|index| format!("{name}{index}")));
        }
        row_names.push("Output".to_owned());
        let range = i16::MIN.into()..=i16::MAX.into();
        WeightsLayout { row_noun: "input", row_names, range, unit: self.unit }
    }
}

/// Takes the inputs that are not 0. Play sums them at once, and training also lists them.
pub(crate) trait Inputs {
    /// An input that is 1.
    fn set(&mut self, input: usize);

    fn add(&mut self, input: usize, value: f32);

    /// The inputs from `first` on.
    #[inline(always)]
    fn add_all(&mut self, first: usize, values: &[f32]) {
        for (input, &value) in (first..).zip(values) {
            self.add(input, value);
        }
    }
}

/// The pre-activations for the inputs so far. A copy lets several cases share their common inputs.
pub(crate) trait Sums: Inputs + Copy {
    fn output(&self) -> f32;
}

/// Unit 0 is the skip connection. The others are the hidden units.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Row<const WIDTH: usize> {
    pub(super) units: [f32; WIDTH],
}

impl<const WIDTH: usize> Row<WIDTH> {
    pub(super) const ZERO: Self = Self { units: [0.0; WIDTH] };

    #[inline(always)]
    pub(super) fn add_scaled(&mut self, other: &Self, factor: f32) {
        for unit in 0..WIDTH {
            self.units[unit] += other.units[unit] * factor;
        }
    }
}

#[derive(Clone)]
pub(crate) struct Network<const WIDTH: usize> {
    /// A row of weights for each input, and then one for the output.
    pub(super) rows: Vec<Row<WIDTH>>,
}

impl<const WIDTH: usize> Network<WIDTH> {
    pub(super) fn parse(layout: Layout, text: &str) -> Result<Self, String> {
        let rows = layout.layout().parse(text)?;
        Ok(Self { rows: rows.into_iter().map(|units| Row { units }).collect() })
    }

    #[cfg(feature = "training")]
    pub(super) fn to_text(&self, layout: Layout) -> String {
        let header = format!(
            "# Written by the `train` example. Each line is an input's weights, in {}ths: first in\n\
             # the skip connection, and then into each hidden unit.\n",
            layout.unit.recip()
        );
        let rows: Vec<[f32; WIDTH]> = self.rows.iter().map(|row| row.units).collect();
        layout.layout().write(&header, &rows)
    }

    #[inline(always)]
    pub(super) fn accumulator(&self) -> Accumulator<'_, WIDTH> {
        Accumulator { rows: &self.rows, sums: Row::ZERO }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Accumulator<'a, const WIDTH: usize> {
    rows: &'a [Row<WIDTH>],
    pub(super) sums: Row<WIDTH>,
}

impl<const WIDTH: usize> Inputs for Accumulator<'_, WIDTH> {
    #[inline(always)]
    fn set(&mut self, input: usize) {
        self.sums.add_scaled(&self.rows[input], 1.0);
    }

    #[inline(always)]
    fn add(&mut self, input: usize, value: f32) {
        self.sums.add_scaled(&self.rows[input], value);
    }
}

impl<const WIDTH: usize> Accumulator<'_, WIDTH> {
    #[inline(always)]
    pub(super) fn activations(&self) -> Row<WIDTH> {
        let mut activations = self.sums;
        for unit in 0..WIDTH {
            let floor = if unit == 0 { f32::MIN } else { 0.0 };
            let sum = activations.units[unit];
            activations.units[unit] = if sum > floor { sum } else { floor };
        }
        activations
    }

    #[inline(always)]
    pub(super) fn output_weights(&self) -> &Row<WIDTH> {
        &self.rows[self.rows.len() - 1]
    }
}

impl<const WIDTH: usize> Sums for Accumulator<'_, WIDTH> {
    #[inline(always)]
    fn output(&self) -> f32 {
        const LANES: usize = 16;
        let activations = self.activations();
        let weights = self.output_weights();
        let mut terms = [0.0; LANES];
        for block in 0..WIDTH / LANES {
            for (lane, term) in terms.iter_mut().enumerate() {
                let unit = block * LANES + lane;
                *term += activations.units[unit] * weights.units[unit];
            }
        }
        // Without this barrier the compiler starts from the scalar sum, and narrows all the
        // vector code before it.
        let terms = std::hint::black_box(terms);
        let quarters: [f32; 4] = std::array::from_fn(|lane| {
            (terms[lane] + terms[lane + 4]) + (terms[lane + 8] + terms[lane + 12])
        });
        (quarters[0] + quarters[2]) + (quarters[1] + quarters[3])
    }
}
