//! A run's games as CSV or PGN. They hold no timings, so equal games give equal bytes.

mod announcements;
mod attempts;
mod beliefs;
mod games;
pub mod list;

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::sync::atomic::AtomicBool;

use kriegbench_board::Color;
use kriegbench_game::{Error, Game};
use kriegbench_notation::Notation;
use kriegbench_tournament::analysis::beliefs::for_each_game;
use kriegbench_tournament::analysis::{ReplayBlocker, ReplayedGame, Selection};

pub use self::attempts::StepFacts;
use crate::csv_writer::CsvWriter;
use crate::game::KnownPlay;
use crate::pgn::{self, Style};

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
    fn write_csv<W: Write>(
        self,
        header: &str,
        out: W,
        write_rows: impl Fn(&mut CsvWriter<W>, &Game) -> Result<(), ExportError>,
    ) -> Result<(), ExportError> {
        let games = self.selection.games()?;
        let mut csv = CsvWriter::new(out, header)?;
        for game in games {
            write_rows(&mut csv, &game?)?;
        }
        Ok(csv.finish()?)
    }

    /// One row for each game, as the viewer knows it.
    pub fn games(self, out: impl Write) -> Result<(), ExportError> {
        self.write_csv(games::HEADER, out, |csv, game| {
            let Some(viewer) = self.viewer else {
                return Ok(games::write(csv, game, &KnownPlay::to_referee(&game.record))?);
            };
            let steps = self.selection.run.steps(game, Notation::Uci)?;
            let conditions = self.selection.run.scheduled(game)?.conditions;
            let play = KnownPlay::to_side(&game.record, &steps, viewer, &conditions);
            Ok(games::write(csv, game, &play)?)
        })
    }

    /// The same rows as an array of objects, one on each line, as the referee knows them.
    pub fn games_json(self, out: impl Write) -> Result<(), ExportError> {
        let games = self.selection.games()?;
        let mut out = BufWriter::new(out);
        out.write_all(b"[")?;
        for (place, game) in games.enumerate() {
            out.write_all(if place == 0 { b"\n" } else { b",\n" })?;
            games::write_json(&mut out, &game?)?;
        }
        out.write_all(b"\n]\n")?;
        Ok(out.flush()?)
    }

    /// One row for each answer that the viewer heard in the Kriegspiel games.
    pub fn announcements(self, out: impl Write) -> Result<(), ExportError> {
        self.write_csv(announcements::HEADER, out, |csv, game| {
            if !game.record.variant.has_perfect_info() {
                let steps = self.selection.run.steps(game, Notation::Uci)?;
                announcements::write(csv, game, &steps, self.viewer)?;
            }
            Ok(())
        })
    }

    /// One row for each attempt that the viewer heard of.
    pub fn attempts(self, out: impl Write) -> Result<(), ExportError> {
        self.write_csv(attempts::HEADER, out, |csv, game| {
            Ok(attempts::write(
                csv,
                game,
                &self.selection.run.steps(game, Notation::Uci)?,
                self.viewer,
            )?)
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

    pub fn pgn(
        self,
        notation: Notation,
        style: Style,
        mut out: impl Write,
    ) -> Result<(), ExportError> {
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
        for game in selection.games()? {
            let game = game?;
            let steps = run.steps(&game, notation)?;
            let text = pgn::game(&game, &steps, &run.scheduled(&game)?.conditions, style);
            out.write_all(text.as_bytes())?;
        }
        Ok(())
    }
}
