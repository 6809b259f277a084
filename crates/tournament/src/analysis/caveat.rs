//! Reasons to read a run's figures with care.

use std::collections::HashMap;

use crate::config::{Config, engine};
use crate::game::{Book, Variant};

/// A reason to read a variant's figures with care.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Caveat {
    /// Two engines differ in nothing that matters in the variant.
    Twins(Variant, [String; 2]),
    /// The anchor won or lost nearly all its games, so it measures the others badly.
    SaturatedAnchor(Variant, String),
    /// The opening already ends the game, so the engines never move.
    OverAtOnce(Variant),
    /// The run needs more openings than the book has, so some are played again.
    ShortBook {
        /// The openings that the run needs.
        needed: u64,
        /// Those in the book.
        available: u64,
    },
    /// No one scale of ratings explains all the pairings.
    Misfit(Variant),
    /// The engines fall into this many groups that no game connects.
    Unconnected(Variant, usize),
}

/// What is known to be amiss before any game is played.
pub(crate) fn caveats_before_play(config: &Config, book: Option<&Book>) -> Vec<Caveat> {
    // Other experiments set an engine against its twin on purpose.
    let mut caveats = if config.experiment.is_tournament() { twins(config) } else { Vec::new() };
    for conditions in &config.conditions {
        if conditions.variant.game_loop().plays_on(conditions, 0) == Ok(false) {
            caveats.push(Caveat::OverAtOnce(conditions.variant));
        }
    }
    if let Some(book) = book {
        let needed = book.openings_needed(config.pairs, config.games());
        if needed > book.len() {
            caveats.push(Caveat::ShortBook { needed, available: book.len() });
        }
    }
    caveats
}

/// A caveat for each engine whose settings play a variant just as an earlier engine's do.
fn twins(config: &Config) -> Vec<Caveat> {
    let mut caveats = Vec::new();
    for &variant in &config.variants {
        let mut first_with = HashMap::new();
        for entrant in config.engines.iter().filter(|entrant| entrant.plays(variant)) {
            let Some(signature) = engine::play_signature(entrant, variant) else { continue };
            let first = *first_with.entry(signature).or_insert(&entrant.name);
            if *first != entrant.name {
                caveats.push(Caveat::Twins(variant, [first.clone(), entrant.name.clone()]));
            }
        }
    }
    caveats
}
