//! Finds the cells that a change of θ moves too far for their log-likelihood to be a quadratic.

use std::ops::Range;

use super::likelihood::{Cell, STRENGTH_PRIOR};
use crate::logistic::logistic;

/// Engines of neighbouring ranks tend to move together, so they are screened in bands. A band is at
/// least so wide, and wide enough for the average tile to hold so many cells.
const LEAST_BAND_WIDTH: usize = 32;
const CELLS_PER_TILE: usize = 40;

/// A cell, and how far its log-odds may move while the quadratic holds.
#[derive(Clone, Copy, Default)]
struct Entry {
    white: u32,
    black: u32,
    cell: u32,
    radius: f32,
}

/// The cells that have White in one band and Black in one band.
struct Tile {
    white_band: usize,
    black_band: usize,
    least_radius: f64,
    entries: Range<usize>,
}

/// The cells in tiles, most of which a single comparison clears.
pub(super) struct Screen {
    /// The engines, band after band.
    order: Vec<usize>,
    band_width: usize,
    tiles: Vec<Tile>,
    entries: Vec<Entry>,
}

impl Screen {
    /// `order` holds every engine, with those of like strength together. Outside the cells that
    /// the screen reports, the quadratic is off by at most twice `tolerance` of the whole deviance.
    pub(super) fn new(cells: &[Cell], theta: &[f64], order: Vec<usize>, tolerance: f64) -> Self {
        let most_bands = (cells.len() / CELLS_PER_TILE).isqrt().max(1);
        let band_width = order.len().div_ceil(most_bands).max(LEAST_BAND_WIDTH);
        let bands = order.len().div_ceil(band_width);
        let mut band_of = vec![0; order.len()];
        for (rank, &engine) in order.iter().enumerate() {
            band_of[engine] = rank / band_width;
        }
        let tile_of = |cell: &Cell| band_of[cell.white()] * bands + band_of[cell.black()];

        // A counting sort by tile.
        let mut sizes = vec![0; bands * bands];
        let mut degrees = vec![0.0_f64; order.len()];
        for cell in cells {
            sizes[tile_of(cell)] += 1;
            degrees[cell.white()] += 1.0;
            degrees[cell.black()] += 1.0;
        }
        let mut tiles = Vec::with_capacity(sizes.len());
        let mut start = 0;
        for (index, size) in sizes.into_iter().enumerate() {
            tiles.push(Tile {
                white_band: index / bands,
                black_band: index % bands,
                least_radius: f64::INFINITY,
                entries: start..start,
            });
            start += size;
        }
        let mut entries = vec![Entry::default(); cells.len()];
        for (index, cell) in cells.iter().enumerate() {
            let degree = degrees[cell.white()].max(degrees[cell.black()]);
            let radius = radius(cell, theta, degree, tolerance);
            let tile = &mut tiles[tile_of(cell)];
            entries[tile.entries.end] = Entry {
                white: cell.white() as u32,
                black: cell.black() as u32,
                cell: index as u32,
                radius: radius as f32,
            };
            tile.entries.end += 1;
            tile.least_radius = tile.least_radius.min(radius);
        }
        tiles.retain(|tile| !tile.entries.is_empty());
        Self { order, band_width, tiles, entries }
    }

    /// Calls `report` with the index of each cell that `change` moves past its radius.
    pub(super) fn find_moved(&self, change: &[f64], mut report: impl FnMut(usize)) {
        let advantage = change[change.len() - 1];
        let mut ranges = Vec::new();
        for band in self.order.chunks(self.band_width) {
            let mut range = f64::INFINITY..f64::NEG_INFINITY;
            for &engine in band {
                // Not `min` and `max`, whose care for NaN slows this loop.
                if change[engine] < range.start {
                    range.start = change[engine];
                }
                if change[engine] > range.end {
                    range.end = change[engine];
                }
            }
            ranges.push(range);
        }
        for tile in &self.tiles {
            let white = &ranges[tile.white_band];
            let black = &ranges[tile.black_band];
            if white.end - black.start + advantage <= tile.least_radius
                && white.start - black.end + advantage >= -tile.least_radius
            {
                continue;
            }
            for entry in &self.entries[tile.entries.clone()] {
                let shift = change[entry.white as usize] - change[entry.black as usize] + advantage;
                if shift.abs() > f64::from(entry.radius) {
                    report(entry.cell as usize);
                }
            }
        }
    }
}

/// The shift `x` up to which the cell's remainder after the quadratic is below
/// `tolerance · (w + w₀) · x²`. Here `w` is the cell's information, and `w₀` its share of the prior
/// of two engines with at most `degree` cells each, which lets hopeless pairings move freely.
fn radius(cell: &Cell, theta: &[f64], degree: f64, tolerance: f64) -> f64 {
    let prior_share = STRENGTH_PRIOR.powi(-2) / (2.0 * degree);
    let allowed = tolerance * (1.0 + prior_share / cell.information(theta).max(1e-300));
    // Up to a shift of 1, the remainder over w·x² is below skew·x/6 + x²/19.
    let linear = (1.0 - 2.0 * logistic(cell.logit(theta))).abs() / 6.0;
    let near = 2.0 * allowed / (linear + (linear * linear + 4.0 * allowed / 19.0).sqrt());
    // Further out it is below eˣ.
    near.min(1.0).max(allowed.ln())
}
