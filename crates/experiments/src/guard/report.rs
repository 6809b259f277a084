//! A guard: what to expect of it, how it goes, and its verdict on each level.

use kriegbench_report::document::{Block, Table};
use kriegbench_report::html::plot::{Axis, Plot, Point, Series, Shape, Tick};
use kriegbench_report::json::{elo_figures, round, round_elo};
use kriegbench_report::junit::TestCase;
use kriegbench_report::messages::why_repeats;
use kriegbench_report::numbers::{
    self, MISSING, count, count_of, elo_with_interval, roughly, signed,
};
use kriegbench_report::{Example, GameList, NextStep, Section};
use kriegbench_stats::Verdict;
use kriegbench_tournament::Run;
use kriegbench_tournament::rounds::stages::StopReason;
use maud::{Markup, html};
use serde_json::{Value, json};

use crate::explain::{Explanation, report as explanation};
use crate::guard::{Guard, GuardedLevel, GuardedStep};
use crate::verdict::{broken, details, heading};

/// The test, and the games that it takes on average if it plays so many more `pairs`.
pub(super) fn forecast(guard: &Guard, pairs: u64) -> String {
    let mut text = format!(
        "Guarding {} against {} to a tolerance of {} Elo (alpha {}, beta {}).\n\
         If nothing has changed, that takes about {}, and fewer if many are drawn.",
        count_of(guard.levels.len() as u64, "level"),
        guard.anchor,
        guard.tolerance,
        guard.alpha,
        guard.beta,
        count_of(roughly(2 * pairs), if guard.pairs == 0 { "game" } else { "more game" })
    );
    if guard.pairs + pairs > guard.limit {
        text += &format!(
            " With its limit of {}, it may end undecided.",
            count_of(2 * guard.limit, "game")
        );
    }
    text
}

/// One line on where it stands.
pub(super) fn progress(guard: &Guard) -> String {
    let state = |level: &GuardedLevel| match (level.verdict, level.elo.value) {
        (Verdict::Undecided, Some(elo)) => {
            format!("{} {}", level.name, signed(elo - level.target, 0))
        }
        (verdict, _) => format!("{} {}", level.name, verdict.word()),
    };
    guard.levels.iter().map(state).collect::<Vec<_>>().join(", ")
}

/// One for each level. All are errors if the guard broke.
pub(super) fn test_cases(guard: &Guard, fallback: Option<Verdict>) -> Vec<TestCase> {
    let case = |(index, level): (usize, &GuardedLevel)| {
        let message =
            if guard.error.is_some() { verdict(guard) } else { level_sentence(guard, index) };
        let mut lines = vec![message.clone()];
        lines.extend(details(guard.error.as_deref()));
        lines.extend(explanation_of(guard, level).into_iter().flat_map(explanation::summary));
        TestCase {
            name: level.name.clone(),
            verdict: guard.error.is_none().then(|| guard.verdict_or(level.verdict, fallback)),
            message,
            output: lines.join("\n"),
        }
    };
    guard.levels.iter().enumerate().map(case).collect()
}

impl Section for Guard {
    fn next_steps(&self, run: &Run) -> Vec<NextStep> {
        let explain = NextStep::command("see how the play differs", "explain", &run.folder, "");
        self.explanations.first().map(|_| explain).into_iter().collect()
    }

