//! The colours of a page's charts. Each stands for one thing on the whole page.

use super::plot::{Look, Series};

/// The style sheet has so many.
pub(super) const COLOURS: usize = 8;

/// The label that has each colour.
#[derive(Default)]
pub(super) struct Palette(Vec<String>);

impl Palette {
    /// The new labels of a chart get colours if enough are left for all. Otherwise only their markers differ.
    pub(super) fn looks(&mut self, series: &[Series]) -> Vec<Look> {
        let labels = series
            .iter()
            .filter(|it| it.shape.has_markers())
            .map(|it| &it.label)
            .filter(|it| !it.is_empty());
        let new: Vec<String> = labels.filter(|label| !self.0.contains(label)).cloned().collect();
        if self.0.len() + new.len() <= COLOURS {
            self.0.extend(new);
        }
        let look = |(place, series): (usize, &Series)| match self
            .0
            .iter()
            .position(|label| *label == series.label)
        {
            Some(own) if series.shape.has_markers() => {
                Look { colour: format!("series-{own}"), pattern: own }
            }
            _ => Look::neutral(place),
        };
        series.iter().enumerate().map(look).collect()
    }
}
