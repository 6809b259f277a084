//! The inverse of the information matrix: the covariance of θ if all games were independent.

use nalgebra::DMatrix;

use super::likelihood::Likelihood;

/// The columns that one matrix product handles: enough for it to run at full speed.
pub(super) const BLOCK: usize = 128;

/// A square matrix of zeros, whose pages take no memory until they are written.
pub(super) fn lazy_zeros(size: usize) -> DMatrix<f64> {
    DMatrix::from_vec(size, size, vec![0.0; size * size])
}

/// The covariance at `theta`, with the mean of each group held still.
///
/// Only the prior knows the mean of a group that has no pinned engine. No difference of ratings
/// depends on that mean, but its huge variance would drown theirs.
pub(super) fn covariance(
    likelihood: &Likelihood,
    theta: &[f64],
    groups: &[Vec<usize>],
) -> DMatrix<f64> {
    // Only the lower triangle is filled.
    let mut information = lazy_zeros(theta.len());
    for (index, &precision) in likelihood.prior_precision.iter().enumerate() {
        information[(index, index)] = precision;
    }
    for cell in &likelihood.cells {
        let weight = likelihood.information(cell, theta);
        for (row, row_sign) in cell.terms(theta.len()) {
            for (column, column_sign) in cell.terms(theta.len()) {
                if row >= column {
                    information[(row, column)] += row_sign * column_sign * weight;
                }
            }
        }
    }
    for group in groups {
        if group.iter().any(|&engine| likelihood.is_pinned(engine)) {
            continue;
        }
        // As firmly as the group's median engine is held, which costs no precision.
        let mut diagonal: Vec<f64> = group.iter().map(|&at| information[(at, at)]).collect();
        diagonal.sort_by(f64::total_cmp);
        let stiffness = diagonal[group.len() / 2] / group.len() as f64;
        for (place, &column) in group.iter().enumerate() {
            for &row in &group[place..] {
                information[(row, column)] += stiffness;
            }
        }
    }
    invert(information)
}

/// Inverts a positive definite matrix, given by its lower triangle, with the sweep operator
/// (Goodnight, 1979) in blocks. Unlike nalgebra's inverse it works in place, and spends its time in
/// matrix products.
fn invert(mut matrix: DMatrix<f64>) -> DMatrix<f64> {
    let size = matrix.nrows();
    let blocks = || (0..size).step_by(BLOCK).map(|start| (start, BLOCK.min(size - start)));
    for (pivot, width) in blocks() {
        let mut panel = matrix.columns(pivot, width).into_owned();
        panel.rows_mut(0, pivot).tr_copy_from(&matrix.view((pivot, 0), (width, pivot)));
        let cholesky = panel.rows(pivot, width).into_owned().cholesky();
        let factor = cholesky.expect("the priors make it positive definite").unpack();
        let mut inverse_factor = DMatrix::identity(width, width);
        factor.solve_lower_triangular_mut(&mut inverse_factor);

        let whitened = panel * inverse_factor.transpose();
        for (start, columns) in blocks() {
            let left = whitened.rows(start, size - start);
            let right = whitened.rows(start, columns).transpose();
            matrix.view_mut((start, start), (size - start, columns)).gemm(-1.0, &left, &right, 1.0);
        }

        let mut swept = whitened * &inverse_factor;
        swept.rows_mut(pivot, width).copy_from(&(-inverse_factor.transpose() * inverse_factor));
        matrix.view_mut((pivot, 0), (width, pivot)).tr_copy_from(&swept.rows(0, pivot));
        matrix
            .view_mut((pivot, pivot), (size - pivot, width))
            .copy_from(&swept.rows(pivot, size - pivot));
    }
    // The sweeps leave the lower triangle of the inverse, negated.
    for column in 0..size {
        for row in column..size {
            let entry = -matrix[(row, column)];
            matrix[(row, column)] = entry;
            matrix[(column, row)] = entry;
        }
    }
    matrix
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_inverse_is_right_on_both_sides_of_a_block() {
        for size in [1, 7, BLOCK, BLOCK + 1, 2 * BLOCK + 30] {
            let root = DMatrix::from_fn(size, size, |row, column| ((row * column) as f64).sin());
            let matrix = &root * root.transpose() + DMatrix::identity(size, size);
            let inverse = invert(matrix.lower_triangle());
            assert!((matrix * inverse).is_identity(1e-9), "{size}");
        }
    }
}