    fn blocks(&self, _run: &Run) -> Vec<Block<'_>> {
        let error = self.error.as_deref();
        let mut blocks = vec![heading("Guard", self.verdict, error), Block::Table(table(self))];
        let findings = self.explanations.iter().flat_map(explanation::summary);
        blocks.extend(self.summary().into_iter().chain(findings).map(Block::Paragraph));
        blocks.extend(details(error).map(Block::Code));
        blocks
    }

    fn json(&self, _run: &Run) -> Value {
        json!({
            "verdict": self.verdict.word(),
            "levels": self.levels.iter().map(|level| level_json(self, level)).collect::<Value>(),
            "order": self.steps.iter().map(|step| step_json(self, step)).collect::<Value>(),
            "anchor": self.anchor,
            "tolerance": self.tolerance,
            "alpha": self.alpha,
            "beta": self.beta,
            "pairs": self.pairs,
            "repeated_pairs": self.repeated_pairs,
            "error": self.error,
        })
    }

    fn summary(&self) -> Vec<String> {
        let mut paragraphs = vec![verdict(self)];
        let failed = (0..self.levels.len()).filter(|&at| self.levels[at].verdict == Verdict::Fail);
        paragraphs.extend(failed.map(|index| level_sentence(self, index)));
        paragraphs.extend(stop_reason(self));
        paragraphs.push(format!(
            "Elo is relative to {}, from {} in all.",
            self.anchor,
            count_of(self.pairs, "pair")
        ));
        paragraphs.extend(caveats(self));
        paragraphs
    }

    fn html(&self, _run: &Run) -> Markup {
        html! {
            @if let Some(details) = details(self.error.as_deref()) {
                pre { (details) }
            }
            (table(self).to_html())
            div.charts { (chart(self)) }
            @for found in &self.explanations {
                (explanation::section(found))
            }
        }
    }

    fn examples(&self, _run: &Run) -> Vec<Example> {
        self.explanations.iter().flat_map(explanation::section_examples).collect()
    }
}

fn explanation_of<'a>(guard: &'a Guard, level: &GuardedLevel) -> Option<&'a Explanation> {
    guard.explanations.iter().find(|found| found.engines[0] == level.name)
}

/// The verdict in one sentence.
fn verdict(guard: &Guard) -> String {
    let levels = count_of(guard.levels.len() as u64, "level");
    let having = guard.levels.iter().filter(|level| level.verdict == guard.verdict).count();
    let is = if having == 1 { "is" } else { "are" };
    match (&guard.error, guard.verdict) {
        (Some(error), _) => broken("the guard", error),
        (None, Verdict::Pass) => format!(
            "PASS: no level is {} Elo off its rating, and they are in order.",
            guard.tolerance
        ),
        (None, Verdict::Fail) => {
            format!("FAIL: {having} of {levels} {is} off target or out of order.")
        }
        (None, Verdict::Undecided) => format!(
            "UNDECIDED: {having} of {levels} may be in place, or {} Elo off.",
            guard.tolerance
        ),
    }
}

fn level_sentence(guard: &Guard, index: usize) -> String {
    let level = &guard.levels[index];
    let name = &level.name;
    let tolerance = guard.tolerance;
    let figures =
        format!("{} against a target of {}", elo_with_interval(level.elo), signed(level.target, 0));
    let mut steps = guard.steps.iter().filter(|step| step.higher == index);
    match (level.rating_verdict, steps.find(|step| step.verdict == Verdict::Fail)) {
        (Verdict::Fail, _) if level.distance() < 0.0 => {
            format!("{name} is too weak: {figures}.")
        }
        (Verdict::Fail, _) => format!("{name} is too strong: {figures}."),
        (_, Some(step)) => format!(
            "{name} has lost its lead over {}: {} against a target of {}.",
            guard.levels[step.lower].name,
            elo_with_interval(step.lead),
            signed(step.target, 0)
        ),
        _ if level.verdict == Verdict::Pass => {
            format!("{name} is not {tolerance} Elo off: {figures}.")
        }
        _ => format!("{name} may be in place, or {tolerance} Elo off: {figures}."),
    }
}

/// Why some levels are undecided.
fn stop_reason(guard: &Guard) -> Option<String> {
    match guard.stop_reason {
        StopReason::Done | StopReason::Time => None,
        StopReason::Unfinished => {
            Some("The guard is unfinished. With --out, the same command resumes it.".to_owned())
        }
        StopReason::Budget => Some(format!(
            "It reached its limit of {}, and should take about {} more. Raise `pairs` or `tolerance`.",
            count_of(guard.limit, "pair"),
            count(roughly(guard.pairs_to_go))
        )),
        StopReason::Repeats => Some(why_repeats(guard.repeated_pairs, guard.pairs)),
    }
}

