//! `report.html`: the answer first, then the evidence, then how to make it again.

use std::sync::atomic::AtomicBool;

use kriegbench_notation::Notation;
use kriegbench_stats::Estimate;
use kriegbench_tournament::{Game, Run, Tables, VariantTables};
use maud::{Markup, html};

use super::charts::{self, MAX_RATED};
use super::{page, viewer};
use crate::game::quoted;
use crate::tables::for_people;
use crate::{calibration, figures, gate, notes};

/// Bounds on the games in the page, so that a run of any size has a small report that is quickly made.
const MAX_GAMES: usize = 6;
const MAX_GAME_BYTES: usize = 1_000_000;
const PARTICLE_STEPS_A_PLAYER: usize = 300_000;
const MAX_CONFIG_BYTES: usize = 200_000;

pub(crate) fn report(tables: &Tables, run: Option<&Run>) -> String {
    let played = || {
        tables.variants.iter().filter(|variant| variant.games > 0 && tables.calibration.is_none())
    };
    let answers = match (&tables.gate, &tables.calibration) {
        (Some(test), _) => [vec![gate::verdict(test)], gate::details(test)].concat(),
        (_, Some(levels)) => calibration::findings(levels),
        _ => played().filter_map(answer).collect(),
    };
    let leads =
        if tables.gate.is_some() || tables.calibration.is_some() { 1 } else { answers.len() };
    let body = html! {
        h1 { (for_people::title(tables)) }
        section.answer {
            @for (index, answer) in answers.iter().enumerate() { p.lead[index < leads] { (answer) } }
            @if let Some(remark) = for_people::incompleteness(tables) { p { (remark) } }
        }
        @if let Some(test) = &tables.gate {
            div.charts { (charts::llr_path(test)) }
            @let lines = gate::replay_lines(test, run);
            @if !lines.is_empty() { p { "Games that " (test.candidate) " lost:" } }
            @for line in lines { pre { (line) } }
        }
        @if let Some(levels) = &tables.calibration {
            (calibration::sheet(levels).to_html(MAX_RATED))
            div.charts { @for chart in charts::fitted_curves(levels) { (chart) } }
        }
        @for variant in played() { (section(variant)) }
        @if let Some(run) = run {
            @let games = sample(tables, run);
            @if !games.is_empty() { h2 { "Some of the games" } (viewer::widget(&games, None)) }
            (recipe(run))
        }
    };
    page(&tables.name, &body)
}

/// Who is stronger, by how much, and how sure that is.
fn answer(tables: &VariantTables) -> Option<String> {
    let ([first, second, ..], variant) = (&tables.standings[..], tables.variant) else {
        return None;
    };
    let (leader, next, [lead, interval]) = (&first.engine, &second.engine, figures::elo(first.gap));
    let lead = lead.trim_start_matches(['>', ' ', '+']);
    Some(match first.gap {
        Estimate { value: Some(_), low: Some(low), .. } if low > 0.0 => format!(
            "In {variant}, {leader} is the strongest: {lead} Elo above {next} (95% interval {interval})."
        ),
        Estimate { value: Some(_), low: Some(_), .. } => format!(
            "In {variant}, these games do not tell {leader} from {next}: it leads by {lead} Elo, but the 95% interval is {interval}."
        ),
        Estimate { low: Some(low), .. } if low > 0.0 => format!(
            "In {variant}, {leader} is the strongest: more than {lead} Elo above {next}, with 95% confidence."
        ),
        _ => format!(
            "In {variant}, {leader} comes first, but these games do not measure its lead over {next}."
        ),
    })
}

fn section(variant: &VariantTables) -> Markup {
    let plots = [
        charts::elo_by_particles(variant),
        charts::elo_by_cost(variant),
        charts::illegal_by_fee(variant),
    ];
    let sheets = [
        ("Standings", Some(for_people::standings(variant))),
        ("Strength and time", for_people::grid(variant)),
        ("Pairings", Some(for_people::pairings(variant))),
    ];
    html! {
        section {
            h2 { (for_people::heading(variant)) }
            @for caveat in &variant.caveats { p.warning { strong { "Warning: " } (notes::caveat(caveat)) } }
            (charts::ratings(variant))
            p.note { (for_people::scale(variant)) }
            @if let Some(table) = charts::cross_table(variant) { (table) }
            div.charts {
                @for plot in plots.into_iter().flatten() { (plot) }
                (charts::endings(variant))
                @if let Some(sheet) = for_people::drawn_material(variant) {
                    figure { figcaption { "The commonest material in draws, stronger side first" } (sheet.to_html(MAX_RATED)) }
                }
            }
            @for (title, sheet) in sheets {
                @if let Some(sheet) = sheet { details { summary { (title) } (sheet.to_html(MAX_RATED)) } }
            }
        }
    }
}

/// The data of a few games. A gate shows its candidate's losses first.
fn sample(tables: &Tables, run: &Run) -> Vec<String> {
    let mut games: Vec<Game> = tables.gate.iter().flat_map(|gate| gate.losses.clone()).collect();
    let others: Vec<Game> = run
        .sample(MAX_GAMES)
        .unwrap_or_default()
        .into_iter()
        .filter(|game| !games.contains(game))
        .collect();
    games.extend(others);
    let mut room = MAX_GAME_BYTES;
    let data = |game: &Game| {
        let steps = run.steps(game, Notation::San).ok()?;
        let particles = (PARTICLE_STEPS_A_PLAYER / steps.len().max(1)) as u32;
        let beliefs = run.beliefs(game, &steps, Some(particles), &AtomicBool::new(false)).ok()?;
        let data = viewer::data(run, game, &steps, &beliefs);
        room = room.checked_sub(data.len())?;
        Some(data)
    };
    games.iter().take(MAX_GAMES).filter_map(data).collect()
}

fn recipe(run: &Run) -> Markup {
    let (config, text) = (run.config(), run.config().to_toml());
    let file = format!("{}.toml", config.folder_name());
    html! {
        h2 { "To make this run again" }
        p { "Save the config as " code { (file) } ", and run this with " (run.harness().to_string()) "." }
        pre { "kriegbench " (config.command()) " " (quoted(file.clone())) }
        @if text.len() <= MAX_CONFIG_BYTES {
            details open[text.lines().count() < 60] { summary { "The config" } pre #config { (text) } }
        } @else {
            p { "The config is too long for this page. It is in manifest.json." }
        }
    }
}
