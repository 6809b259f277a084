//! Ending a perfect-information game early on the players' own scores, by fastchess's rules.

use kriegbench_board::{Color, Ending, Outcome, Score};

use super::TablebaseRule;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Adjudication {
    /// These come before the players' scores.
    pub tablebases: Option<TablebaseRule>,
    pub draw: Option<DrawAdjudication>,
    pub resign: Option<ResignAdjudication>,
    /// The moves of each side, the opening aside, after which the game is drawn.
    pub max_moves: Option<u32>,
}

/// Both sides score within `score` for `moves` moves each, with no capture or pawn move meanwhile,
/// and move `after_move` has been played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DrawAdjudication {
    pub score: u32,
    pub moves: u32,
    pub after_move: u32,
}

/// A side is `score` behind for `moves` moves: by its own scores, or by those of both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResignAdjudication {
    pub score: u32,
    pub moves: u32,
    pub is_two_sided: bool,
}

/// What the adjudicator needs to know of a move that has just been made.
pub(super) struct PlayedMove {
    pub(super) mover: Color,
    /// The mover's own score.
    pub(super) score: Option<Score>,
    pub(super) is_irreversible: bool,
    /// The moves that both sides have completed.
    pub(super) full_moves: u32,
}

#[derive(Default)]
pub(super) struct Adjudicator {
    rules: Adjudication,
    plies: u32,
    /// The plies in a row with a score near zero.
    draw_streak: u32,
    /// For each side, its moves in a row with a losing score.
    losing_streak: [u32; 2],
    /// The same with a winning score.
    winning_streak: [u32; 2],
}

impl Adjudicator {
    pub(super) fn new(rules: Adjudication) -> Self {
        Self { rules, ..Self::default() }
    }

    /// Counts a move, and returns the outcome if a rule now ends the game.
    pub(super) fn update(&mut self, played: &PlayedMove) -> Option<Outcome> {
        self.plies += 1;
        let resigns = self.update_resignation(played);
        let is_drawn = self.update_draw(played);
        let is_too_long = self.rules.max_moves.is_some_and(|moves| self.plies >= 2 * moves);
        if resigns {
            Some(Outcome { winner: Some(!played.mover), ending: Ending::Adjudication })
        } else if is_drawn || is_too_long {
            Some(Outcome::draw(Ending::Adjudication))
        } else {
            None
        }
    }

    fn update_resignation(&mut self, played: &PlayedMove) -> bool {
        let Some(rule) = self.rules.resign else { return false };
        let mover = played.mover as usize;
        let opponent = !played.mover as usize;
        let Some(score) = played.score.map(centipawns) else {
            self.losing_streak[mover] = 0;
            self.winning_streak[mover] = 0;
            return false;
        };
        let threshold = i64::from(rule.score);
        extend_streak(&mut self.losing_streak[mover], score <= -threshold);
        extend_streak(&mut self.winning_streak[mover], score >= threshold);
        let opponent_agrees = !rule.is_two_sided || self.winning_streak[opponent] >= rule.moves;
        score < 0 && self.losing_streak[mover] >= rule.moves && opponent_agrees
    }

    fn update_draw(&mut self, played: &PlayedMove) -> bool {
        let Some(rule) = self.rules.draw else { return false };
        if played.is_irreversible {
            self.draw_streak = 0;
        }
        let is_level = match played.score {
            Some(Score::Centipawns(score)) => score.unsigned_abs() <= rule.score,
            Some(Score::Mate(_)) | None => false,
        };
        extend_streak(&mut self.draw_streak, is_level);
        self.draw_streak >= 2 * rule.moves && played.full_moves >= rule.after_move
    }
}

/// A mate counts as beyond every threshold.
fn centipawns(score: Score) -> i64 {
    match score {
        Score::Centipawns(score) => i64::from(score),
        Score::Mate(moves) if moves > 0 => i64::MAX,
        Score::Mate(_) => -i64::MAX,
    }
}

fn extend_streak(streak: &mut u32, continues: bool) {
    *streak = if continues { *streak + 1 } else { 0 };
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ply at which these scores end a game, and its result. A score of 7 marks a capture.
    fn verdict(rules: Adjudication, scores: &[i32]) -> Option<(u32, &'static str)> {
        let mut adjudicator = Adjudicator::new(rules);
        for (ply, &score) in (1..).zip(scores) {
            let played = PlayedMove {
                mover: if ply % 2 == 1 { Color::White } else { Color::Black },
                score: Some(Score::Centipawns(score)),
                is_irreversible: score == 7,
                full_moves: ply / 2,
            };
            if let Some(outcome) = adjudicator.update(&played) {
                return Some((ply, outcome.result()));
            }
        }
        None
    }

    #[test]
    fn streaks_end_games() {
        let resign = |is_two_sided| Adjudication {
            resign: Some(ResignAdjudication { score: 500, moves: 2, is_two_sided }),
            ..Adjudication::default()
        };
        let scores = [0, -500, 0, -499, 0, -600, 900, -600, 900, -600];
        assert_eq!(verdict(resign(false), &scores), Some((8, "1-0")));
        assert_eq!(verdict(resign(true), &scores), Some((10, "1-0")));
        assert_eq!(verdict(resign(true), &[-900; 8]), None);

        let draw = |after_move| Adjudication {
            draw: Some(DrawAdjudication { score: 10, moves: 2, after_move }),
            ..Adjudication::default()
        };
        let scores = [0, 0, 11, 0, 0, 7, 0, -10, 0, 0, 0, 0];
        assert_eq!(verdict(draw(0), &scores), Some((9, "1/2-1/2")));
        assert_eq!(verdict(draw(6), &scores), Some((12, "1/2-1/2")));
        let at_the_limit =
            verdict(Adjudication { max_moves: Some(2), ..Adjudication::default() }, &scores);
        assert_eq!(at_the_limit, Some((4, "1/2-1/2")));
    }
}
