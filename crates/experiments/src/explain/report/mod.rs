//! How two engines' play differs.

mod json;
mod page;
mod text;

use std::io::{self, Write};

use kriegbench_report::Example;
use kriegbench_report::document::{Block, DocumentFormat};
use kriegbench_report::game::shell_quote;
use kriegbench_tournament::Run;

pub(crate) use self::json::findings as findings_json;
pub(crate) use self::page::{section, section_examples};
use self::text::{departures, headline, sentence, table, title, top_findings};
use super::result::Explanation;
use crate::departures::summary;

/// Writes the whole explanation. Text has the table of all comparisons only `with_table`.
pub fn write(
    explanation: &Explanation,
    run: &Run,
    format: DocumentFormat,
    with_table: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let json = || json::whole(explanation, run);
    let page = || page::whole(explanation, run).map_err(io::Error::other);
    format.write(&blocks(explanation, run, with_table), json, page, out)
}

fn blocks<'a>(explanation: &'a Explanation, run: &Run, with_table: bool) -> Vec<Block<'a>> {
    let mut blocks = vec![Block::Title(title(explanation))];
    blocks.extend(departures(explanation).map(Block::Paragraph));
    blocks.extend(summary::leading_blocks(&explanation.departures, run));
    let has_table = !explanation.comparisons.is_empty();
    if has_table && with_table {
        blocks.push(Block::Table(table(explanation)));
    }
    blocks.push(Block::Heading("Findings".to_owned()));
    blocks.push(Block::Paragraph(headline(explanation)));
    for (number, finding) in (1..).zip(&explanation.findings) {
        blocks.push(Block::Paragraph(format!("{number}. {}", sentence(explanation, finding))));
        let commands: Vec<_> = finding.examples.iter().map(|it| show_command(run, it)).collect();
        blocks.extend((!commands.is_empty()).then(|| Block::Code(commands.join("\n"))));
    }
    if has_table && !with_table {
        blocks.push(Block::Paragraph("`--all` adds the table of every comparison.".to_owned()));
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
    let mut paragraphs = vec![format!("How {first} plays beside {second}:")];
    for (number, finding) in (1..).zip(top_findings(explanation)) {
        let example = finding.examples.first().map(moment);
        let said = sentence(explanation, finding) + &example.unwrap_or_default();
        paragraphs.push(format!("{number}. {said}"));
    }
    paragraphs
}

fn moment(Example { game, ply, note, .. }: &Example) -> String {
    format!(" In game {} at ply {ply}, {note}", game.id())
}

/// With what to look at, as a comment above it.
fn show_command(run: &Run, Example { game, ply, attempt, believer, note, .. }: &Example) -> String {
    let folder = shell_quote(&run.folder.to_string_lossy());
    let moves_made = ply - u64::from(*attempt == Some(0));
    let beliefs = if believer.is_some() { " --beliefs" } else { "" };
    format!("# {note}\nkriegbench show {folder} --game {} --ply {moves_made}{beliefs}", game.id())
}
