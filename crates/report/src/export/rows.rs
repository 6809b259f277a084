//! Games and announcements as rows of CSV.

use std::io::{
    Write, {self},
};

use kriegbench_board::Color;
use kriegbench_game::{Conditions, Game, Step};

use crate::csv_writer::{CsvWriter, escape_formula};
use crate::game::side_name;

const GAMES_HEADER: &str = "game,variant,pair,seed,white,black,result,ending,plies,\
                            white_illegal,black_illegal,start_fen,moves";
const ANNOUNCEMENTS_HEADER: &str = "game,ply,side,attempt,answer,heard_by,text";

/// Writes one row for each game.
pub struct Games<W: Write> {
    csv: CsvWriter<W>,
}

impl<W: Write> Games<W> {
    /// Writes the header.
    ///
    /// # Errors
    /// If the output fails.
    pub fn new(out: W) -> io::Result<Self> {
        Ok(Self { csv: CsvWriter::new(out, GAMES_HEADER)? })
    }

    /// Writes a game as the referee knows it.
    ///
    /// # Errors
    /// If the output fails.
    pub fn write(&mut self, game: &Game) -> io::Result<()> {
        let illegal = game.record.tallies.map(|tally| Some(tally.illegal));
        self.write_row(game, illegal, &game.record.moves().collect::<Vec<_>>())
    }

    /// Writes a game as `viewer` knows it: with `??` for a hidden move, and no count of illegal
    /// attempts that it does not hear.
    ///
    /// # Errors
    /// If the output fails.
    pub fn write_as_seen(
        &mut self,
        game: &Game,
        steps: &[Step],
        viewer: Color,
        conditions: &Conditions,
    ) -> io::Result<()> {
        let mut moves = Vec::new();
        for step in steps {
            if step.fen_after.is_some() && step.is_heard_by(Some(viewer)) {
                moves.push(if step.is_seen_by(Some(viewer)) { &step.attempt } else { "??" });
            }
        }
        let mut illegal = game.record.tallies.map(|tally| Some(tally.illegal));
        if !conditions.variant.is_open() && !conditions.referee.illegal_is_public {
            illegal[!viewer as usize] = None;
        }
        self.write_row(game, illegal, &moves)
    }

    fn write_row(
        &mut self,
        game: &Game,
        illegal: [Option<u64>; 2],
        moves: &[&str],
    ) -> io::Result<()> {
        let record = &game.record;
        let [white_illegal, black_illegal] =
            illegal.map(|count| count.map(|count| count.to_string()).unwrap_or_default());
        self.csv.write_row([
            game.id().as_str(),
            record.variant.name(),
            &game.pair.to_string(),
            &record.known_seed().map(|seed| seed.to_string()).unwrap_or_default(),
            &escape_formula(game.name(Color::White)),
            &escape_formula(game.name(Color::Black)),
            record.result(),
            record.outcome.ending.word(),
            &moves.len().to_string(),
            &white_illegal,
            &black_illegal,
            &record.start_fen(),
            &moves.join(" "),
        ])
    }

    /// Writes what is still buffered.
    ///
    /// # Errors
    /// If the output fails.
    pub fn finish(self) -> io::Result<()> {
        self.csv.finish()
    }
}

/// Writes one row for each answer of the referee.
pub struct Announcements<W: Write> {
    csv: CsvWriter<W>,
}

impl<W: Write> Announcements<W> {
    /// Writes the header.
    ///
    /// # Errors
    /// If the output fails.
    pub fn new(out: W) -> io::Result<Self> {
        Ok(Self { csv: CsvWriter::new(out, ANNOUNCEMENTS_HEADER)? })
    }

    /// Writes what `viewer` heard of a game. The referee is `None`.
    ///
    /// # Errors
    /// If the output fails.
    pub fn write(&mut self, game: &Game, steps: &[Step], viewer: Option<Color>) -> io::Result<()> {
        let id = game.id();
        for step in steps.iter().filter(|step| step.is_heard_by(viewer)) {
            let Some(answer) = step.answer else { continue };
            self.csv.write_row([
                id.as_str(),
                &step.ply.to_string(),
                side_name(step.side),
                if step.is_seen_by(viewer) { &step.attempt } else { "" },
                &answer.to_string(),
                if step.is_public { "both" } else { "mover" },
                &answer.sentence(step.side),
            ])?;
        }
        Ok(())
    }

    /// Writes what is still buffered.
    ///
    /// # Errors
    /// If the output fails.
    pub fn finish(self) -> io::Result<()> {
        self.csv.finish()
    }
}
