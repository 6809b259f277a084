//! A run's games as CSV or PGN. They hold no timings, so equal games give equal bytes.

mod announcements;
mod attempts;
mod beliefs;
mod games;
pub mod list;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::iter;
use std::sync::atomic::AtomicBool;

use kriegbench_board::Color;
use kriegbench_game::{Error, Game, PlayerFactory};
use kriegbench_notation::Notation;
use kriegbench_tournament::analysis::beliefs::for_each_game;
use kriegbench_tournament::analysis::{ReplayBlocker, ReplayedGame, Selection};
use kriegbench_tournament::runner::{PlayOptions, parallel};

pub use self::attempts::StepFacts;
use crate::csv_writer::CsvWriter;
use crate::game::KnownPlay;
use crate::pgn::{self, Style};

/// Handing a game to a thread costs more than writing one row of it. Other exports take one game at a time.
const ROWS_IN_BATCH: usize = 32;
/// A signal ends an export at once, since it stores nothing.
static NEVER_STOPPED: AtomicBool = AtomicBool::new(false);

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Run(#[from] Error),
    #[error(transparent)]
    Output(#[from] io::Error),
}

/// The games to export, and whose view of them.
#[derive(Clone, Copy)]
pub struct Export<'a> {
    pub selection: &'a Selection<'a>,
    /// The referee is `None`.
    pub viewer: Option<Color>,
}

