//! An audit: the lines that beat an engine, its endings, and how predictable it is.

mod json;
mod page;

use kriegbench_board::{Color, Square};
use kriegbench_stats::Verdict;
use kriegbench_tournament::experiments::audit::{Audit, Endgame, Line, Placement, Predictability};
use kriegbench_tournament::{Game, Run, Warning};
use maud::Markup;

use super::{DerivedFile, Experiment};
use crate::document::{self, Block, Table};
use crate::game::replay_line;
use crate::junit::{self, TestCase};
use crate::numbers::{self, count, count_of, percent};
use crate::tables::text;

/// JUnit XML with a test case for each line.
pub fn junit(audit: &Audit, run: &Run, warnings: &[String]) -> String {
    let case = |line: &Line| {
        let mut output = vec![describe(line), line.engine.to_toml()];
        output.extend(replay_of(line, Some(run)));
        output.extend(warnings.iter().map(|warning| format!("Warning: {warning}")));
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
    junit::file("audit", run.config().name(), &cases)
}

impl Experiment for Audit {
    fn blocks(&self, run: Option<&Run>) -> Vec<Block<'_>> {
        let mut blocks = vec![Block::Heading(format!("Audit: {}", self.verdict().word()))];
        blocks.extend(self.summary().into_iter().map(Block::Paragraph));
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
        for side in Color::ALL {
            let Some(line) = self.best_line(Some(side)) else { continue };
            blocks.push(Block::Heading(format!("{side:?}'s best line")));
            blocks.extend(replay_of(line, run).map(Block::Code));
            blocks.push(Block::Code(line.engine.to_toml().trim_end().to_owned()));
        }
        blocks
    }

    fn json(&self, run: Option<&Run>) -> serde_json::Value {
        json::of(self, run)
    }

    fn summary(&self) -> Vec<String> {
        let mut paragraphs = vec![answer(self)];
        if let Some(finisher) = &self.finisher {
            paragraphs.push(format!(
                "Where a line ends, {finisher} plays on. Par is its score with that colour and no \
                 line. The search, at effort {}, saw none of the seeds of these games.",
                self.effort
            ));
        }
        paragraphs
    }

    fn html(&self, run: Option<&Run>) -> Markup {
        page::sections(self, run)
    }

    fn derived_files(&self, run: &Run, warnings: &[Warning]) -> Vec<DerivedFile> {
        let mut blocks = self.blocks(Some(run));
        blocks.extend(text::warning_blocks(warnings));
        vec![DerivedFile { name: "summary.md", contents: document::to_markdown(&blocks) }]
    }

    fn shows_standings(&self) -> bool {
        false
    }

    fn stops_early(&self) -> bool {
        true
    }

    fn featured_games(&self) -> Vec<Game> {
        self.examples.clone()
    }
}

/// The verdict in one sentence.
fn answer(audit: &Audit) -> String {
    let Audit { target, max_gain, .. } = audit;
    let target = &target.name;
    let verdict = audit.verdict();
    let deciding = audit.lines.iter().filter(|line| audit.verdict_of(line) == verdict);
    match (verdict, Line::best_of(deciding)) {
        (Verdict::Fail, Some(line)) => {
            format!("FAIL: a fixed line beats {target}. {}", describe(line))
        }
        (Verdict::Pass, Some(line)) => {
            let highest = |most: f64, line: &Line| line.gain.high.map(|high| most.max(high.ceil()));
            let ruled_out = match audit.lines.iter().try_fold(1.0, highest) {
                Some(gain) => format!("The games rule out a gain of {gain} Elo by any of them"),
                None => "The games are too few to rule out a larger gain".to_owned(),
            };
            format!(
                "PASS: none of the lines that were found scored more than {max_gain} Elo over par \
                 against {target}. {ruled_out}, and a longer search might find another. The best: {}",
                describe(line)
            )
        }
        (Verdict::Pass, None) => format!(
            "PASS: no line was found that gains anything against {target}, though a longer search \
             might find one."
        ),
        (_, Some(line)) if audit.is_finished => format!(
            "UNDECIDED: a line seems to gain more than {max_gain} Elo against {target}, but that \
             takes more games to show; raise --pairs. {}",
            describe(line)
        ),
        _ => format!("UNDECIDED: the audit of {target} is unfinished."),
    }
}

