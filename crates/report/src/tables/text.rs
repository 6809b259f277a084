//! The tables and sentences that a terminal, Markdown and the HTML report share.

use kriegbench_tournament::Tables;
use kriegbench_tournament::analysis::{Pairing, Results, Standing, VariantTables, Warning};
use maud::html;

use super::{grids, headline};
use crate::document::{Block, Table, TableBuilder};
use crate::game::describe_ending;
use crate::numbers::{self, MISSING, count, count_of, or_missing};
use crate::{GameList, Report, messages};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    /// No pairings, endings or drawn material.
    Brief,
    Full,
}

pub(super) fn blocks<'a>(report: &Report<'a>, detail: Detail) -> Vec<Block<'a>> {
    let tables = report.tables;
    let result = report.stored.as_ref().map(|it| it.section.blocks(it.run)).unwrap_or_default();
    let mut blocks = vec![Block::Title(title(tables))];
    if report.shows_standings() {
        blocks.extend(report.unfinished_notice().map(Block::Paragraph));
    }
    for variant in report.shown_variants() {
        blocks.push(Block::Heading(heading(variant)));
        blocks.push(Block::Table(standings(variant, &GameList::default())));
        blocks.push(Block::Paragraph(elo_scale(variant)));
        blocks.extend(grids::of_settings(variant).map(Block::Table));
        blocks.extend(grids::of_options(variant).map(Block::Table));
        if detail == Detail::Full {
            blocks.push(Block::Table(pairings(variant, &GameList::default())));
            blocks.push(Block::Table(endings(variant)));
            blocks.extend(drawn_material(variant).map(Block::Table));
        }
        if result.is_empty() {
            blocks.extend(headline::strongest_engine(variant).map(Block::Paragraph));
        }
        blocks.extend(warning_blocks(&variant.warnings));
    }
    blocks.extend(warning_blocks(&tables.warnings));
    // Last, where the reader of a log looks first.
    blocks.extend(result);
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

/// The columns of wins, draws and losses.
fn with_results<'a, T: Copy + 'a>(
    table: TableBuilder<'a, T>,
    results: fn(T) -> Results,
    games: impl Fn(T) -> GameList + Clone + 'a,
) -> TableBuilder<'a, T> {
    let with = |result: &'static str| {
        let games = games.clone();
        move |row| games(row).with("result", result)
    };
    table
        .games("Wins", move |row| results(row).wins, with("win"))
        .games("Draws", move |row| results(row).draws, with("draw"))
        .games("Losses", move |row| results(row).losses, with("loss"))
}

/// On a page, its counts lead to their part of `games`.
pub fn standings<'a>(variant: &'a VariantTables, games: &GameList) -> Table<'a> {
    let games = games.clone();
    let of_row = move |row: &Standing| games.with("engine", &row.engine);
    let mut table = Table::of(&variant.standings);
    if variant.standings.iter().any(|standing| standing.group > 0) {
        table = table.name("Group", |row| row.group + 1);
    }
    table = table.name("Engine", |row| &row.engine).key();
    table = table.games("Games", |row| row.results.games(), of_row.clone());
    table = with_results(table, |row| row.results, of_row.clone());
    if variant.standings.iter().any(|standing| standing.faults > 0) {
        let faults = move |row| of_row(row).with("result", "loss").with("ending", "fault");
        table = table.games("Faults", |row| row.faults, faults);
    }
    table
        .number("Score", |row| numbers::score(row.score))
        .number("95% interval", |row| numbers::score_interval(row.score))
        .number("Elo", |row| numbers::elo(row.elo))
        .number("95% interval", |row| numbers::elo_interval(row.elo))
        .number("Elo over next", |row| numbers::elo_with_interval(row.gap))
        .number("Illegal/move", |row| or_missing(row.illegal_per_move.map(|it| format!("{it:.2}"))))
        .number("Brier score", |row| numbers::brier_with_interval(row.brier))
        .build()
        .without_columns_of(MISSING)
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

/// On a page, its counts lead to their part of `games`.
pub fn pairings<'a>(variant: &'a VariantTables, games: &GameList) -> Table<'a> {
    let games = games.clone();
    let of_row = move |row: &Pairing| games.with("engine", &row.first).with("against", &row.second);
    let table = Table::of(&variant.pairings)
        .name("Engine", |row| &row.first)
        .name("Opponent", |row| &row.second)
        .key();
    with_results(table, |row| row.results, of_row.clone())
        .number("Ptnml(0-2)", |row| or_missing(row.pentanomial.map(numbers::pentanomial)))
        .html(move |row| {
            row.pentanomial.map_or(html! { (MISSING) }, |pairs| of_row(row).link_pentanomial(pairs))
        })
        .number("Elo", |row| numbers::elo(row.elo))
        .number("95% interval", |row| numbers::elo_interval(row.elo))
        .number("LOS", |row| or_missing(row.los.map(numbers::probability)))
        .build()
}

fn endings(variant: &VariantTables) -> Table<'_> {
    Table::of(&variant.endings)
        .name("Ending", |&(ending, _)| describe_ending(ending))
        .number("Games", |&(_, games)| count(games))
        .number("Share", |&(_, games)| numbers::percent(games as f64 / variant.games as f64))
        .build()
}

pub fn drawn_material(variant: &VariantTables) -> Option<Table<'_>> {
    // Material that came up once says nothing about an engine.
    let repeated: Vec<_> = variant.drawn_material.iter().filter(|&&(_, games)| games > 1).collect();
    if repeated.is_empty() {
        return None;
    }
    let table = Table::of(repeated)
        .name("Drawn with", |(material, _)| material.men())
        .name("GBR", |(material, _)| material)
        .number("Games", |&(_, games)| count(games));
    Some(table.build())
}
