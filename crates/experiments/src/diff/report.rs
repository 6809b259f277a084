//! A diff's answer, in each format.

use kriegbench_board::side_name;
use kriegbench_report::document::{self, Block, prose};
use kriegbench_report::junit::TestCase;
use kriegbench_report::numbers::{count, count_of};
use kriegbench_report::{DerivedFile, Example, NextStep, Section};
use kriegbench_stats::Verdict;
use kriegbench_tournament::Run;
use kriegbench_tournament::analysis::Warning;
use kriegbench_tournament::analysis::departures::{FlawKind, Maker};
use maud::{Markup, html};
use serde_json::{Value, json};

use super::coverage;
use super::result::{Answer, Diff};
use crate::departures::{Scene, Shown, summary};
use crate::verdict::{broken, details};

/// The departures that the text gives in full.
const SHOWN: usize = 3;
const CASES: &str = "departures.toml";

/// The earliest of the games in which one engine had one kind of flaw.
struct ShownFlaw<'a> {
    kind: FlawKind,
    engine: &'a str,
    games: u64,
    scene: Scene<'a>,
    what: String,
    /// The engine's last lines, if it forfeited.
    log: Option<String>,
}

impl ShownFlaw<'_> {
    fn sentence(&self) -> String {
        let verb = ["broke", "made an attempt that was `nonsense`", "had an impossible belief"];
        let Self { engine, scene, what, .. } = self;
        let (verb, games) = (verb[self.kind as usize], count_of(self.games, "game"));
        format!("{engine} {verb} in {games}. The earliest is at {}: {what}.", scene.place())
    }

    fn json(&self) -> Value {
        json!({
            "kind": self.kind.name(),
            "engine": self.engine,
            "games": self.games,
            "game": self.scene.game.id(),
            "ply": self.scene.ply,
            "side": side_name(self.scene.side),
            "heard": self.scene.heard(),
            "what": self.what,
            "log": self.log,
            "replay": self.scene.replay_line(),
            "viewer": self.scene.link(),
        })
    }
}

impl Diff {
    fn shown_flaws<'a>(&'a self, run: &'a Run) -> impl Iterator<Item = ShownFlaw<'a>> {
        self.flaws.iter().map(|(&(kind, who), found)| {
            let scene = Scene::new(run, &found.game, found.flaw.step);
            let what =
                found.flaw.describe(&found.game.record, &run.config().conditions[0], &scene.steps);
            let log = run.fault(&found.game).filter(|_| kind == FlawKind::Forfeit);
            let log = log.map(|log| log.trim_end().to_owned());
            ShownFlaw {
                kind,
                engine: &self.departures.engines[who],
                games: found.games,
                scene,
                what,
                log,
            }
        })
    }

    /// The same, with a flaw that both engines have in the same way told once.
    fn distinct_flaws<'a>(&'a self, run: &'a Run) -> Vec<ShownFlaw<'a>> {
        let key = |flaw: &ShownFlaw<'a>| (flaw.kind, flaw.games, flaw.scene.game.record.digest());
        let mut flaws: Vec<ShownFlaw<'a>> = self.shown_flaws(run).collect();
        flaws.dedup_by(|later, first| {
            let is_shared = key(later) == key(first);
            if is_shared {
                first.engine = "Each engine";
            }
            is_shared
        });
        flaws
    }

    fn verdict(&self) -> String {
        let found = &self.departures;
        let [candidate, baseline] = &found.engines;
        let games = count_of(found.games, "game");
        match (self.answer(), &self.error, &self.unrepeated) {
            (_, Some(error), _) => broken(&format!("{candidate} beside {baseline}"), error),
            (Answer::Broken, ..) => {
                let broke = self.flaws.keys().filter(|(kind, _)| *kind == FlawKind::Forfeit);
                let names: Vec<&str> = broke.map(|&(_, who)| found.engines[who].as_str()).collect();
                format!("BROKEN: {} broke against the test driver.", names.join(" and "))
            }
            (_, _, Some(unrepeated)) => format!(
                "UNREPEATABLE: {} does not repeat its own play, so nothing can be compared. In one game \
                 that it played twice, {}.",
                unrepeated.engine, unrepeated.difference
            ),
            (Answer::Same, ..) => format!(
                "SAME: {candidate} makes every attempt that {baseline} makes, in {games} and {}.",
                count_of(found.turns, "turn")
            ),
            (Answer::Different, ..) => format!("DIFFERENT: {}", summary::extent(found, "game")),
            _ => format!("UNFINISHED: it was stopped after {games}."),
        }
    }

    /// What to do next.
    fn advice(&self, run: &Run) -> Option<String> {
        let found = &self.departures;
        if let Some(unrepeated) = &self.unrepeated {
            let index = run.config().engine_index(&unrepeated.engine)?;
            return Some(if run.config().engines[index].limits.is_timed() {
                "It plays on a clock. Give it `nodes` or `depth` in place of that.".to_owned()
            } else {
                "It must take all chance from its seed, and forget everything at `ucinewgame`. \
                 `kriegbench gate` can test it as it is."
                    .to_owned()
            });
        }
        let strength = "`kriegbench gate` tells whether the change costs strength.";
        match found.earliest.len() {
            0 => None,
            _ if found.are_at_once => Some(strength.to_owned()),
            _ => Some(format!(
                "In the run's folder, report.html has each departure, and {CASES} has them as cases for \
                 `kriegbench suite`. {strength}"
            )),
        }
    }

    /// Whether the games went on for long enough to say what they held.
    fn has_coverage(&self) -> bool {
        self.unrepeated.is_none() && self.departures.games > 0 && !self.departures.are_at_once
    }
}

