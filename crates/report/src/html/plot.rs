//! Charts of one figure against another.
//!
//! Only the lines are SVG. Markers and labels are HTML at percent offsets, so that a chart takes
//! any width while its text keeps its size.

use kriegbench_stats::Estimate;
use maud::{Markup, html};

/// A series differs from the others in its marker and its dashes, besides its colour.
const MARKERS: [char; 8] = ['●', '■', '▲', '◆', '▼', '✚', '★', '✖'];
const DASHES: [&str; 4] = ["none", "7 4", "2 4", "10 3 2 3"];
/// The share of an axis that is left free at each end.
const PADDING: f64 = 0.05;
/// The percentage of an axis that is left free between two labels.
const LABEL_GAP: f64 = 16.0;
/// The most steps from tick to tick. The next larger step is at most 2.5 times as long, so an axis has three
/// ticks or more.
const MAX_STEPS: f64 = 8.0;

/// A labelled value on an axis.
pub struct Tick {
    pub(super) value: f64,
    pub(super) label: String,
}

impl Tick {
    pub fn new(value: f64, label: impl Into<String>) -> Self {
        Self { value, label: label.into() }
    }
}

/// Maps values to the scale on which they are evenly spaced.
pub type Transform = fn(f64) -> f64;

pub struct Axis {
    title: String,
    transform: Transform,
    /// The ends, transformed.
    low: f64,
    high: f64,
    pub(super) ticks: Vec<Tick>,
}

impl Axis {
    /// An axis that holds `values`, with round numbers on it.
    pub fn linear(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let mut axis = Self::spanning(title, |value| value, values);
        let span = axis.high - axis.low;
        let decade = 10f64.powf((span / MAX_STEPS).log10().floor());
        let steps = [1.0, 2.0, 5.0].map(|times| times * decade);
        let step = steps.into_iter().find(|step| span / step <= MAX_STEPS).unwrap_or(10.0 * decade);
        let decimals = (-step.log10().floor()).max(0.0) as usize;
        let first = (axis.low / step).ceil() as i64;
        let last = (axis.high / step).floor() as i64;
        for index in first..=last {
            let value = index as f64 * step;
            axis.ticks.push(Tick::new(value, format!("{value:.decimals$}")));
        }
        axis
    }

    /// An axis with as many of `ticks` on it as have room.
    pub fn with_ticks(title: &str, transform: Transform, mut ticks: Vec<Tick>) -> Self {
        let axis = Self::spanning(title, transform, ticks.iter().map(|tick| tick.value));
        ticks.sort_by(|a, b| a.value.total_cmp(&b.value));
        ticks
            .dedup_by(|next, kept| axis.percent(next.value) - axis.percent(kept.value) < LABEL_GAP);
        Self { ticks, ..axis }
    }

    fn spanning(title: &str, transform: Transform, values: impl IntoIterator<Item = f64>) -> Self {
        let values: Vec<f64> = values.into_iter().map(transform).collect();
        let min = values.iter().copied().reduce(f64::min).unwrap_or(0.0);
        let max = values.iter().copied().reduce(f64::max).unwrap_or(0.0);
        let padding = if max > min { PADDING * (max - min) } else { 1.0 };
        Self {
            title: title.to_owned(),
            transform,
            low: min - padding,
            high: max + padding,
            ticks: Vec::new(),
        }
    }

    /// How far along it `value` lies.
    pub(super) fn percent(&self, value: f64) -> f64 {
        let share = ((self.transform)(value) - self.low) / (self.high - self.low);
        (1e4 * share.clamp(0.0, 1.0)).round() / 100.0
    }

    /// The style that puts an element at `value`, measured from the edge `edge`.
    pub(super) fn offset(&self, edge: &str, value: f64) -> String {
        format!("{edge}:{}%", self.percent(value))
    }
}

#[derive(Clone)]
pub struct Point {
    pub x: f64,
    pub y: Estimate,
    /// The tooltip.
    pub title: String,
}

impl Point {
    pub fn untitled(x: f64, y: Estimate) -> Self {
        Self { x, y, title: String::new() }
    }
}

/// A value without an interval.
pub fn exact(value: f64) -> Estimate {
    Estimate { value: Some(value), low: None, high: None }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Markers,
    JoinedMarkers,
    /// Joins the markers of other series.
    Line,
    /// A line, with its intervals as a band.
    Curve,
}

impl Shape {
    pub(super) fn has_markers(self) -> bool {
        matches!(self, Self::Markers | Self::JoinedMarkers)
    }
}

pub struct Series {
    pub label: String,
    pub shape: Shape,
    /// In the order of `x`.
    pub points: Vec<Point>,
}

/// How a series is told from the others.
pub(super) struct Look {
    /// A class of the style sheet.
    pub(super) colour: String,
    /// Chooses its marker and its dashes.
    pub(super) pattern: usize,
}

impl Look {
    pub(super) fn neutral(pattern: usize) -> Self {
        Self { colour: "neutral".to_owned(), pattern }
    }

