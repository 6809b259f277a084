//! One line in several worlds at once.

use kriegbench_game::Error;
use kriegbench_game::script::{Condition, Mark, ScriptStep};
use kriegbench_referee::Attempt;

use super::cache::{Oracle, World};
use super::state::State;

#[derive(Clone)]
pub(super) struct Group<'o, 'a> {
    /// Tells the target's attempts in every world.
    oracle: &'o Oracle<'a>,
    /// The worlds in which the line can still go on.
    pub(super) live: Vec<State<'a>>,
    /// The sum of the values of the others.
    settled: f64,
    /// All the worlds, live or settled.
    size: usize,
}

impl<'o, 'a> Group<'o, 'a> {
    pub(super) fn start(worlds: &'a [World<'a>], oracle: &'o Oracle<'a>) -> Result<Self, Error> {
        let mut group = Self { oracle, live: Vec::new(), settled: 0.0, size: worlds.len() };
        for world in worlds {
            group.add(State::start(world, oracle)?);
        }
        Ok(group)
    }

    fn add(&mut self, state: State<'a>) {
        if state.is_over() {
            self.settled += state.value();
        } else {
            self.live.push(state);
        }
    }

    /// The mean value if the line ends here.
    pub(super) fn value(&self) -> f64 {
        (self.settled + self.live.iter().map(State::value).sum::<f64>()) / self.size.max(1) as f64
    }

    /// The mean value if the line wins in every live world.
    pub(super) fn best_case(&self) -> f64 {
        (self.settled + self.live.len() as f64) / self.size.max(1) as f64
    }

    /// The mean value if the line goes on with `steps`.
    pub(super) fn value_of(&self, steps: &[ScriptStep]) -> Result<f64, Error> {
        let mut sum = self.settled;
        for state in &self.live {
            let mut state = state.clone();
            state.play(steps, self.oracle)?;
            sum += state.value();
        }
        Ok(sum / self.size.max(1) as f64)
    }

    /// The group after one more plain step.
    pub(super) fn after(&self, attempt: Attempt) -> Result<Self, Error> {
        self.after_marked(attempt, Mark::None)
    }

    pub(super) fn after_marked(&self, attempt: Attempt, mark: Mark) -> Result<Self, Error> {
        let live = Vec::with_capacity(self.live.len());
        let mut next = Self { live, ..*self };
        for state in &self.live {
            if state.heard.allows(attempt) {
                let mut state = state.clone();
                state.advance(attempt, mark, self.oracle)?;
                next.add(state);
            } else {
                next.settled += state.value();
            }
        }
        Ok(next)
    }

    /// The group after `steps`, with only the worlds that follow their main line still live.
    pub(super) fn along(&self, steps: &[ScriptStep]) -> Result<Self, Error> {
        let mut group = self.clone();
        for step in steps {
            group = group.after_marked(step.attempt, step.mark)?;
            if step.branches.is_empty() && !step.mark.expects_refusal() {
                continue;
            }
            for mut state in std::mem::take(&mut group.live) {
                if let Some(branch) = step.branch_for(state.heard) {
                    state.heard = state.heard.expecting(branch.condition);
                    state.play(&branch.steps, self.oracle)?;
                    group.settled += state.value();
                    continue;
                }
                if step.mark.expects_refusal() {
                    state.heard = state.heard.expecting(Condition::Illegal);
                }
                group.live.push(state);
            }
        }
        Ok(group)
    }

    /// The live worlds in which `condition` holds, as a branch for it would find them.
    pub(super) fn where_holds(&self, condition: Condition) -> Self {
        let mut part = Self { oracle: self.oracle, live: Vec::new(), settled: 0.0, size: 0 };
        for state in self.live.iter().filter(|state| state.heard.holds(condition)) {
            let mut state = state.clone();
            state.heard = state.heard.expecting(condition);
            part.size += 1;
            part.add(state);
        }
        part
    }
}
