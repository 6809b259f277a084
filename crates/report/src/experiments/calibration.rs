//! A calibration: how it goes, the levels that it found, and their file.

use kriegbench_tournament::experiments::calibration::LEVELS_HEADER;
use kriegbench_tournament::{CalibratedLevel, Calibration, Caveat, LevelStatus, Run};
use maud::{Markup, html};
use serde::Serialize;

use super::{DerivedFile, Experiment};
use crate::document::{Block, Table};
use crate::html::MAX_ROWS;
use crate::html::plot::{Axis, Plot, Point, Series, Shape, Tick};
use crate::json::{self, round_elo};
use crate::numbers::{count, count_of, elo_with_interval};

/// One line with the best values so far.
pub fn progress(calibration: &Calibration) -> String {
    let mut parts = Vec::new();
    for level in &calibration.levels {
        let name = &level.entrant.name;
        parts.push(match level.confirmed.margin().or(level.fitted.margin()) {
            Some(margin) => format!("{name} {} (±{margin:.0} Elo)", level.value),
            None => format!("{name} {}", level.value),
        });
    }
    parts.join(", ")
}

impl Experiment for Calibration {
    fn blocks(&self, _run: Option<&Run>) -> Vec<Block<'_>> {
        let mut blocks = vec![Block::Table(levels_table(self))];
        blocks.extend(self.summary().into_iter().map(Block::Paragraph));
        blocks
    }

    fn json(&self, _run: Option<&Run>) -> serde_json::Value {
        json::to_value(&CalibrationJson {
            levels: self.levels.iter().map(|level| LevelJson::new(self, level)).collect(),
            pairs: self.pairs,
            precision: self.precision,
        })
    }

    fn summary(&self) -> Vec<String> {
        let with_status = |status| self.levels.iter().filter(move |level| level.status == status);
        let mut paragraphs = vec![format!(
            "{} of {} confirmed to {} Elo, in {} of a budget of {}. Elo is relative to {}.",
            with_status(LevelStatus::Confirmed).count(),
            count_of(self.levels.len() as u64, "level"),
            self.precision,
            count_of(self.pairs, "pair"),
            count(self.budget),
            self.anchor
        )];
        for level in with_status(LevelStatus::OutOfReach) {
            paragraphs.push(format!(
                "The target of {}, {:+} Elo, is out of reach: the nearest is {} at {}. \
                 Widen the range, or vary another setting.",
                level.entrant.name,
                level.target,
                setting(self, level),
                elo_with_interval(level.fitted)
            ));
        }
        if with_status(LevelStatus::Undecided).next().is_some() {
            let advice = "For the undecided levels, run the same command with a higher --pairs.";
            paragraphs.push(advice.to_owned());
        }
        paragraphs
    }

    fn html(&self, _run: Option<&Run>) -> Markup {
        html! {
            (levels_table(self).to_html(MAX_ROWS))
            div.charts {
                @for index in 0..self.curves.len() {
                    (curve_chart(self, index))
                }
            }
        }
    }

    fn derived_files(&self, _run: &Run, _caveats: &[Caveat]) -> Vec<DerivedFile> {
        vec![DerivedFile { name: "levels.toml", contents: levels_file(self) }]
    }

    fn shows_standings(&self) -> bool {
        false
    }
}

fn status(level: &CalibratedLevel) -> &'static str {
    match level.status {
        LevelStatus::Confirmed => "confirmed",
        LevelStatus::OutOfReach => "out of reach",
        _ => "undecided",
    }
}

fn setting(calibration: &Calibration, level: &CalibratedLevel) -> String {
    format!("{}={}", calibration.curves[level.curve].setting, level.value)
}

