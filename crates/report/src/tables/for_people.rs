//! Tables for reading: in a terminal, or as Markdown.

use kriegbench_tournament::{Results, Tables, VariantTables};

use crate::figures::{self, NO_FIGURE, count, count_of};
use crate::notes;
use crate::sheet::{Sheet, escape_markdown};

enum Block {
    Title(String),
    Heading(String),
    Paragraph(String),
    Table(Sheet),
}

pub(super) fn text(tables: &Tables) -> String {
    let underlined =
        |text: String, rule: &str| format!("{text}\n{}", rule.repeat(text.chars().count()));
    let blocks = blocks(tables).into_iter().map(|block| match block {
        Block::Title(text) | Block::Paragraph(text) => text,
        Block::Heading(text) => format!("\n{}", underlined(text, "=")),
        Block::Table(sheet) => sheet.to_text(),
    });
    blocks.collect::<Vec<_>>().join("\n\n")
}

pub(super) fn markdown(tables: &Tables) -> String {
    let blocks = blocks(tables).into_iter().map(|block| match block {
        Block::Title(text) => format!("# {}", escape_markdown(&text)),
        Block::Heading(text) => format!("## {}", escape_markdown(&text)),
        Block::Paragraph(text) => escape_markdown(&text),
        Block::Table(sheet) => sheet.to_markdown(),
    });
    blocks.collect::<Vec<_>>().join("\n\n")
}

fn blocks(tables: &Tables) -> Vec<Block> {
    let mut blocks = vec![Block::Title(format!(
        "{}: {}, seed {}",
        tables.name,
        count_of(tables.games, "game"),
        tables.seed
    ))];
    if tables.is_one_game {
        blocks.push(Block::Paragraph("The folder holds one game from `play`, which makes no pair. `show` and `export` give it.".to_owned()));
    } else if tables.games < tables.scheduled_games {
        let (counted, all) = (count(tables.games), count(tables.scheduled_games));
        blocks.push(Block::Paragraph(format!("The run is unfinished: {counted} of its {all} games are in whole pairs, and only those count.")));
    }
    for variant in tables.variants.iter().filter(|variant| variant.games > 0) {
        let rules = variant.referee.map(|name| format!(", {name} rules")).unwrap_or_default();
        blocks.extend([
            Block::Heading(format!(
                "{}{rules}: {}",
                variant.variant,
                count_of(variant.games, "game")
            )),
            Block::Table(standings(variant)),
            Block::Paragraph(scale(variant)),
            Block::Table(pairings(variant)),
            Block::Table(endings(variant)),
        ]);
        blocks.extend(
            variant
                .caveats
                .iter()
                .map(|caveat| Block::Paragraph(format!("Warning: {}", notes::caveat(caveat)))),
        );
    }
    blocks
}

fn results(results: Results) -> [String; 3] {
    [results.wins, results.draws, results.losses].map(count)
}

fn standings(variant: &VariantTables) -> Sheet {
    let has_faults = variant.standings.iter().any(|row| row.faults > 0);
    let has_groups = variant.standings.iter().any(|row| row.group > 0);
    let rows = variant.standings.iter().map(|row| {
        let group = if has_groups { (row.group + 1).to_string() } else { NO_FIGURE.to_owned() };
        let illegal =
            row.illegal_per_move.map_or(NO_FIGURE.to_owned(), |rate| format!("{rate:.2}"));
        let mut cells = vec![group, row.engine.clone(), count(row.results.games())];
        cells.extend(results(row.results));
        cells.push(if has_faults { count(row.faults) } else { NO_FIGURE.to_owned() });
        cells.extend(figures::score(row.score));
        cells.extend(figures::elo(row.elo));
        cells.extend([figures::elo_inline(row.gap), illegal, figures::brier(row.brier)]);
        cells
    });
    let header = [
        "Group",
        "Engine",
        "Games",
        "Wins",
        "Draws",
        "Losses",
        "Faults",
        "Score",
        "95% interval",
        "Elo",
        "95% interval",
        "Elo over next",
        "Illegal/move",
        "Brier score",
    ];
    Sheet::new(&header, 2, rows).without_columns_of(NO_FIGURE)
}

fn scale(variant: &VariantTables) -> String {
    let rated = variant.standings.iter().filter(|row| row.elo.value.is_some()).count();
    let mean = if (1..variant.standings.len()).contains(&rated) {
        "the mean of the finite ratings"
    } else {
        "the pool's mean"
    };
    let zero = variant.anchor.as_deref().unwrap_or(mean);
    format!(
        "Elo is relative to {zero}. Having White is worth {}.",
        figures::elo_inline(variant.white_advantage)
    )
}

fn pairings(variant: &VariantTables) -> Sheet {
    let rows = variant.pairings.iter().map(|row| {
        let mut cells = vec![row.first.clone(), row.second.clone()];
        cells.extend(results(row.results));
        cells.push(row.pentanomial.map(|pairs| pairs.to_string()).join(" "));
        cells.extend(figures::elo(row.elo));
        // On very few pairs its normal approximation claims a certainty that the interval denies.
        let is_open =
            row.elo.low.is_none_or(|low| low < 0.0) && row.elo.high.is_none_or(|high| high > 0.0);
        let los = row.los.filter(|los| !is_open || (0.005..=0.995).contains(los));
        cells.push(
            los.map_or(NO_FIGURE.to_owned(), |los| figures::percent(los.clamp(1e-9, 1.0 - 1e-9))),
        );
        cells
    });
    Sheet::new(
        &[
            "Engine",
            "Opponent",
            "Wins",
            "Draws",
            "Losses",
            "Ptnml(0-2)",
            "Elo",
            "95% interval",
            "LOS",
        ],
        2,
        rows,
    )
}

fn endings(variant: &VariantTables) -> Sheet {
    let rows = variant.endings.iter().map(|&(ending, games)| {
        vec![
            ending.to_string(),
            count(games),
            figures::percent(games as f64 / variant.games as f64),
        ]
    });
    Sheet::new(&["Ending", "Games", "Share"], 1, rows)
}
