//! The moments that show a measure best, and what there is to see at each.

use kriegbench_board::{Color, MoveInfo, Square};
use kriegbench_game::{Chance, Game};
use kriegbench_report::Example;
use kriegbench_report::numbers::count_of;

use super::measure::{Instance, Measure};

const MAX_EXAMPLES: usize = 3;

/// One engine's clearest instances of a measure, each from another game, by its half points in that game.
#[derive(Clone, Default)]
pub(super) struct Candidates([Vec<(Instance, Game)>; 3]);

impl Candidates {
    pub(super) fn offer(&mut self, instance: Instance, game: &Game, side: Color) {
        let kept = &mut self.0[usize::from(game.record.outcome.half_points(side))];
        let place = kept.partition_point(|(known, _)| known.size >= instance.size);
        if place < MAX_EXAMPLES {
            kept.insert(place, (instance, game.clone()));
            kept.truncate(MAX_EXAMPLES);
        }
    }

    /// Games that went as the whole match did come first, since those are what is to be explained.
    pub(super) fn examples(&self, measure: Measure, is_ahead: bool) -> Vec<Example> {
        let order = if is_ahead { [2, 1, 0] } else { [0, 1, 2] };
        let best = order.into_iter().flat_map(|half_points| &self.0[half_points]);
        best.filter_map(|(at, game)| example(measure, *at, game)).take(MAX_EXAMPLES).collect()
    }
}

fn example(measure: Measure, Instance { ply, size }: Instance, game: &Game) -> Option<Example> {
    let review = game.record.variant.game_loop().review(&game.record)?;
    let turn = review.turn(ply)?;
    let missed = |chance: Option<Chance>, what: &str| {
        let MoveInfo { from, to, .. } = chance?.mv;
        Some((format!("could {what} by {from}-{to}, and does not"), vec![from, to]))
    };
    let (deed, squares) = match measure {
        Measure::MaterialLost => {
            let (square, victim) = victim(&review.turn(ply + 1)?.made)?;
            (format!("moves, and then loses its {victim} on {square}"), vec![square])
        }
        Measure::MaterialWon => {
            let (square, victim) = victim(&turn.made)?;
            (format!("takes the {victim} on {square}"), vec![square])
        }
        Measure::MenLeftHanging => {
            let names: Vec<String> = turn.newly_hanging.iter().map(|it| it.to_string()).collect();
            let men = if names.len() == 1 { "man" } else { "men" };
            let deed = format!("leaves its {men} hanging on {}", names.join(", "));
            (deed, turn.newly_hanging.iter().collect())
        }
        Measure::RecapturesMissed => missed(turn.recapture, "take back")?,
        Measure::PawnCapturesMissed => missed(turn.pawn_capture, "capture with a pawn")?,
        Measure::PromotionsMissed => missed(turn.promotion, "promote")?,
        Measure::MatesMissed => missed(turn.mate, "mate")?,
        Measure::MovesTakenBack => {
            let to = turn.made.to;
            (format!("goes back to {to}, which it has just left"), vec![to])
        }
        Measure::IllegalAttempts => {
            let attempts = count_of(turn.illegal_attempts.into(), "illegal attempt");
            (format!("makes {attempts} before this move"), Vec::new())
        }
        Measure::Any => ("asks `any` before this move".to_owned(), Vec::new()),
        Measure::BeliefError => {
            let deed =
                format!("expects the enemy's men where they are not: its Brier score is {size:.3}");
            (deed, Vec::new())
        }
        Measure::LeadsNotWon => {
            (format!("is {} pawns ahead before this move, and does not win", turn.lead), Vec::new())
        }
    };
    let note = format!("{}, as {:?}, {deed}.", game.name(turn.side), turn.side);
    let mut example = Example { squares, ..Example::at(game.clone(), ply, note) };
    if measure == Measure::BeliefError {
        (example.attempt, example.believer) = (Some(0), Some(turn.side));
    }
    Some(example)
}

/// Where a move captures, and what.
fn victim(mv: &MoveInfo) -> Option<(Square, String)> {
    let (square, unit) = mv.victim?;
    let men: Vec<String> = unit.men().map(|man| format!("{man:?}").to_lowercase()).collect();
    Some((square, men.join(" and ")))
}
