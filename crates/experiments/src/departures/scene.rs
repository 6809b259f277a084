//! The moment before an attempt of a stored game, in each of the ways that it is shown.

use kriegbench_board::Color;
use kriegbench_game::{Game, Step};
use kriegbench_notation::Notation;
use kriegbench_report::Example;
use kriegbench_report::game::{self, stored_replay_line};
use kriegbench_tournament::Run;
use maud::Markup;

pub(crate) struct Scene<'a> {
    run: &'a Run,
    pub(crate) game: &'a Game,
    /// All those of the game, or none if it breaks the rules.
    pub(crate) steps: Vec<Step>,
    /// The index of the attempt, which is past the end if the engine made none.
    index: usize,
    pub(crate) ply: u64,
    pub(crate) side: Color,
}

impl<'a> Scene<'a> {
    pub(crate) fn new(run: &'a Run, game: &'a Game, step: usize) -> Self {
        let steps = run.steps(game, Notation::San).unwrap_or_default();
        let ply = game.record.ply_of_step(step);
        Self {
            run,
            game,
            index: step.min(steps.len()),
            steps,
            ply,
            side: game.record.side_of_ply(ply),
        }
    }

    pub(super) fn step(&self) -> Option<&Step> {
        self.steps.get(self.index)
    }

    /// In UCI form, or else the word for how the engine ended the game.
    pub(super) fn attempt(&self) -> &str {
        self.step().map_or(self.game.record.outcome.ending.word(), |step| &step.attempt)
    }

    /// The last answer that the engine had heard, or the last move that it had seen.
    pub(crate) fn heard(&self) -> Option<String> {
        let last =
            self.steps[..self.index].iter().rfind(|step| step.is_heard_by(Some(self.side)))?;
        Some(last.answer.map_or(last.attempt.clone(), |answer| answer.to_string()))
    }

    /// The board as the engine knew it, beside the last things that it had heard.
    pub(crate) fn board(&self) -> String {
        game::before_attempt(self.game, &self.steps[..self.index], self.side)
    }

    pub(crate) fn place(&self) -> String {
        format!("ply {} of game {}, as {:?}", self.ply, self.game.id(), self.side)
    }

    /// The board after the attempt, or at the end if the engine made none.
    pub(crate) fn example(&self, note: String) -> Example {
        let earlier = self.steps[..self.index].iter().filter(|step| step.ply == self.ply).count();
        let attempt = Some(earlier + 1);
        Example { attempt, ..Example::at(self.game.clone(), self.ply, note) }
    }

    /// Its address in the run's folder.
    pub(crate) fn link(&self) -> String {
        format!("report.html{}", self.example(String::new()).address())
    }

    /// Opens it in the viewer of the same page.
    pub(crate) fn html_link(&self) -> Markup {
        self.example(String::new()).link(format!("See {}.", self.place()))
    }

    pub(crate) fn replay_line(&self) -> String {
        stored_replay_line(self.run, self.game).unwrap_or_default()
    }

    /// A `[[case]]` that still lacks its good or bad attempts.
    pub(super) fn open_case(&self) -> Option<String> {
        let name = format!("{}, ply {}", self.game.id(), self.ply);
        game::case::open_case(self.run, self.game, &name, &self.steps[..self.index], self.side).ok()
    }
}
