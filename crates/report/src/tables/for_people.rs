//! Tables for reading: in a terminal, or as Markdown.

use kriegbench_tournament::{Results, Run, Tables, VariantTables};

use crate::document::Block;
use crate::figures::{self, NO_FIGURE, count, count_of};
use crate::sheet::Sheet;
use crate::{calibration, gate, notes};

pub(super) fn blocks(tables: &Tables, run: Option<&Run>) -> Vec<Block> {
    let mut blocks = vec![Block::Title(title(tables))];
    if let Some(calibration) = &tables.calibration {
        blocks.extend(calibration::blocks(calibration));
        return blocks;
    }
    blocks.extend(incompleteness(tables).map(Block::Paragraph));
    for variant in tables.variants.iter().filter(|variant| variant.games > 0) {
        blocks.extend([
            Block::Heading(heading(variant)),
            Block::Table(standings(variant)),
            Block::Paragraph(scale(variant)),
        ]);
        blocks.extend(
            [
                grid(variant),
                Some(pairings(variant)),
                Some(endings(variant)),
                drawn_material(variant),
            ]
            .into_iter()
            .flatten()
            .map(Block::Table),
        );
        blocks.extend(
            variant
                .caveats
                .iter()
                .map(|caveat| Block::Paragraph(format!("Warning: {}", notes::caveat(caveat)))),
        );
    }
    // Last, where the reader of a log looks first.
    blocks.extend(tables.gate.iter().flat_map(|test| gate::blocks(test, run)));
    blocks
}

pub(crate) fn title(tables: &Tables) -> String {
    let seed = tables.seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
    format!("{}: {}{seed}", tables.name, count_of(tables.games, "game"))
}

pub(crate) fn heading(variant: &VariantTables) -> String {
    let rules = variant.referee.map(|name| format!(", {name} rules")).unwrap_or_default();
    format!("{}{rules}: {}", variant.variant, count_of(variant.games, "game"))
}

/// Why the tables count fewer games than the schedule has.
pub(crate) fn incompleteness(tables: &Tables) -> Option<String> {
    if tables.is_one_game {
        return Some("The folder holds one game from `play`, which makes no pair. `show` and `export` give it.".to_owned());
    }
    let (counted, all) = (count(tables.games), count(tables.scheduled_games));
    (tables.games < tables.scheduled_games && tables.gate.is_none()).then(|| format!("The run is unfinished: {counted} of its {all} games are in whole pairs, and only those count."))
}

/// Strength and its price, for the engines that differ in particles and probe fee.
pub(crate) fn grid(variant: &VariantTables) -> Option<Sheet> {
    let mut members: Vec<_> = variant
        .standings
        .iter()
        .filter_map(|row| Some((row.grid_place?, row.times.mean()?, row)))
        .collect();
    members.sort_by_key(|member| member.0);
    let rows = members.iter().map(|&((particles, fee), mean, row)| {
        let [elo, interval] = figures::elo(row.elo);
        vec![
            row.engine.clone(),
            count(particles.into()),
            fee.to_string(),
            elo,
            interval,
            figures::time(mean),
            figures::time(row.times.worst),
        ]
    });
    (members.len() > 1).then(|| {
        Sheet::new(
            &["Engine", "Particles", "Fee", "Elo", "95% interval", "Mean turn", "Worst turn"],
            1,
            rows,
        )
    })
}

pub(crate) fn drawn_material(variant: &VariantTables) -> Option<Sheet> {
    // Material that came up once says nothing about an engine.
    let repeated = || variant.drawn_material.iter().filter(|entry| entry.1 > 1);
    let rows = repeated()
        .map(|&(material, games)| vec![material.men(), material.to_string(), count(games)]);
    repeated().next().map(|_| Sheet::new(&["Drawn with", "GBR", "Games"], 2, rows))
}

fn results(results: Results) -> [String; 3] {
    [results.wins, results.draws, results.losses].map(count)
}

pub(crate) fn standings(variant: &VariantTables) -> Sheet {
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

pub(crate) fn scale(variant: &VariantTables) -> String {
    let rated = variant.standings.iter().filter(|row| row.elo.value.is_some()).count();
    let mean = if (1..variant.standings.len()).contains(&rated) {
        "the mean of the finite ratings"
    } else {
        "the pool's mean"
    };
    let anchors = variant
        .anchors
        .iter()
        .map(|(name, elo)| if *elo == 0.0 { name.clone() } else { format!("{name} at {elo}") });
    let zero = if variant.anchors.is_empty() {
        mean.to_owned()
    } else {
        anchors.collect::<Vec<_>>().join(" and ")
    };
    format!(
        "Elo is relative to {zero}. Having White is worth {}.",
        figures::elo_inline(variant.white_advantage)
    )
}

pub(crate) fn pairings(variant: &VariantTables) -> Sheet {
    let rows = variant.pairings.iter().map(|row| {
        let mut cells = vec![row.first.clone(), row.second.clone()];
        cells.extend(results(row.results));
        cells.push(row.pentanomial.map_or(NO_FIGURE.to_owned(), |counts| {
            counts.map(|pairs| pairs.to_string()).join(" ")
        }));
        cells.extend(figures::elo(row.elo));
        // On very few pairs its normal approximation claims a certainty that the interval denies.
        let is_open =
            row.elo.low.is_none_or(|low| low < 0.0) && row.elo.high.is_none_or(|high| high > 0.0);
        let los = row.los.filter(|los| !is_open || (0.005..=0.995).contains(los));
        cells.push(los.map_or(NO_FIGURE.to_owned(), figures::chance));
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
