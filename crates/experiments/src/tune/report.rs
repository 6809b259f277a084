//! A tuning: the best settings, how sure they are, and their file.

use kriegbench_report::document::{Block, Table};
use kriegbench_report::html::plot::{Plot, Point, Series, Shape, Tick, exact};
use kriegbench_report::json::{elo_figures, elo_object, milliseconds};
use kriegbench_report::messages::why_repeats;
use kriegbench_report::numbers::{self, count, count_of, elo_with_interval};
use kriegbench_report::{DerivedFile, NextStep, Section};
use kriegbench_stats::tuning::Goal;
use kriegbench_tournament::analysis::Warning;
use kriegbench_tournament::rounds::stages::StopReason;
use kriegbench_tournament::{Run, config};
use maud::{Markup, html};
use serde_json::{Value, json};

use crate::curve::{self, CurvePoint};
use crate::tune::{TunedSetting, Tuning};

pub(super) const FILE: &str = "tuned.toml";

impl Section for Tuning {
    fn blocks(&self, _run: &Run) -> Vec<Block<'_>> {
        let mut blocks = vec![Block::Table(table(self))];
        blocks.extend(self.summary().into_iter().map(Block::Paragraph));
        blocks
    }

    fn json(&self, _run: &Run) -> Value {
        to_json(self)
    }

    fn summary(&self) -> Vec<String> {
        let settings = self.settings.iter().map(|each| format!("{}={}", each.key, each.best));
        let settings = settings.collect::<Vec<_>>().join(" ");
        let mut paragraphs = vec![match self.stop_reason {
            StopReason::Done => format!("{}: {settings}.", aim(self)),
            _ => format!("The best settings so far: {settings}."),
        }];
        paragraphs.extend(confirmation(self));
        paragraphs.extend(advice(self));
        paragraphs
    }

    fn html(&self, _run: &Run) -> Markup {
        html! {
            (table(self).to_html())
            div.charts {
                @for setting in &self.settings {
                    (chart(setting))
                }
            }
        }
    }

    /// Settings that have not been confirmed are left out, so that nobody ships them unawares.
    fn derived_files(&self, run: &Run, warnings: &[Warning]) -> Vec<DerivedFile> {
        let mut contents = "# Written by `kriegbench tune`, for a config's `include`.\n".to_owned();
        contents += &DerivedFile::toml_comments(self.summary(), warnings);
        if has_engine(self) {
            contents += &format!(
                "\n{}",
                config::text::of_engine(&config::paths::with_relative_paths(
                    &self.tuned,
                    Some(&run.folder)
                ))
            );
        }
        vec![DerivedFile { name: FILE, contents }]
    }

    fn next_steps(&self, run: &Run) -> Vec<NextStep> {
        let include = || NextStep::include(&self.tuned.name, &run.folder.join(FILE));
        has_engine(self).then(include).into_iter().collect()
    }
}

fn has_engine(tuning: &Tuning) -> bool {
    tuning.stop_reason == StopReason::Done && !tuning.misses_goal
}

fn aim(tuning: &Tuning) -> String {
    match (tuning.goal, &tuning.anchor) {
        _ if tuning.misses_goal => {
            "No settings were found that meet the goal. The nearest".to_owned()
        }
        (Goal::StrongestWithin(limit), _) => {
            format!("The strongest settings within {limit} ms a turn")
        }
        (Goal::CheapestAbove(elo), Some(anchor)) => {
            format!("The cheapest settings that are {elo} Elo above {anchor}")
        }
        _ => "The strongest settings".to_owned(),
    }
}

/// What the games on fresh seeds say.
fn confirmation(tuning: &Tuning) -> Option<String> {
    if tuning.confirming_pairs == 0 {
        return None;
    }
    let mut text = format!(
        "In {} on fresh seeds, of {} in all, they gain {} Elo over {}",
        count_of(tuning.confirming_pairs, "pair"),
        count(tuning.pairs),
        elo_with_interval(tuning.gain),
        tuning.start
    );
    if let Some(anchor) = tuning.anchor.as_ref().filter(|&name| *name != tuning.start) {
        text += &format!(", and lead {anchor} by {}", elo_with_interval(tuning.above_anchor));
    }
    text.push('.');
    if let [Some(cost), Some(before)] =
        [tuning.cost, tuning.start_cost].map(|cost| cost.map(numbers::time))
    {
        text += &format!(" A turn costs {cost}, against {before}.");
    }
    Some(text)
}

