//! A stored run, opened for reading. It may be finished, interrupted or still being played.

use std::borrow::Cow;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use kriegbench_notation::Notation;

use crate::game::Measures;
use crate::journal::{Entry, Journal, Round};
use crate::manifest::Manifest;
use crate::schedule::Slot;
use crate::{
    Conditions, Config, Damage, Entrant, Error, Fixture, Game, Harness, Opening, Override, Step,
    Tables, folder, seed, standings,
};

/// A run's manifest and journal.
#[derive(Debug)]
pub struct Run {
    pub(crate) folder: PathBuf,
    pub(crate) manifest: Manifest,
    pub(crate) journal: Journal,
}

impl Run {
    /// Opens the run in `folder`. Nothing is written.
    ///
    /// # Errors
    /// If the folder holds no run that this version can read.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        Self::open_with(folder, &[])
    }

    /// The same run with `overrides` laid over its stored config, which stays as it is on disk.
    ///
    /// # Errors
    /// If an override is wrong.
    pub fn with_overrides(&self, overrides: &[Override]) -> Result<Self, Error> {
        let mut run = Self::open_with(&self.folder, overrides)?;
        // Whoever names another program wants it played, whatever its digest is.
        let is_as_stored = |entrant: &&Entrant| self.config().engines.contains(entrant);
        let kept: Vec<&String> = run
            .manifest
            .config
            .engines
            .iter()
            .filter(is_as_stored)
            .map(|entrant| &entrant.name)
            .collect();
        run.manifest.programs.retain(|name, _| kept.contains(&name));
        Ok(run)
    }

    pub(crate) fn open_with(folder: &Path, overrides: &[Override]) -> Result<Self, Error> {
        let manifest = Manifest::read(folder, overrides)?.ok_or_else(|| {
            let lack =
                if folder.is_dir() { "it has no manifest.json" } else { "there is no such folder" };
            Error::refused(folder, format!("this is not a run's folder: {lack}"))
        })?;
        Ok(Self {
            folder: folder.to_owned(),
            manifest,
            journal: Journal::scan(&folder.join(folder::JOURNAL))?,
        })
    }

    /// The folder that holds it.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The config that the run was last played with.
    pub fn config(&self) -> &Config {
        &self.manifest.config
    }

    /// The build that started the run.
    pub fn harness(&self) -> &Harness {
        &self.manifest.harness
    }

    /// The lines of the journal that are damaged.
    pub fn damage(&self) -> &[Damage] {
        &self.journal.damage
    }

    pub(crate) fn rounds(&self) -> impl Iterator<Item = Result<Round, Error>> + Send {
        self.journal.rounds(self.config())
    }

    /// The stored games in schedule order, each once.
    pub fn games(&self) -> impl Iterator<Item = Result<Game, Error>> {
        self.rounds().flat_map(|round| {
            let (entries, error) = round
                .map_or_else(|error| (Vec::new(), Some(Err(error))), |round| (round.entries, None));
            entries.into_iter().map(|entry| self.journal.load(&entry)).chain(error)
        })
    }

    /// The game with this id, or with `None` all of [`Self::games`].
    ///
    /// # Errors
    /// As [`Self::game`].
    pub fn select(
        &self,
        id: Option<&str>,
    ) -> Result<impl Iterator<Item = Result<Game, Error>> + use<'_>, Error> {
        let one = id.map(|id| self.game(id)).transpose()?;
        let all = one.is_none().then(|| self.games());
        Ok(one.map(Ok).into_iter().chain(all.into_iter().flatten()))
    }

    /// The game with this id.
    ///
    /// # Errors
    /// If the run has none, or cannot be read.
    pub fn game(&self, id: &str) -> Result<Game, Error> {
        let config = self.config();
        let mut example = None;
        for round in self.rounds() {
            let Round { pair, entries } = round?;
            let id_of = |entry: &Entry| {
                let names = entry.slot.engines().map(|engine| config.engines[engine].name.as_str());
                seed::game_id(config.variants[entry.slot.variant], pair, names)
            };
            if let Some(entry) = entries.iter().find(|entry| id_of(entry) == id.trim()) {
                return self.journal.load(entry);
            }
            example = example.or_else(|| entries.first().map(id_of));
        }
        let hint = example.map_or("it has no games yet".to_owned(), |example| {
            format!("`export games` lists the ids, the first of which is {example}")
        });
        Err(Error::refused(&self.folder, format!("the run has no game {id:?}; {hint}")))
    }

    /// Up to `count` games from the first rounds, spread over the variants and the pairings.
    ///
    /// # Errors
    /// If the journal cannot be read.
    pub fn sample(&self, count: usize) -> Result<Vec<Game>, Error> {
        let mut entries = Vec::new();
        for round in self.rounds() {
            entries.extend(round?.entries);
            if entries.len() >= count {
                break;
            }
        }
        let count = count.min(entries.len());
        // The odd offsets give White to the second engine as often as to the first.
        let picks = (0..count).map(|pick| {
            if entries.len() < 2 * count {
                pick * entries.len() / count
            } else {
                (pick * entries.len() / count) & !1 | (pick % 2)
            }
        });
        picks.map(|index| self.journal.load(&entries[index.min(entries.len() - 1)])).collect()
    }

    /// What it takes to play one of the run's games again.
    ///
    /// # Errors
    /// If the game is from another run.
    pub fn fixture(&self, game: &Game) -> Result<Fixture<'_>, Error> {
        let config = self.config();
        let variant = game.record.variant;
        let entrant = |name: &String| config.engines.iter().find(|entrant| entrant.name == *name);
        let seed = if self.manifest.is_one_game {
            config.seed
        } else {
            seed::of_pair(config.seed, variant, game.pair)
        };
        let conditions = config.conditions.iter().find(|conditions| conditions.variant == variant);
        let (Some(conditions), [Some(white), Some(black)]) =
            (conditions, game.names.each_ref().map(entrant))
        else {
            return Err(Error::refused(&self.folder, format!("the run has no game {}", game.id())));
        };
        // The book may be long gone, and the record has all that it gave.
        let conditions = if conditions.book.is_none() {
            Cow::Borrowed(conditions)
        } else {
            let opening = Opening { moves: game.record.opening.clone(), random_plies: 0 };
            Cow::Owned(Conditions {
                start_fen: game.record.start.clone(),
                opening,
                book: None,
                ..conditions.clone()
            })
        };
        Ok(Fixture {
            conditions,
            seed,
            engines: [white, black],
            measures: Measures { annotate: Some(false), ..Measures::default() },
        })
    }

    /// A game's place in the schedule, from 1.
    pub fn number_of(&self, game: &Game) -> u64 {
        let config = self.config();
        let is_it = |slot: Slot| {
            config.variants[slot.variant] == game.record.variant
                && slot.engines().map(|engine| &config.engines[engine].name)
                    == game.names.each_ref()
        };
        game.pair * config.round_size()
            + config.round(game.pair).position(is_it).unwrap_or(0) as u64
            + 1
    }

    /// What an external engine did to forfeit a game, with the last lines exchanged.
    pub fn fault(&self, game: &Game) -> Option<String> {
        fs::read_to_string(self.fault_path(&game.id()))
            .ok()
            .filter(|_| game.record.outcome.ending.is_forfeit())
    }

    pub(crate) fn fault_path(&self, id: &str) -> PathBuf {
        self.folder.join(folder::FAULTS).join(format!("{id}.log"))
    }

    pub(crate) fn store_fault(&self, game: &Game) -> Result<(), Error> {
        let Some(fault) = &game.record.fault else { return Ok(()) };
        let [white, black] = &game.names;
        let text = format!(
            "{white} vs {black}, {} by {}: {fault}\n",
            game.record.outcome.result(),
            game.record.outcome.ending
        );
        self.write_fault(&game.id(), text.as_bytes())
    }

    pub(crate) fn write_fault(&self, id: &str, log: &[u8]) -> Result<(), Error> {
        let path = self.fault_path(id);
        fs::create_dir_all(self.folder.join(folder::FAULTS))
            .and_then(|()| fs::write(&path, log))
            .map_err(Error::io("write", &path))
    }

    /// Every step of one of the run's games.
    ///
    /// # Errors
    /// If the game does not follow the run's rules.
    pub fn steps(&self, game: &Game, notation: Notation) -> Result<Vec<Step>, Error> {
        game.record.variant.check_notation(notation)?;
        let steps = game.record.variant.game_loop().steps(
            &self.fixture(game)?.conditions,
            &game.record,
            notation,
        );
        steps.map_err(|reason| {
            Error::refused(&self.folder, format!("game {} breaks the rules: {reason}", game.id()))
        })
    }

    /// The standings, pairings and endings of each variant.
    ///
    /// # Errors
    /// If the journal cannot be read.
    pub fn tables(&self) -> Result<Tables, Error> {
        standings::tables(self)
    }

    /// Writes a file that is derived from the journal into the run's folder, in one step.
    ///
    /// # Errors
    /// If it cannot be written. An older file of that name is then left whole.
    pub fn write_derived(&self, name: &str, contents: &[u8]) -> Result<(), Error> {
        folder::replace(&self.folder.join(name), contents)
    }

    /// The same for contents that `write` streams into a buffer. It is no part of the stable API.
    ///
    /// # Errors
    /// If `write` fails or the file cannot be written. An older file of that name is then left whole.
    #[doc(hidden)]
    pub fn write_derived_with(
        &self,
        name: &str,
        write: impl FnOnce(&mut dyn io::Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        folder::replace_with(&self.folder.join(name), write)
    }
}
