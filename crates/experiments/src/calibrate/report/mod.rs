//! A calibration: how it goes, the levels that it found, and their file.

mod audits;
mod json;

use kriegbench_report::document::{Block, Table};
use kriegbench_report::game::shell_quote;
use kriegbench_report::html::plot::{Plot, Point, Series, Shape, Tick};
use kriegbench_report::json::round;
use kriegbench_report::messages::MORE_VARIETY;
use kriegbench_report::numbers::{count, count_of, elo_with_interval, roughly};
use kriegbench_report::{Alias, DerivedFile, GameList, NextStep, Section};
use kriegbench_stats::Estimate;
use kriegbench_tournament::Run;
use kriegbench_tournament::analysis::Warning;
use kriegbench_tournament::analysis::filter::Seat;
use kriegbench_tournament::config::{self, LEVELS_HEADER};
use kriegbench_tournament::rounds::stages::StopReason;
use maud::{Markup, html};

use crate::calibrate::result::{CalibratedLevel, Calibration, LevelStatus};
use crate::calibrate::spec::CalibrationSpec;
use crate::curve::{axis, series};

pub(super) const FILE: &str = "levels.toml";

/// A folder resumes only with the config that it was made from.
const IN_A_NEW_FOLDER: &str = "and calibrate into a new folder with --out";

/// What it is to find, if that still takes any `games`.
pub(super) fn forecast(spec: &CalibrationSpec, games: u64) -> Option<String> {
    let levels = count_of(spec.targets.len() as u64, "level");
    let about = count_of(roughly(games), "game");
    let mut text =
        format!("Calibrating {levels} to {} Elo should take about {about}.", spec.precision);
    for parameter in spec.families.iter().map(|family| &family.parameter) {
        let ([low, high], key) = (parameter.range, &parameter.key);
        let steps = if parameter.is_whole { ", in whole numbers" } else { "" };
        let sentence = format!(" It varies {key} from {low} to {high}{steps}.");
        if !text.contains(&sentence) {
            text += &sentence;
        }
    }
    (games > 0).then_some(text)
}

/// One line with the best values so far.
pub(super) fn progress(calibration: &Calibration) -> String {
    let mut parts = Vec::new();
    for level in &calibration.levels {
        let name = &level.engine.name;
        parts.push(match level.confirmed.margin().or(level.fitted.margin()) {
            Some(margin) => format!("{name} set to {} (±{margin:.0} Elo)", level.value),
            None => format!("{name} set to {}", level.value),
        });
    }
    parts.join(", ")
}

impl Section for Calibration {
    fn blocks(&self, _run: &Run) -> Vec<Block<'_>> {
        let mut blocks = vec![Block::Table(levels_table(self))];
        blocks.extend(audits::table(self).map(Block::Table));
        blocks.extend(self.summary().into_iter().map(Block::Paragraph));
        blocks
    }

    fn json(&self, _run: &Run) -> serde_json::Value {
        json::of(self, advice(self))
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
        paragraphs.extend(order(self));
        paragraphs.extend(audits::order(self));
        paragraphs.extend(advice(self));
        paragraphs
    }

    fn html(&self, _run: &Run) -> Markup {
        html! {
            (levels_table(self).to_html())
            @if let Some(table) = audits::table(self) {
                h2 { "Against prepared lines" }
                (table.to_html())
            }
            div.charts {
                @for index in 0..self.curves.len() {
                    (curve_chart(self, index))
                }
            }
        }
    }

    fn next_steps(&self, run: &Run) -> Vec<NextStep> {
        let is_confirmed = |level: &&CalibratedLevel| level.status == LevelStatus::Confirmed;
        let Some(level) = self.levels.iter().find(is_confirmed) else { return Vec::new() };
        let file = run.folder.join(FILE);
        let (name, variant) = (shell_quote(&level.engine.name), run.config().variants[0]);
        let flags = format!("--variant {variant} --seed 1 --white human --black {name}");
        vec![
            NextStep::include("the levels", &file),
            NextStep::new("check them after a change", "kriegbench guard CONFIG"),
            NextStep::command("play one yourself", "play --config", &file, &flags),
        ]
    }

    fn aliases(&self) -> Vec<Alias> {
        let mut levels: Vec<&CalibratedLevel> = self.levels.iter().collect();
        levels.sort_by_key(|level| level.same_as.is_some());
        let alias = |level: &CalibratedLevel| {
            let seat = Seat { engine: level.stored?, side: None };
            Some(Alias { name: level.engine.name.clone(), seat })
        };
        levels.into_iter().filter_map(alias).collect()
    }

    fn derived_files(&self, run: &Run, warnings: &[Warning]) -> Vec<DerivedFile> {
        vec![DerivedFile { name: FILE, contents: levels_file(self, run, warnings) }]
    }
}

