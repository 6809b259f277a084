//! Strength against one setting.

use kriegbench_report::html::plot::{Axis, Point, Series, Shape, Tick};
use kriegbench_stats::Estimate;

#[derive(Clone, Copy, Debug)]
pub struct CurvePoint {
    /// The setting's value.
    pub value: f64,
    /// Where that lies in the setting's range, from 0 to 1.
    pub place: f64,
    pub elo: Estimate,
}

/// The axis of a chart of `curve`, whose ticks are the values of `setting`.
pub(crate) fn axis(setting: &str, curve: &[CurvePoint]) -> Axis {
    let ticks = curve.iter().map(|point| Tick::new(point.place, point.value.to_string()));
    Axis::with_ticks(setting, |place| place, ticks.collect())
}

pub(crate) fn series(curve: &[CurvePoint]) -> Series {
    Series {
        label: "fitted, with its 95% band".to_owned(),
        shape: Shape::Curve,
        points: curve.iter().map(|point| Point::untitled(point.place, point.elo)).collect(),
    }
}
