//! Reasons to read a run's figures with care.

use std::collections::HashMap;

use kriegbench_board::Color;
use kriegbench_game::Variant;

use crate::config::{Config, engine};
use crate::store::{Manifest, Run};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Warning {
    /// Two engines differ in nothing that matters in the variant.
    Twins(Variant, [String; 2]),
    /// The anchor won or lost nearly all its games, so it measures the others badly.
    SaturatedAnchor(Variant, String),
    /// The opening already ends the game, so the engines never move.
    OverAtOnce(Variant),
    /// The run needs more openings than the book has, so some are played again.
    ShortBook { needed: u64, available: u64 },
    /// No one scale of ratings explains all the pairings.
    Misfit(Variant),
    /// The engines fall into this many groups that no game connects.
    Unconnected(Variant, usize),
    /// So many pairs were earlier pairs again, move for move, and do not count.
    RepeatsLeftOut(u64),
    /// Engines forfeited games, which count as played.
    Forfeits {
        forfeited: u64,
        /// All the stored games.
        games: u64,
    },
    /// So many lines of the journal are damaged, and games are missing.
    Damaged(u64),
    /// Any other, in words.
    Other(String),
}

/// What is known to be amiss before any game is played.
pub fn warnings_before_play(manifest: &Manifest) -> Vec<Warning> {
    let config = &manifest.config;
    warnings_of_games(manifest, config.pairs, config.games())
}

/// The same for the games that `run` has, and any damage that cost it others.
pub fn warnings_of_stored(run: &Run) -> Vec<Warning> {
    let journal = &run.journal;
    let games = journal.results.end();
    let rounds = games.div_ceil(journal.schedule.round_size().max(1));
    let mut warnings = warnings_of_games(&run.manifest, rounds, games);
    // Among games from elsewhere, a loss on time is an ordinary result.
    if !journal.forfeits.is_empty() && !run.config().design.is_imported() {
        let forfeited = journal.forfeits.len() as u64;
        warnings.push(Warning::Forfeits { forfeited, games: journal.results.games() });
    }
    if !journal.damage.is_empty() && journal.results.games() < journal.schedule.games() {
        warnings.push(Warning::Damaged(journal.damaged_lines()));
    }
    warnings
}

/// What is amiss with the first so many `rounds` and `games` of a run.
fn warnings_of_games(manifest: &Manifest, rounds: u64, games: u64) -> Vec<Warning> {
    let config = &manifest.config;
    let mut warnings = Vec::new();
    // Other experiments set an engine against its twin on purpose.
    if config.experiment.is_tournament() && !manifest.is_one_game {
        warnings = twins(config);
    }
    warnings.extend(unplayable_scripts(config));
    for conditions in &config.conditions {
        if conditions.variant.game_loop().plays_on(conditions, 0) == Ok(false) {
            warnings.push(Warning::OverAtOnce(conditions.variant));
        }
    }
    if let (Some(book), Some(available)) = (&config.conditions[0].book, manifest.book_openings) {
        let needed = book.advance.openings_before(rounds, games);
        let needed = book.count.map_or(needed, |count| needed.min(count.into()));
        if needed > available {
            warnings.push(Warning::ShortBook { needed, available });
        }
    }
    warnings.extend(manifest.warnings.iter().cloned().map(Warning::Other));
    warnings
}

/// A warning for each script that no game of `config` could follow to its end.
fn unplayable_scripts(config: &Config) -> Vec<Warning> {
    let mut warnings = Vec::new();
    let conditions = config.conditions.iter().find(|each| each.variant == Variant::Kriegspiel);
    for engine in &config.engines {
        for (side, key) in Color::ALL.into_iter().zip(["white_script", "black_script"]) {
            let Some(script) = &engine.scripts[side as usize] else { continue };
            let flaw = match conditions {
                Some(conditions) if engine.plays(Variant::Kriegspiel) => {
                    let start = conditions.fixed_kriegspiel_start();
                    let line = start.map(|start| script.main_line(side, *start.army(side)));
                    let Some(step) = line.and_then(|line| line.impossible) else { continue };
                    format!("ends before {step}, which none of its men can attempt")
                }
                _ => "has no effect, since it plays no Kriegspiel".to_owned(),
            };
            warnings.push(Warning::Other(format!("the `{key}` of {} {flaw}", engine.name)));
        }
    }
    warnings
}

/// A warning for each engine whose settings play a variant just as an earlier engine's do.
fn twins(config: &Config) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for &variant in &config.variants {
        let mut first_with = HashMap::new();
        for engine in config.engines.iter().filter(|engine| engine.plays(variant)) {
            let Some(signature) = engine::play_signature(engine, variant) else { continue };
            let first = *first_with.entry(signature).or_insert(&engine.name);
            if *first != engine.name {
                warnings.push(Warning::Twins(variant, [first.clone(), engine.name.clone()]));
            }
        }
    }
    warnings
}