/// What a line is and does, in a sentence.
fn describe(line: &Line) -> String {
    format!(
        "As {:?}, {}{} scores {} ({}) in {}, where par is {}: a gain of {} Elo.",
        line.side,
        line.notation,
        if line.has_branches { ", with its branches," } else { "" },
        numbers::score(line.score),
        numbers::score_interval(line.score),
        count_of(line.results.games(), "game"),
        numbers::score(line.par),
        numbers::elo_with_interval(line.gain),
    )
}

fn replay_of(line: &Line, run: Option<&Run>) -> Option<String> {
    let (run, game) = run.zip(line.example.as_ref())?;
    let mut scheduled = run.scheduled(game).ok()?;
    // The stored engine also has the other colour's line, which plays no part in this game.
    scheduled.engines[line.side as usize] = &line.engine;
    Some(replay_line(&scheduled, &game.record, run.harness()))
}

fn replay_of_ending(endgame: &Endgame, run: Option<&Run>) -> Option<String> {
    Some(replay_line(&endgame.scheduled(), &endgame.example.record, run?.harness()))
}

fn lines_table(audit: &Audit) -> Table<'_> {
    let numbers = ["Games", "Score", "95% interval", "Par", "Gain, Elo", "Mates"];
    Table::new(&["Line", "Verdict"], &numbers, &audit.lines, |line, row| {
        row.push(&line.engine.name);
        row.push(audit.verdict_of(line).word());
        row.push(&count(line.results.games()));
        row.push(&numbers::score(line.score));
        row.push(&numbers::score_interval(line.score));
        row.push(&numbers::score(line.par));
        row.push(&numbers::elo_with_interval(line.gain));
        row.push(&percent(line.mates));
    })
}

fn endgames_table(audit: &Audit) -> Table<'_> {
    let numbers = ["Games", "Won", "95% interval"];
    Table::new(&["Ending", "Defender"], &numbers, &audit.endgames, |endgame, row| {
        row.push(&endgame.material);
        row.push(&endgame.defender);
        row.push(&count(endgame.games));
        row.push(&numbers::score(endgame.won));
        row.push(&numbers::score_interval(endgame.won));
    })
}

fn first_moves(habits: &Predictability) -> String {
    let Predictability { side, games, first_moves, .. } = habits;
    let Some((commonest, share)) = habits.commonest_first_move() else {
        return format!("As {side:?} it made no move.");
    };
    format!(
        "As {side:?} it made {} in {}, and {commonest} in {} of them.",
        count_of(first_moves.len() as u64, "different first move"),
        count_of(*games, "game"),
        percent(share)
    )
}

fn placements_table(audit: &Audit) -> Table<'_> {
    let mut rows: Vec<(Color, &Placement)> = Vec::new();
    for habits in &audit.predictability {
        rows.extend(habits.placements.iter().map(|placement| (habits.side, placement)));
    }
    let numbers = ["After move", "Games", "King, most often", "Queen, most often"];
    Table::new(&["As"], &numbers, rows, |(side, placement), row| {
        row.push(&format!("{side:?}"));
        row.push_display(placement.moves);
        row.push(&count(placement.games));
        row.push(&commonest_square(&placement.king, placement.games));
        row.push(&commonest_square(&placement.queen, placement.games));
    })
}

fn commonest_square(counts: &[u64; Square::NUM], games: u64) -> String {
    let commonest = Square::ALL.into_iter().rev().max_by_key(|&square| counts[square as usize]);
    match commonest.map(|square| (square, counts[square as usize])) {
        Some((square, times @ 1..)) => format!("{square} {}", percent(times as f64 / games as f64)),
        _ => numbers::MISSING.to_owned(),
    }
}
