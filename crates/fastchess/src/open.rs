//! Opening a match's run: its engines are met, and what a stored run has settled is kept.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use kriegbench_game::Error;
use kriegbench_tournament::runner::{PlayOptions, parallel};
use kriegbench_tournament::store::{Manifest, Outputs};
use kriegbench_tournament::{Config, Harness, Tournament, older};

use crate::Match;
use crate::command_line::shorthand;
use crate::identity::meet;
use crate::pgn::file::START_FILE;

/// Starts or takes up the run of `given` in `folder`. An option that an engine cannot take is left
/// out, with a warning when play begins.
pub fn open(
    given: &mut Match,
    folder: &Path,
    harness: &Harness,
    stop: &AtomicBool,
) -> Result<Tournament, Error> {
    let outputs = Outputs::of(folder);
    outputs.check(shorthand::SAVED_FILE)?;
    outputs.check(START_FILE)?;
    if let Some(stored) = Manifest::read(folder, &[])? {
        adopt_book(&mut given.config, &stored.config);
    }
    let options =
        PlayOptions { supervision: given.supervision, ..PlayOptions::new(given.concurrency, stop) };
    let Config { engines, variants, .. } = &mut given.config;
    given.identities = parallel::map(
        // Two at a time: an engine may take long to start, and much memory.
        &PlayOptions { threads: 2, ..options },
        engines,
        |engine, players| meet(engine, variants, players),
        |identities| identities.collect(),
    )?;
    let id_names: Vec<_> = given.identities.iter().map(|identity| identity.name.clone()).collect();
    let options = PlayOptions { id_names: Some(&id_names), ..options };
    let tournament = Tournament::open_with(folder, given.config.clone(), harness, &options)?;
    given.config = tournament.run().config().clone();
    shorthand::save(&given.arguments, folder, given.save_to.as_deref())?;
    Ok(tournament)
}

/// More rounds must not change the openings of the games so far.
fn adopt_book(config: &mut Config, stored: &Config) {
    if let (Some(book), Some(before)) = (&mut config.conditions[0].book, &stored.conditions[0].book)
    {
        book.count = before.count;
        book.order = older::run::book_order(book.order, before.order);
    }
}