fn advice(tuning: &Tuning) -> Vec<String> {
    match tuning.stop_reason {
        StopReason::Repeats => {
            return vec![why_repeats(tuning.repeated_pairs, tuning.pairs)];
        }
        StopReason::Done | StopReason::Budget => {}
        StopReason::Unfinished | StopReason::Time => {
            return vec!["The tuning is unfinished. The same command resumes it.".to_owned()];
        }
    }
    let mut paragraphs = Vec::new();
    if tuning.goal == Goal::Strongest && tuning.gain.low.is_none_or(|low| low <= 0.0) {
        paragraphs.push(format!(
            "That does not show them to be stronger than {}. A higher --pairs goes on from these games.",
            tuning.start
        ));
    }
    for setting in &tuning.settings {
        let key = &setting.key;
        if setting.near_best == setting.range {
            paragraphs.push(format!("These games show no effect of {key} on strength."));
        } else if setting.range.contains(&setting.best) {
            paragraphs.push(format!(
                "{key} is at an end of its range. If it can go further, widen that."
            ));
        }
    }
    paragraphs
}

fn table(tuning: &Tuning) -> Table<'_> {
    let span = |[low, high]: [f64; 2]| format!("{low} to {high}");
    Table::of(&tuning.settings)
        .name("Setting", |setting| &setting.key)
        .number("Range", move |setting| span(setting.range))
        .number("Start", |setting| setting.start.map_or("default".to_owned(), |it| it.to_string()))
        .number("Best", |setting| setting.best.to_string())
        .number("Cannot be told from the best", move |setting| span(setting.near_best))
        .build()
}

fn chart(setting: &TunedSetting) -> Markup {
    let title = format!("best: {}", setting.best);
    let points = vec![Point { x: setting.place, y: exact(0.0), title: title.clone() }];
    let plot = Plot {
        caption: format!("Strength against {}", setting.key),
        x: curve::axis(&setting.key, &setting.curve),
        y_title: "Elo beside the best",
        series: vec![
            curve::series(&setting.curve),
            Series { label: title, shape: Shape::Markers, points },
        ],
        // A curve that is flat would otherwise be stretched into a steep one.
        reference_lines: vec![Tick::new(10.0, "+10"), Tick::new(-10.0, "−10")],
    };
    plot.render()
}

fn to_json(tuning: &Tuning) -> Value {
    let by_key = |of: fn(&TunedSetting) -> Value| -> Value {
        tuning.settings.iter().map(|setting| (&setting.key, of(setting))).collect()
    };
    let status = match tuning.stop_reason {
        StopReason::Done if tuning.misses_goal => "out_of_reach",
        StopReason::Done => "done",
        _ => "undecided",
    };
    let [elo, low, high] = elo_figures(tuning.gain);
    json!({
        "best": by_key(|setting| setting.best_json.clone()),
        "elo": elo,
        "elo_low": low,
        "elo_high": high,
        "status": status,
        "ranges": by_key(|setting| json!(setting.near_best)),
        "engine": tuning.start,
        "spec": config::spec::write(&tuning.tuned),
        "cpu_turn_ms": tuning.cost.map(milliseconds),
        "start_cpu_turn_ms": tuning.start_cost.map(milliseconds),
        "above_anchor": tuning.anchor.as_ref().map(|_| elo_object(tuning.above_anchor)),
        "pairs": tuning.pairs,
        "confirming_pairs": tuning.confirming_pairs,
        "repeated_pairs": tuning.repeated_pairs,
        "advice": advice(tuning),
        "curves": by_key(|setting| setting.curve.iter().map(point_json).collect()),
    })
}

fn point_json(point: &CurvePoint) -> Value {
    let [elo, low, high] = elo_figures(point.elo);
    json!({ "value": point.value, "elo": elo, "elo_low": low, "elo_high": high })
}