/// Whether the fresh games put the levels in the order of their targets.
fn order(calibration: &Calibration) -> Option<String> {
    if calibration.steps.is_empty() {
        return None;
    }
    let engine = |level: usize| calibration.levels[level].same_as.unwrap_or(level);
    let mut doubts = Vec::new();
    for step in calibration.steps.iter().filter(|step| !step.is_shown()) {
        let higher = &calibration.levels[step.higher].engine.name;
        let lower = &calibration.levels[step.lower].engine.name;
        let lead = elo_with_interval(step.lead);
        doubts.push(if engine(step.higher) == engine(step.lower) {
            format!("{higher} and {lower} are one engine")
        } else if step.lead.value.is_none() {
            format!("{higher} and {lower} have not both played on fresh seeds")
        } else if step.is_reversed() {
            format!("{higher} is weaker than {lower}, at {lead}")
        } else {
            format!("{higher} over {lower} is {lead}")
        });
    }
    Some(if doubts.is_empty() {
        "The order of the levels is shown: each is stronger than the one below it.".to_owned()
    } else {
        format!("The order of the levels is not shown: {}.", doubts.join("; "))
    })
}

/// What is amiss with the levels that are not confirmed, and what would help.
fn advice(calibration: &Calibration) -> Vec<String> {
    let levels = &calibration.levels;
    let mut paragraphs = Vec::new();
    for (index, level) in levels.iter().enumerate() {
        if level.status == LevelStatus::OutOfReach {
            paragraphs.push(out_of_reach(calibration, level));
        }
        let same = |other: &&CalibratedLevel| other.same_as == Some(index);
        let others: Vec<&str> =
            levels.iter().filter(same).map(|other| other.engine.name.as_str()).collect();
        if !others.is_empty() {
            paragraphs.push(format!(
                "{} and {} are one engine, {}.",
                others.join(", "),
                level.engine.name,
                setting(calibration, level)
            ));
        }
    }
    let has = |status| levels.iter().any(|level| level.status == status);
    if has(LevelStatus::Duplicate) && !has(LevelStatus::Undecided) {
        paragraphs.push(format!(
            "For distinct levels, space them further apart or vary a setting with finer steps, \
             such as blunder_rate, {IN_A_NEW_FOLDER}."
        ));
    }
    if has(LevelStatus::Undecided) {
        paragraphs.push(undecided(calibration));
    }
    paragraphs
}

fn out_of_reach(calibration: &Calibration, level: &CalibratedLevel) -> String {
    let remedy = if level.is_within_range {
        "The next value is past the target, so vary a setting with finer steps, such as blunder_rate"
    } else {
        "Widen the range if the setting goes further, or vary another setting"
    };
    format!(
        "The target of {}, {:+} Elo, is out of reach: the nearest is {} at {}. \
         {remedy}, {IN_A_NEW_FOLDER}.",
        level.engine.name,
        level.target,
        setting(calibration, level),
        rating(level.fitted)
    )
}

fn undecided(calibration: &Calibration) -> String {
    match calibration.stop_reason {
        StopReason::Unfinished | StopReason::Time => {
            "The calibration is unfinished. The same command resumes it.".to_owned()
        }
        StopReason::Repeats => format!(
            "Levels are undecided because the engines repeat their games: {} of {} were earlier \
             pairs again. {MORE_VARIETY}, {IN_A_NEW_FOLDER}.",
            count(calibration.repeated_pairs),
            count_of(calibration.pairs, "pair")
        ),
        // With twice the pairs that it needs, enough of the budget is left for any step of the method.
        StopReason::Budget | StopReason::Done => format!(
            "The undecided levels should take about {} more. Run the same command with a higher \
             --pairs: {} or more.",
            count_of(roughly(calibration.pairs_to_go), "pair"),
            roughly(2 * calibration.budget.max(calibration.pairs + calibration.pairs_to_go))
        ),
    }
}

