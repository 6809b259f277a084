//! How two engines' play differs.

mod json;
mod page;
mod text;

use std::io::{self, Write};

use kriegbench_report::document::{Block, DocumentFormat};
use kriegbench_report::game::shell_quote;
use kriegbench_tournament::Run;

pub(crate) use self::json::findings as findings_json;
pub(crate) use self::page::{section, viewer_games};
use self::text::{TOP_FINDINGS, departures, headline, sentence, table, title};
use super::result::{Example, Explanation};
use crate::departures::summary;

/// Writes the whole explanation.
pub fn write(
    explanation: &Explanation,
    run: &Run,
    format: DocumentFormat,
    out: &mut dyn Write,
) -> io::Result<()> {
    let json = || json::whole(explanation, run);
    format.write(&blocks(explanation, run), json, || page::whole(explanation, run), out)
}

fn blocks<'a>(explanation: &'a Explanation, run: &Run) -> Vec<Block<'a>> {
    let mut blocks = vec![Block::Title(title(explanation))];
    blocks.extend(departures(explanation).map(Block::Paragraph));
    blocks.extend(summary::leading_blocks(&explanation.departures, run));
    if !explanation.comparisons.is_empty() {
        blocks.push(Block::Table(table(explanation)));
    }
    blocks.push(Block::Heading("Findings".to_owned()));
    blocks.push(Block::Paragraph(headline(explanation)));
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
        let said = sentence(explanation, finding) + &example.unwrap_or_default();
        paragraphs.push(format!("{number}. {said}"));
    }
    paragraphs
}

fn moment(example: &Example) -> String {
    format!("game {} at ply {}", example.game, example.ply)
}

fn show_command(run: &Run, Example { game, ply }: &Example) -> String {
    let folder = run.folder.to_string_lossy();
    format!("kriegbench show {} --game {game} --ply {ply}", shell_quote(&folder))
}
