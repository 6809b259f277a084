//! What an engine gets wrong against the test driver, whatever another would have done.

use kriegbench_game::{Conditions, Opening, Record, Step};
use kriegbench_referee::{Answer, Attempt, View, Whose};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FlawKind {
    /// A crash, a stall, an illegal move, a loss on time, or too much `nonsense`.
    Forfeit,
    Nonsense,
    /// A belief that gives no chance to what an announcement has made certain.
    Belief,
}

impl FlawKind {
    pub fn name(self) -> &'static str {
        ["forfeit", "nonsense", "belief"][self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Flaw {
    pub kind: FlawKind,
    /// The index of the attempt, which is past the end if the engine made none.
    pub step: usize,
}

impl Flaw {
    /// The first of each kind in a game against the driver, which has none itself.
    pub fn of(record: &Record) -> Vec<Self> {
        let opening = record.opening_plies();
        let (mut ply, mut nonsense, mut belief, mut last_nonsense) =
            (opening as u64 + 1, None, None, None);
        let exchanges = (!record.variant.has_perfect_info()).then(|| record.exchanges());
        for (step, (_, answer)) in (opening..).zip(exchanges.into_iter().flatten()) {
            if record.annotations.refuted_belief == Some(ply) {
                belief.get_or_insert(step);
            }
            match answer {
                Answer::Nonsense => {
                    nonsense.get_or_insert(step);
                    last_nonsense.get_or_insert(step);
                }
                Answer::Moved(_) => (ply, last_nonsense) = (ply + 1, None),
                Answer::Illegal | Answer::Any(_) => {}
            }
        }
        let end = opening + record.attempts.split_whitespace().count();
        let forfeit = record.outcome.ending.is_forfeit().then_some(last_nonsense.unwrap_or(end));
        let nonsense = nonsense.filter(|&step| Some(step) != forfeit);
        let found = [
            (FlawKind::Forfeit, forfeit),
            (FlawKind::Nonsense, nonsense),
            (FlawKind::Belief, belief),
        ];
        found.into_iter().filter_map(|(kind, step)| Some(Self { kind, step: step? })).collect()
    }

    /// What went wrong, from the `steps` of the game.
    pub fn describe(&self, record: &Record, conditions: &Conditions, steps: &[Step]) -> String {
        let (earlier, later) = steps.split_at(self.step.min(steps.len()));
        let Some(step) = later.first() else {
            return format!("it forfeited by `{}`", record.outcome.ending);
        };
        if self.kind == FlawKind::Belief {
            let said = earlier.last().and_then(|last| last.answer).map(|answer| answer.to_string());
            let said = said.unwrap_or_default();
            return format!("its belief gave no chance to a man that `{said}` had made certain");
        }
        let attempt = if step.attempt == "0000" { "an unreadable attempt" } else { &step.attempt };
        let mut text = format!("{attempt} was `nonsense`");
        for tried in earlier.iter().filter(|tried| tried.ply == step.ply) {
            text.extend(
                tried.answer.map(|answer| format!(", after {} drew `{answer}`", tried.attempt)),
            );
        }
        text.extend(
            why_nonsense(record, conditions, earlier, step).map(|reason| format!(": {reason}")),
        );
        text
    }
}

fn why_nonsense(
    record: &Record,
    conditions: &Conditions,
    earlier: &[Step],
    step: &Step,
) -> Option<String> {
    let opening = Opening::fixed(&record.opening);
    let played = Conditions { start_fen: record.start.clone(), opening, ..conditions.clone() };
    let mut view = View::new(&played.kriegspiel_setup(step.side).ok()?);
    for heard in earlier.iter().filter(|heard| heard.is_heard_by(Some(step.side))) {
        let Some(answer) = &heard.answer else { continue };
        let own = Whose::Own(Attempt::read(&heard.attempt));
        view.hear(if heard.side == step.side { own } else { Whose::Opponent }, answer);
    }
    view.why_nonsense(Attempt::read(&step.attempt))
}
