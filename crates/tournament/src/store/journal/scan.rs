//! The one pass that checks a journal and finds its games.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::sync::{Arc, Mutex};

use kriegbench_game::{Error, Game};

use super::landmarks::Landmarks;
use super::line::{self, Fields};
use super::{Damage, Journal};
use crate::config::{Config, Schedule, Unscheduled};
use crate::store::{Manifest, ResultIndex, folder};

impl Journal {
    /// Reads up to `max_bytes` of the journal at `path`, whose games are those of `manifest`.
    pub fn scan(path: &Path, manifest: &Manifest, max_bytes: u64) -> Result<Self, Error> {
        let config = &manifest.config;
        let file = folder::open(path).map_err(Error::io("read", path))?;
        let kept = file.try_clone().map_err(Error::io("read", path))?;
        let mut reader = BufReader::with_capacity(folder::BUFFER_BYTES, file.take(max_bytes));
        let mut journal = Self {
            path: path.to_owned(),
            file: Arc::new(Mutex::new(kept)),
            schedule: Arc::new(Schedule::of(config)),
            blocks: Vec::new(),
            results: ResultIndex::default(),
            forfeits: Vec::new(),
            landmarks: Landmarks::new(),
            damage: Vec::new(),
            mismatch: None,
            whole_bytes: 0,
            is_unterminated: false,
        };
        let mut first_unscheduled = None;
        let mut last_pair = 0;
        // The games of a round share their seed, so the last one is kept.
        let mut last_seed = None;
        let mut seed_of = |variant, pair| match last_seed {
            Some((round, seed)) if round == (variant, pair) => seed,
            _ => last_seed.insert(((variant, pair), manifest.seed_of(variant, pair))).1,
        };
        let mut text = Vec::new();
        for number in 1.. {
            text.clear();
            reader.read_until(b'\n', &mut text).map_err(Error::io("read", path))?;
            if is_torn(&text) {
                break;
            }
            journal.is_unterminated = !text.ends_with(b"\n");
            let length = text.len() as u64;
            let fields = if line::is_intact(&text) { Fields::read(&text) } else { None };
            let Some(fields) = fields else {
                journal.whole_bytes += length;
                if !line::is_filler(&text) {
                    journal.note_damage(number);
                }
                continue;
            };
            last_pair = fields.pair.max(last_pair);
            let located = journal.schedule.locate(fields.pair, fields.variant, fields.names);
            let (index, slot) = match located {
                Ok((_, slot)) if journal.schedule.is_imported() => (journal.results.games(), slot),
                Ok(place) if fields.seed == seed_of(fields.variant, fields.pair) => place,
                _ => {
                    journal.whole_bytes += length;
                    first_unscheduled.get_or_insert_with(|| (fields.into_game(), located.err()));
                    continue;
                }
            };
            journal.note_game(index, slot, fields.outcome, fields.plies(), length);
        }
        journal.mismatch =
            first_unscheduled.map(|(game, lack)| why_unscheduled(&game, lack, config, last_pair));
        Ok(journal)
    }

    fn note_damage(&mut self, number: u64) {
        match self.damage.last_mut() {
            Some(last) if last.lines.end == number => last.lines.end += 1,
            _ => self.damage.push(Damage { path: self.path.clone(), lines: number..number + 1 }),
        }
    }
}

/// Whether `text` is the end of the file, or a write that was cut short there. Only that is dropped:
/// what holds more than a writer could have left is damage, and is kept.
fn is_torn(text: &[u8]) -> bool {
    !text.ends_with(b"\n") && !line::is_intact(text) && !text.contains(&b'\r') && !text.contains(&0)
}

/// Why the schedule does not have a stored `game`. With no `lack` it does, but with another seed.
fn why_unscheduled(
    game: &Game,
    lack: Option<Unscheduled>,
    config: &Config,
    last_pair: u64,
) -> String {
    let (id, variant, [white, black]) = (game.id(), game.record.variant, &game.names);
    let reason = match lack {
        None => {
            let seed = config.seed;
            return format!(
                "the stored game {id} was not played from the seed {seed}, so it is from another run"
            );
        }
        Some(Unscheduled::Variant) => format!("`variants` lacks {variant}"),
        Some(Unscheduled::Engine(name)) => format!("the engine {name:?} is missing"),
        Some(Unscheduled::Pair) => format!(
            "`pairs` is only {}, and the run has games up to pair {last_pair}; raise it to {} or more",
            config.pairs,
            last_pair.saturating_add(1)
        ),
        Some(Unscheduled::Pairing) => format!(
            "by its `schedule` and `variants`, {white:?} does not meet {black:?} in {variant}"
        ),
    };
    format!("the stored game {id} is not in the config's schedule: {reason}")
}
