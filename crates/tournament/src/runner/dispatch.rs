//! Hands a run's missing games to a cluster in blocks, and checks what comes back.
//!
//! A block is a plain tournament with a range of pair numbers, so a worker knows no experiment.

use std::collections::HashMap;
use std::iter::Peekable;
use std::path::Path;
use std::time::{Duration, Instant};

use kriegbench_game::{EngineConfig, Error};
use serde_json::json;

use super::cluster::{Capacity, Shard};
use super::queue::{Event, Finished, Job, Source};
use super::{Cluster, Rendered};
use crate::config::{self, Config, Design, ExperimentConfig, Schedule, TOURNAMENT};
use crate::store::journal::line;
use crate::store::{self, Entry, Manifest, folder};

/// The blocks that are out for each worker, so that none waits for its next.
const BLOCKS_PER_WORKER: u64 = 2;
/// Blocks grow until they take about this long to come back. A lost worker, a verdict or the end of
/// the time then wastes little.
const BLOCK_TIME: Duration = Duration::from_secs(10);
const MAX_BLOCK_GAMES: u64 = 500;
/// How many games each worker may finish while an earlier one is not yet stored. This bounds the memory.
const LEAD_PER_WORKER: u64 = 4 * MAX_BLOCK_GAMES;

/// The most pair numbers in a block, when so many are `left`. Blocks shrink towards the end, so that all
/// `workers` finish together.
fn block_pairs(left: u64, workers: u64) -> u64 {
    (left / (2 * BLOCKS_PER_WORKER * workers)).max(1)
}

pub(super) struct Dispatcher<'a, J: Iterator> {
    cluster: &'a Cluster,
    manifest: Manifest,
    schedule: Schedule,
    jobs: Peekable<J>,
    /// The blocks that are out, by their range of pairs.
    out: HashMap<String, Block>,
    issued: u64,
    /// The pair numbers that come back within [`BLOCK_TIME`], as far as is known.
    timely_pairs: u64,
    is_closed: bool,
}

struct Block {
    jobs: Vec<Job>,
    pairs: u64,
    sent: Instant,
}

impl<'a, J: Iterator<Item = Job>> Dispatcher<'a, J> {
    pub(super) fn new(cluster: &'a Cluster, manifest: Manifest, jobs: J) -> Self {
        Self {
            cluster,
            schedule: Schedule::of(&manifest.config),
            manifest,
            jobs: jobs.peekable(),
            out: HashMap::new(),
            issued: 0,
            timely_pairs: 1,
            is_closed: false,
        }
    }

    fn exchange(&mut self, stored: u64, patience: Duration) -> Result<Vec<Event>, Error> {
        if let Some(Capacity { workers, block }) = self.cluster.capacity()? {
            let workers = workers.max(1);
            while (self.out.len() as u64) < BLOCKS_PER_WORKER * workers
                && self.issued.saturating_sub(stored) < LEAD_PER_WORKER * workers
                && let Some(&first) = self.jobs.peek()
            {
                let most = block_pairs(self.schedule.rounds() - first.pair, workers)
                    .min(MAX_BLOCK_GAMES / self.schedule.round_size());
                self.send(first, block.unwrap_or(most.min(self.timely_pairs)).max(1))?;
            }
        }
        self.cluster.next_shard(patience)?.map_or(Ok(Vec::new()), |shard| self.receive(shard))
    }

