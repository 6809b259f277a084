//! An audit: the lines that beat an engine, its endings, and how predictable it is.

mod json;
mod page;

use kriegbench_board::{Color, Square};
use kriegbench_game::Game;
use kriegbench_report::document::{Block, Table};
use kriegbench_report::game::replay_line;
use kriegbench_report::junit::TestCase;
use kriegbench_report::numbers::{count, count_of, percent};
use kriegbench_report::{Section, numbers};
use kriegbench_stats::Verdict;
use kriegbench_tournament::{Run, config};
use maud::Markup;

use crate::audit::{Audit, Endgame, Line, Placement, Predictability};

/// One for each line.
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
    cases
}

impl Section for Audit {
    fn blocks(&self, run: &Run) -> Vec<Block<'_>> {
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
            blocks.push(Block::Code(config::text::of_engine(&line.engine).trim_end().to_owned()));
        }
        blocks
    }

    fn json(&self, run: &Run) -> serde_json::Value {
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

    fn html(&self, run: &Run) -> Markup {
        page::sections(self, run)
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

fn replay_of(line: &Line, run: &Run) -> Option<String> {
    let game = line.example.as_ref()?;
    let mut scheduled = run.scheduled(game).ok()?;
    // The stored engine also has the other colour's line, which plays no part in this game.
    scheduled.engines[line.side as usize] = &line.engine;
    Some(replay_line(&scheduled, &game.record, run.harness()))
}

fn replay_of_ending(endgame: &Endgame, run: &Run) -> String {
    replay_line(&endgame.scheduled(), &endgame.example.record, run.harness())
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
