//! The charts of one variant. Each is `None` where the run has no data for it.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use kriegbench_stats::Estimate;
use kriegbench_tournament::analysis::{Standing, VariantTables};
use maud::{Markup, html};

use super::palette;
use super::plot::{Axis, Plot, Point, Series, Shape, Tick, Transform, exact};
use crate::document::MAX_ROWS;
use crate::game::describe_ending;
use crate::tables::grids;
use crate::{GameList, numbers};

const MAX_CROSS_TABLE_ENGINES: usize = 40;
/// A cross table of more engines is set in smaller type.
const MAX_ROOMY_ENGINES: usize = 12;

fn best(variant: &VariantTables, count: usize) -> &[Standing] {
    &variant.standings[..variant.standings.len().min(count)]
}

pub(super) fn ratings(variant: &VariantTables, games: &GameList) -> Markup {
    let standings = best(variant, MAX_ROWS);
    let elos = standings.iter().map(|standing| standing.elo);
    let axis = Axis::linear("", elos.flat_map(|elo| [elo.low, elo.value, elo.high]).flatten());
    html! {
        figure {
            figcaption { "Elo with 95% intervals" }
            div.ratings {
                @for (rank, standing) in (1..).zip(standings) {
                    div.engine {
                        span.rank { (rank) }
                        (games.with("engine", &standing.engine).link(&standing.engine))
                    }
                    (error_bar(standing.elo, &axis))
                    div.figure { (numbers::elo_with_interval(standing.elo)) }
                }
                div.track.scale {
                    @for tick in &axis.ticks {
                        div.x-tick style=(axis.offset("left", tick.value)) { span { (tick.label) } }
                    }
                }
            }
        }
    }
}

fn error_bar(elo: Estimate, axis: &Axis) -> Markup {
    let left = elo.low.map_or(0.0, |low| axis.percent(low));
    let right = elo.high.map_or(0.0, |high| 100.0 - axis.percent(high));
    html! {
        div.track {
            @for tick in &axis.ticks {
                div.x-tick style=(axis.offset("left", tick.value)) {}
            }
            @if elo.low.is_some() || elo.high.is_some() {
                @let style = format!("left:{left}%;right:{right:.2}%");
                div.interval.unbounded[elo.value.is_none()] style=(style) {}
            }
            @if let Some(value) = elo.value {
                div.dot style=(axis.offset("left", value)) {}
            }
        }
    }
}

/// One engine's games against another.
#[derive(Clone, Copy)]
struct HeadToHead {
    percent: f64,
    games: u64,
}

/// Each of `standings` against each, by rank.
fn head_to_head(variant: &VariantTables, standings: &[Standing]) -> Vec<Vec<Option<HeadToHead>>> {
    let ranks: HashMap<&str, usize> =
        standings.iter().map(|standing| standing.engine.as_str()).zip(0..).collect();
    let mut cells = vec![vec![None; standings.len()]; standings.len()];
    for pairing in &variant.pairings {
        if let Some(&first) = ranks.get(pairing.first.as_str())
            && let Some(&second) = ranks.get(pairing.second.as_str())
        {
            let percent = whole_percent(pairing.results.share());
            let games = pairing.results.games();
            cells[first][second] = Some(HeadToHead { percent, games });
            cells[second][first] = Some(HeadToHead { percent: 100.0 - percent, games });
        }
    }
    cells
}

pub(super) fn cross_table(variant: &VariantTables, games: &GameList) -> Option<Markup> {
    let standings = best(variant, MAX_CROSS_TABLE_ENGINES);
    if standings.len() <= 2 {
        return None;
    }
    let cells = head_to_head(variant, standings);
    let table = html! {
        table.cross.dense[standings.len() > MAX_ROOMY_ENGINES] {
            thead {
                tr {
                    td.name {}
                    @for (rank, standing) in (1..).zip(standings) {
                        th scope="col" title=(standing.engine) { (rank) }
                    }
                }
            }
            tbody {
                @for (index, standing) in standings.iter().enumerate() {
                    tr {
                        th.name scope="row" { span.rank { (index + 1) } (standing.engine) }
                        @let own = games.with("engine", &standing.engine);
                        @for (&cell, opponent) in cells[index].iter().zip(standings) {
                            (cross_table_cell(cell, &own.with("against", &opponent.engine)))
                        }
                    }
                }
            }
        }
    };
    Some(html! {
        figure {
            figcaption {
                "Score of each row against each column, in percent"
                @if standings.len() < variant.standings.len() {
                    " (the best " (standings.len()) " engines)"
                }
            }
            div.scroll { (table) }
        }
    })
}

