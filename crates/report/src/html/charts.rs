//! The charts of a report. Each is `None` where the run has no data for it.

use std::collections::BTreeMap;
use std::time::Duration;

use kriegbench_stats::Estimate;
use kriegbench_tournament::{Calibration, Gate, Standing, VariantTables};
use maud::{Markup, html};

use super::plot::{Axis, Plot, Point, Series, Shape};
use crate::{calibration, figures};

/// The most engines in the ratings, and in the cross table and the plots.
pub(super) const MAX_RATED: usize = 200;
const MAX_CROSSED: usize = 40;
/// The most engines that each get an entry in a legend.
const MAX_NAMED: usize = 8;

fn exactly(value: f64) -> Estimate {
    Estimate { value: Some(value), low: None, high: None }
}

pub(super) fn ratings(variant: &VariantTables) -> Markup {
    let rows = &variant.standings[..variant.standings.len().min(MAX_RATED)];
    let axis = Axis::linear(
        "",
        rows.iter().flat_map(|row| [row.elo.low, row.elo.value, row.elo.high]).flatten(),
    );
    html! {
        figure {
            figcaption { "Elo with 95% intervals" }
            div.ratings {
                @for (rank, row) in (1..).zip(rows) {
                    @let Estimate { value, low, high } = row.elo;
                    div.engine { span.rank { (rank) } (row.engine) }
                    div.track {
                        @for (tick, _) in &axis.ticks { div.x-tick style={ "left:" (axis.percent(*tick)) "%" } {} }
                        @if low.is_some() || high.is_some() {
                            div.interval.unbounded[value.is_none()] style=(format!("left:{}%;right:{:.2}%", low.map_or(0.0, |low| axis.percent(low)), high.map_or(0.0, |high| 100.0 - axis.percent(high)))) {}
                        }
                        @if let Some(value) = value { div.dot style={ "left:" (axis.percent(value)) "%" } {} }
                    }
                    div.figure { (figures::elo_inline(row.elo)) }
                }
                div.track.scale { @for (tick, label) in &axis.ticks { div.x-tick style={ "left:" (axis.percent(*tick)) "%" } { span { (label) } } } }
            }
        }
    }
}

pub(super) fn cross_table(variant: &VariantTables) -> Option<Markup> {
    let rows = &variant.standings[..variant.standings.len().min(MAX_CROSSED)];
    let mut shares = BTreeMap::new();
    for pairing in &variant.pairings {
        let (share, games) = (pairing.results.share(), pairing.results.games());
        shares.extend([
            ((&pairing.first, &pairing.second), (share, games)),
            ((&pairing.second, &pairing.first), (1.0 - share, games)),
        ]);
    }
    (rows.len() > 2).then(|| html! {
        figure {
            figcaption {
                "Score of each row against each column, in percent"
                @if rows.len() < variant.standings.len() { " (the best " (rows.len()) " engines)" }
            }
            div.scroll { table.cross.dense[rows.len() > 12] {
                thead { tr { td.name {} @for (rank, row) in (1..).zip(rows) { th scope="col" title=(row.engine) { (rank) } } } }
                tbody { @for (rank, row) in (1..).zip(rows) { tr {
                    th.name scope="row" { span.rank { (rank) } (row.engine) }
                    @for other in rows { @match shares.get(&(&row.engine, &other.engine)) {
                        Some(&(share, games)) => {
                            td class=(if share < 0.5 { "behind" } else { "ahead" }) style=(format!("--heat:{:.2}", 2.0 * (share - 0.5).abs())) title=(figures::count_of(games, "game")) { (whole_percent(share)) }
                        },
                        None => td { "·" },
                    } }
                } } }
            } }
        }
    })
}

/// Never rounded to all or nothing unless it is.
fn whole_percent(share: f64) -> f64 {
    let percent = (100.0 * share).round();
    if share > 0.0 && share < 1.0 { percent.clamp(1.0, 99.0) } else { percent }
}

/// A series for each group, with a point for each engine to which `place` gives a group, x and y.
fn grouped(
    variant: &VariantTables,
    label: impl Fn(u32) -> String,
    place: impl Fn(&Standing) -> Option<(u32, f64, Estimate)>,
) -> Vec<Series> {
    let mut groups = BTreeMap::<u32, Vec<Point>>::new();
    for row in variant.standings.iter().take(MAX_RATED) {
        if let Some((group, x, y)) = place(row).filter(|place| place.2.value.is_some()) {
            groups.entry(group).or_default().push(Point {
                x,
                y,
                title: format!("{}: Elo {}", row.engine, figures::elo_inline(row.elo)),
            });
        }
    }
    let series = |(group, mut points): (u32, Vec<Point>)| {
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        Series { label: label(group), shape: Shape::JoinedMarks, points }
    };
    groups.into_iter().map(series).collect()
}

