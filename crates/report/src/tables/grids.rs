//! Strength and cost, for engines that differ in a few settings.

use std::cmp::Ordering;

use kriegbench_tournament::analysis::{Standing, VariantTables};

use crate::document::Table;
use crate::numbers::{self, MISSING, count};
use crate::row::Row;

const MEASURES: [&str; 5] = ["Elo", "95% interval", "Mean turn", "Worst turn", "CPU a turn"];

fn push_measures(row: &mut Row, standing: &Standing) {
    let times = standing.times;
    row.push(&numbers::elo(standing.elo));
    row.push(&numbers::elo_interval(standing.elo));
    for time in [times.mean(), times.mean().and(Some(times.worst)), times.mean_cpu()] {
        row.push(&numbers::or_missing(time.map(numbers::time)));
    }
}

/// For the built-in engines that differ in particles and probe fee.
pub(crate) fn of_settings(variant: &VariantTables) -> Option<Table<'_>> {
    let timed = variant.standings.iter().filter(|standing| standing.times.turns > 0);
    let mut members: Vec<_> = timed.filter_map(|each| Some((each.grid_place?, each))).collect();
    if members.len() < 2 {
        return None;
    }
    members.sort_by_key(|&(place, _)| place);
    let titles = [&["Particles", "Fee"], &MEASURES[..]].concat();
    let table = Table::new(&["Engine"], &titles, members, |&((particles, fee), standing), row| {
        row.push(&standing.engine);
        row.push(&count(particles.into()));
        row.push_display(fee);
        push_measures(row, standing);
    });
    Some(table.without_columns_of(MISSING))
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
    let titles = [&options, &MEASURES[..]].concat();
    let table = Table::new(&["Engine"], &titles, members, move |standing, row| {
        row.push(&standing.engine);
        for option in &options {
            row.push(option_value(standing, option).unwrap_or(MISSING));
        }
        push_measures(row, standing);
    });
    Some(table.without_columns_of(MISSING))
}
