//! The measures of play, and their counts for one side of one game.

use kriegbench_board::Color;
use kriegbench_game::{Mean, Phase, Record, Review, Turn};
use kriegbench_stats::rates::Rate;

/// The lead in material, in pawns, that should win.
const WINNING_LEAD: i32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    MaterialLost,
    MaterialWon,
    MenLeftHanging,
    RecapturesMissed,
    PawnCapturesMissed,
    PromotionsMissed,
    MatesMissed,
    MovesTakenBack,
    IllegalAttempts,
    Any,
    BeliefError,
    LeadsNotWon,
}

impl Measure {
    pub const ALL: [Self; 12] = [
        Self::MaterialLost,
        Self::MaterialWon,
        Self::MenLeftHanging,
        Self::RecapturesMissed,
        Self::PawnCapturesMissed,
        Self::PromotionsMissed,
        Self::MatesMissed,
        Self::MovesTakenBack,
        Self::IllegalAttempts,
        Self::Any,
        Self::BeliefError,
        Self::LeadsNotWon,
    ];
}

/// The phases, and then `None` for the whole game.
pub(super) const SCOPES: [Option<Phase>; 4] =
    [Some(Phase::Opening), Some(Phase::Middlegame), Some(Phase::Endgame), None];
const WHOLE_GAME: usize = 3;

/// One measure in one scope.
#[derive(Clone, Copy, Default)]
pub(super) struct Count {
    pub(super) rate: Rate,
    /// The largest event, and the first ply that had one so large.
    pub(super) worst: Option<Event>,
}

#[derive(Clone, Copy)]
pub(super) struct Event {
    pub(super) size: f64,
    pub(super) ply: u64,
}

impl Count {
    fn add(&mut self, event: f64, chances: f64, ply: u64) {
        self.rate.add(Rate { events: event * chances, chances });
        if event > self.worst.map_or(0.0, |worst| worst.size) {
            self.worst = Some(Event { size: event, ply });
        }
    }
}

/// One side's counts in one game, indexed by measure and then by scope.
pub(super) struct GameCounts(pub(super) [[Count; SCOPES.len()]; Measure::ALL.len()]);

impl GameCounts {
    /// `brier` has the Brier scores of `side` in each phase.
    pub(super) fn new(record: &Record, review: &Review, side: Color, brier: [Mean; 3]) -> Self {
        let mut counts = Self(Default::default());
        for turn in &review.turns {
            if turn.side == side {
                counts.add_turn(turn, record.variant.has_perfect_info());
            } else {
                counts.add(Measure::MaterialLost, turn, turn.captured.into(), 1.0);
            }
        }
        let own: Vec<&Turn> = review.turns.iter().filter(|turn| turn.side == side).collect();
        for (phase, mean) in Phase::ALL.into_iter().zip(brier) {
            if let (Some(score), Some(turn)) =
                (mean.value(), own.iter().rfind(|turn| turn.phase == phase))
            {
                counts.add(Measure::BeliefError, turn, score, mean.values() as f64);
            }
        }
        if record.has_result() {
            counts.add_leads(&own, record.outcome.winner == Some(side));
        }
        counts
    }

    fn add(&mut self, measure: Measure, turn: &Turn, event: f64, chances: f64) {
        for scope in [turn.phase as usize, WHOLE_GAME] {
            self.0[measure as usize][scope].add(event, chances, turn.ply);
        }
    }

    fn add_turn(&mut self, turn: &Turn, has_perfect_info: bool) {
        let if_blind = |count: u32| if has_perfect_info { None } else { Some(f64::from(count)) };
        for (measure, event) in [
            (Measure::MaterialWon, Some(turn.captured.into())),
            (Measure::MenLeftHanging, Some(turn.newly_hanging.into())),
            (Measure::RecapturesMissed, turn.missed_recapture.map(f64::from)),
            (Measure::PawnCapturesMissed, turn.missed_pawn_capture.map(f64::from)),
            (Measure::PromotionsMissed, turn.missed_promotion.map(f64::from)),
            (Measure::MatesMissed, turn.missed_mate.map(f64::from)),
            (Measure::MovesTakenBack, Some(turn.takes_back.into())),
            (Measure::IllegalAttempts, if_blind(turn.illegal_attempts)),
            (Measure::Any, if_blind(turn.questions)),
        ] {
            if let Some(event) = event {
                self.add(measure, turn, event, 1.0);
            }
        }
    }

    /// A lead counts once for each scope in which it is held. It must last for two turns, since one
    /// in the middle of a trade is none.
    fn add_leads(&mut self, own: &[&Turn], is_won: bool) {
        for (count, scope) in self.0[Measure::LeadsNotWon as usize].iter_mut().zip(SCOPES) {
            let is_held = |two: &&[&Turn]| {
                two.iter().all(|turn| turn.lead >= WINNING_LEAD)
                    && scope.is_none_or(|phase| phase == two[1].phase)
            };
            if let Some(two) = own.windows(2).find(is_held) {
                count.add((!is_won).into(), 1.0, two[1].ply);
            }
        }
    }
}
