//! The tables and sentences that a terminal, Markdown and the HTML report share.

use kriegbench_tournament::Tables;
use kriegbench_tournament::analysis::{Results, VariantTables, Warning};

use super::grids;
use crate::document::{Block, Table};
use crate::numbers::{self, MISSING, count, count_of};
use crate::row::Row;
use crate::{Report, messages};

pub(super) fn blocks<'a>(report: &Report<'a>) -> Vec<Block<'a>> {
    let tables = report.tables;
    let mut blocks = vec![Block::Title(title(tables))];
    if report.shows_standings() {
        blocks.extend(report.unfinished_notice().map(Block::Paragraph));
    }
    for variant in report.shown_variants() {
        blocks.push(Block::Heading(heading(variant)));
        blocks.push(Block::Table(standings(variant)));
        blocks.push(Block::Paragraph(elo_scale(variant)));
        blocks.extend(grids::of_settings(variant).map(Block::Table));
        blocks.extend(grids::of_options(variant).map(Block::Table));
        blocks.push(Block::Table(pairings(variant)));
        blocks.push(Block::Table(endings(variant)));
        blocks.extend(drawn_material(variant).map(Block::Table));
        blocks.extend(warning_blocks(&variant.warnings));
    }
    blocks.extend(warning_blocks(&tables.warnings));
    // Last, where the reader of a log looks first.
    if let Some(stored) = &report.stored {
        blocks.extend(stored.section.blocks(stored.run));
    }
    blocks
}

pub(crate) fn warning_blocks<'a>(warnings: &[Warning]) -> impl Iterator<Item = Block<'a>> {
    warnings
        .iter()
        .map(|warning| Block::Paragraph(format!("Warning: {}", messages::warning(warning))))
}

pub fn title(tables: &Tables) -> String {
    let games = count_of(tables.games(), "game");
    match tables.seed {
        Some(seed) => format!("{}: {games}, seed {seed}", tables.name),
        None => format!("{}: {games}", tables.name),
    }
}

pub fn heading(variant: &VariantTables) -> String {
    let games = count_of(variant.games, "game");
    match variant.referee {
        Some(rules) => format!("{}, {rules} rules: {games}", variant.variant),
        None => format!("{}: {games}", variant.variant),
    }
}

pub fn standings(variant: &VariantTables) -> Table<'_> {
    let has_faults = variant.standings.iter().any(|standing| standing.faults > 0);
    let has_groups = variant.standings.iter().any(|standing| standing.group > 0);
    let titles = [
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
    let table =
        Table::new(&["Group", "Engine"], &titles, &variant.standings, move |standing, row| {
            if has_groups {
                row.push_display(standing.group + 1);
            } else {
                row.push(MISSING);
            }
            row.push(&standing.engine);
            row.push(&count(standing.results.games()));
            push_results(row, standing.results);
            if has_faults {
                row.push(&count(standing.faults));
            } else {
                row.push(MISSING);
            }
            row.push(&numbers::score(standing.score));
            row.push(&numbers::score_interval(standing.score));
            row.push(&numbers::elo(standing.elo));
            row.push(&numbers::elo_interval(standing.elo));
            row.push(&numbers::elo_with_interval(standing.gap));
            match standing.illegal_per_move {
                Some(rate) => row.push(&format!("{rate:.2}")),
                None => row.push(MISSING),
            }
            row.push(&numbers::brier_with_interval(standing.brier));
        });
    table.without_columns_of(MISSING)
}

fn push_results(row: &mut Row, results: Results) {
    row.push(&count(results.wins));
    row.push(&count(results.draws));
    row.push(&count(results.losses));
}

/// What the ratings are relative to, and what having White is worth.
pub(crate) fn elo_scale(variant: &VariantTables) -> String {
    let scale = format!("Elo is relative to {}.", elo_origin(variant));
    if variant.white_advantage.value.is_none() {
        return scale;
    }
    format!(
        "{scale} Having White is worth {}.",
        numbers::elo_with_interval(variant.white_advantage)
    )
}

fn elo_origin(variant: &VariantTables) -> String {
    if !variant.anchors.is_empty() {
        let anchors: Vec<String> = variant
            .anchors
            .iter()
            .map(|(name, elo)| if *elo == 0.0 { name.clone() } else { format!("{name} at {elo}") })
            .collect();
        return anchors.join(" and ");
    }
    let rated = variant.standings.iter().filter(|standing| standing.elo.value.is_some()).count();
    if rated > 0 && rated < variant.standings.len() {
        "the mean of the finite ratings".to_owned()
    } else {
        "the pool's mean".to_owned()
    }
}

pub fn pairings(variant: &VariantTables) -> Table<'_> {
    let titles = ["Wins", "Draws", "Losses", "Ptnml(0-2)", "Elo", "95% interval", "LOS"];
    Table::new(&["Engine", "Opponent"], &titles, &variant.pairings, |pairing, row| {
        row.push(&pairing.first);
        row.push(&pairing.second);
        push_results(row, pairing.results);
        row.push(&numbers::or_missing(pairing.pentanomial.map(numbers::pentanomial)));
        row.push(&numbers::elo(pairing.elo));
        row.push(&numbers::elo_interval(pairing.elo));
        row.push(&numbers::or_missing(pairing.los.map(numbers::probability)));
    })
}

fn endings(variant: &VariantTables) -> Table<'_> {
    Table::new(&["Ending"], &["Games", "Share"], &variant.endings, |&(ending, games), row| {
        row.push_display(ending);
        row.push(&count(games));
        row.push(&numbers::percent(games as f64 / variant.games as f64));
    })
}

pub fn drawn_material(variant: &VariantTables) -> Option<Table<'_>> {
    // Material that came up once says nothing about an engine.
    let mut repeated = variant.drawn_material.clone();
    repeated.retain(|&(_, games)| games > 1);
    if repeated.is_empty() {
        return None;
    }
    Some(Table::new(&["Drawn with", "GBR"], &["Games"], repeated, |&(material, games), row| {
        row.push(&material.men());
        row.push_display(material);
        row.push(&count(games));
    }))
}