impl Export<'_> {
    /// Lets `write` turn batches of `size` games into bytes side by side, and gives those to `out` in their order,
    /// with `separator` between them.
    fn write_batches(
        self,
        size: usize,
        separator: &str,
        mut out: impl Write,
        write: impl Fn(&[Game], &mut Vec<u8>) -> Result<(), ExportError> + Sync,
    ) -> Result<(), ExportError> {
        let mut games = self.selection.games()?;
        let batches = iter::from_fn(|| {
            let batch = games.by_ref().take(size).collect::<Result<Vec<Game>, Error>>();
            Some(batch).filter(|batch| !batch.as_ref().is_ok_and(Vec::is_empty))
        });
        let work = |batch: Result<Vec<Game>, Error>, _: &PlayerFactory<'_>| {
            let mut bytes = Vec::new();
            Ok(write(&batch?, &mut bytes).map(|()| bytes))
        };
        let all_cores = PlayOptions::new(0, &NEVER_STOPPED);
        parallel::map(&all_cores, batches, work, |results| {
            let separators = iter::once("").chain(iter::repeat(separator));
            Ok(separators.zip(results).try_for_each(|(separator, bytes)| {
                out.write_all(separator.as_bytes())?;
                Ok(out.write_all(&bytes??)?)
            }))
        })?
    }

    fn write_csv(
        self,
        header: &str,
        batch_size: usize,
        mut out: impl Write,
        write_rows: impl Fn(&mut CsvWriter<&mut Vec<u8>>, &Game) -> Result<(), ExportError> + Sync,
    ) -> Result<(), ExportError> {
        writeln!(out, "{header}")?;
        self.write_batches(batch_size, "", out, |games, bytes| {
            let mut csv = CsvWriter::without_header(bytes);
            games.iter().try_for_each(|game| write_rows(&mut csv, game))?;
            Ok(csv.finish()?)
        })
    }

    /// One row for each game, as the viewer knows it.
    pub fn games(self, out: impl Write) -> Result<(), ExportError> {
        let (run, viewer) = (self.selection.run, self.viewer);
        self.write_csv(games::HEADER, ROWS_IN_BATCH, out, |csv, game| {
            let Some(viewer) = viewer else {
                return Ok(games::write(csv, game, &KnownPlay::to_referee(&game.record))?);
            };
            let steps = run.steps(game, Notation::Uci)?;
            let conditions = run.scheduled(game)?.conditions;
            let play = KnownPlay::to_side(&game.record, &steps, viewer, &conditions);
            Ok(games::write(csv, game, &play)?)
        })
    }

    /// The same rows as an array of objects, one on each line, as the referee knows them.
    pub fn games_json(self, mut out: impl Write) -> Result<(), ExportError> {
        out.write_all(b"[")?;
        self.write_batches(ROWS_IN_BATCH, ",", &mut out, |games, bytes| {
            for (place, game) in games.iter().enumerate() {
                bytes.extend_from_slice(if place == 0 { b"\n" } else { b",\n" });
                games::write_json(bytes, game)?;
            }
            Ok(())
        })?;
        Ok(out.write_all(b"\n]\n")?)
    }

    /// One row for each answer that the viewer heard in the Kriegspiel games.
    pub fn announcements(self, out: impl Write) -> Result<(), ExportError> {
        let (run, viewer) = (self.selection.run, self.viewer);
        self.write_csv(announcements::HEADER, 1, out, |csv, game| {
            if !game.record.variant.has_perfect_info() {
                let steps = run.steps(game, Notation::Uci)?;
                announcements::write(csv, game, &steps, viewer)?;
            }
            Ok(())
        })
    }

    /// One row for each attempt that the viewer heard of.
    pub fn attempts(self, out: impl Write) -> Result<(), ExportError> {
        let (run, viewer) = (self.selection.run, self.viewer);
        self.write_csv(attempts::HEADER, 1, out, |csv, game| {
            Ok(attempts::write(csv, game, &run.steps(game, Notation::Uci)?, viewer)?)
        })
    }

    /// The viewer's beliefs, or both sides'. Gives a warning for each engine that has some missing.
    pub fn beliefs(self, stop: &AtomicBool, out: impl Write) -> Result<Vec<String>, ExportError> {
        let Self { selection, viewer } = self;
        let mut csv = CsvWriter::new(out, beliefs::HEADER)?;
        let mut has_any = false;
        let mut reasons = BTreeMap::new();
        for_each_game(selection, stop, |ReplayedGame { game, steps, beliefs }| {
            for (side, own) in Color::ALL.into_iter().zip(beliefs) {
                if viewer == Some(!side) {
                    continue;
                }
                has_any |= beliefs::write(&mut csv, game, steps, side, own, viewer.is_none())?;
                let reason = match &own.blocker {
                    Some(ReplayBlocker::Program(_, reason) | ReplayBlocker::Changed(_, reason)) => {
                        reason
                    }
                    Some(ReplayBlocker::Revision) => "this kriegbench lacks its engine revision",
                    _ => continue,
                };
                reasons.entry(game.name(side).to_owned()).or_insert_with(|| reason.to_owned());
            }
            Ok::<_, ExportError>(())
        })?;
        csv.finish()?;
        let describe = |(name, reason)| format!("beliefs of {name:?} are missing: {reason}");
        let mut warnings: Vec<String> = reasons.into_iter().map(describe).collect();
        if !has_any && warnings.is_empty() {
            warnings.push("no player of these games gives beliefs".to_owned());
        }
        Ok(warnings)
    }

    pub fn pgn(self, notation: Notation, style: Style, out: impl Write) -> Result<(), ExportError> {
        let Self { selection, viewer } = self;
        let run = selection.run;
        let style = &Style { viewer, ..style };
        // Before any game is written, so that nobody is left with half a file.
        let only = selection.only.as_ref().map(|entry| entry.game.record.variant);
        for &variant in &run.config().variants {
            if only.or(selection.filter.variant).is_none_or(|wanted| wanted == variant) {
                variant.check_notation(notation)?;
            }
        }
        self.write_batches(1, "", out, |games, bytes| {
            for game in games {
                let steps = run.steps(game, notation)?;
                let text = pgn::game(game, &steps, &run.scheduled(game)?.conditions, style);
                bytes.extend_from_slice(text.as_bytes());
            }
            Ok(())
        })
    }
}
