//! Charts of one figure against another.
//!
//! Only the lines are SVG. Markers and labels are HTML at percent offsets, so that a chart takes
//! any width while its text keeps its size.

use kriegbench_stats::Estimate;
use maud::{Markup, html};

/// A series differs from the others in its marker and its dashes, besides its colour.
const MARKERS: [char; 8] = ['●', '■', '▲', '◆', '▼', '✚', '★', '✖'];
const DASHES: [&str; 4] = ["none", "7 4", "2 4", "10 3 2 3"];
/// One fewer than the markers, so that the ninth series is unlike the first.
const COLOURS: usize = 7;
/// The share of an axis that is left free at each end.
const PADDING: f64 = 0.05;
/// The percentage of an axis that is left free between two labels.
const LABEL_GAP: f64 = 16.0;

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
        let decade = 10f64.powf((span / 5.0).log10().floor());
        let step = [1.0, 2.0, 5.0, 10.0]
            .map(|times| times * decade)
            .into_iter()
            .find(|step| span / step <= 6.0)
            .unwrap_or(20.0 * decade);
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
    /// A line, with its intervals as a band.
    Curve,
}

pub struct Series {
    pub label: String,
    pub shape: Shape,
    /// In the order of `x`.
    pub points: Vec<Point>,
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
    pub fn render(&self) -> Markup {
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
                        @for (index, series) in self.series.iter().enumerate() {
                            (line(index, series, x, y))
                        }
                    }
                    @for (index, series) in self.series.iter().enumerate() {
                        @if series.shape != Shape::Curve {
                            @for point in &series.points {
                                (marker(index, point, x, y))
                            }
                        }
                    }
                }
                div.x-title { (x.title) }
                (self.legend())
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

    fn legend(&self) -> Markup {
        html! {
            ul.legend {
                @for (index, series) in self.series.iter().enumerate() {
                    @let symbol = if series.shape == Shape::Curve { '━' } else { symbol(index) };
                    @if !series.label.is_empty() {
                        li { span class=(colour(index)) { (symbol) } " " (series.label) }
                    }
                }
            }
        }
    }
}

fn colour(series_index: usize) -> String {
    format!("series-{}", series_index % COLOURS)
}

fn symbol(series_index: usize) -> char {
    MARKERS[series_index % MARKERS.len()]
}

/// The line through a series, and its band.
fn line(index: usize, series: &Series, x: &Axis, y: &Axis) -> Markup {
    let vertex = |point: &Point, height: Option<f64>| match height {
        Some(height) => format!("{},{:.2} ", x.percent(point.x), 100.0 - y.percent(height)),
        None => String::new(),
    };
    let points = &series.points;
    let middle: String = points.iter().map(|point| vertex(point, point.y.value)).collect();
    let lower_edge = points.iter().map(|point| vertex(point, point.y.low));
    let upper_edge = points.iter().rev().map(|point| vertex(point, point.y.high));
    let band: String = lower_edge.chain(upper_edge).collect();
    let dashes = DASHES[index % DASHES.len()];
    html! {
        @if series.shape == Shape::Curve {
            polygon class=(colour(index)) points=(band) {}
        }
        @if series.shape != Shape::Markers {
            polyline class=(colour(index)) stroke-dasharray=(dashes) points=(middle) {}
        }
    }
}

/// A point's marker, and its error bar.
fn marker(index: usize, point: &Point, x: &Axis, y: &Axis) -> Markup {
    let left = x.offset("left", point.x);
    html! {
        @if let (Some(low), Some(high)) = (point.y.low, point.y.high) {
            @let top = 100.0 - y.percent(high);
            @let style = format!("{left};{};top:{top:.2}%", y.offset("bottom", low));
            div class={ "whisker " (colour(index)) } style=(style) {}
        }
        @if let Some(value) = point.y.value {
            @let style = format!("{left};{}", y.offset("bottom", value));
            div class={ "mark " (colour(index)) } style=(style) title=(point.title) {
                (symbol(index))
            }
        }
    }
}
