//! One departure, in each format.

use kriegbench_board::side_name;
use kriegbench_referee::Answer;
use kriegbench_report::Example;
use kriegbench_report::document::Block;
use kriegbench_tournament::Run;
use kriegbench_tournament::analysis::departures::{Departure, Departures};
use maud::{Markup, html};
use serde_json::{Value, json};

use super::scene::Scene;

/// A departure, as the candidate and as the baseline met it.
pub(crate) struct Shown<'a> {
    pub(crate) scenes: [Scene<'a>; 2],
    engines: &'a [String; 2],
}

impl<'a> Shown<'a> {
    pub(crate) fn all(found: &'a Departures, run: &'a Run) -> impl Iterator<Item = Self> {
        found.earliest.iter().map(move |Departure { games, step, .. }| Self {
            scenes: games.each_ref().map(|game| Scene::new(run, game, *step)),
            engines: &found.engines,
        })
    }

    fn attempts(&self) -> String {
        let act = |who: usize| {
            let (name, scene) = (&self.engines[who], &self.scenes[who]);
            let verb = if scene.step().is_some() { "attempts" } else { "ends the game by" };
            format!("{name} {verb} {}", scene.attempt())
        };
        format!("{}, and {}.", act(1), act(0))
    }

    pub(crate) fn example(&self) -> Example {
        self.scenes[0].example(format!("The engines depart here: {}", self.attempts()))
    }

    /// `more` is a line to copy, which goes before the replay line.
    pub(crate) fn blocks(&self, title: &str, more: Option<String>) -> [Block<'static>; 3] {
        let scene = &self.scenes[0];
        let lines: Vec<String> = more.into_iter().chain([scene.replay_line()]).collect();
        [
            Block::Paragraph(format!("{title} is at {}: {}", scene.place(), self.attempts())),
            Block::Code(scene.board()),
            Block::Code(lines.join("\n")),
        ]
    }

    pub(crate) fn html(&self, title: &str, is_open: bool) -> Markup {
        let scene = &self.scenes[0];
        html! {
            details open[is_open] {
                summary { (title) " is at ply " (scene.ply) ": " (self.attempts()) }
                pre.diagram { (scene.board()) }
                p { (scene.html_link()) }
                pre { (scene.replay_line()) }
                @if let Some(case) = self.case() {
                    details { summary { "As a case for a suite" } pre { (case) } }
                }
            }
        }
    }

    /// It avoids the candidate's attempt. Where a suite could not name that, it wants the baseline's.
    pub(crate) fn case(&self) -> Option<String> {
        let [candidate, baseline] = self.scenes.each_ref().map(|scene| {
            let step = scene.step().filter(|step| step.answer != Some(Answer::Nonsense))?;
            Some(&step.attempt)
        });
        let line = match (candidate, baseline) {
            (Some(candidate), Some(baseline)) => {
                format!("avoid = [\"{candidate}\"]  # The baseline attempted {baseline}.")
            }
            (Some(candidate), None) => {
                format!("best = [\"{candidate}\"]  # The candidate's attempt.")
            }
            (None, baseline) => format!("best = [\"{}\"]  # The baseline's attempt.", baseline?),
        };
        Some(format!("{}{line}\n", self.scenes[0].open_case()?))
    }

    pub(crate) fn json(&self) -> Value {
        let [candidate, baseline] = &self.scenes;
        json!({
            "game": candidate.game.id(),
            "ply": candidate.ply,
            "side": side_name(candidate.side),
            "heard": candidate.heard(),
            "baseline": baseline.attempt(),
            "candidate": candidate.attempt(),
            "replay": candidate.replay_line(),
            "baseline_game": baseline.game.id(),
            "baseline_replay": baseline.replay_line(),
            "board": candidate.board(),
            "case": self.case(),
        })
    }
}