    /// Sends the missing games from `first` on, of up to so many pair numbers in a row and of one stage.
    fn send(&mut self, first: Job, most_pairs: u64) -> Result<(), Error> {
        let stages = self.manifest.config.design.stages();
        let stage = stages.iter().find(|stage| first.pair < stage.until_pair);
        let limit = stage.map_or(u64::MAX, |stage| stage.until_pair);
        let limit = limit.min(first.pair.saturating_add(most_pairs));
        let (mut jobs, mut end) = (Vec::new(), first.pair + 1);
        while let Some(job) = self.jobs.next_if(|job| job.pair <= end && job.pair < limit) {
            end = job.pair + 1;
            jobs.push(job);
        }

        let config = &self.manifest.config;
        let engines: Vec<&EngineConfig> = match stage {
            Some(stage) => stage.pairing.iter().map(|&engine| &config.engines[engine]).collect(),
            None => config.engines.iter().collect(),
        };
        let pairs = format!("{}..{end}", first.pair);
        self.cluster.request(&json!({
            "pairs": pairs,
            "config": config::text::of_config(&as_tournament(config, self.schedule.rounds()), &engines),
            "book": config.book().map(Path::to_string_lossy),
            "env": config.secrets(),
        }))?;
        self.issued += jobs.len() as u64;
        self.out.insert(pairs, Block { jobs, pairs: end - first.pair, sent: Instant::now() });
        Ok(())
    }

    fn receive(&mut self, Shard { pairs, mut files }: Shard) -> Result<Vec<Event>, Error> {
        let Some(block) = self.out.remove(&pairs) else { return Ok(Vec::new()) };
        let growth = BLOCK_TIME.div_duration_f64(block.sent.elapsed()).min(4.0);
        self.timely_pairs = (growth * block.pairs as f64) as u64;

        let place = format!("the cluster's pairs {pairs}");
        let refuse = |reason: String| Error::refused(Path::new(&place), reason);
        let [manifest, journal] =
            [folder::MANIFEST, folder::JOURNAL].map(|name| files.remove(name).unwrap_or_default());
        let theirs = Manifest::parse(&manifest, Path::new(&place), &[])?;
        if let Some(change) = store::changed_engine(&self.manifest, &theirs) {
            return Err(refuse(format!("{change}. Each worker needs the files that are here")));
        }
        if theirs.book_digest != self.manifest.book_digest {
            return Err(refuse("the worker has read other openings from the book".to_owned()));
        }
        let mut games = HashMap::new();
        for game in journal.lines().filter_map(|text| line::read(text.as_bytes())) {
            let names = game.names.each_ref().map(String::as_str);
            if let Ok((index, _)) = self.schedule.locate(game.pair, game.record.variant, names)
                && game.record.seed == self.manifest.seed_of(game.record.variant, game.pair)
            {
                games.insert(index, game);
            }
        }
        let finish = |Job { ticket, index, pair, slot }| {
            let game =
                games.remove(&index).ok_or_else(|| refuse(format!("pair {pair} lacks a game")))?;
            let fault_log = files.remove(&format!("{}/{}.log", folder::FAULTS, game.id()));
            let (entry, rendered) = (Entry::new(index, slot, game), Rendered::default());
            Ok(Event::Finished(Box::new(Finished { ticket, entry, rendered, fault_log })))
        };
        block.jobs.into_iter().map(finish).collect()
    }
}

impl<J: Iterator<Item = Job>> Source for Dispatcher<'_, J> {
    fn next_events(&mut self, stored: u64, patience: Duration) -> Option<Vec<Event>> {
        if self.is_closed || (self.out.is_empty() && self.jobs.peek().is_none()) {
            return None;
        }
        Some(self.exchange(stored, patience).unwrap_or_else(|error| vec![Event::Failed(error)]))
    }

    /// The adapter cancels the blocks that are still out when the command ends.
    fn close(&mut self) {
        self.is_closed = true;
    }
}

/// The tournament of so many pairs that has the games of `config`, once it is given its engines.
fn as_tournament(config: &Config, pairs: u64) -> Config {
    let mut plain = config.clone();
    plain.experiment = ExperimentConfig::named(TOURNAMENT);
    plain.pairs = pairs;
    plain.anchor = None;
    // Faults are judged on the whole run, since one is already a large share of a block.
    plain.max_fault_share = Some(1.0);
    if matches!(plain.design, Design::Stages(_)) {
        plain.design = Design::RoundRobin;
        plain.engines.clear();
    }
    plain
}