/// An axis's title, the scale on which it is even, and the text of a value.
type Scale = (&'static str, fn(f64) -> f64, fn(f64) -> String);

/// The plot of `series`, if they spread along the axis.
fn spread(
    caption: &str,
    (title, stretch, label): Scale,
    y_title: &'static str,
    series: Vec<Series>,
) -> Option<Markup> {
    let ticks =
        series.iter().flat_map(|series| &series.points).map(|point| (point.x, label(point.x)));
    let x = Axis::labelled(title, stretch, ticks.collect());
    (x.ticks.len() > 1).then(|| {
        Plot { caption: caption.to_owned(), x, y_title, series, rules: Vec::new() }.render()
    })
}

fn whole(value: f64) -> String {
    figures::count(value as u64)
}

pub(super) fn elo_by_particles(variant: &VariantTables) -> Option<Markup> {
    let series = grouped(
        variant,
        |fee| format!("fee {fee}"),
        |row| row.grid_place.map(|(particles, fee)| (fee, particles.into(), row.elo)),
    );
    spread("Strength against particles", ("Particles (logarithmic)", f64::ln, whole), "Elo", series)
}

pub(super) fn illegal_by_fee(variant: &VariantTables) -> Option<Markup> {
    let place = |row: &Standing| {
        row.grid_place
            .zip(row.illegal_per_move)
            .map(|((particles, fee), rate)| (particles, fee.into(), exactly(rate)))
    };
    let series =
        grouped(variant, |particles| figures::count_of(particles.into(), "particle"), place);
    spread(
        "Illegal attempts against the probe fee",
        ("Probe fee in centipawns (square root)", f64::sqrt, whole),
        "Illegal attempts a move",
        series,
    )
}

pub(super) fn elo_by_cost(variant: &VariantTables) -> Option<Markup> {
    let rows = &variant.standings;
    let group = |row: &Standing| match row.grid_place {
        _ if rows.len() <= MAX_NAMED => {
            rows.iter().position(|other| other.engine == row.engine).unwrap_or(0) as u32
        }
        place => place.map_or(u32::MAX, |place| place.1),
    };
    let label = |group: u32| match group {
        _ if rows.len() <= MAX_NAMED => rows[group as usize].engine.clone(),
        u32::MAX => "other engines".to_owned(),
        fee => format!("fee {fee}"),
    };
    let mut series = grouped(variant, label, |row| {
        Some((group(row), row.times.mean()?.as_secs_f64().max(1e-8), row.elo))
    });
    series.iter_mut().for_each(|series| series.shape = Shape::Marks);
    let time = |seconds| figures::time(Duration::from_secs_f64(seconds));
    spread(
        "Strength against cost",
        ("Mean time a turn (logarithmic)", f64::ln, time),
        "Elo",
        series,
    )
}

pub(super) fn endings(variant: &VariantTables) -> Markup {
    html! {
        figure {
            figcaption { "How the games ended" }
            div.bars { @for &(ending, games) in &variant.endings {
                @let share = games as f64 / variant.games as f64;
                div { (ending.word()) }
                div.track { div.bar style=(format!("width:{:.2}%", 100.0 * share)) {} }
                div.figure { (figures::count(games)) " (" (figures::percent(share)) ")" }
            } }
        }
    }
}

pub(super) fn llr_path(gate: &Gate) -> Markup {
    let points = gate.path.iter().map(|&(pairs, llr)| Point {
        x: pairs as f64,
        y: exactly(llr),
        title: String::new(),
    });
    let [lower, upper] = gate.sprt.bounds();
    Plot {
        caption: "The log-likelihood ratio, pair by pair".to_owned(),
        x: Axis::linear("Pairs", [0.0, gate.pairs.max(5) as f64].into_iter()),
        y_title: "LLR",
        series: vec![Series {
            label: String::new(),
            shape: Shape::Curve,
            points: points.collect(),
        }],
        rules: vec![(lower, "fail".to_owned()), (upper, "pass".to_owned())],
    }
    .render()
}

pub(super) fn fitted_curves(calibration: &Calibration) -> impl Iterator<Item = Markup> {
    calibration.curves.iter().enumerate().map(|(index, curve)| {
        let levels = || calibration.levels.iter().filter(move |level| level.curve == index);
        let fitted = curve.points.iter().map(|&(_, x, y)| Point { x, y, title: String::new() });
        let confirmed = levels().map(|level| Point {
            x: level.place,
            y: level.confirmed,
            title: format!("{}: {}", level.entrant.name, calibration::setting(calibration, level)),
        });
        let ticks = curve.points.iter().map(|&(value, place, _)| (place, value.to_string()));
        Plot {
            caption: format!(
                "Strength against {} {}",
                curve.setting,
                if curve.fixed.is_empty() {
                    String::new()
                } else {
                    format!("with {}", curve.fixed)
                }
            ),
            x: Axis::labelled(&curve.setting, |place| place, ticks.collect()),
            y_title: "Elo",
            series: vec![
                Series {
                    label: "fitted, with its 95% band".to_owned(),
                    shape: Shape::Curve,
                    points: fitted.collect(),
                },
                Series {
                    label: "measured on fresh seeds".to_owned(),
                    shape: Shape::Marks,
                    points: confirmed.collect(),
                },
            ],
            rules: levels().map(|level| (level.target, level.entrant.name.clone())).collect(),
        }
        .render()
    })
}
