//! The terms of a polynomial in several settings: products of Legendre polynomials.

use nalgebra::DVector;

/// The highest power of any one setting.
const MAX_DEGREE: usize = 7;
/// Terms in several settings are added degree by degree, while they stay within this number.
const MAX_MIXED_TERMS: usize = 60;

/// One setting's part in a term.
#[derive(Clone, Copy)]
pub(super) struct Factor {
    pub(super) axis: usize,
    pub(super) degree: usize,
}

pub(super) struct Basis {
    pub(super) axes: usize,
    /// The first is the constant, which has no factor.
    pub(super) terms: Vec<Vec<Factor>>,
}

impl Basis {
    pub(super) fn new(axes: usize) -> Self {
        let mut terms = vec![Vec::new()];
        let mut mixed_terms = 0;
        for degree in 1..=MAX_DEGREE {
            terms.extend((0..axes).map(|axis| vec![Factor { axis, degree }]));
        }
        for degree in 2..=MAX_DEGREE {
            let mut mixed = of_degree(degree, 0, axes);
            mixed.retain(|term| term.len() > 1);
            mixed_terms += mixed.len();
            // Without those of degree 2, there could be no ridge.
            if degree > 2 && mixed_terms > MAX_MIXED_TERMS {
                break;
            }
            terms.extend(mixed);
        }
        Self { axes, terms }
    }

    /// The value of each term at `place`, whose coordinates are from 0 to 1.
    pub(super) fn at(&self, place: &[f64]) -> DVector<f64> {
        let values: Vec<_> = place.iter().map(|&x| legendre(2.0 * x - 1.0)).collect();
        let product = |term: &Vec<Factor>| {
            term.iter().map(|factor| values[factor.axis][factor.degree]).product()
        };
        DVector::from_iterator(self.terms.len(), self.terms.iter().map(product))
    }

    /// The same, with all zeros for the anchor, which has no place.
    pub(super) fn at_or_anchor(&self, place: Option<&[f64]>) -> DVector<f64> {
        place.map_or_else(|| DVector::zeros(self.terms.len()), |place| self.at(place))
    }
}

/// Every term of this total degree in the axes from `first` on.
fn of_degree(total: usize, first: usize, axes: usize) -> Vec<Vec<Factor>> {
    if total == 0 {
        return vec![Vec::new()];
    }
    let mut terms = Vec::new();
    for axis in first..axes {
        for degree in 1..=total {
            for mut term in of_degree(total - degree, axis + 1, axes) {
                term.push(Factor { axis, degree });
                terms.push(term);
            }
        }
    }
    terms
}

/// Each is scaled to a variance of 1 over the range from −1 to 1.
fn legendre(x: f64) -> [f64; MAX_DEGREE + 1] {
    let mut values = [1.0; MAX_DEGREE + 1];
    values[1] = x;
    for degree in 2..=MAX_DEGREE {
        let n = degree as f64;
        values[degree] =
            ((2.0 * n - 1.0) * x * values[degree - 1] - (n - 1.0) * values[degree - 2]) / n;
    }
    for (degree, value) in values.iter_mut().enumerate() {
        *value *= (2.0 * degree as f64 + 1.0).sqrt();
    }
    values
}
