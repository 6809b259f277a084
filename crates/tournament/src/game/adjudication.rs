//! Ending an open game early on the players' own scores, by fastchess's rules.

use kriegbench_board::{Color, Ending, Outcome, Score};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Adjudication {
    pub(crate) draw: Option<DrawOffer>,
    pub(crate) resign: Option<Resignation>,
    /// The moves of each side, the opening aside, after which the game is drawn.
    pub(crate) max_moves: Option<u32>,
}

/// Both sides score within `score` for `moves` moves each, with no capture or pawn move meanwhile,
/// and move `after_move` has been played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DrawOffer {
    pub(crate) score: u32,
    pub(crate) moves: u32,
    pub(crate) after_move: u32,
}

/// A side is `score` behind for `moves` moves: by its own scores, or by those of both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Resignation {
    pub(crate) score: u32,
    pub(crate) moves: u32,
    pub(crate) is_two_sided: bool,
}

/// A move as the adjudicator sees it, just after it was made.
pub(super) struct Report {
    pub(super) mover: Color,
    pub(super) score: Option<Score>,
    pub(super) is_irreversible: bool,
    pub(super) whole_moves: u32,
}

#[derive(Default)]
pub(super) struct Adjudicator {
    rules: Adjudication,
    plies: u32,
    level_plies: u32,
    /// For how many of its moves in a row each side has been far behind, and far ahead.
    behind: [u32; 2],
    ahead: [u32; 2],
}

impl Adjudicator {
    pub(super) fn new(rules: Adjudication) -> Self {
        Self { rules, ..Self::default() }
    }

    pub(super) fn hear(&mut self, report: &Report) -> Option<Outcome> {
        self.plies += 1;
        let (resigns, is_drawn) = (self.resigns(report), self.is_drawn(report));
        let is_too_long = self.rules.max_moves.is_some_and(|moves| self.plies >= 2 * moves);
        (resigns || is_drawn || is_too_long).then_some(Outcome {
            winner: resigns.then_some(!report.mover),
            ending: Ending::Adjudication,
        })
    }

    fn resigns(&mut self, report: &Report) -> bool {
        let Some(rule) = self.rules.resign else { return false };
        let lead = report.score.map(|score| match score {
            Score::Centipawns(lead) => i64::from(lead),
            Score::Mate(moves) => {
                if moves > 0 {
                    i64::MAX
                } else {
                    -i64::MAX
                }
            }
        });
        let (mover, other) = (report.mover as usize, !report.mover as usize);
        let streak = |so_far: u32, holds: bool| if holds { so_far + 1 } else { 0 };
        self.behind[mover] =
            streak(self.behind[mover], lead.is_some_and(|lead| -lead >= rule.score.into()));
        self.ahead[mover] =
            streak(self.ahead[mover], lead.is_some_and(|lead| lead >= rule.score.into()));
        self.behind[mover] >= rule.moves
            && lead < Some(0)
            && (!rule.is_two_sided || self.ahead[other] >= rule.moves)
    }

    fn is_drawn(&mut self, report: &Report) -> bool {
        let Some(rule) = self.rules.draw else { return false };
        let is_level = matches!(report.score, Some(Score::Centipawns(lead)) if lead.unsigned_abs() <= rule.score);
        let before = if report.is_irreversible { 0 } else { self.level_plies };
        self.level_plies = if is_level { before + 1 } else { 0 };
        self.level_plies >= 2 * rule.moves && report.whole_moves >= rule.after_move
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ply at which these scores end a game, and its result.
    fn verdict(rules: Adjudication, scores: &[i32]) -> Option<(u32, &'static str)> {
        let mut adjudicator = Adjudicator::new(rules);
        (1..).zip(scores).find_map(|(ply, &lead)| {
            let (mover, score) =
                (Color::ALL[(ply as usize + 1) % 2], Some(Score::Centipawns(lead)));
            let report = Report { mover, score, is_irreversible: lead == 7, whole_moves: ply / 2 };
            Some((ply, adjudicator.hear(&report)?.result()))
        })
    }

    #[test]
    fn streaks_end_games() {
        let resign = |is_two_sided| Adjudication {
            resign: Some(Resignation { score: 500, moves: 2, is_two_sided }),
            ..Adjudication::default()
        };
        let scores = [0, -500, 0, -499, 0, -600, 900, -600, 900, -600];
        assert_eq!(verdict(resign(false), &scores), Some((8, "1-0")));
        assert_eq!(verdict(resign(true), &scores), Some((10, "1-0")));
        assert_eq!(verdict(resign(true), &[-900; 8]), None);

        let draw = |after_move| Adjudication {
            draw: Some(DrawOffer { score: 10, moves: 2, after_move }),
            ..Adjudication::default()
        };
        let scores = [0, 0, 11, 0, 0, 7, 0, -10, 0, 0, 0, 0];
        assert_eq!(verdict(draw(0), &scores), Some((9, "1/2-1/2")));
        assert_eq!(verdict(draw(6), &scores), Some((12, "1/2-1/2")));
        assert_eq!(
            verdict(Adjudication { max_moves: Some(2), ..Adjudication::default() }, &scores),
            Some((4, "1/2-1/2"))
        );
    }
}