fn levels_table(calibration: &Calibration) -> Table<'_> {
    let names = ["Level", "Setting", "Status"];
    let numbers = ["Target", "Elo by the curve", "Elo on fresh seeds"];
    Table::new(&names, &numbers, &calibration.levels, |level, row| {
        row.push(&level.entrant.name);
        row.push(&setting(calibration, level));
        row.push(status(level));
        row.push(&format!("{:+}", level.target));
        row.push(&elo_with_interval(level.fitted));
        row.push(&elo_with_interval(level.confirmed));
    })
}

/// A level that is out of reach is left out, so that nobody ships it unawares.
fn levels_file(calibration: &Calibration) -> String {
    let mut text = format!(
        "{LEVELS_HEADER}, for a config's `include`. Elo is relative to {}.\n",
        calibration.anchor
    );
    for level in &calibration.levels {
        let elo = if level.confirmed.value.is_some() {
            format!("measured {}", elo_with_interval(level.confirmed))
        } else {
            format!("by the curve {}", elo_with_interval(level.fitted))
        };
        let name = &level.entrant.name;
        text += &format!("\n# {name}: {}. Target {:+}, {elo}.\n", status(level), level.target);
        if level.status != LevelStatus::OutOfReach {
            text += &level.entrant.to_toml();
        }
    }
    text
}

/// One fitted curve, with the levels that lie on it.
fn curve_chart(calibration: &Calibration, index: usize) -> Markup {
    let curve = &calibration.curves[index];
    let mut fitted = Vec::new();
    let mut ticks = Vec::new();
    for &(value, x, elo) in &curve.points {
        fitted.push(Point::untitled(x, elo));
        ticks.push(Tick::new(x, value.to_string()));
    }
    let mut confirmed = Vec::new();
    let mut targets = Vec::new();
    for level in calibration.levels.iter().filter(|level| level.curve == index) {
        let title = format!("{}: {}", level.entrant.name, setting(calibration, level));
        confirmed.push(Point { x: level.place, y: level.confirmed, title });
        targets.push(Tick::new(level.target, &level.entrant.name));
    }
    let mut caption = format!("Strength against {} ", curve.setting);
    if !curve.fixed.is_empty() {
        caption += &format!("with {}", curve.fixed);
    }
    let fitted = Series {
        label: "fitted, with its 95% band".to_owned(),
        shape: Shape::Curve,
        points: fitted,
    };
    let confirmed = Series {
        label: "measured on fresh seeds".to_owned(),
        shape: Shape::Markers,
        points: confirmed,
    };
    let plot = Plot {
        caption,
        x: Axis::with_ticks(&curve.setting, |x| x, ticks),
        y_title: "Elo",
        series: vec![fitted, confirmed],
        reference_lines: targets,
    };
    plot.render()
}

#[derive(Serialize)]
struct CalibrationJson<'a> {
    levels: Vec<LevelJson<'a>>,
    pairs: u64,
    precision: f64,
}

#[derive(Serialize)]
struct LevelJson<'a> {
    name: &'a str,
    status: String,
    target: f64,
    setting: &'a str,
    value: f64,
    spec: String,
    elo: Option<f64>,
    elo_low: Option<f64>,
    elo_high: Option<f64>,
    fitted_elo: Option<f64>,
    fitted_elo_low: Option<f64>,
    fitted_elo_high: Option<f64>,
}

impl<'a> LevelJson<'a> {
    fn new(calibration: &'a Calibration, level: &'a CalibratedLevel) -> Self {
        Self {
            name: &level.entrant.name,
            status: status(level).replace(' ', "_"),
            target: level.target,
            setting: &calibration.curves[level.curve].setting,
            value: level.value,
            spec: level.entrant.spec(),
            elo: level.confirmed.value.map(round_elo),
            elo_low: level.confirmed.low.map(round_elo),
            elo_high: level.confirmed.high.map(round_elo),
            fitted_elo: level.fitted.value.map(round_elo),
            fitted_elo_low: level.fitted.low.map(round_elo),
            fitted_elo_high: level.fitted.high.map(round_elo),
        }
    }
}
