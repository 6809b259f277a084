//! Joining the shards of a run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use kriegbench_game::{EngineConfig, Error};

use super::journal::Entries;
use super::{Damage, Entry, Manifest, Run, RunWriter, extension};

#[derive(Debug)]
pub struct Merged {
    pub run: Run,
    pub added: u64,
    /// The records that were dropped, since they were there already.
    pub duplicates: u64,
    pub damage: Vec<Damage>,
}

struct StoredRecord<'a> {
    run: &'a Run,
    entry: Entry,
}

/// Adds the games of `shards` to the run in `out`, or makes one there.
///
/// # Errors
/// If they are not all parts of one run, or differ on a game that had no clock. Nothing has been
/// written then.
pub fn merge(shards: &[PathBuf], out: &Path, stop: &AtomicBool) -> Result<Merged, Error> {
    let mut runs = Vec::new();
    let stored = Manifest::read(out, &[])?;
    if stored.is_some() {
        runs.push(Run::open(out)?);
    }
    for shard in shards {
        runs.push(Run::open(shard)?);
    }
    // Of several that are as long, the first.
    let Some(longest) = runs.iter().rev().max_by_key(|run| run.config().pairs) else {
        return Err(Error::refused(out, "there is nothing to merge"));
    };
    for run in &runs {
        check_is_part_of(&runs[0], run)?;
    }
    for_each_game(&runs, stop, check_agreement)?;

    let manifest = extension::reconcile(out, stored.as_ref(), longest.manifest.clone())?;
    let mut writer = RunWriter::open(out, manifest)?;
    let mut added = 0;
    let mut duplicates = 0;
    for_each_game(&runs, stop, |records| {
        duplicates += records.len() as u64 - 1;
        let StoredRecord { run: shard, entry } = &records[0];
        if writer.run.journal.results.get(entry.index).is_some() {
            return Ok(());
        }
        added += 1;
        if let Some(log) = shard.fault(&entry.game) {
            writer.run.write_fault(&entry.game, &log)?;
        }
        writer.append(entry)
    })?;
    writer.sync()?;
    let damage = runs.iter().flat_map(Run::damage).cloned().collect();
    Ok(Merged { run: writer.run, added, duplicates, damage })
}

fn check_is_part_of(first: &Run, other: &Run) -> Result<(), Error> {
    let one = first.config();
    let two = other.config();
    if !two.experiment.is_tournament() || other.manifest.is_one_game {
        return Err(Error::refused(&other.folder, "only what `run` has played can be merged"));
    }
    let mut differences = extension::contradictions(&first.manifest, &other.manifest);
    differences.extend(extension::changed_engine(&first.manifest, &other.manifest));
    // With these three the same, so is each game's index.
    let place = |engine: &EngineConfig| (engine.name.clone(), engine.variants.clone());
    if !one.engines.iter().map(place).eq(two.engines.iter().map(place)) {
        differences.push("the list of engines is not the same".to_owned());
    }
    if one.variants != two.variants {
        differences.push("`variants` is not the same".to_owned());
    }
    if one.design != two.design {
        differences.push("`schedule` is not the same".to_owned());
    }
    if differences.is_empty() {
        return Ok(());
    }
    let reason = format!(
        "this is not a part of the run in {}. From there to here:\n  {}\nNothing was changed.",
        first.folder.display(),
        differences.join("\n  ")
    );
    Err(Error::refused(&other.folder, reason))
}

/// Of two records of a game with a clock, the first stands.
fn check_agreement(records: &[StoredRecord<'_>]) -> Result<(), Error> {
    let [first, others @ ..] = records else { return Ok(()) };
    let engines = &first.run.config().engines;
    if first.entry.slot.pairing.iter().any(|&engine| engines[engine].limits.is_timed()) {
        return Ok(());
    }
    let game = &first.entry.game;
    for other in others {
        if let Some(difference) = game.record.first_difference(&other.entry.game.record) {
            let reason = format!(
                "its game {} had no clock, yet is not the one in {}: {difference}. Nothing was \
                 changed.",
                game.id(),
                first.run.folder.display()
            );
            return Err(Error::refused(&other.run.folder, reason));
        }
    }
    Ok(())
}

/// Visits the records of each game, in schedule order. Those of one game come in the order of `runs`.
fn for_each_game(
    runs: &[Run],
    stop: &AtomicBool,
    mut visit: impl FnMut(&[StoredRecord<'_>]) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut streams: Vec<Entries> = runs.iter().map(Run::entries).collect();
    // Each run's next game, by its index and then the number of the run.
    let mut heads = BTreeMap::new();
    let mut to_advance: Vec<usize> = (0..runs.len()).collect();
    while !stop.load(Ordering::Relaxed) {
        for number in to_advance.drain(..) {
            if let Some(entry) = streams[number].next().transpose()? {
                heads.insert((entry.index, number), entry);
            }
        }
        let Some(&(index, _)) = heads.keys().next() else { return Ok(()) };
        let mut records = Vec::new();
        for ((_, number), entry) in heads.extract_if(..(index + 1, 0), |_, _| true) {
            to_advance.push(number);
            records.push(StoredRecord { run: &runs[number], entry });
        }
        visit(&records)?;
    }
    Err(Error::Interrupted)
}
