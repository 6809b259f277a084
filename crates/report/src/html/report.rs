//! `report.html`: the answer first, then the evidence, then how to make it again.

use kriegbench_tournament::{Game, ReplayedGame, Run, Tables, VariantTables};
use maud::{Markup, html};

use super::headline::strongest_engine;
use super::{MAX_ROWS, charts, page, viewer, viewer_data};
use crate::game::shell_quote;
use crate::tables::{grids, text};
use crate::{experiments, messages};

/// Bounds on the page, so that a run of any size has a small report that is quickly made.
const MAX_GAMES: usize = 6;
const MAX_GAME_BYTES: usize = 1_000_000;
const MAX_CONFIG_BYTES: usize = 200_000;
/// A config with this many lines starts folded.
const LONG_CONFIG_LINES: usize = 60;

pub(crate) fn report(tables: &Tables, run: Option<&Run>) -> String {
    let experiment = experiments::find(tables);
    let variants = text::shown_variants(tables);
    let featured = experiment.map(|experiment| experiment.featured_games()).unwrap_or_default();
    let body = html! {
        h1 { (text::title(tables)) }
        section.answer {
            @if let Some(experiment) = experiment {
                @for (index, paragraph) in experiment.summary().iter().enumerate() {
                    p.lead[index == 0] { (paragraph) }
                }
            } @else {
                @for variant in &variants {
                    @if let Some(sentence) = strongest_engine(variant) {
                        p.lead { (sentence) }
                    }
                }
            }
            @if let Some(notice) = text::unfinished_notice(tables) {
                p { (notice) }
            }
            @for warning in &tables.warnings {
                p.warning { strong { "Warning: " } (messages::warning(warning)) }
            }
        }
        @if let Some(experiment) = experiment {
            (experiment.html(run))
        }
        @for variant in variants {
            (variant_section(variant))
        }
        @if let Some(run) = run {
            (games_section(run, &featured, MAX_GAMES))
            (reproduction_section(run))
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
                        (table.to_html(MAX_ROWS))
                    }
                }
            }
            @for (title, table) in tables {
                @if let Some(table) = table {
                    details {
                        summary { (title) }
                        (table.to_html(MAX_ROWS))
                    }
                }
            }
        }
    }
}

/// The viewer, with those of `count` games that fit in the page.
pub(crate) fn games_section(run: &Run, featured: &[Game], count: usize) -> Markup {
    let mut games = Vec::new();
    let mut bytes = 0;
    for ReplayedGame { game, steps, beliefs } in run.showcase(featured, count) {
        let json = viewer_data::game_json(run, &game, &steps, &beliefs, None);
        if bytes + json.len() <= MAX_GAME_BYTES {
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

fn reproduction_section(run: &Run) -> Markup {
    let config = run.config();
    let toml = config.with_relative_paths().to_toml();
    let file = format!("{}.toml", config.folder_name());
    html! {
        h2 { "To make this run again" }
        p {
            "Save the config as " code { (file) }
            " in the folder where the run was started, and run this with " (run.harness().to_string()) "."
        }
        pre { "kriegbench " (config.command()) " " (shell_quote(&file)) }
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
