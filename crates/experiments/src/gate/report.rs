//! A gate: what to expect of it, how it goes, and its verdict.

use kriegbench_report::document::{self, Block, Table};
use kriegbench_report::game::{shell_quote, stored_replay_line};
use kriegbench_report::html::plot::{Axis, Plot, Point, Series, Shape, Tick, exact};
use kriegbench_report::json::{elo_figures, round, round_ratio};
use kriegbench_report::junit::TestCase;
use kriegbench_report::messages::MORE_VARIETY;
use kriegbench_report::numbers::{self, count, count_of};
use kriegbench_report::{Example, GameList, NextStep, Section};
use kriegbench_stats::{Method, Model, Sprt, Verdict};
use kriegbench_tournament::Run;
use kriegbench_tournament::runner::Pace;
use maud::{Markup, html};
use serde_json::{Value, json};

use crate::departures::summary;
use crate::explain::report as explanation;
use crate::gate::Gate;
use crate::verdict::{broken, details, heading};

/// The test, and what it would do at a few true differences.
pub(super) fn forecast(gate: &Gate, pace: Option<&Pace>) -> String {
    let [elo0, elo1] = gate.test.sprt.elos();
    let [alpha, beta] = gate.test.sprt.error_rates();
    let forecasts = gate.forecasts();
    let time = |games| numbers::or_missing(pace.map(|pace| numbers::duration(pace.seconds(games))));
    let table = Table::of(&forecasts)
        .number("True difference", |forecast| round(forecast.elo, 2).to_string())
        .number("Chance of passing", |forecast| numbers::probability(forecast.pass_chance))
        .number("Games, about", |forecast| count((2.0 * forecast.pairs / 10.0).ceil() as u64 * 10))
        .number("Time", |forecast| time(2.0 * forecast.pairs));
    let mut blocks = vec![Block::Table(table.build().without_columns_of(numbers::MISSING))];
    // One test in ten takes twice the mean length.
    if gate.test.sprt.method() == Method::Sprt
        && forecasts.iter().any(|forecast| 2.0 * forecast.pairs > gate.limit as f64)
    {
        let note = "These chances are those of a test with no limit. This one may end undecided.";
        blocks.push(Block::Paragraph(note.to_owned()));
    }
    blocks.extend(bounds_as_flags(&gate.test.sprt).map(Block::Paragraph));
    format!(
        "Testing {} against {}: it passes at {elo1} {} and fails at {elo0} \
         (alpha {alpha}, beta {beta}), within {}.\n{}",
        gate.candidate,
        gate.baseline,
        unit(&gate.test.sprt),
        count_of(2 * gate.limit, "game"),
        document::to_text(&blocks)
    )
}

/// How to give the bounds that `--time` chose.
fn bounds_as_flags(sprt: &Sprt) -> Option<String> {
    let ([elo0, elo1], method) = (sprt.elos(), sprt.method().name());
    (sprt.method() == Method::TwoSprt).then(|| {
        format!(
            "With its seed, these bounds give the same test on any machine: \
             `--set sprt.elo0={elo0} --set sprt.elo1={elo1} --set sprt.method={method}`"
        )
    })
}

/// One line on where it stands.
pub(super) fn progress(gate: &Gate) -> String {
    let [lower, upper] = gate.bounds();
    format!(
        "LLR {:+.2} ({lower:.2}, {upper:.2}) after {}",
        gate.test.llr,
        count_of(gate.pairs, "pair")
    )
}

/// It is skipped if it counts as undecided.
pub(super) fn test_case(gate: &Gate, run: &Run, fallback: Option<Verdict>) -> TestCase {
    let mut lines = gate.summary();
    lines.extend(details(gate.error.as_deref()));
    lines.extend(gate.explanation.iter().flat_map(explanation::summary));
    lines.extend(replay_lines(gate, run));
    TestCase {
        name: format!("{} against {}", gate.candidate, gate.baseline),
        verdict: gate.error.is_none().then(|| gate.verdict_or(fallback)),
        message: verdict(gate),
        output: lines.join("\n"),
    }
}

