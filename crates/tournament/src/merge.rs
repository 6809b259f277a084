//! Joining the shards of a run.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::config::Purpose;
use crate::journal::{Entry, Journal, Round};
use crate::manifest::Manifest;
use crate::{Damage, Error, Run, Tournament, extension, folder};

/// What a merge did.
#[derive(Debug)]
#[non_exhaustive]
pub struct Merged {
    /// The joined run.
    pub run: Run,
    /// The games that it gained.
    pub added: u64,
    /// The records that were dropped, since they were there already.
    pub duplicates: u64,
    /// The damaged lines of the shards.
    pub damage: Vec<Damage>,
}

/// A record of a game, and the index of the run that holds it.
type Source = (usize, Entry);

/// Adds the games of `shards` to the run in `out`, or makes one there.
///
/// # Errors
/// If they are not all parts of one run, or differ on a game that had no clock. Nothing has been
/// written then.
pub fn merge(shards: &[PathBuf], out: &Path, stop: &AtomicBool) -> Result<Merged, Error> {
    let has_run = Manifest::read(out, &[])?.is_some();
    let folders = has_run.then_some(out).into_iter().chain(shards.iter().map(PathBuf::as_path));
    let runs = folders.map(Run::open).collect::<Result<Vec<_>, _>>()?;
    let longest = runs
        .iter()
        .rev()
        .max_by_key(|run| run.config().pairs)
        .ok_or_else(|| Error::refused(out, "there is nothing to merge"))?;
    runs.iter().try_for_each(|run| check_kinship(&runs[0], run))?;
    for_each_game(&runs, stop, |records| check_agreement(&runs, records))?;

    let Tournament { mut run, mut writer, .. } =
        Tournament::lock(out, longest.manifest.clone(), None)?;
    let (mut added, mut duplicates) = (0, 0);
    for_each_game(&runs, stop, |records| {
        duplicates += records.len() as u64 - 1;
        let (shard, entry) = (&runs[records[0].0], &records[0].1);
        if has_run && records[0].0 == 0 {
            return Ok(());
        }
        added += 1;
        if entry.outcome.ending.is_forfeit() {
            copy_fault(shard, &run, &shard.journal.load(entry)?.id())?;
        }
        writer.append(shard.journal.line(entry)?)
    })?;
    writer.sync()?;
    run.journal = Journal::scan(&out.join(folder::JOURNAL))?;
    Ok(Merged {
        run,
        added,
        duplicates,
        damage: runs.iter().flat_map(Run::damage).cloned().collect(),
    })
}

fn check_kinship(first: &Run, other: &Run) -> Result<(), Error> {
    let (one, two) = (first.config(), other.config());
    if two.purpose != Purpose::Tournament || other.manifest.is_one_game {
        return Err(Error::refused(&other.folder, "only what `run` has played can be merged"));
    }
    let mut differences = extension::contradictions(&first.manifest, &other.manifest);
    let cast = |run: &Run| {
        run.config()
            .engines
            .iter()
            .map(|entrant| (entrant.name.clone(), entrant.variants.clone()))
            .collect::<Vec<_>>()
    };
    for (differs, what) in [
        (cast(first) != cast(other), "the list of engines"),
        (one.variants != two.variants, "`variants`"),
        (one.format != two.format, "`schedule`"),
    ] {
        differences.extend(differs.then(|| format!("{what} is not the same")));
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
fn check_agreement(runs: &[Run], records: &[Source]) -> Result<(), Error> {
    let [(first, entry), others @ ..] = records else { return Ok(()) };
    let first = &runs[*first];
    if others.is_empty()
        || entry
            .slot
            .engines()
            .iter()
            .any(|&engine| first.config().engines[engine].limits.is_timed())
    {
        return Ok(());
    }
    let game = first.journal.load(entry)?;
    for (other, entry) in others {
        if let Some(difference) =
            game.record.first_difference(&runs[*other].journal.load(entry)?.record)
        {
            let reason = format!(
                "its game {} had no clock, yet is not the one in {}: {difference}. Nothing was changed.",
                game.id(),
                first.folder.display()
            );
            return Err(Error::refused(&runs[*other].folder, reason));
        }
    }
    Ok(())
}

fn copy_fault(from: &Run, to: &Run, id: &str) -> Result<(), Error> {
    let Ok(log) = fs::read(from.fault_path(id)) else { return Ok(()) };
    to.write_fault(id, &log)
}

/// Visits the records of each game, in schedule order. Those of one game come in the order of `runs`.
fn for_each_game(
    runs: &[Run],
    stop: &AtomicBool,
    mut visit: impl FnMut(&[Source]) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut streams: Vec<_> = runs.iter().map(|run| (run.rounds(), Vec::new())).collect();
    let (mut queue, mut due) = (BinaryHeap::new(), Vec::from_iter(0..runs.len()));
    while !stop.load(Ordering::Relaxed) {
        for index in due.drain(..) {
            if let Some(Round { pair, entries }) = streams[index].0.next().transpose()? {
                streams[index].1 = entries;
                queue.push(Reverse((pair, index)));
            }
        }
        let Some(&Reverse((pair, _))) = queue.peek() else { return Ok(()) };
        while let Some(&Reverse((_, index))) = queue.peek().filter(|next| next.0.0 == pair) {
            queue.pop();
            due.push(index);
        }
        let mut records: Vec<Source> = Vec::new();
        due.iter().for_each(|&index| {
            records.extend(streams[index].1.drain(..).map(|entry| (index, entry)))
        });
        records.sort_by_key(|record| record.1.slot);
        records.chunk_by(|a, b| a.1.slot == b.1.slot).try_for_each(&mut visit)?;
    }
    Err(Error::Interrupted)
}
