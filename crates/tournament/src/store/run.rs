//! A stored run, opened for reading. It may be finished, interrupted or still being played.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use kriegbench_external::redact;
use kriegbench_game::{
    Conditions, EngineConfig, Error, Game, Measures, Opening, ScheduledGame, Step,
};
use kriegbench_notation::Notation;

use super::journal::{Entries, Entry, Journal};
use super::{Commit, Damage, Harness, Manifest, folder};
use crate::config::{Config, Override, Slot};

#[derive(Debug)]
pub struct Run {
    pub folder: PathBuf,
    pub manifest: Manifest,
    pub journal: Journal,
}

impl Run {
    /// Opens the run in `folder`. Nothing is written.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        Self::open_with(folder, &[])
    }

    pub fn open_with(folder: &Path, overrides: &[Override]) -> Result<Self, Error> {
        // A run that is being played writes its manifest before the games that need it. So the
        // manifest that is read next has every game of the journal as it is now.
        let path = folder.join(folder::JOURNAL);
        let length = fs::metadata(&path).map_or(u64::MAX, |file| file.len());
        let Some(manifest) = Manifest::read(folder, overrides)? else {
            let lack = if folder.is_dir() {
                "it has no manifest.json"
            } else if folder.is_file() {
                "it is a file. `kriegbench import` makes a run of a file of games"
            } else {
                "there is no such folder"
            };
            return Err(Error::refused(folder, format!("this is not a run's folder: {lack}")));
        };
        let journal = Journal::scan(&path, &manifest, length)?;
        Ok(Self { folder: folder.to_owned(), manifest, journal })
    }

    /// The config that the run was last played with.
    pub fn config(&self) -> &Config {
        &self.manifest.config
    }

    pub fn harness(&self) -> &Harness {
        &self.manifest.harness
    }

    /// The commit from which `engine` played. One that is made from an engine of the run has its commit.
    pub fn commit_of(&self, engine: &EngineConfig) -> Option<&Commit> {
        let external = engine.external()?;
        let starts_alike =
            |own: &&EngineConfig| own.external().is_some_and(|own| own.starts_like(external));
        let own = self.config().engines.iter().find(starts_alike)?;
        self.manifest.programs.get(&own.name)?.commit.as_ref()
    }

    pub fn damage(&self) -> &[Damage] {
        &self.journal.damage
    }

    pub fn entries(&self) -> Entries {
        self.journal.entries_from(0)
    }

    /// The stored games in schedule order, each once.
    pub fn games(&self) -> impl Iterator<Item = Result<Game, Error>> {
        self.entries().map(|entry| Ok(entry?.game))
    }

    /// The stored games among `indices`, in schedule order. Only their parts of the journal are read.
    pub fn entries_at(&self, indices: impl IntoIterator<Item = u64>) -> Result<Vec<Entry>, Error> {
        let mut entries = self.entries();
        let mut found = Vec::new();
        for index in BTreeSet::from_iter(indices) {
            entries.skip_to(index);
            found.extend(entries.next_before(index + 1)?);
        }
        Ok(found)
    }

    /// Gives `visit` the index, the slot and White's half points of each game that has a result, in schedule
    /// order. Only imported games need reading for that.
    pub fn for_each_result(&self, mut visit: impl FnMut(u64, Slot, u8)) -> Result<(), Error> {
        let Journal { schedule, results, .. } = &self.journal;
        if schedule.is_imported() {
            for entry in self.entries() {
                let entry = entry?;
                entry.half_points().into_iter().for_each(|it| visit(entry.index, entry.slot, it));
            }
            return Ok(());
        }
        for round in results.rounds(schedule.round_size()) {
            for (index, slot) in schedule.round(round.pair) {
                results.get(index).into_iter().for_each(|it| visit(index, slot, it));
            }
        }
        Ok(())
    }

    /// The index of the other game of a pair, if the run is played in pairs.
    pub fn twin_of(&self, index: u64) -> Option<u64> {
        self.config().design.has_pairs().then_some(index ^ 1)
    }

    /// White's in that game, if it is stored.
    pub fn half_points_of_twin(&self, index: u64) -> Option<u8> {
        self.journal.results.get(self.twin_of(index)?)
    }

    /// The game with this whole id.
    pub fn game(&self, id: &str) -> Result<Game, Error> {
        Ok(self.entry(id)?.ok_or_else(|| self.lack_of(id))?.game)
    }

    /// The game with this id, which may lack its variant or be the `GameId` of its PGN. Or else the only
    /// one whose id has this part.
    pub fn find(&self, part: &str) -> Result<Entry, Error> {
        const LISTED: usize = 5;
        let wanted = part.trim().to_lowercase();
        if let Some((id, _)) = wanted.split_once('/') {
            let entry = self.entry(id)?.filter(|entry| entry.game.pgn_id() == wanted);
            return entry.ok_or_else(|| self.lack_of(part));
        }
        let mut ids = self.config().variants.iter().map(|variant| format!("{variant}-{wanted}"));
        let with_variant = ids.next().filter(|_| ids.len() == 0);
        for id in std::iter::once(&wanted).chain(&with_variant) {
            if let Some(entry) = self.entry(id)? {
                return Ok(entry);
            }
        }
        let mut found = Vec::new();
        for entry in self.entries() {
            let entry = entry?;
            if !wanted.is_empty() && entry.game.id().contains(&wanted) {
                found.push(entry);
            }
            if found.len() > LISTED {
                break;
            }
        }
        if found.len() <= 1 {
            return found.pop().ok_or_else(|| self.lack_of(part));
        }
        let ids: Vec<String> = found.iter().take(LISTED).map(|entry| entry.game.id()).collect();
        let more = if found.len() > LISTED { " and more" } else { "" };
        let reason = format!("{part:?} is a part of several ids: {}{more}", ids.join(", "));
        Err(Error::refused(&self.folder, reason))
    }

    fn entry(&self, id: &str) -> Result<Option<Entry>, Error> {
        let schedule = &self.journal.schedule;
        // An id holds its pair number, so one round is all that needs reading.
        let [first, end] = match id.split('-').nth(1).and_then(|pair| pair.parse::<u32>().ok()) {
            _ if schedule.is_imported() => [0, u64::MAX],
            Some(pair) => [0, 1].map(|next| (u64::from(pair) + next) * schedule.round_size()),
            None => [0, 0],
        };
        let mut entries = self.journal.entries_from(first);
        while let Some(entry) = entries.next_before(end)? {
            if entry.game.id() == id {
                return Ok(Some(entry));
            }
        }
        Ok(None)
    }

    fn lack_of(&self, id: &str) -> Error {
        self.refusal_of_id(&format!("the run has no game {id:?}"))
    }

    /// Says `what` is amiss, and where a user finds the id of a game. A journal that cannot be read is the
    /// greater fault.
    pub fn refusal_of_id(&self, what: &str) -> Error {
        let hint = match self.games().next() {
            Some(Ok(first)) => {
                format!("`kriegbench games` lists the ids, the first of which is {}", first.id())
            }
            Some(Err(error)) => return error,
            None => "it has no games yet".to_owned(),
        };
        Error::refused(&self.folder, format!("{what}; {hint}"))
    }

    /// What it takes to play one of the run's games again.
    pub fn scheduled(&self, game: &Game) -> Result<ScheduledGame<'_>, Error> {
        let config = self.config();
        let variant = game.record.variant;
        let conditions = config.conditions.iter().find(|conditions| conditions.variant == variant);
        let engines = game.names.each_ref().map(|name| config.engine_index(name));
        let (Some(conditions), [Some(white), Some(black)]) = (conditions, engines) else {
            return Err(Error::refused(&self.folder, format!("the run has no game {}", game.id())));
        };
        // The book may be long gone, and the record has all that it gave.
        let import = game.record.annotations.import;
        let conditions = match (&conditions.book, import) {
            (None, None) => Cow::Borrowed(conditions),
            _ => Cow::Owned(Conditions {
                draws: import.map_or(conditions.draws, |note| note.draws),
                start_fen: game.record.start.clone(),
                opening: Opening::fixed(&game.record.opening),
                book: None,
                ..conditions.clone()
            }),
        };
        Ok(ScheduledGame {
            conditions,
            seed: if import.is_some() {
                game.record.seed
            } else {
                self.manifest.seed_of(variant, game.pair)
            },
            engines: [&config.engines[white], &config.engines[black]],
            measures: Measures { annotate: Some(false), ..Measures::default() },
        })
    }

    /// Every step of one of the run's games.
    pub fn steps(&self, game: &Game, notation: Notation) -> Result<Vec<Step>, Error> {
        match game.record.steps(&self.scheduled(game)?.conditions, notation) {
            Err(Error::Unplayable(reason)) => {
                let reason = format!("game {} breaks the rules: {reason}", game.id());
                Err(Error::refused(&self.folder, reason))
            }
            steps => steps,
        }
    }

    /// What an external engine did to forfeit a game, with the last lines exchanged.
    pub fn fault(&self, game: &Game) -> Option<String> {
        if !game.record.outcome.ending.is_forfeit() {
            return None;
        }
        // In a run from elsewhere, a link could lead to any file of the user's.
        let path = self.fault_path(game);
        if path.is_symlink() || self.faults_folder().is_symlink() {
            return None;
        }
        let log = String::from_utf8(folder::read(&path).ok()?).ok()?;
        let log = log.replace(|mark: char| mark.is_control() && mark != '\n', " ");
        Some(if self.manifest.has_env_values {
            redact(&log, &self.config().secrets())
        } else {
            log
        })
    }

    pub fn faults_folder(&self) -> PathBuf {
        self.folder.join(folder::FAULTS)
    }

    fn fault_path(&self, game: &Game) -> PathBuf {
        self.faults_folder().join(format!("{}.log", game.id()))
    }

    pub(super) fn log_forfeit(&self, game: &Game) -> Result<(), Error> {
        let Some(fault) = &game.record.fault else { return Ok(()) };
        let [white, black] = &game.names;
        let outcome = game.record.outcome;
        let text =
            format!("{white} vs {black}, {} by {}: {fault}\n", outcome.result(), outcome.ending);
        self.write_fault(game, &text)
    }

    pub(crate) fn write_fault(&self, game: &Game, log: &str) -> Result<(), Error> {
        let path = self.fault_path(game);
        fs::create_dir_all(self.faults_folder()).map_err(Error::io("write", &path))?;
        folder::replace(&path, |file| file.write_all(log.as_bytes()))
    }
}