fn cross_table_cell(cell: Option<HeadToHead>, list: &GameList) -> Markup {
    let Some(HeadToHead { percent, games }) = cell else {
        return html! { td { "·" } };
    };
    let class = if percent < 50.0 { "behind" } else { "ahead" };
    let style = format!("--heat:{:.2}", (percent - 50.0).abs() / 50.0);
    let title = numbers::count_of(games, "game");
    html! {
        td class=(class) style=(style) title=(title) { (list.link(percent)) }
    }
}

/// Never rounded to all or nothing unless it is.
fn whole_percent(share: f64) -> f64 {
    let percent = (100.0 * share).round_ties_even();
    if share > 0.0 && share < 1.0 { percent.clamp(1.0, 99.0) } else { percent }
}

/// A point for each engine, in groups that are known by a number.
struct Scatter<'a> {
    groups: BTreeMap<u32, Vec<Point>>,
    /// The same points by engine, if the variant has so few that a legend can name each.
    engines: Option<Vec<(&'a str, Point)>>,
}

impl<'a> Scatter<'a> {
    fn new(variant: &VariantTables) -> Self {
        let are_few = variant.standings.len() <= palette::COLOURS;
        Self { groups: BTreeMap::new(), engines: are_few.then(Vec::new) }
    }

    fn add(&mut self, group: u32, standing: &'a Standing, x: f64, y: Estimate) {
        if y.value.is_some() {
            let elo = numbers::elo_with_interval(standing.elo);
            let point = Point { x, y, title: format!("{}: Elo {elo}", standing.engine) };
            self.engines.iter_mut().for_each(|all| all.push((&standing.engine, point.clone())));
            self.groups.entry(group).or_default().push(point);
        }
    }

    /// Each of a few engines is a series, and their groups are only lines. Of many, each group is one.
    fn into_series(self, shape: Shape, label: impl Fn(u32) -> String) -> Vec<Series> {
        let mut series = Vec::new();
        for (number, mut points) in self.groups {
            points.sort_by(|a, b| a.x.total_cmp(&b.x));
            if self.engines.is_none() {
                series.push(Series { label: label(number), shape, points });
            } else if shape == Shape::JoinedMarkers && points.len() > 1 {
                series.push(Series { label: label(number), shape: Shape::Line, points });
            }
        }
        for (engine, point) in self.engines.into_iter().flatten() {
            series.push(Series {
                label: engine.to_owned(),
                shape: Shape::Markers,
                points: vec![point],
            });
        }
        series
    }
}

/// What a scatter plot says besides its data.
struct ScatterLayout<'a> {
    caption: &'a str,
    x_title: &'a str,
    x_transform: Transform,
    x_label: fn(f64) -> String,
    y_title: &'static str,
}

impl ScatterLayout<'_> {
    /// The plot of `series`, if they spread along the x axis.
    fn plot(&self, series: Vec<Series>) -> Option<Plot> {
        let points = series.iter().flat_map(|series| &series.points);
        let ticks = points.map(|point| Tick::new(point.x, (self.x_label)(point.x))).collect();
        let x = Axis::with_ticks(self.x_title, self.x_transform, ticks);
        if x.ticks.len() < 2 {
            return None;
        }
        let caption = self.caption.to_owned();
        Some(Plot { caption, x, y_title: self.y_title, series, reference_lines: Vec::new() })
    }
}

fn count_label(value: f64) -> String {
    numbers::count(value as u64)
}

pub(super) fn elo_by_particles(variant: &VariantTables) -> Option<Plot> {
    let mut scatter = Scatter::new(variant);
    for standing in best(variant, MAX_ROWS) {
        if let Some((particles, fee)) = standing.grid_place {
            scatter.add(fee, standing, particles.into(), standing.elo);
        }
    }
    let layout = ScatterLayout {
        caption: "Strength against particles",
        x_title: "Particles (logarithmic)",
        x_transform: f64::ln,
        x_label: count_label,
        y_title: "Elo",
    };
    layout.plot(scatter.into_series(Shape::JoinedMarkers, |fee| format!("fee {fee}")))
}

