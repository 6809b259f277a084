//! How two engines' play differs.

mod json;
mod page;

use std::io::{
    Write, {self},
};

use kriegbench_report::document::{Block, Format, Table};
use kriegbench_report::game::shell_quote;
use kriegbench_report::numbers;
use kriegbench_report::numbers::{MISSING, count, count_of};
use kriegbench_tournament::Run;

pub(crate) use self::json::findings as findings_json;
pub(crate) use self::page::{section, viewer_games};
use crate::explain::{Comparison, Example, Explanation, Measure};

/// The findings that a verdict shows.
const TOP_FINDINGS: usize = 3;

/// Writes the whole explanation.
///
/// # Errors
/// If `out` fails.
pub fn write(
    explanation: &Explanation,
    run: &Run,
    format: Format,
    out: &mut dyn Write,
) -> io::Result<()> {
    let json = || json::whole(explanation);
    format.write(&blocks(explanation, run), json, || page::whole(explanation, run), out)
}

fn blocks<'a>(explanation: &'a Explanation, run: &Run) -> Vec<Block<'a>> {
    let mut blocks = vec![Block::Title(title(explanation))];
    if !explanation.comparisons.is_empty() {
        blocks.push(Block::Table(table(explanation, &explanation.comparisons)));
    }
    blocks.extend(departure(explanation).map(Block::Paragraph));
    blocks.push(Block::Heading("Findings".to_owned()));
    blocks.push(Block::Paragraph(lead(explanation)));
    for (number, finding) in (1..).zip(&explanation.findings) {
        blocks.push(Block::Paragraph(format!("{number}. {}", sentence(explanation, finding))));
        let commands: Vec<_> =
            finding.examples.iter().map(|each| show_command(run, each)).collect();
        blocks.push(Block::Code(commands.join("\n")));
    }
    blocks
}

/// The top findings, in paragraphs that go with a verdict.
pub(crate) fn summary(explanation: &Explanation) -> Vec<String> {
    let [first, second] = &explanation.engines;
    if explanation.findings.is_empty() {
        return vec![format!(
            "These games do not show how the play of {first} differs from that of {second}. \
             `kriegbench explain` on a longer `run` may."
        )];
    }
    let mut paragraphs = vec![format!(
        "How {first} plays beside {second} (`kriegbench explain` on the run tells more):"
    )];
    for (number, finding) in (1..).zip(explanation.findings.iter().take(TOP_FINDINGS)) {
        let example = finding.examples.first().map(|example| format!(" See {}.", moment(example)));
        paragraphs.push(format!(
            "{number}. {}{}",
            sentence(explanation, finding),
            example.unwrap_or_default()
        ));
    }
    paragraphs
}

fn title(explanation: &Explanation) -> String {
    let [first, second] = &explanation.engines;
    let games = count_of(explanation.games, "game");
    let first_of = if explanation.is_cut_short { "the first " } else { "" };
    let each = if explanation.is_head_to_head { "" } else { " each" };
    format!("{first} beside {second}: {first_of}{games} of {}{each}", explanation.variant)
}

fn lead(explanation: &Explanation) -> String {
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

fn moment(example: &Example) -> String {
    format!("game {} at ply {}", example.game, example.ply)
}

fn show_command(run: &Run, example: &Example) -> String {
    let folder = run.folder().to_string_lossy();
    format!(
        "kriegbench show {} --game {} --ply {}",
        shell_quote(&folder),
        example.game,
        example.ply
    )
}

/// How a measure is put into words.
struct Wording {
    title: &'static str,
    /// What an engine does that has more of it, and one that has less.
    deeds: [&'static str; 2],
    /// `None` for a share.
    unit: Option<&'static str>,
}

fn wording(measure: Measure) -> Wording {
    let (title, deeds, unit) = match measure {
        Measure::MaterialLost => {
            ("Material lost", ["loses more material", "loses less material"], Some(" pawns a move"))
        }
        Measure::MaterialWon => {
            ("Material won", ["wins more material", "wins less material"], Some(" pawns a move"))
        }
        Measure::MenLeftHanging => (
            "Men left hanging",
            ["leaves more men hanging", "leaves fewer men hanging"],
            Some(" a move"),
        ),
        Measure::RecapturesMissed => {
            ("Recaptures missed", ["misses more recaptures", "misses fewer recaptures"], None)
        }
        Measure::PawnCapturesMissed => (
            "Pawn captures missed",
            ["misses more pawn captures", "misses fewer pawn captures"],
            None,
        ),
        Measure::PromotionsMissed => {
            ("Promotions missed", ["misses more promotions", "misses fewer promotions"], None)
        }
        Measure::MatesMissed => {
            ("Mates missed", ["misses more mates in one", "misses fewer mates in one"], None)
        }
        Measure::MovesTakenBack => (
            "Moves taken back",
            ["takes back more of its moves", "takes back fewer of its moves"],
            None,
        ),
        Measure::IllegalAttempts => (
            "Illegal attempts",
            ["makes more illegal attempts", "makes fewer illegal attempts"],
            Some(" a move"),
        ),
        Measure::Any => {
            ("Asking any", ["asks `any` more often", "asks `any` less often"], Some(" a move"))
        }
        Measure::BeliefError => (
            "Belief error",
            ["has a larger belief error", "has a smaller belief error"],
            Some(" by the Brier score"),
        ),
        Measure::LeadsNotWon => (
            "Leads not won",
            ["fails to win more of its leads", "fails to win fewer of its leads"],
            None,
        ),
    };
    Wording { title, deeds, unit }
}

fn phase_name(comparison: &Comparison) -> &'static str {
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
        Some(part) => numbers::signed(part, decimals as u32),
        None => MISSING.to_owned(),
    };
    let difference = comparison.difference;
    let interval = format!("{} to {}", signed(difference.low), signed(difference.high));
    let [first, second] = comparison.values.map(value);
    [first, second, signed(difference.value), interval]
}

fn sentence(explanation: &Explanation, finding: &Comparison) -> String {
    let Wording { deeds, unit, .. } = wording(finding.measure);
    let deed = deeds[usize::from(finding.deviate < 0.0)];
    let phase = finding.phase.map_or("whole game", |phase| phase.name());
    let [first, second, _, interval] = figures(finding);
    format!(
        "{} {deed} in the {phase}: {first} against {second}{} (95% interval of the difference: {interval}).",
        explanation.engines[0],
        unit.unwrap_or_default()
    )
}

fn table<'a>(explanation: &Explanation, comparisons: &'a [Comparison]) -> Table<'a> {
    let [first, second] = &explanation.engines;
    let titles = [first, second, "Difference", "95% interval", "Survives"];
    Table::new(&["Measure", "Phase"], &titles, comparisons, |comparison, row| {
        row.push(wording(comparison.measure).title);
        row.push(phase_name(comparison));
        for figure in figures(comparison) {
            row.push(&figure);
        }
        row.push(if comparison.is_significant { "yes" } else { "" });
    })
}

fn departure(explanation: &Explanation) -> Option<String> {
    let departure = explanation.departure.as_ref()?;
    let starts = count_of(departure.starts, "start");
    let (Some([low, median, high]), Some([first, second])) =
        (departure.quartiles, &departure.earliest)
    else {
        return Some(format!(
            "From {starts} with the same seed and side, they never play differently."
        ));
    };
    Some(format!(
        "From {starts} with the same seed and side, they play the same game {} times. In the others they \
         first depart at ply {median} (quartiles {low} and {high}). The earliest is ply {} of {} and {}.",
        count(departure.identical),
        first.ply,
        first.game,
        second.game
    ))
}