    fn marker(&self) -> char {
        MARKERS[self.pattern % MARKERS.len()]
    }

    fn dashes(&self) -> &'static str {
        DASHES[self.pattern % DASHES.len()]
    }
}

pub struct Plot {
    pub caption: String,
    pub x: Axis,
    pub y_title: &'static str,
    pub series: Vec<Series>,
    /// Horizontal lines, such as the bounds of a test.
    pub reference_lines: Vec<Tick>,
}

impl Plot {
    /// With the first series in the colour of the page, which stands for no engine.
    pub fn render(&self) -> Markup {
        let first = Look { colour: "accent".to_owned(), pattern: 0 };
        let others = (1..self.series.len()).map(Look::neutral);
        self.render_with(&[first].into_iter().chain(others).collect::<Vec<_>>())
    }

    pub(super) fn render_with(&self, looks: &[Look]) -> Markup {
        let x = &self.x;
        let y = &self.y_axis();
        html! {
            figure {
                figcaption { (self.caption) }
                div.y-title { (y.title) }
                div.plot role="img" aria-label=(self.caption) {
                    @for tick in &y.ticks {
                        div.y-tick style=(y.offset("bottom", tick.value)) { span { (tick.label) } }
                    }
                    @for tick in &x.ticks {
                        div.x-tick style=(x.offset("left", tick.value)) { span { (tick.label) } }
                    }
                    @for line in &self.reference_lines {
                        div.rule style=(y.offset("bottom", line.value)) { span { (line.label) } }
                    }
                    svg viewBox="0 0 100 100" preserveAspectRatio="none" {
                        @for (series, look) in self.series.iter().zip(looks) {
                            (line(look, series, x, y))
                        }
                    }
                    @for (series, look) in self.series.iter().zip(looks) {
                        @if series.shape.has_markers() {
                            @for point in &series.points {
                                (marker(look, point, x, y))
                            }
                        }
                    }
                }
                div.x-title { (x.title) }
                (self.legend(looks))
            }
        }
    }

    fn y_axis(&self) -> Axis {
        let mut values = Vec::new();
        for series in &self.series {
            for point in &series.points {
                // A band may run off the chart: far from the games it is very wide, and would
                // flatten all else.
                if series.shape != Shape::Curve {
                    values.extend(point.y.low);
                    values.extend(point.y.high);
                }
                values.extend(point.y.value);
            }
        }
        values.extend(self.reference_lines.iter().map(|line| line.value));
        Axis::linear(self.y_title, values)
    }

    fn legend(&self, looks: &[Look]) -> Markup {
        html! {
            ul.legend {
                @for (series, look) in self.series.iter().zip(looks) {
                    @if !series.label.is_empty() {
                        li {
                            span class=(look.colour) {
                                @if series.shape.has_markers() {
                                    (look.marker())
                                } @else {
                                    svg { path d="M0 4H26" stroke-dasharray=(look.dashes()) {} }
                                }
                            }
                            " " (series.label)
                        }
                    }
                }
            }
        }
    }
}

/// The line through a series, and its band.
fn line(look: &Look, series: &Series, x: &Axis, y: &Axis) -> Markup {
    let vertex = |point: &Point, height: Option<f64>| match height {
        Some(height) => format!("{},{:.2} ", x.percent(point.x), 100.0 - y.percent(height)),
        None => String::new(),
    };
    let points = &series.points;
    let middle: String = points.iter().map(|point| vertex(point, point.y.value)).collect();
    let lower_edge = points.iter().map(|point| vertex(point, point.y.low));
    let upper_edge = points.iter().rev().map(|point| vertex(point, point.y.high));
    let band: String = lower_edge.chain(upper_edge).collect();
    html! {
        @if series.shape == Shape::Curve {
            polygon class=(look.colour) points=(band) {}
        }
        @if series.shape != Shape::Markers {
            polyline class=(look.colour) stroke-dasharray=(look.dashes()) points=(middle) {}
        }
    }
}

/// A point's marker, and its error bar.
fn marker(look: &Look, point: &Point, x: &Axis, y: &Axis) -> Markup {
    let left = x.offset("left", point.x);
    html! {
        @if let (Some(low), Some(high)) = (point.y.low, point.y.high) {
            @let top = 100.0 - y.percent(high);
            @let style = format!("{left};{};top:{top:.2}%", y.offset("bottom", low));
            div class={ "whisker " (look.colour) } style=(style) {}
        }
        @if let Some(value) = point.y.value {
            @let style = format!("{left};{}", y.offset("bottom", value));
            div class={ "mark " (look.colour) } style=(style) title=(point.title) {
                (look.marker())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_linear_axis_has_three_to_nine_ticks() {
        for low in [-739.0, -1.5, 0.0, 0.02, 2000.0] {
            for power in -40..80 {
                let span = 1.11_f64.powi(power);
                let ticks = Axis::linear("", [low, low + span]).ticks.len();
                assert!((3..=9).contains(&ticks), "{ticks} from {low} over {span}");
            }
        }
    }
}