/// A chart for each option that has numbers for values, with a line for each setting of the others.
pub(super) fn elo_by_options(variant: &VariantTables) -> Vec<Plot> {
    const MAX_CHARTS: usize = 8;
    /// Values that are further apart than this factor get a logarithmic axis.
    const WIDE_RANGE: f64 = 10.0;

    let options = grids::varied_options(variant);
    let members = grids::by_options(variant, &options);
    let chart = |option: &&str| {
        let mut labels: Vec<String> = Vec::new();
        let mut scatter = Scatter::new(variant);
        let mut range = [f64::MAX, f64::MIN];
        for standing in members.iter().take(MAX_ROWS) {
            let value = grids::option_value(standing, option).and_then(|text| text.parse().ok());
            let Some(value) = value.filter(|value: &f64| value.is_finite()) else { continue };
            let others = standing.varied_options.iter().filter(|(name, _)| name != option);
            let label: Vec<_> = others.map(|(name, value)| format!("{name} {value}")).collect();
            let label = label.join(", ");
            let series = labels.iter().position(|known| *known == label).unwrap_or_else(|| {
                labels.push(label);
                labels.len() - 1
            });
            scatter.add(series as u32, standing, value, standing.elo);
            range = [range[0].min(value), range[1].max(value)];
        }
        let is_logarithmic = range[0] > 0.0 && range[1] > WIDE_RANGE * range[0];
        let layout = ScatterLayout {
            caption: &format!("Strength against {option}"),
            x_title: &format!("{option}{}", if is_logarithmic { " (logarithmic)" } else { "" }),
            x_transform: if is_logarithmic { f64::ln } else { |value| value },
            x_label: |value| value.to_string(),
            y_title: "Elo",
        };
        layout.plot(scatter.into_series(Shape::JoinedMarkers, |at| labels[at as usize].clone()))
    };
    options.iter().filter_map(chart).take(MAX_CHARTS).collect()
}

pub(super) fn illegal_by_fee(variant: &VariantTables) -> Option<Plot> {
    let mut scatter = Scatter::new(variant);
    for standing in best(variant, MAX_ROWS) {
        if let Some((particles, fee)) = standing.grid_place
            && let Some(rate) = standing.illegal_per_move
        {
            scatter.add(particles, standing, fee.into(), exact(rate));
        }
    }
    let layout = ScatterLayout {
        caption: "Illegal attempts against the probe fee",
        x_title: "Probe fee in centipawns (square root)",
        x_transform: f64::sqrt,
        x_label: count_label,
        y_title: "Illegal attempts a move",
    };
    let label = |particles: u32| numbers::count_of(particles.into(), "particle");
    layout.plot(scatter.into_series(Shape::JoinedMarkers, label))
}

pub(super) fn elo_by_cost(variant: &VariantTables) -> Option<Plot> {
    const OTHER_ENGINES: u32 = u32::MAX;
    // A logarithmic axis has no place for zero.
    const MIN_SECONDS: f64 = 1e-8;

    let standings = best(variant, MAX_ROWS);
    let is_cpu = standings.iter().all(|each| each.times.cost() == each.times.mean_cpu());
    let mut scatter = Scatter::new(variant);
    for standing in standings {
        let times = standing.times;
        let Some(mean_turn) = (if is_cpu { times.mean_cpu() } else { times.mean() }) else {
            continue;
        };
        let series = standing.grid_place.map_or(OTHER_ENGINES, |(_, fee)| fee);
        scatter.add(series, standing, mean_turn.as_secs_f64().max(MIN_SECONDS), standing.elo);
    }
    let label = |series: u32| match series {
        OTHER_ENGINES => "other engines".to_owned(),
        fee => format!("fee {fee}"),
    };
    let layout = ScatterLayout {
        caption: "Strength against cost",
        x_title: if is_cpu {
            "CPU time a turn (logarithmic)"
        } else {
            "Mean time a turn (logarithmic)"
        },
        x_transform: f64::ln,
        x_label: |seconds| numbers::time(Duration::from_secs_f64(seconds)),
        y_title: "Elo",
    };
    layout.plot(scatter.into_series(Shape::Markers, label))
}

pub(super) fn endings(variant: &VariantTables, list: &GameList) -> Markup {
    html! {
        figure {
            figcaption { "How the games ended" }
            div.bars {
                @for &(ending, games) in &variant.endings {
                    @let share = games as f64 / variant.games as f64;
                    div { (list.with("ending", ending.word()).link(describe_ending(ending))) }
                    div.track { div.bar style=(format!("width:{:.2}%", 100.0 * share)) {} }
                    div.figure { (numbers::count(games)) " (" (numbers::percent(share)) ")" }
                }
            }
        }
    }
}
