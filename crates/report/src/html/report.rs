//! `report.html`: the answer first, then the evidence, then how to make it again.

use kriegbench_game::Error;
use kriegbench_tournament::analysis::VariantTables;
use maud::{Markup, html};

use super::charts;
use super::games::PageGames;
use super::page::{page, warning};
use super::palette::Palette;
use crate::document::prose;
use crate::game::shell_quote;
use crate::numbers::{count, count_of};
use crate::tables::headline::strongest_engine;
use crate::tables::{grids, text};
use crate::{GameList, Report, Section, Stored, messages};

const MAX_CONFIG_BYTES: usize = 200_000;
/// A config with this many lines starts folded.
const LONG_CONFIG_LINES: usize = 60;

pub fn report(report: &Report<'_>) -> Result<String, Error> {
    let tables = report.tables;
    let Some(Stored { run, section, .. }) = report.stored else {
        return Ok(page(&tables.name, &front(report, None)));
    };
    let mut games = PageGames::of_run(run, section.examples(run))?;
    games.aliases = section.aliases();
    games.counted = tables.counted.as_ref().filter(|_| report.shows_standings());
    Ok(games.page_behind(&tables.name, &front(report, Some(&games))))
}

fn front(report: &Report<'_>, games: Option<&PageGames<'_>>) -> Markup {
    let tables = report.tables;
    let list = games.map(|_| GameList::all()).unwrap_or_default();
    let mut palette = Palette::default();
    let variants = report.shown_variants();
    let summary = report.section().map(Section::summary).unwrap_or_default();
    html! {
        h1 { (text::title(tables)) }
        section.answer {
            @for (index, paragraph) in summary.iter().enumerate() {
                p.lead[index == 0] { (prose(paragraph)) }
            }
            @if summary.is_empty() {
                @for sentence in variants.iter().filter_map(|variant| strongest_engine(variant)) {
                    p.lead { (sentence) }
                }
            }
            @if let Some(notice) = report.unfinished_notice() {
                p { (prose(&notice)) }
            }
            @for each in &tables.warnings {
                (warning(&messages::warning(each)))
            }
        }
        @if let Some(games) = games.filter(|games| games.total() > 0) {
            (ways_to_games(games))
        }
        @if let Some(stored) = &report.stored {
            (stored.section.html(stored.run))
        }
        @for variant in variants {
            @let of_variant = list.with("variant", variant.variant.name());
            (variant_section(variant, &of_variant, &mut palette))
        }
        @if let Some(stored) = &report.stored {
            @if !stored.run.config().design.is_imported() {
                (reproduction_section(stored))
            }
        }
    }
}

fn ways_to_games(games: &PageGames<'_>) -> Markup {
    let all = GameList::all();
    let held = games.entries().len() as u64;
    let has_faults = games.entries().iter().any(|it| it.game.record.outcome.ending.is_forfeit());
    html! {
        p {
            @if held == games.total() {
                "This page holds the run's " (all.link(count_of(held, "game"))) "."
            } @else {
                "Of the run's " (count(games.total())) " games, this page holds "
                (all.link(count(held))) ", from as many pairings and endings as fit. In the run's folder, "
                code { "kriegbench games ." } " lists the rest."
            }
            @if held > 1 {
                " See "
                @if has_faults { (all.with("ending", "fault").link("the faults")) ", " }
                (all.with("sort", "upset").link("the upsets")) ", "
                (all.with("sort", "plies").link("the shortest")) " and "
                (all.with("sort", "longest").link("the longest")) ", or follow an underlined figure to its games."
            }
        }
    }
}

fn variant_section(variant: &VariantTables, games: &GameList, palette: &mut Palette) -> Markup {
    let mut plots = charts::elo_by_options(variant);
    plots.extend(charts::elo_by_particles(variant));
    plots.extend(charts::elo_by_cost(variant));
    plots.extend(charts::illegal_by_fee(variant));
    let tables = [
        ("Standings", Some(text::standings(variant, games))),
        ("Strength and time", grids::of_settings(variant)),
        ("Strength and cost of the options", grids::of_options(variant)),
        ("Pairings", Some(text::pairings(variant, games))),
    ];
    html! {
        section {
            h2 { (text::heading(variant)) }
            @for each in &variant.warnings {
                (warning(&messages::warning(each)))
            }
            (charts::ratings(variant, games))
            p.note { (text::elo_scale(variant)) }
            @if let Some(cross_table) = charts::cross_table(variant, games) {
                (cross_table)
            }
            div.charts {
                @for plot in &plots {
                    (plot.render_with(&palette.looks(&plot.series)))
                }
                (charts::endings(variant, games))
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
