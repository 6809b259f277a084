//! A gate: what to expect of it, how it goes, and its verdict.

use kriegbench_stats::{Model, Sprt, Verdict};
use kriegbench_tournament::{Gate, Run};
use maud::html;
use serde_json::{Value as Json, json};

use crate::document::{self, Block};
use crate::figures::{self, count, count_of, rounded};
use crate::game::replay_line;
use crate::sheet::Sheet;

const BIAS: &str = "An estimate taken where a sequential test stopped is biased away from the bounds. To measure the difference, use `run`.";

fn unit(sprt: &Sprt) -> &'static str {
    if sprt.model() == Model::Logistic { "Elo" } else { "normalised Elo" }
}

/// The test, and what it would do at a few true differences.
pub fn forecast(gate: &Gate) -> String {
    let ([elo0, elo1], [alpha, beta]) = (gate.sprt.elos(), gate.sprt.error_rates());
    let rows = gate.forecasts().into_iter().map(|forecast| {
        let games = (2.0 * forecast.pairs / 10.0).ceil() as u64 * 10;
        vec![
            format!("{}", (forecast.elo * 100.0).round() / 100.0 + 0.0),
            figures::chance(forecast.pass_chance),
            count(games),
        ]
    });
    format!(
        "Testing {} against {}: it passes at {elo1} {} and fails at {elo0} (alpha {alpha}, beta {beta}), within {}.\n{}",
        gate.candidate,
        gate.baseline,
        unit(&gate.sprt),
        count_of(2 * gate.limit, "game"),
        Sheet::new(&["True difference", "Chance of passing", "Games, about"], 0, rows).to_text()
    )
}

/// One line on where it stands.
pub fn progress(gate: &Gate) -> String {
    let [lower, upper] = gate.sprt.bounds();
    format!("LLR {:+.2} ({lower:.2}, {upper:.2}) after {}", gate.llr, count_of(gate.pairs, "pair"))
}

/// The verdict in one sentence.
pub(crate) fn verdict(gate: &Gate) -> String {
    let (Gate { candidate, baseline, .. }, [elo0, elo1], unit) =
        (gate, gate.sprt.elos(), unit(&gate.sprt));
    match gate.verdict {
        Verdict::Pass | Verdict::Fail if gate.is_play_identical => format!(
            "{}: {candidate} plays exactly as {baseline} does.",
            gate.verdict.word().to_uppercase()
        ),
        Verdict::Pass => format!(
            "PASS: the lead of {candidate} over {baseline} is {elo1} {unit} or more, rather than {elo0}."
        ),
        Verdict::Fail => format!(
            "FAIL: the lead of {candidate} over {baseline} is {elo0} {unit} or less, rather than {elo1}."
        ),
        Verdict::Undecided if gate.pairs < gate.limit => format!(
            "UNDECIDED: {candidate} against {baseline} needs more games, and pair {} is not stored.",
            gate.pairs
        ),
        Verdict::Undecided => format!(
            "UNDECIDED: {candidate} against {baseline} reached its limit of {}. Raise `pairs`, or set the bounds further apart.",
            count_of(gate.limit, "pair")
        ),
    }
}

/// The figures behind the verdict.
pub(crate) fn details(gate: &Gate) -> Vec<String> {
    let (results, pentanomial) =
        (gate.results, gate.pentanomial.map(|pairs| pairs.to_string()).join(" "));
    let programs = if gate.is_same_program {
        "They are the same program"
    } else {
        "Their program files differ, so the change may not reach these games"
    };
    let remark = if gate.is_play_identical {
        format!("PLAY WAS IDENTICAL: every pair was the same game twice. {programs}.")
    } else {
        BIAS.to_owned()
    };
    vec![
        format!(
            "{}. Elo {}, from +{} ={} -{}, Ptnml(0-2) {pentanomial}.",
            progress(gate),
            figures::elo_inline(gate.scores().elo()),
            results.wins,
            results.draws,
            results.losses
        ),
        remark,
    ]
}

/// For the games that a failed candidate lost first.
pub(crate) fn replay_lines(gate: &Gate, run: Option<&Run>) -> Vec<String> {
    let losses = gate.losses.iter().filter(|_| gate.verdict == Verdict::Fail);
    losses
        .filter_map(|game| {
            Some(replay_line(&run?.fixture(game).ok()?, &game.record, run?.harness()))
        })
        .collect()
}

pub(crate) fn blocks(gate: &Gate, run: Option<&Run>) -> Vec<Block> {
    let mut blocks = vec![
        Block::Heading(format!("Gate: {}", gate.verdict.word())),
        Block::Paragraph(verdict(gate)),
    ];
    blocks.extend(details(gate).into_iter().map(Block::Paragraph));
    let lines = replay_lines(gate, run);
    if !lines.is_empty() {
        blocks.extend([
            Block::Paragraph(format!("Games that {} lost:", gate.candidate)),
            Block::Code(lines.join("\n")),
        ]);
    }
    blocks
}

/// Markdown for a pull request.
pub(crate) fn summary(gate: &Gate, run: &Run) -> String {
    let (config, mut blocks) = (run.config(), blocks(gate, Some(run)));
    blocks.push(Block::Paragraph(format!(
        "{}, {}, seed {}",
        config.name(),
        config.conditions()[0].variant,
        config.seed()
    )));
    document::markdown(blocks) + "\n"
}

pub(crate) fn json(gate: &Gate, run: Option<&Run>) -> Json {
    let ([lower, upper], [elo0, elo1], [alpha, beta]) =
        (gate.sprt.bounds(), gate.sprt.elos(), gate.sprt.error_rates());
    let elo = gate.scores().elo();
    json!({
        "verdict": gate.verdict.word(),
        "llr": rounded(Some(gate.llr), 9),
        "pairs": gate.pairs,
        "lower": rounded(Some(lower), 9),
        "upper": rounded(Some(upper), 9),
        "candidate": gate.candidate,
        "baseline": gate.baseline,
        "elo0": elo0,
        "elo1": elo1,
        "alpha": alpha,
        "beta": beta,
        "model": gate.sprt.model().name(),
        "pentanomial": gate.pentanomial,
        "elo": rounded(elo.value, 3),
        "elo_low": rounded(elo.low, 3),
        "elo_high": rounded(elo.high, 3),
        "identical_play": gate.is_play_identical,
        "same_program": gate.is_same_program,
        "replays": replay_lines(gate, run),
    })
}

/// JUnit XML with one test case, which is skipped if `counts_as` is undecided.
pub fn junit(gate: &Gate, run: &Run, counts_as: Verdict) -> String {
    let (name, message) = (run.config().name(), verdict(gate));
    let output =
        [vec![message.clone()], details(gate), replay_lines(gate, Some(run))].concat().join("\n");
    let [failures, skipped] =
        [Verdict::Fail, Verdict::Undecided].map(|verdict| u8::from(counts_as == verdict));
    let xml = html! {
        testsuites { testsuite name=(name) tests="1" failures=(failures) errors="0" skipped=(skipped) {
            testcase classname="kriegbench.gate" name={ (gate.candidate) " against " (gate.baseline) } {
                @match counts_as {
                    Verdict::Fail => failure message=(message) { (output) },
                    Verdict::Undecided => skipped message=(message) {},
                    Verdict::Pass => {},
                }
                system-out { (output) }
            }
        } }
    };
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n",
        xml.into_string().replace(['\u{fffe}', '\u{ffff}'], " ")
    )
}
