//! A stored run, opened for reading. It may be finished, interrupted or still being played.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

use kriegbench_external::redact;
use kriegbench_game::{
    Conditions, EngineConfig, Error, Game, Measures, Opening, ScheduledGame, Step,
};
use kriegbench_notation::Notation;

use super::journal::{Entries, Journal};
use super::{Commit, Damage, Harness, Manifest, folder};
use crate::config::{Config, Override};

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
            let lack =
                if folder.is_dir() { "it has no manifest.json" } else { "there is no such folder" };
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

    /// The game with this id, or with `None` all of [`Self::games`].
    pub fn select(
        &self,
        id: Option<&str>,
    ) -> Result<impl Iterator<Item = Result<Game, Error>> + use<'_>, Error> {
        let one = id.map(|id| self.game(id)).transpose()?;
        let all = id.is_none().then(|| self.games());
        Ok(one.map(Ok).into_iter().chain(all.into_iter().flatten()))
    }

    pub fn game(&self, id: &str) -> Result<Game, Error> {
        let schedule = &self.journal.schedule;
        // An id holds its pair number, so one round is all that needs reading.
        let [first, end] = match id.split('-').nth(1).and_then(|pair| pair.parse::<u32>().ok()) {
            _ if schedule.is_imported() => [0, u64::MAX],
            Some(pair) => [0, 1].map(|next| (u64::from(pair) + next) * schedule.round_size()),
            None => [0, 0],
        };
        let mut entries = self.journal.entries_from(first);
        while let Some(entry) = entries.next_before(end)? {
            if entry.game.id() == id.trim() {
                return Ok(entry.game);
            }
        }
        let hint = match self.games().next().transpose()? {
            Some(first) => {
                format!("`export games` lists the ids, the first of which is {}", first.id())
            }
            None => "it has no games yet".to_owned(),
        };
        Err(Error::refused(&self.folder, format!("the run has no game {id:?}; {hint}")))
    }

    /// Up to `count` games from the first rounds, spread over the variants and the pairings.
    pub fn sample(&self, count: usize) -> Result<Vec<Game>, Error> {
        self.journal.check_schedule()?;
        let results = &self.journal.results;
        let mut available = 0;
        for round in results.rounds(self.journal.schedule.round_size()) {
            if available >= count {
                break;
            }
            available += round.games as usize;
        }
        let count = count.min(available);
        let mut entries = self.entries();
        let mut indices = results.indices().enumerate();
        let mut games = Vec::new();
        for pick in 0..count {
            let mut place = pick * available / count;
            if available >= 2 * count {
                // Odd places give White to the second engine as often as to the first.
                place = place / 2 * 2 + pick % 2;
            }
            let Some((_, index)) = indices.find(|&(at, _)| at >= place) else { break };
            entries.skip_to(index);
            games.extend(entries.next().transpose()?.map(|entry| entry.game));
        }
        Ok(games)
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
