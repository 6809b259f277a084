//! A run's games and announcements as CSV. They hold no timings, so equal games give equal bytes.

use std::io::{self, Write};

use kriegbench_board::Color;

use kriegbench_tournament::{Conditions, Game, Step};

use crate::game::side_name;
use crate::spreadsheet::{Csv, text_cell};

/// Writes one row for each game.
pub struct Games<W: Write>(Csv<W>);

impl<W: Write> Games<W> {
    /// Writes the header.
    pub fn new(out: W) -> io::Result<Self> {
        let header = "game,variant,pair,seed,white,black,result,ending,plies,white_illegal,black_illegal,start_fen,moves";
        Csv::new(out, header).map(Self)
    }

    /// Writes a game as the referee knows it.
    pub fn write(&mut self, game: &Game) -> io::Result<()> {
        let illegal = game.record.tallies.map(|tally| Some(tally.illegal));
        self.row(game, illegal, &game.record.moves().collect::<Vec<_>>())
    }

    /// Writes a game as `viewer` knows it: with `??` for a hidden move, and no count of illegal
    /// attempts that it does not hear.
    pub fn write_as_seen(
        &mut self,
        game: &Game,
        steps: &[Step],
        viewer: Color,
        conditions: &Conditions,
    ) -> io::Result<()> {
        let heard = || steps.iter().filter(|step| step.is_heard_by(Some(viewer)));
        let is_counted = |side| {
            side == viewer || conditions.variant.is_open() || conditions.referee.illegal_is_public
        };
        let moves = heard().filter(|step| step.fen_after.is_some());
        let moves =
            moves.map(|step| if step.is_seen_by(Some(viewer)) { &step.attempt } else { "??" });
        self.row(
            game,
            Color::ALL
                .map(|side| is_counted(side).then(|| game.record.tallies[side as usize].illegal)),
            &moves.collect::<Vec<_>>(),
        )
    }

    fn row(&mut self, game: &Game, illegal: [Option<u64>; 2], moves: &[&str]) -> io::Result<()> {
        let (record, illegal) = (
            &game.record,
            illegal.map(|count| count.map(|count| count.to_string()).unwrap_or_default()),
        );
        self.0.row([
            &game.id(),
            record.variant.name(),
            &game.pair.to_string(),
            &record.seed.to_string(),
            &text_cell(game.name(Color::White)),
            &text_cell(game.name(Color::Black)),
            record.outcome.result(),
            record.outcome.ending.word(),
            &moves.len().to_string(),
            &illegal[0],
            &illegal[1],
            &record.start_fen(),
            &moves.join(" "),
        ])
    }

    /// Writes what is still buffered.
    pub fn finish(self) -> io::Result<()> {
        self.0.finish()
    }
}

/// Writes one row for each answer of the referee.
pub struct Announcements<W: Write>(Csv<W>);

impl<W: Write> Announcements<W> {
    /// Writes the header.
    pub fn new(out: W) -> io::Result<Self> {
        Csv::new(out, "game,ply,side,attempt,answer,heard_by,text").map(Self)
    }

    /// Writes what `viewer` heard of a game. The referee is `None`.
    pub fn write(&mut self, game: &Game, steps: &[Step], viewer: Option<Color>) -> io::Result<()> {
        let id = game.id();
        for step in steps.iter().filter(|step| step.is_heard_by(viewer)) {
            let Some(answer) = step.answer else { continue };
            self.0.row([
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
    pub fn finish(self) -> io::Result<()> {
        self.0.finish()
    }
}
