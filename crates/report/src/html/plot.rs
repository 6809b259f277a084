//! Charts of one figure against another.
//!
//! Only the lines are SVG. Marks and labels are HTML at percent offsets, so that a chart takes any
//! width while its text keeps its size.

use kriegbench_stats::Estimate;
use maud::{Markup, html};

/// A series differs from the others in its mark and its dashes, besides its colour.
const MARKS: [char; 8] = ['●', '■', '▲', '◆', '▼', '✚', '★', '✖'];
const DASHES: [&str; 4] = ["none", "7 4", "2 4", "10 3 2 3"];
/// The share of an axis that is left free at each end, and between two labels.
const PADDING: f64 = 0.05;
const LABEL_GAP: f64 = 16.0;

pub(super) struct Axis {
    title: String,
    /// The scale on which values are evenly spaced.
    stretch: fn(f64) -> f64,
    ends: [f64; 2],
    pub(super) ticks: Vec<(f64, String)>,
}

impl Axis {
    /// An axis that holds `values`, with round numbers on it.
    pub(super) fn linear(title: &str, values: impl Iterator<Item = f64>) -> Self {
        let mut axis = Self::holding(title, |value| value, values);
        let [low, high] = axis.ends;
        let decade = 10f64.powf(((high - low) / 5.0).log10().floor());
        let step = [1.0, 2.0, 5.0, 10.0]
            .map(|times| times * decade)
            .into_iter()
            .find(|step| (high - low) / step <= 6.0)
            .unwrap_or(20.0 * decade);
        let decimals = (-step.log10().floor()).max(0.0) as usize;
        let ticks = ((low / step).ceil() as i64..=(high / step).floor() as i64)
            .map(|index| index as f64 * step);
        axis.ticks = ticks.map(|value| (value, format!("{value:.decimals$}"))).collect();
        axis
    }

    /// An axis with as many of `ticks` on it as have room.
    pub(super) fn labelled(
        title: &str,
        stretch: fn(f64) -> f64,
        mut ticks: Vec<(f64, String)>,
    ) -> Self {
        let axis = Self::holding(title, stretch, ticks.iter().map(|tick| tick.0));
        ticks.sort_by(|a, b| a.0.total_cmp(&b.0));
        ticks.dedup_by(|next, kept| axis.percent(next.0) - axis.percent(kept.0) < LABEL_GAP);
        Self { ticks, ..axis }
    }

    fn holding(title: &str, stretch: fn(f64) -> f64, values: impl Iterator<Item = f64>) -> Self {
        let ends =
            values.map(|value| [stretch(value); 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        let [low, high] = ends.unwrap_or_default();
        let room = if high > low { PADDING * (high - low) } else { 1.0 };
        Self {
            title: title.to_owned(),
            stretch,
            ends: [low - room, high + room],
            ticks: Vec::new(),
        }
    }

    /// How far along it `value` lies.
    pub(super) fn percent(&self, value: f64) -> f64 {
        let share = ((self.stretch)(value) - self.ends[0]) / (self.ends[1] - self.ends[0]);
        (1e4 * share.clamp(0.0, 1.0)).round() / 100.0
    }
}

pub(super) struct Point {
    pub(super) x: f64,
    pub(super) y: Estimate,
    /// What a pointer on it shows.
    pub(super) title: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Marks,
    JoinedMarks,
    /// A line, with its intervals as a band.
    Curve,
}

pub(super) struct Series {
    pub(super) label: String,
    pub(super) shape: Shape,
    /// In the order of `x`.
    pub(super) points: Vec<Point>,
}

pub(super) struct Plot {
    pub(super) caption: String,
    pub(super) x: Axis,
    pub(super) y_title: &'static str,
    pub(super) series: Vec<Series>,
    /// Labelled heights, such as the bounds of a test.
    pub(super) rules: Vec<(f64, String)>,
}

impl Plot {
    pub(super) fn render(&self) -> Markup {
        // A band may run off the chart: far from the games it is very wide, and would flatten all else.
        let heights = self.series.iter().flat_map(|series| {
            series.points.iter().flat_map(|point| {
                let interval = [point.y.low, point.y.high]
                    .into_iter()
                    .filter(|_| series.shape != Shape::Curve);
                interval.chain([point.y.value]).flatten()
            })
        });
        let (x, y) = (
            &self.x,
            Axis::linear(self.y_title, heights.chain(self.rules.iter().map(|rule| rule.0))),
        );
        let path = |points: &mut dyn Iterator<Item = &Point>,
                    height: fn(&Estimate) -> Option<f64>|
         -> String {
            points
                .filter_map(|point| {
                    Some(format!(
                        "{},{:.2} ",
                        x.percent(point.x),
                        100.0 - y.percent(height(&point.y)?)
                    ))
                })
                .collect()
        };
        html! {
            figure {
                figcaption { (self.caption) }
                div.y-title { (y.title) }
                div.plot role="img" aria-label=(self.caption) {
                    @for (value, label) in &y.ticks { div.y-tick style={ "bottom:" (y.percent(*value)) "%" } { span { (label) } } }
                    @for (value, label) in &x.ticks { div.x-tick style={ "left:" (x.percent(*value)) "%" } { span { (label) } } }
                    @for (value, label) in &self.rules { div.rule style={ "bottom:" (y.percent(*value)) "%" } { span { (label) } } }
                    svg viewBox="0 0 100 100" preserveAspectRatio="none" {
                        @for (index, series) in self.series.iter().enumerate().filter(|entry| entry.1.shape != Shape::Marks) {
                            @if series.shape == Shape::Curve {
                                polygon class=(colour(index)) points={ (path(&mut series.points.iter(), |y| y.low)) (path(&mut series.points.iter().rev(), |y| y.high)) } {}
                            }
                            polyline class=(colour(index)) stroke-dasharray=(DASHES[index % DASHES.len()]) points=(path(&mut series.points.iter(), |y| y.value)) {}
                        }
                    }
                    @for (index, series) in self.series.iter().enumerate().filter(|entry| entry.1.shape != Shape::Curve) {
                        @for point in &series.points { (mark(index, point, x, &y)) }
                    }
                }
                div.x-title { (x.title) }
                ul.legend { @for (index, series) in self.series.iter().enumerate().filter(|entry| !entry.1.label.is_empty()) {
                    li { span class=(colour(index)) { (if series.shape == Shape::Curve { '━' } else { MARKS[index % MARKS.len()] }) } " " (series.label) }
                } }
            }
        }
    }
}

fn colour(series: usize) -> String {
    // Seven colours and eight marks, so that the ninth series is unlike the first.
    format!("series-{}", series % 7)
}

fn mark(series: usize, point: &Point, x: &Axis, y: &Axis) -> Markup {
    let left = x.percent(point.x);
    html! {
        @if let (Some(low), Some(high)) = (point.y.low, point.y.high) {
            div class={ "whisker " (colour(series)) } style=(format!("left:{left}%;bottom:{}%;top:{:.2}%", y.percent(low), 100.0 - y.percent(high))) {}
        }
        @if let Some(value) = point.y.value {
            div class={ "mark " (colour(series)) } style=(format!("left:{left}%;bottom:{}%", y.percent(value))) title=(point.title) { (MARKS[series % MARKS.len()]) }
        }
    }
}