impl Section for Gate {
    fn blocks(&self, run: &Run) -> Vec<Block<'_>> {
        let error = self.error.as_deref();
        let mut blocks = vec![heading("Gate", self.verdict, error)];
        blocks.extend(self.summary().into_iter().map(Block::Paragraph));
        blocks.extend(details(error).map(Block::Code));
        blocks.extend(summary::leading_blocks(&self.departures, run));
        blocks.extend(self.explanation.iter().flat_map(explanation::summary).map(Block::Paragraph));
        let lines = replay_lines(self, run);
        if !lines.is_empty() {
            blocks.push(Block::Paragraph(format!(
                "These commands play again games that {} lost:",
                self.candidate
            )));
            blocks.push(Block::Code(lines.join("\n")));
        }
        blocks
    }

    fn json(&self, run: &Run) -> Value {
        to_json(self, run)
    }

    fn summary(&self) -> Vec<String> {
        [verdict(self)]
            .into_iter()
            .chain((self.pairs > 0).then(|| evidence(self)))
            .chain(further_pairs(self))
            .chain(summary::lead(&self.departures, "pair"))
            .chain(identical_play(self).or_else(|| max_loss(self)))
            .chain(bounds_as_flags(&self.test.sprt))
            .collect()
    }

    fn html(&self, run: &Run) -> Markup {
        html! {
            @if let Some(details) = details(self.error.as_deref()) {
                pre { (details) }
            }
            (summary::leading_html(&self.departures, run))
            @if self.pairs > 0 {
                (pairs_paragraph(self))
                div.charts { (llr_chart(self)) }
            }
            @if let Some(found) = &self.explanation {
                (explanation::section(found))
            }
        }
    }

    fn next_steps(&self, run: &Run) -> Vec<NextStep> {
        let Some(lost) = self.losses.first().filter(|_| self.verdict == Verdict::Fail) else {
            return Vec::new();
        };
        let folder = &run.folder;
        let [candidate, baseline] = [&self.candidate, &self.baseline].map(|it| shell_quote(it));
        // A gate on the games of a tournament may be of any two of its engines.
        let engines = format!("--engine {candidate} --against {baseline}");
        vec![
            NextStep::command("see how the play differs", "explain", folder, &engines),
            NextStep::command("see a lost game", "show", folder, &format!("--game {}", lost.id())),
        ]
    }

    fn shows_standings(&self) -> bool {
        true
    }

    fn examples(&self, run: &Run) -> Vec<Example> {
        let mut examples = summary::leading_examples(&self.departures, run);
        examples.extend(self.explanation.iter().flat_map(explanation::section_examples));
        examples
    }
}

/// How the pairs went, with links to their games.
fn pairs_paragraph(gate: &Gate) -> Markup {
    let games = GameList::all().with("engine", &gate.candidate).with("against", &gate.baseline);
    let [none, half, even, three_halves, both] = gate.pentanomial();
    let pairs = |score, number| games.with("pair-score", score).link_count(number);
    html! {
        p #pairs {
            "Of " (count_of(gate.pairs, "pair")) ", " (gate.candidate)
            " lost " (pairs("lost", none + half))
            ", drew " (pairs("1", even))
            " and won " (pairs("won", three_halves + both)) "."
        }
    }
}

fn unit(sprt: &Sprt) -> &'static str {
    if sprt.model() == Model::Logistic { "Elo" } else { "normalised Elo" }
}

/// How an engine with this `lead` stands to another, such as `50 Elo weaker than`.
fn comparison(sprt: &Sprt, lead: f64) -> String {
    match lead {
        0.0 => "as strong as".to_owned(),
        ..0.0 => format!("{} {} weaker than", -lead, unit(sprt)),
        _ => format!("{lead} {} stronger than", unit(sprt)),
    }
}

/// What a pass shows: a lead of `elo0` is ruled out, and so is any lower one.
fn claim_of_pass(sprt: &Sprt) -> String {
    match sprt.elos()[0] {
        0.0 => "stronger than".to_owned(),
        elo0 @ ..0.0 => format!("not {}", comparison(sprt, elo0)),
        elo0 => format!("more than {}", comparison(sprt, elo0)),
    }
}

/// What a fail shows: a lead of `elo1` is ruled out, and so is any higher one.
fn claim_of_fail(sprt: &Sprt) -> String {
    match sprt.elos()[1] {
        0.0 => "weaker than".to_owned(),
        elo1 @ ..0.0 => format!("more than {}", comparison(sprt, elo1)),
        elo1 => format!("not {}", comparison(sprt, elo1)),
    }
}

/// The verdict, as what it rules out.
fn verdict(gate: &Gate) -> String {
    let Gate { candidate, baseline, .. } = gate;
    let sprt = &gate.test.sprt;
    let [elo0, elo1] = sprt.elos();
    if let Some(error) = &gate.error {
        return broken(&format!("{candidate} against {baseline}"), error);
    }
    match gate.verdict {
        Verdict::Pass => format!("PASS: {candidate} is {} {baseline}.", claim_of_pass(sprt)),
        Verdict::Fail => format!("FAIL: {candidate} is {} {baseline}.", claim_of_fail(sprt)),
        Verdict::Undecided if gate.only_repeats() => format!(
            "UNDECIDED: {candidate} and {baseline} repeat their games. Of {}, only {} distinct, \
             which is too little evidence. {MORE_VARIETY}.",
            count_of(gate.seen(), "pair"),
            if gate.pairs == 1 {
                "1 was".to_owned()
            } else {
                format!("{} were", count(gate.pairs))
            }
        ),
        Verdict::Undecided => format!(
            "UNDECIDED: {candidate} may be {} {baseline}, or {} it. {}",
            comparison(sprt, elo0),
            comparison(sprt, elo1),
            if gate.is_out_of_time {
                "The time ran out.".to_owned()
            } else if gate.lacks_pairs() {
                let pairs = count_of(gate.seen(), "pair");
                format!("The run breaks off after {pairs}. Resume it to go on.")
            } else {
                format!(
                    "The gate reached its limit of {}, and may take about {} more. Raise `pairs`, \
                     or set the bounds further apart.",
                    count_of(gate.limit, "pair"),
                    count(numbers::roughly(gate.pairs_to_go()))
                )
            }
        ),
    }
}

