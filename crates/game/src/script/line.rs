//! The steps of a line, and how what its side hears leads from one to the next.

use kriegbench_board::Square;
use kriegbench_referee::{Answer, Any, Attempt};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    pub steps: Vec<ScriptStep>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptStep {
    pub attempt: Attempt,
    pub mark: Mark,
    /// The first of these whose condition holds takes the place of the rest of the line.
    pub branches: Vec<Branch>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    None,
    /// `!`: the line ends unless the move captures or checks.
    MustHit,
    /// `?`: the line goes on if the move is refused.
    Probe,
    /// `*`: as a probe, and the move is then tried first on every turn, while its man stands there.
    Retry,
}

impl Mark {
    pub fn expects_refusal(self) -> bool {
        matches!(self, Self::Probe | Self::Retry)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branch {
    pub condition: Condition,
    pub steps: Vec<ScriptStep>,
}

/// Something that a side may hear between one of its attempts and the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Condition {
    /// The step was refused.
    Illegal,
    /// The step was a legal move.
    Moved,
    /// The step was `any`, and there is a pawn capture.
    Yes,
    /// The opponent's reply gave check.
    Check,
    /// The opponent's reply captured on this square.
    Lost(Square),
}

impl ScriptStep {
    pub fn plain(attempt: Attempt) -> Self {
        Self { attempt, mark: Mark::None, branches: Vec::new() }
    }

    pub fn branch_for(&self, heard: Heard) -> Option<&Branch> {
        self.branches.iter().find(|branch| heard.holds(branch.condition))
    }
}

/// What a side has heard since the last step of its line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Heard {
    is_refused: bool,
    has_moved: bool,
    is_yes: bool,
    /// Whether the step made no sense, or neither captured nor checked although it was marked to.
    has_missed: bool,
    is_checked: bool,
    pub lost: Option<Square>,
}

impl Heard {
    /// What there is to know once a step with this `mark` has drawn `answer`.
    pub fn after_own(mark: Mark, answer: &Answer) -> Self {
        let mut heard = Self::default();
        match answer {
            Answer::Moved(said) => {
                heard.has_moved = true;
                heard.has_missed =
                    mark == Mark::MustHit && said.capture.is_none() && said.checks.is_empty();
            }
            Answer::Any(any) => heard.is_yes = *any == Any::Yes,
            Answer::Illegal => heard.is_refused = true,
            // A pawn capture may make sense again on a later turn.
            Answer::Nonsense if mark == Mark::Retry => heard.is_refused = true,
            Answer::Nonsense => heard.has_missed = true,
        }
        heard
    }

    pub fn hear_opponent(&mut self, answer: &Answer) {
        if let Answer::Moved(said) = answer {
            self.is_checked = !said.checks.is_empty();
            self.lost = said.capture.map(|capture| capture.square);
        }
    }

    /// Whether nothing was heard that would end a line.
    pub fn is_quiet(self) -> bool {
        !self.is_refused && !self.has_missed && !self.is_checked && self.lost.is_none()
    }

    pub fn holds(self, condition: Condition) -> bool {
        match condition {
            Condition::Illegal => self.is_refused,
            Condition::Moved => self.has_moved,
            Condition::Yes => self.is_yes,
            Condition::Check => self.is_checked,
            Condition::Lost(square) => self.lost == Some(square),
        }
    }

    /// The same for a line that is ready for `condition`, so that this does not end it.
    pub fn expecting(mut self, condition: Condition) -> Self {
        match condition {
            Condition::Illegal => self.is_refused = false,
            Condition::Check => self.is_checked = false,
            Condition::Lost(_) => self.lost = None,
            Condition::Moved | Condition::Yes => {}
        }
        self
    }

    /// Whether a line goes on with `next`.
    pub fn allows(self, next: Attempt) -> bool {
        let takes_back = |square| matches!(next, Attempt::Move(mv) if mv.to == square);
        !self.is_refused && !self.has_missed && !self.is_checked && self.lost.is_none_or(takes_back)
    }
}

/// A place in a script.
#[derive(Clone, Copy, Default)]
pub struct Cursor<'a> {
    last: Option<&'a ScriptStep>,
    rest: &'a [ScriptStep],
}

impl<'a> Cursor<'a> {
    pub fn new(steps: &'a [ScriptStep]) -> Self {
        Self { last: None, rest: steps }
    }

    /// The step to attempt after what was `heard` since the last. Once there is none, there never is
    /// again.
    pub fn next_step(&mut self, mut heard: Heard) -> Option<&'a ScriptStep> {
        if let Some(last) = self.last.take() {
            if let Some(branch) = last.branch_for(heard) {
                self.rest = &branch.steps;
                heard = heard.expecting(branch.condition);
            } else if last.mark.expects_refusal() {
                heard = heard.expecting(Condition::Illegal);
            }
        }
        let (step, rest) = std::mem::take(&mut self.rest).split_first()?;
        if !heard.allows(step.attempt) {
            return None;
        }
        self.last = Some(step);
        self.rest = rest;
        Some(step)
    }
}
