//! Strength and cost, for engines that differ in a few settings.

use std::cmp::Ordering;

use kriegbench_tournament::analysis::{Standing, VariantTables};

use crate::document::{Table, TableBuilder};
use crate::numbers::{self, MISSING, count};

fn with_measures<'a>(table: TableBuilder<'a, &'a Standing>) -> Table<'a> {
    let time = |time: Option<_>| numbers::or_missing(time.map(numbers::time));
    table
        .number("Elo", |row| numbers::elo(row.elo))
        .number("95% interval", |row| numbers::elo_interval(row.elo))
        .number("Mean turn", move |row| time(row.times.mean()))
        .number("Worst turn", move |row| time(row.times.mean().and(Some(row.times.worst))))
        .number("CPU a turn", move |row| time(row.times.mean_cpu()))
        .build()
        .without_columns_of(MISSING)
}

/// For the built-in engines that differ in particles and probe fee.
pub(crate) fn of_settings(variant: &VariantTables) -> Option<Table<'_>> {
    let timed = variant.standings.iter().filter(|standing| standing.times.turns > 0);
    let mut members: Vec<_> = timed.filter(|standing| standing.grid_place.is_some()).collect();
    if members.len() < 2 {
        return None;
    }
    members.sort_by_key(|standing| standing.grid_place);
    let table = Table::of(members)
        .name("Engine", |row| &row.engine)
        .number("Particles", |row| count(row.grid_place.unwrap_or_default().0.into()))
        .number("Fee", |row| row.grid_place.unwrap_or_default().1.to_string());
    Some(with_measures(table))
}

/// The names of the options in which external engines differ.
pub fn varied_options(variant: &VariantTables) -> Vec<&str> {
    let mut names = Vec::new();
    for (name, _) in variant.standings.iter().flat_map(|standing| &standing.varied_options) {
        if !names.contains(&name.as_str()) {
            names.push(name.as_str());
        }
    }
    names
}

pub(crate) fn option_value<'a>(standing: &'a Standing, option: &str) -> Option<&'a str> {
    let (_, value) = standing.varied_options.iter().find(|(name, _)| name == option)?;
    Some(value)
}

/// The engines that have any of `options`, in the order of their values.
pub(crate) fn by_options<'a>(variant: &'a VariantTables, options: &[&str]) -> Vec<&'a Standing> {
    let mut members: Vec<&Standing> =
        variant.standings.iter().filter(|each| !each.varied_options.is_empty()).collect();
    members.sort_by(|a, b| {
        let compare = |option: &&str| {
            let texts = [a, b].map(|standing| option_value(standing, option));
            let [one, other] = texts.map(|text| text.and_then(|text| text.parse().ok()));
            f64::total_cmp(&one.unwrap_or(f64::MAX), &other.unwrap_or(f64::MAX))
                .then(texts[0].cmp(&texts[1]))
        };
        options.iter().map(compare).fold(Ordering::Equal, Ordering::then)
    });
    members
}

/// For the external engines that differ in their options.
pub(crate) fn of_options(variant: &VariantTables) -> Option<Table<'_>> {
    let options = varied_options(variant);
    let members = by_options(variant, &options);
    if members.len() < 2 {
        return None;
    }
    let mut table = Table::of(members).name("Engine", |row| &row.engine);
    for option in options {
        table = table.number(option, |row| option_value(row, option).unwrap_or(MISSING).to_owned());
    }
    Some(with_measures(table))
}