pub(super) fn test_case(diff: &Diff, run: &Run, verdict: Option<Verdict>) -> TestCase {
    let [candidate, baseline] = &diff.departures.engines;
    TestCase {
        name: format!("{candidate} beside {baseline}"),
        verdict,
        message: diff.verdict(),
        output: document::to_text(&diff.blocks(run)[1..]),
    }
}

impl Section for Diff {
    fn blocks(&self, run: &Run) -> Vec<Block<'_>> {
        let found = &self.departures;
        let mut blocks = vec![Block::Heading(format!("Diff: {}", self.answer().word()))];
        blocks.extend(self.summary().into_iter().map(Block::Paragraph));
        blocks.extend(details(self.error.as_deref()).map(Block::Code));
        blocks.extend(
            self.unrepeated.iter().map(|unrepeated| Block::Code(unrepeated.replay.clone())),
        );
        let shown = if found.are_at_once { 1 } else { SHOWN };
        for (number, each) in (1..).zip(Shown::all(found, run).take(shown)) {
            blocks.extend(each.blocks(&format!("Departure {number}"), Some(each.scenes[0].link())));
        }
        for flaw in self.distinct_flaws(run) {
            blocks.push(Block::Paragraph(flaw.sentence()));
            if flaw.kind != FlawKind::Belief {
                blocks.push(Block::Code(flaw.scene.board()));
            }
            blocks.extend(flaw.log.map(Block::Code));
            blocks.push(Block::Code(format!(
                "{}\n{}",
                flaw.scene.link(),
                flaw.scene.replay_line()
            )));
        }
        if self.answer() == Answer::Same {
            blocks.push(Block::Table(coverage::table(&found.coverage)));
        }
        blocks.extend(found.coverage.gaps().filter(|_| self.has_coverage()).map(Block::Paragraph));
        blocks.extend(self.advice(run).map(Block::Paragraph));
        blocks
    }

    fn json(&self, run: &Run) -> Value {
        let found = &self.departures;
        let departures = Shown::all(found, run).map(|each| {
            let mut json = each.json();
            json["viewer"] = each.scenes[0].link().into();
            json
        });
        json!({
            "verdict": self.answer().word(),
            "candidate": found.engines[0],
            "baseline": found.engines[1],
            "turns": found.turns,
            "at_once": found.are_at_once,
            "causes": summary::causes_json(found),
            "departures": departures.collect::<Value>(),
            "flaws": self.shown_flaws(run).map(|flaw| flaw.json()).collect::<Value>(),
            "coverage": coverage::json(&found.coverage, Maker::Either),
            "own_coverage": coverage::json(&found.coverage, Maker::Own),
            "opponent_coverage": coverage::json(&found.coverage, Maker::Opponent),
            "untested": found.coverage.untested(Maker::Either),
            "unrepeated": self.unrepeated,
            "error": self.error,
        })
    }

    fn summary(&self) -> Vec<String> {
        let mut paragraphs = vec![self.verdict()];
        match self.answer() {
            Answer::Different => paragraphs.extend(summary::diagnosis(&self.departures)),
            _ => paragraphs.extend(summary::lead(&self.departures, "game")),
        }
        paragraphs
    }

    fn html(&self, run: &Run) -> Markup {
        let found = &self.departures;
        html! {
            @if let Some(details) = details(self.error.as_deref()) { pre { (details) } }
            @if let Some(unrepeated) = &self.unrepeated {
                pre { (unrepeated.replay) }
                p { (prose(&self.advice(run).unwrap_or_default())) }
            }
            @if !found.earliest.is_empty() {
                h2 { "The departures, the earliest first" }
                @for (number, each) in (1..).zip(Shown::all(found, run)) {
                    (each.html(&format!("Departure {}", count(number)), number == 1))
                }
            }
            @if !self.flaws.is_empty() {
                h2 { "Crashes, nonsense and impossible beliefs" }
                @for flaw in self.distinct_flaws(run) {
                    p { (prose(&flaw.sentence())) " " (flaw.scene.html_link()) }
                    pre.diagram { (flaw.scene.board()) }
                    @if let Some(log) = &flaw.log { pre { (log) } }
                    pre { (flaw.scene.replay_line()) }
                }
            }
            @if self.has_coverage() {
                h2 { "What the games held" }
                @if let Some(gaps) = found.coverage.gaps() { p { (prose(&gaps)) } }
                (coverage::table(&found.coverage).to_html())
            }
        }
    }

    fn derived_files(&self, run: &Run, warnings: &[Warning]) -> Vec<DerivedFile> {
        let cases: Vec<String> =
            Shown::all(&self.departures, run).filter_map(|each| each.case()).collect();
        if cases.is_empty() {
            return Vec::new();
        }
        let comments =
            DerivedFile::toml_comments([summary::extent(&self.departures, "game")], warnings);
        vec![DerivedFile { name: CASES, contents: format!("{comments}\n{}", cases.join("\n")) }]
    }

    fn next_steps(&self, run: &Run) -> Vec<NextStep> {
        let show = |first: Shown<'_>| {
            let Scene { game, ply, .. } = &first.scenes[0];
            let flags = format!("--game {} --ply {ply}", game.id());
            NextStep::command("see the true board of departure 1", "show", &run.folder, &flags)
        };
        Shown::all(&self.departures, run).take(1).map(show).collect()
    }

    fn examples(&self, run: &Run) -> Vec<Example> {
        let flaws = self
            .shown_flaws(run)
            .map(|flaw| flaw.scene.example(format!("{}: {}.", flaw.engine, flaw.what)));
        Shown::all(&self.departures, run).map(|each| each.example()).chain(flaws).collect()
    }
}