/// How much weaker the candidate could still be.
fn max_loss(gate: &Gate) -> Option<String> {
    let Gate { candidate, .. } = gate;
    let sure = round(100.0 * (1.0 - gate.test.sprt.error_rates()[0]), 4);
    gate.error.is_none().then(|| match gate.max_loss() {
        None => format!("The games rule out no loss: {candidate} could be any amount weaker."),
        Some(0.0) => format!("With {sure}% confidence, {candidate} is not weaker at all."),
        Some(loss) => format!(
            "With {sure}% confidence, {candidate} is at most {} Elo weaker.",
            shown_loss(loss)
        ),
    })
}

fn further_pairs(gate: &Gate) -> Option<String> {
    (gate.further_pairs > 0).then(|| {
        format!("To find the cause, it played {} more.", count_of(gate.further_pairs, "pair"))
    })
}

/// Rounded up, to a whole number unless it is small.
fn shown_loss(loss: f64) -> f64 {
    if loss < 10.0 { loss } else { loss.ceil() }
}

/// The figures behind the verdict.
fn evidence(gate: &Gate) -> String {
    let results = gate.test.counts.results();
    format!(
        "{}. Elo {}, from +{} ={} -{}, Ptnml(0-2) {}.",
        progress(gate),
        numbers::elo_with_interval(gate.lead().elo),
        results.wins,
        results.draws,
        results.losses,
        numbers::pentanomial(gate.pentanomial())
    )
}

/// What it shows if every pair was one game twice, and what it does not.
fn identical_play(gate: &Gate) -> Option<String> {
    let loss = gate.max_loss().filter(|_| gate.is_play_identical)?;
    let programs = if !gate.is_same_program {
        "Their program files differ, so the change may not reach these games".to_owned()
    } else if gate.compared_files.is_empty() {
        "They are the same program".to_owned()
    } else {
        format!("The files that were compared are the same ({})", gate.compared_files.join(", "))
    };
    Some(format!(
        "No difference in {}: every pair was the same game twice. That rules out a loss of {} Elo, \
         but not a fault that these games did not meet. {programs}.",
        count_of(2 * gate.pairs, "game"),
        shown_loss(loss)
    ))
}

/// For the games that a failed candidate lost first.
fn replay_lines(gate: &Gate, run: &Run) -> Vec<String> {
    let losses = gate.losses.iter().filter(|_| gate.verdict == Verdict::Fail);
    losses.filter_map(|game| stored_replay_line(run, game).ok()).collect()
}

fn llr_chart(gate: &Gate) -> Markup {
    let series = |part: usize, label: &str| {
        let points =
            gate.path.iter().map(|(pairs, at)| Point::untitled(*pairs as f64, exact(at[part])));
        Series { label: label.to_owned(), shape: Shape::Curve, points: points.collect() }
    };
    let [lower, upper] = gate.bounds();
    let (series, reference_lines) = match gate.test.sprt.method() {
        Method::Sprt => {
            (vec![series(1, "")], vec![Tick::new(lower, "fail"), Tick::new(upper, "pass")])
        }
        Method::TwoSprt => (
            vec![series(1, "LLR"), series(2, "passes above"), series(0, "fails below")],
            Vec::new(),
        ),
    };
    let plot = Plot {
        caption: "The log-likelihood ratio, pair by pair".to_owned(),
        x: Axis::linear("Pairs", [0.0, gate.pairs.max(5) as f64]),
        y_title: "LLR",
        series,
        reference_lines,
    };
    plot.render()
}

fn to_json(gate: &Gate, run: &Run) -> Value {
    let sprt = &gate.test.sprt;
    let [lower, upper] = gate.bounds();
    let [elo0, elo1] = sprt.elos();
    let [alpha, beta] = sprt.error_rates();
    let [elo, low, high] = elo_figures(gate.lead().elo);
    json!({
        "verdict": gate.verdict.word(),
        "llr": round_ratio(gate.test.llr),
        "pairs": gate.pairs,
        "lower": round_ratio(lower),
        "upper": round_ratio(upper),
        "candidate": gate.candidate,
        "baseline": gate.baseline,
        "elo0": elo0,
        "elo1": elo1,
        "alpha": alpha,
        "beta": beta,
        "model": sprt.model().name(),
        "method": sprt.method().name(),
        "max_loss": gate.max_loss(),
        "explaining_pairs": gate.further_pairs,
        "pentanomial": gate.pentanomial(),
        "elo": elo,
        "elo_low": low,
        "elo_high": high,
        "identical_play": gate.is_play_identical,
        "same_program": gate.is_same_program,
        "replays": replay_lines(gate, run),
        "repeated_pairs": gate.repeated,
        "compared_files": gate.compared_files,
        "error": gate.error,
        "departed_pairs": (gate.departures.games > 0).then_some(gate.departures.plies.len()),
        "causes": summary::causes_json(&gate.departures),
        "departures": summary::leading_json(&gate.departures, run),
        "findings": gate.explanation.iter().flat_map(explanation::findings_json).collect::<Value>(),
    })
}
