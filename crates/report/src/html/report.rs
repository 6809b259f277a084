//! `report.html`: the answer first, then the evidence, then how to make it again.

use kriegbench_game::Game;
use kriegbench_tournament::Run;
use kriegbench_tournament::analysis::{ReplayedGame, VariantTables, beliefs};
use maud::{Markup, html};

use super::headline::strongest_engine;
use super::{charts, page, viewer, viewer_data};
use crate::game::shell_quote;
use crate::tables::{grids, text};
use crate::{Report, Section, Stored, messages};

/// Bounds on the page, so that a run of any size has a small report that is quickly made.
const MAX_GAMES: usize = 6;
const MAX_GAME_BYTES: usize = 1_000_000;
const BYTES_PER_FEATURED_GAME: usize = 100_000;
const MAX_CONFIG_BYTES: usize = 200_000;
/// A config with this many lines starts folded.
const LONG_CONFIG_LINES: usize = 60;

pub fn report(report: &Report<'_>) -> String {
    let tables = report.tables;
    let variants = report.shown_variants();
    let summary = report.section().map(Section::summary).unwrap_or_default();
    let body = html! {
        h1 { (text::title(tables)) }
        section.answer {
            @for (index, paragraph) in summary.iter().enumerate() {
                p.lead[index == 0] { (paragraph) }
            }
            @if summary.is_empty() {
                @for sentence in variants.iter().filter_map(|variant| strongest_engine(variant)) {
                    p.lead { (sentence) }
                }
            }
            @if let Some(notice) = report.unfinished_notice() {
                p { (notice) }
            }
            @for warning in &tables.warnings {
                p.warning { strong { "Warning: " } (messages::warning(warning)) }
            }
        }
        @if let Some(stored) = &report.stored {
            (stored.section.html(stored.run))
        }
        @for variant in variants {
            (variant_section(variant))
        }
        @if let Some(stored) = &report.stored {
            (games_section(stored.run, &stored.section.featured_games(), MAX_GAMES))
            @if !stored.run.config().design.is_imported() {
                (reproduction_section(stored))
            }
        }
    };
    page(&tables.name, &body)
}

fn variant_section(variant: &VariantTables) -> Markup {
    let plots = [
        charts::elo_by_particles(variant),
        charts::elo_by_cost(variant),
        charts::illegal_by_fee(variant),
    ];
    let tables = [
        ("Standings", Some(text::standings(variant))),
        ("Strength and time", grids::of_settings(variant)),
        ("Strength and cost of the options", grids::of_options(variant)),
        ("Pairings", Some(text::pairings(variant))),
    ];
    html! {
        section {
            h2 { (text::heading(variant)) }
            @for warning in &variant.warnings {
                p.warning { strong { "Warning: " } (messages::warning(warning)) }
            }
            (charts::ratings(variant))
            p.note { (text::elo_scale(variant)) }
            @if let Some(cross_table) = charts::cross_table(variant) {
                (cross_table)
            }
            div.charts {
                @for plot in charts::elo_by_options(variant).into_iter().chain(plots.into_iter().flatten()) {
                    (plot)
                }
                (charts::endings(variant))
                @if let Some(table) = text::drawn_material(variant) {
                    figure {
                        figcaption { "The commonest material in draws, stronger side first" }
                        (table.to_html())
                    }
                }
            }
            @for (title, table) in tables {
                @if let Some(table) = table {
                    details {
                        summary { (title) }
                        (table.to_html())
                    }
                }
            }
        }
    }
}

/// The viewer, with the `featured` games and others up to `count`, as far as they fit in the page. The
/// first `count` have their beliefs.
pub fn games_section(run: &Run, featured: &[Game], count: usize) -> Markup {
    let max_bytes = MAX_GAME_BYTES.max(featured.len() * BYTES_PER_FEATURED_GAME);
    let mut games = Vec::new();
    let mut bytes = 0;
    for ReplayedGame { game, steps, beliefs } in beliefs::showcase(run, featured, count) {
        let json = viewer_data::game_json(run, &game, &steps, &beliefs, None);
        if bytes + json.len() <= max_bytes {
            bytes += json.len();
            games.push(json);
        }
    }
    html! {
        @if !games.is_empty() {
            h2 { "Some of the games" }
            (viewer::widget(&games, None, None))
        }
    }
}

fn reproduction_section(stored: &Stored<'_>) -> Markup {
    let Stored { run, command, config: toml, .. } = stored;
    let file = format!("{}.toml", run.config().folder_name());
    html! {
        h2 { "To make this run again" }
        p {
            "Save the config as " code { (file) }
            " in the folder where the run was started, and run this with " (run.harness().to_string()) "."
        }
        pre { "kriegbench " (command) " " (shell_quote(&file)) }
        @if toml.len() <= MAX_CONFIG_BYTES {
            details open[toml.lines().count() < LONG_CONFIG_LINES] {
                summary { "The config" }
                pre #config { (toml) }
            }
        } @else {
            p { "The config is too long for this page. It is in manifest.json." }
        }
    }
}
