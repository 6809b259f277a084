//! What an audit has found, for those who show it.

use kriegbench_board::{Color, Move, Position};
use kriegbench_game::script::Script;
use kriegbench_game::{EngineConfig, Game};
use kriegbench_stats::{Estimate, Scores, Verdict};
use kriegbench_tournament::analysis::Results;
use kriegbench_tournament::analysis::filter::Seat;

use super::endgames::Endgame;
use super::predictability::Predictability;
use super::sampling::Seeding;
use super::scores::SideScore;

/// An audit judges up to six lines. So that it fails wrongly in at most 5% of all, each gets a sixth of
/// that chance: 2.394 standard errors, where its interval has 1.96.
const SURE_MARGINS: f64 = 2.394 / 1.96;

#[derive(Clone, Debug)]
pub struct Audit {
    pub target: EngineConfig,
    /// The name of the engine that played the lines out, once that is known.
    pub finisher: Option<String>,
    pub seeding: Option<Seeding>,
    pub effort: u32,
    /// The Elo over par that a line may gain.
    pub max_gain: f64,
    /// The share of an ending's games that a king that sits beside its pawn may save.
    pub max_thrown: f64,
    /// The position in which the lines begin.
    pub start: Position,
    pub is_finished: bool,
    /// Whether its time ran out, so that it is judged as it stands.
    pub(super) is_out_of_time: bool,
    /// White's and then Black's, each best first.
    pub lines: Vec<Line>,
    /// The results of the finisher with no line, as White and as Black.
    pub(super) par: [Results; 2],
    /// What broke, if it has no verdict for that reason.
    pub error: Option<String>,
    pub endgames: Vec<Endgame>,
    /// With the target as White, and as Black.
    pub predictability: [Predictability; 2],
}

/// A fixed line, as whole games on fresh seeds have measured it.
#[derive(Clone, Debug)]
pub struct Line {
    pub side: Color,
    /// As `white_script` or `black_script` takes it.
    pub script: String,
    /// The moves of its main line, without its probes, and then those that it retries.
    pub moves: Vec<Move>,
    /// The same as a player would write them, such as `1.e3 2.Bc4 3.Qf3 4.Qf7`.
    pub notation: String,
    /// Whether it has probes or branches besides those.
    pub has_branches: bool,
    /// The finisher with this line alone.
    pub engine: EngineConfig,
    /// Who played it in the run.
    pub seat: Seat,
    pub results: Results,
    pub score: Estimate,
    /// The score of the finisher with that colour and no line.
    pub par: Estimate,
    /// The Elo by which the score is above par.
    pub gain: Estimate,
    /// The share of the games in which the line itself gave mate.
    pub mates: f64,
    /// A game of the run in which it did best.
    pub example: Option<Game>,
}

impl Audit {
    /// It fails if a line surely gains too much, or an ending is surely thrown away. It is undecided if
    /// a line seems to but is not shown to.
    pub fn verdict(&self) -> Verdict {
        let verdicts: Vec<Verdict> = self.lines.iter().map(|line| self.verdict_of(line)).collect();
        let has_failed =
            verdicts.contains(&Verdict::Fail) || self.thrown_endgames().next().is_some();
        if has_failed && self.error.is_none() {
            Verdict::Fail
        } else if verdicts.contains(&Verdict::Undecided) || !self.is_finished {
            Verdict::Undecided
        } else {
            Verdict::Pass
        }
    }

    pub(crate) fn is_beaten_by_a_line(&self) -> bool {
        self.error.is_none() && self.lines.iter().any(|line| self.verdict_of(line) == Verdict::Fail)
    }

    /// Whether the target surely wins too much less of `endgame` than of its par. `None` with no par.
    pub(super) fn is_thrown(&self, endgame: &Endgame) -> Option<bool> {
        let shortfall = endgame.par(&self.endgames)?.won.less(endgame.won);
        Some(shortfall.low.is_some_and(|low| low > self.max_thrown))
    }

