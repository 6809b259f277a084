//! The sentences and the table that all formats share.

use kriegbench_report::document::Table;
use kriegbench_report::numbers::{self, MISSING, count_of};

use crate::departures::summary;
use crate::explain::measure::Measure;
use crate::explain::result::{Comparison, Explanation};

/// The findings that a verdict shows.
pub(super) const TOP_FINDINGS: usize = 3;

pub(super) fn title(explanation: &Explanation) -> String {
    let [first, second] = &explanation.engines;
    let games = count_of(explanation.games, "game");
    let first_of = if explanation.is_cut_short { "the first " } else { "" };
    let each = if explanation.is_head_to_head { "" } else { " each" };
    format!("{first} beside {second}: {first_of}{games} of {}{each}", explanation.variant)
}

pub(super) fn headline(explanation: &Explanation) -> String {
    let tried = count_of(explanation.comparisons.len() as u64, "comparison");
    match explanation.findings.len() {
        _ if explanation.comparisons.is_empty() => "There are too few games to compare.".to_owned(),
        0 => format!("No difference survives the correction for {tried}."),
        1 => format!("One difference survives the correction for {tried}."),
        found => format!(
            "{found} differences survive the correction for {tried}. The clearest comes first."
        ),
    }
}

/// How a measure is put into words.
struct Wording {
    title: &'static str,
    /// What an engine does, with a gap for the word that says more of it, or less.
    phrase: &'static str,
    degrees: [&'static str; 2],
    /// `None` for a share.
    unit: Option<&'static str>,
}

fn wording(measure: Measure) -> Wording {
    use Measure::*;
    let [less, fewer, smaller] = [["more", "less"], ["more", "fewer"], ["larger", "smaller"]];
    let [pawns, rate, brier] = [" pawns a move", " a move", " by the Brier score"].map(Some);
    let (title, phrase, degrees, unit) = match measure {
        MaterialLost => ("Material lost", "loses {} material", less, pawns),
        MaterialWon => ("Material won", "wins {} material", less, pawns),
        MenLeftHanging => ("Men left hanging", "leaves {} men hanging", fewer, rate),
        RecapturesMissed => ("Recaptures missed", "misses {} recaptures", fewer, None),
        PawnCapturesMissed => ("Pawn captures missed", "misses {} pawn captures", fewer, None),
        PromotionsMissed => ("Promotions missed", "misses {} promotions", fewer, None),
        MatesMissed => ("Mates missed", "misses {} mates in one", fewer, None),
        MovesTakenBack => ("Moves taken back", "takes back {} of its moves", fewer, None),
        IllegalAttempts => ("Illegal attempts", "makes {} illegal attempts", fewer, rate),
        Any => ("Asking any", "asks `any` {} often", less, rate),
        BeliefError => ("Belief error", "has a {} belief error", smaller, brier),
        LeadsNotWon => ("Leads not won", "fails to win {} of its leads", fewer, None),
    };
    Wording { title, phrase, degrees, unit }
}

pub(super) fn phase_name(comparison: &Comparison) -> &'static str {
    comparison.phase.map_or("all", |phase| phase.name())
}

/// The two values, their difference, and its interval.
fn figures(comparison: &Comparison) -> [String; 4] {
    let is_share = wording(comparison.measure).unit.is_none();
    let decimals = if comparison.measure == Measure::BeliefError { 4 } else { 3 };
    let value =
        |value: f64| if is_share { numbers::percent(value) } else { format!("{value:.decimals$}") };
    let signed = |part: Option<f64>| match part {
        Some(part) if is_share => numbers::signed(100.0 * part, 1),
        Some(part) => numbers::signed(part, decimals),
        None => MISSING.to_owned(),
    };
    let difference = comparison.difference;
    let interval = format!("{} to {}", signed(difference.low), signed(difference.high));
    let [first, second] = comparison.values.map(value);
    [first, second, signed(difference.value), interval]
}

pub(super) fn sentence(explanation: &Explanation, finding: &Comparison) -> String {
    let Wording { phrase, degrees, unit, .. } = wording(finding.measure);
    let phrase = phrase.replace("{}", degrees[usize::from(finding.z_score < 0.0)]);
    let phase = finding.phase.map_or("whole game", |phase| phase.name());
    let [first, second, _, interval] = figures(finding);
    format!(
        "{} {phrase} in the {phase}: {first} against {second}{} (95% interval of the difference: {interval}).",
        explanation.engines[0],
        unit.unwrap_or_default()
    )
}

pub(super) fn table(explanation: &Explanation) -> Table<'_> {
    let [first, second] = &explanation.engines;
    let mut table = Table::of(&explanation.comparisons)
        .name("Measure", |row| wording(row.measure).title)
        .name("Phase", phase_name);
    for (place, title) in [first, second, "Difference", "95% interval"].into_iter().enumerate() {
        table = table.number(title, move |row| figures(row)[place].clone());
    }
    table.number("Survives", |row| if row.is_significant { "yes" } else { "" }.to_owned()).build()
}

/// Where the two part, if they ever had the same seed and side.
pub(super) fn departures(explanation: &Explanation) -> Option<String> {
    let found = &explanation.departures;
    let starts = count_of(found.games, "start");
    let never = format!("From {starts} with the same seed and side, they never play differently.");
    summary::lead(found, "start").or((found.games > 0).then_some(never))
}
