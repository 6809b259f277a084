//! The sentences and the table that all formats share.

use kriegbench_report::document::Table;
use kriegbench_report::numbers::{self, MISSING, count_of};
use kriegbench_stats::Estimate;

use crate::departures::summary;
use crate::explain::measure::Measure;
use crate::explain::result::{Comparison, Explanation};

/// So many findings go with a verdict.
const TOP_FINDINGS: usize = 3;

/// The clearest few, led by those that the explained engine's own moves show.
pub(super) fn top_findings(explanation: &Explanation) -> Vec<&Comparison> {
    let mut top: Vec<&Comparison> = explanation.findings.iter().take(TOP_FINDINGS).collect();
    top.sort_by_key(|finding| finding.is_second_higher());
    top
}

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
        found => format!("{found} differences survive the correction for {tried}."),
    }
}

/// How a measure is put into words.
struct Wording {
    title: &'static str,
    /// What the engine with the higher value does.
    phrase: &'static str,
    /// `None` for a share.
    unit: Option<&'static str>,
}

fn wording(measure: Measure) -> Wording {
    use Measure::*;
    let [pawns, rate, brier] = [" pawns a move", " a move", " by the Brier score"].map(Some);
    let (title, phrase, unit) = match measure {
        MaterialLost => ("Material lost", "loses more material", pawns),
        MaterialWon => ("Material won", "wins more material", pawns),
        MenLeftHanging => ("Men left hanging", "leaves more men hanging", rate),
        RecapturesMissed => ("Recaptures missed", "misses more recaptures", None),
        PawnCapturesMissed => ("Pawn captures missed", "misses more pawn captures", None),
        PromotionsMissed => ("Promotions missed", "misses more promotions", None),
        MatesMissed => ("Mates missed", "misses more mates in one", None),
        MovesTakenBack => ("Moves taken back", "takes back more of its moves", None),
        IllegalAttempts => ("Illegal attempts", "makes more illegal attempts", rate),
        Any => ("Asking any", "asks `any` more often", rate),
        BeliefError => ("Belief error", "has a larger belief error", brier),
        LeadsNotWon => ("Leads not won", "fails to win more of its leads", None),
    };
    Wording { title, phrase, unit }
}

pub(super) fn phase_name(comparison: &Comparison) -> &'static str {
    comparison.phase.map_or("all", |phase| phase.name())
}

/// The two values, their difference, and its interval.
fn figures(measure: Measure, values: [f64; 2], difference: Estimate) -> [String; 4] {
    let is_share = wording(measure).unit.is_none();
    let decimals = if measure == Measure::BeliefError { 4 } else { 3 };
    let value =
        |value: f64| if is_share { numbers::percent(value) } else { format!("{value:.decimals$}") };
    let signed = |part: Option<f64>| match part {
        Some(part) if is_share => numbers::signed(100.0 * part, 1),
        Some(part) => numbers::signed(part, decimals),
        None => MISSING.to_owned(),
    };
    let interval = format!("{} to {}", signed(difference.low), signed(difference.high));
    let [first, second] = values.map(value);
    [first, second, signed(difference.value), interval]
}

/// It names the engine with the higher value, whose moves the examples are.
pub(super) fn sentence(explanation: &Explanation, finding: &Comparison) -> String {
    let Wording { phrase, unit, .. } = wording(finding.measure);
    let phase = finding.phase.map_or("whole game", |phase| phase.name());
    let (mut values, mut difference) = (finding.values, finding.difference);
    let mut engine = explanation.engines[0].as_str();
    if finding.is_second_higher() {
        values.reverse();
        difference = difference.negated();
        engine =
            if explanation.has_one_opponent { &explanation.engines[1] } else { "The other side" };
    }
    let [higher, lower, _, interval] = figures(finding.measure, values, difference);
    format!(
        "{engine} {phrase} in the {phase}: {higher} against {lower}{} (95% interval of the difference: {interval}).",
        unit.unwrap_or_default()
    )
}

pub(super) fn table(explanation: &Explanation) -> Table<'_> {
    let [first, second] = &explanation.engines;
    let mut table = Table::of(&explanation.comparisons)
        .name("Measure", |row| wording(row.measure).title)
        .name("Phase", phase_name)
        .key();
    for (place, title) in [first, second, "Difference", "95% interval"].into_iter().enumerate() {
        table = table.number(title, move |row| {
            figures(row.measure, row.values, row.difference)[place].clone()
        });
    }
    table.number("Survives", |row| if row.is_significant { "yes" } else { "" }.to_owned()).build()
}

/// Where the two part, if they ever had the same seed and side.
pub(super) fn departures(explanation: &Explanation) -> Option<String> {
    let found = &explanation.departures;
    let starts = count_of(found.games, "seed");
    let never = format!("From {starts} with the same seed and side, they never play differently.");
    summary::lead(found, "seed").or((found.games > 0).then_some(never))
}