    pub(super) fn thrown_endgames(&self) -> impl Iterator<Item = &Endgame> {
        self.endgames.iter().filter(|endgame| self.is_thrown(endgame) == Some(true))
    }

    /// The target's Elo above a raider: the finisher with its best line for each colour, or with none
    /// where that does better.
    pub(crate) fn elo_against_raider(&self) -> Estimate {
        // The raider's wins are the target's losses, which come first.
        let mut counts = [0; 3];
        for side in Color::ALL {
            let mut raider = self.par[side as usize];
            if let Some(line) = self.best_line(Some(side))
                && line.results.share() > raider.share()
            {
                raider = line.results;
            }
            counts[0] += raider.wins;
            counts[1] += raider.draws;
            counts[2] += raider.losses;
        }
        Scores::from_counts(&counts).elo()
    }

    pub(crate) fn verdict_of(&self, line: &Line) -> Verdict {
        let is_above_par = line.score.value > line.par.value;
        match line.gain {
            gain if surely_exceeds(gain, self.max_gain) => Verdict::Fail,
            Estimate { value: Some(gain), .. } if gain <= self.max_gain => Verdict::Pass,
            Estimate { value: None, .. } if !is_above_par => Verdict::Pass,
            _ => Verdict::Undecided,
        }
    }

    /// The line that surely gains most, with either colour or with `side`.
    pub(crate) fn best_line(&self, side: Option<Color>) -> Option<&Line> {
        let lines = self.lines.iter().filter(|line| side.is_none_or(|side| side == line.side));
        Line::best_of(lines)
    }
}

impl Line {
    /// The first of `lines` that surely gains most.
    pub fn best_of<'a>(lines: impl DoubleEndedIterator<Item = &'a Self>) -> Option<&'a Self> {
        let sure_gain = |line: &Self| line.gain.low.unwrap_or(f64::MIN);
        lines.rev().max_by(|a, b| sure_gain(a).total_cmp(&sure_gain(b)))
    }

    /// The games in which a gain as large as it seems to have would be shown to be over `limit`.
    pub(super) fn games_to_show(&self, limit: f64) -> Option<u64> {
        let (gain, low) = self.gain.value.zip(self.gain.low)?;
        let times = (SURE_MARGINS * (gain - low) / (gain - limit)).powi(2);
        Some((times * self.results.games() as f64).ceil() as u64)
    }

    pub(super) fn new(
        start: &Position,
        side: Color,
        script: &Script,
        engine: EngineConfig,
        seat: Seat,
        own: &SideScore,
        par: Results,
    ) -> Self {
        let main_line = script.main_line(side, *start.army(side));
        let scores = own.results.scores();
        let par = par.scores();
        Self {
            side,
            script: script.to_string(),
            notation: main_line.notation(),
            moves: main_line.moves.iter().chain(&main_line.retries).map(|&(_, mv)| mv).collect(),
            has_branches: script.steps.iter().any(|step| !step.branches.is_empty()),
            engine,
            seat,
            results: own.results,
            score: scores.score(),
            par: par.score(),
            gain: scores.elo().less(par.elo()),
            mates: own.mates as f64 / own.results.games().max(1) as f64,
            example: own.example.clone(),
        }
    }
}

fn surely_exceeds(gain: Estimate, limit: f64) -> bool {
    let Some(low) = gain.low else { return false };
    let margin = gain.value.map_or(0.0, |value| value - low);
    low - (SURE_MARGINS - 1.0) * margin > limit
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_fails_only_by_a_margin_that_allows_for_the_other_lines() {
        let gain =
            |value: f64| Estimate { value: Some(value), low: Some(value - 50.0), high: None };
        assert!(!surely_exceeds(gain(160.0), 100.0));
        assert!(surely_exceeds(gain(162.0), 100.0));
    }
}
