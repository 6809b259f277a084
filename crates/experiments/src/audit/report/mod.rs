//! An audit: the lines that beat an engine, its endings, and how predictable it is.

mod json;
mod page;
mod text;

use kriegbench_board::Color;
use kriegbench_report::document::Block;
use kriegbench_report::junit::TestCase;
use kriegbench_report::{Alias, Example, NextStep, Section};
use kriegbench_tournament::{Run, config};
use maud::Markup;

use self::text::{
    answer, describe, describe_ending, endgames_table, first_moves, lines_table, placements_table,
    replay_of, replay_of_ending, verdict,
};
use crate::audit::{Audit, Line};
use crate::verdict::{details, heading};

/// One for each line, and for each ending that is judged.
pub(super) fn test_cases(audit: &Audit, run: &Run) -> Vec<TestCase> {
    let case = |line: &Line| {
        let mut output = vec![describe(line), config::text::of_engine(&line.engine)];
        output.extend(replay_of(line, run));
        TestCase {
            name: format!("{} against {}", audit.target.name, line.engine.name),
            verdict: Some(audit.verdict_of(line)),
            message: describe(line),
            output: output.join("\n"),
        }
    };
    let mut cases: Vec<TestCase> = audit.lines.iter().map(case).collect();
    if cases.is_empty() {
        let message = answer(audit);
        let name = audit.target.name.clone();
        let verdict = Some(audit.verdict());
        cases.push(TestCase { name, verdict, output: message.clone(), message });
    }
    for endgame in &audit.endgames {
        let Some(is_thrown) = audit.is_thrown(endgame) else { continue };
        let message = describe_ending(audit, endgame);
        cases.push(TestCase {
            name: format!("{} in {}", audit.target.name, endgame.material),
            verdict: Some(verdict(is_thrown)),
            output: format!("{message}\n{}", replay_of_ending(endgame, run)),
            message,
        });
    }
    cases
}

impl Section for Audit {
    fn next_steps(&self, run: &Run) -> Vec<NextStep> {
        let games = |line: &Line| {
            let flags = format!("--engine {} --result win", line.engine.name);
            NextStep::command("list the wins of the best line", "games", &run.folder, &flags)
        };
        self.best_line(None).map(games).into_iter().collect()
    }

    fn blocks(&self, run: &Run) -> Vec<Block<'_>> {
        let error = self.error.as_deref();
        let mut blocks = vec![heading("Audit", self.verdict(), error)];
        blocks.extend(self.summary().into_iter().map(Block::Paragraph));
        blocks.extend(details(error).map(Block::Code));
        if !self.lines.is_empty() {
            blocks.push(Block::Table(lines_table(self)));
            let script = |line: &Line| format!("{}: {}", line.engine.name, line.script);
            blocks.push(Block::Code(self.lines.iter().map(script).collect::<Vec<_>>().join("\n")));
        }
        if !self.endgames.is_empty() {
            blocks.push(Block::Heading("Endings".to_owned()));
            blocks.push(Block::Table(endgames_table(self)));
        }
        if self.predictability.iter().all(|side| side.games > 0) {
            blocks.push(Block::Heading("Predictability".to_owned()));
            blocks.extend(self.predictability.iter().map(first_moves).map(Block::Paragraph));
            blocks.push(Block::Table(placements_table(self)));
        }
        for endgame in self.thrown_endgames() {
            blocks.push(Block::Heading(format!(
                "A game of {} that it did not win",
                endgame.material
            )));
            blocks.push(Block::Code(replay_of_ending(endgame, run)));
        }
        for side in Color::ALL {
            let Some(line) = self.best_line(Some(side)) else { continue };
            blocks.push(Block::Heading(format!("{side:?}'s best line")));
            blocks.extend(replay_of(line, run).map(Block::Code));
            blocks.push(Block::Code(config::text::of_engine(&line.engine).trim_end().to_owned()));
        }
        blocks
    }

    fn json(&self, run: &Run) -> serde_json::Value {
        json::of(self, run)
    }

    fn summary(&self) -> Vec<String> {
        let mut paragraphs = vec![answer(self)];
        let thrown = self.thrown_endgames().map(|endgame| describe_ending(self, endgame));
        paragraphs.extend(thrown.map(|sentence| format!("An ending is thrown away. {sentence}")));
        if let Some(finisher) = &self.finisher {
            paragraphs.push(format!(
                "Where a line ends, {finisher} plays on. Par is its score with that colour and no \
                 line. The search, at effort {}, saw none of the seeds of these games.",
                self.effort
            ));
        }
        paragraphs
    }

    fn html(&self, run: &Run) -> Markup {
        page::sections(self, run)
    }

    fn examples(&self, _run: &Run) -> Vec<Example> {
        self.lines.iter().filter_map(page::example).collect()
    }

    fn aliases(&self) -> Vec<Alias> {
        let alias = |line: &Line| Alias { name: line.engine.name.clone(), seat: line.seat };
        self.lines.iter().map(alias).collect()
    }
}