/// A level that is the anchor has no interval.
fn rating(elo: Estimate) -> String {
    let is_exact = elo.margin() == Some(0.0);
    elo_with_interval(if is_exact { Estimate { low: None, high: None, ..elo } } else { elo })
}

fn setting(calibration: &Calibration, level: &CalibratedLevel) -> String {
    let mut text = format!("{}={}", calibration.curves[level.curve].setting, level.value);
    for (key, value) in &level.along {
        text += &format!(" {key}={value}");
    }
    text
}

fn levels_table(calibration: &Calibration) -> Table<'_> {
    Table::of(&calibration.levels)
        .name("Level", |level| &level.engine.name)
        .html(|level| {
            let games = level.stored.map(|_| GameList::all().with("engine", &level.engine.name));
            games.unwrap_or_default().link(&level.engine.name)
        })
        .name("Setting", |level| setting(calibration, level))
        .name("Status", |level| level.status.words())
        .number("Target", |level| format!("{:+}", level.target))
        .number("Elo by the curve", |level| rating(level.fitted))
        .number("Elo on fresh seeds", |level| rating(level.confirmed))
        .build()
}

/// A level that is out of reach is left out, so that nobody ships it unawares.
fn levels_file(calibration: &Calibration, run: &Run, warnings: &[Warning]) -> String {
    let mut text = format!(
        "{LEVELS_HEADER}, for a config's `include`. Elo is relative to {}.\n",
        calibration.anchor
    );
    text += &DerivedFile::toml_comments(
        order(calibration).into_iter().chain(advice(calibration)),
        warnings,
    );
    for level in &calibration.levels {
        let elo = if level.confirmed.value.is_some() {
            format!("measured {}", rating(level.confirmed))
        } else {
            format!("by the curve {}", rating(level.fitted))
        };
        let name = &level.engine.name;
        text +=
            &format!("\n# {name}: {}. Target {:+}, {elo}.\n", level.status.words(), level.target);
        if level.status != LevelStatus::OutOfReach {
            text += &config::text::of_engine(&config::paths::with_relative_paths(
                &level.engine,
                Some(&run.folder),
            ));
            text += &rating_line(calibration, level, run);
        }
    }
    text
}

/// The level's rating as data, for `guard`. Only one from fresh seeds will do.
fn rating_line(calibration: &Calibration, level: &CalibratedLevel, run: &Run) -> String {
    let Some((elo, margin)) = level.confirmed.value.zip(level.confirmed.margin()) else {
        return String::new();
    };
    let [elo, margin] = [elo, margin].map(|figure| round(figure, 1));
    let anchor = serde_json::json!(calibration.anchor);
    let variant = run.config().conditions[0].variant;
    format!(
        "rating = {{ elo = {elo}, margin = {margin}, anchor = {anchor}, variant = \"{variant}\" }}\n"
    )
}

/// One fitted curve, with the levels that lie on it.
fn curve_chart(calibration: &Calibration, index: usize) -> Markup {
    let curve = &calibration.curves[index];
    let mut confirmed = Vec::new();
    let mut targets = Vec::new();
    for level in calibration.levels.iter().filter(|level| level.curve == index) {
        let title = format!("{}: {}", level.engine.name, setting(calibration, level));
        confirmed.push(Point { x: level.place, y: level.confirmed, title });
        targets.push(Tick::new(level.target, &level.engine.name));
    }
    let mut caption = format!("Strength against {}", curve.setting);
    if !curve.fixed.is_empty() {
        caption += &format!(" with {}", curve.fixed);
    }
    let confirmed = Series {
        label: "measured on fresh seeds".to_owned(),
        shape: Shape::Markers,
        points: confirmed,
    };
    let plot = Plot {
        caption,
        x: axis(&curve.setting, &curve.points),
        y_title: "Elo",
        series: vec![series(&curve.points), confirmed],
        reference_lines: targets,
    };
    plot.render()
}