/// What a pass cannot promise.
fn caveats(guard: &Guard) -> Vec<String> {
    /// The test's own arithmetic may miss its aim by this much.
    const SLACK: f64 = 0.005;
    let mut notes = Vec::new();
    let weakest = guard.levels.iter().min_by(|a, b| a.power.total_cmp(&b.power));
    if let Some(level) = weakest.filter(|level| level.power < 1.0 - guard.alpha - SLACK) {
        notes.push(format!(
            "The rating of {} is only known to {} Elo, and its error can hide a part of a change. So a \
             change by the tolerance is caught with a chance of {}. A finer `precision` in the \
             calibration, or a wider `tolerance`, raises that and saves games.",
            level.name,
            level.margin,
            numbers::probability(level.power)
        ));
    }
    if guard.anchor_shares_files {
        notes.push(format!(
            "The anchor {} runs the same files as a level, so a change that weakens both alike does not \
             show. A frozen copy or a built-in engine makes a firmer anchor.",
            guard.anchor
        ));
    }
    notes
}

fn table(guard: &Guard) -> Table<'_> {
    let margin = |margin: f64| numbers::or_missing((margin > 0.0).then(|| format!("±{margin:.0}")));
    let games = |level: &GuardedLevel| GameList::all().with("engine", &level.name);
    Table::of(&guard.levels)
        .name("Level", |level| &level.name)
        .html(move |level| games(level).link(&level.name))
        .name("Verdict", |level| level.verdict.word())
        .number("Stored Elo", |level| signed(level.target, 0))
        .number("Its margin", move |level| margin(level.margin))
        .number("Elo", |level| numbers::elo(level.elo))
        .number("95% interval", |level| numbers::elo_interval(level.elo))
        .games("Games", |level| 2 * level.pairs, games)
        .build()
        .without_columns_of(MISSING)
}

fn chart(guard: &Guard) -> Markup {
    let mut ticks = Vec::new();
    let mut points = Vec::new();
    for (place, level) in (0..).map(f64::from).zip(&guard.levels) {
        let mut y = level.elo;
        for part in [&mut y.value, &mut y.low, &mut y.high].into_iter().flatten() {
            *part -= level.target;
        }
        ticks.push(Tick::new(place, &level.name));
        points.push(Point {
            x: place,
            y,
            title: format!("{}: {}", level.name, level.verdict.word()),
        });
    }
    let plot = Plot {
        caption: "Each level's distance from its target, with its 95% interval".to_owned(),
        x: Axis::with_ticks("Level", |place| place, ticks),
        y_title: "Elo",
        series: vec![Series { label: String::new(), shape: Shape::Markers, points }],
        reference_lines: vec![
            Tick::new(-guard.tolerance, "too weak"),
            Tick::new(guard.tolerance, "too strong"),
        ],
    };
    plot.render()
}

fn level_json(guard: &Guard, level: &GuardedLevel) -> Value {
    let explanation = explanation_of(guard, level);
    let [elo, low, high] = elo_figures(level.elo);
    json!({
        "name": level.name,
        "verdict": level.verdict.word(),
        "target": level.target,
        "target_margin": level.margin,
        "elo": elo,
        "elo_low": low,
        "elo_high": high,
        "pairs": level.pairs,
        "power": round(level.power, 3),
        "against": explanation.map(|found| &found.engines[1]),
        "findings": explanation.map(explanation::findings_json).unwrap_or_default(),
    })
}

fn step_json(guard: &Guard, step: &GuardedStep) -> Value {
    let [elo, low, high] = elo_figures(step.lead);
    json!({
        "higher": guard.levels[step.higher].name,
        "lower": guard.levels[step.lower].name,
        "verdict": step.verdict.word(),
        "target": round_elo(step.target),
        "elo": elo,
        "elo_low": low,
        "elo_high": high,
    })
}
