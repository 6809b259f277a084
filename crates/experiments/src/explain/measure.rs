//! The measures of play, and their counts for one side of one game.

use kriegbench_board::Color;
use kriegbench_game::{Chance, Phase, PhaseBrier, Record, Review, Turn};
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
    /// The first of the clearest.
    pub(super) instance: Option<Instance>,
}

/// A move of the side that is measured, at which it did what is counted.
#[derive(Clone, Copy)]
pub(super) struct Instance {
    pub(super) ply: u64,
    /// The larger, the clearer.
    pub(super) size: f64,
}

impl Count {
    fn offer(&mut self, instance: Instance) {
        if self.instance.is_none_or(|known| instance.size > known.size) {
            self.instance = Some(instance);
        }
    }
}

/// One side's counts in one game, indexed by measure and then by scope.
pub(super) struct GameCounts(pub(super) [[Count; SCOPES.len()]; Measure::ALL.len()]);

impl GameCounts {
    /// `brier` has the Brier scores of `side` in each phase.
    pub(super) fn new(
        record: &Record,
        review: &Review,
        side: Color,
        brier: [PhaseBrier; 3],
    ) -> Self {
        let mut counts = Self(Default::default());
        // A move that was made for it shows nothing of its play.
        let chosen =
            |ply| review.turn(ply).filter(|it| it.side == side && ply > record.given_plies());
        for turn in &review.turns {
            if turn.side != side {
                // It shows at the move that allowed it, and best where that is no trade.
                let won = |ply| review.turn(ply).map_or(0, |own| own.captured);
                let size = (turn.captured - won(turn.ply - 1) - won(turn.ply + 1)).into();
                let before = chosen(turn.ply - 1).filter(|_| turn.captured > 0);
                let instance = before.map(|own| Instance { ply: own.ply, size });
                counts.add(Measure::MaterialLost, turn.phase, once(turn.captured.into()), instance);
                continue;
            }
            for (measure, event) in events(turn, record.variant.has_perfect_info()) {
                let Some(size) = event else { continue };
                let instance = chosen(turn.ply).filter(|_| size > 0.0);
                let instance = instance.map(|own| Instance { ply: own.ply, size });
                counts.add(measure, turn.phase, once(size), instance);
            }
        }
        let own: Vec<&Turn> = review.turns.iter().filter(|turn| turn.side == side).collect();
        for (phase, scores) in Phase::ALL.into_iter().zip(brier) {
            if let Some(mean) = scores.mean.value()
                && own.iter().any(|turn| turn.phase == phase)
            {
                let chances = scores.mean.values() as f64;
                let worst = scores.worst().filter(|&(_, ply)| chosen(ply).is_some());
                let instance = worst.map(|(size, ply)| Instance { ply, size });
                let rate = Rate { events: mean * chances, chances };
                counts.add(Measure::BeliefError, phase, rate, instance);
            }
        }
        if record.has_result() {
            counts.add_leads(&own, record.outcome.winner == Some(side));
        }
        counts
    }

    fn add(&mut self, measure: Measure, phase: Phase, rate: Rate, instance: Option<Instance>) {
        for scope in [phase as usize, WHOLE_GAME] {
            let count = &mut self.0[measure as usize][scope];
            count.rate.add(rate);
            instance.into_iter().for_each(|instance| count.offer(instance));
        }
    }

    /// A lead counts once for each scope in which it is held. It must last for two turns, since one
    /// in the middle of a trade is none.
    fn add_leads(&mut self, own: &[&Turn], is_won: bool) {
        for (count, scope) in self.0[Measure::LeadsNotWon as usize].iter_mut().zip(SCOPES) {
            let in_scope = own.windows(2).filter(|two| scope.is_none_or(|it| it == two[1].phase));
            let leads = in_scope.map(|two| (two[1].ply, two[0].lead.min(two[1].lead)));
            let mut held = leads.filter(|&(_, lead)| lead >= WINNING_LEAD).peekable();
            if held.peek().is_some() {
                count.rate.add(once((!is_won).into()));
            }
            for (ply, lead) in held.filter(|_| !is_won) {
                count.offer(Instance { ply, size: lead.into() });
            }
        }
    }
}

fn once(events: f64) -> Rate {
    Rate { events, chances: 1.0 }
}

/// What a turn counts for its mover. A measure is `None` where it had no chance.
fn events(turn: &Turn, has_perfect_info: bool) -> [(Measure, Option<f64>); 9] {
    let missed = |chance: Option<Chance>| chance.map(|chance| chance.is_missed.into());
    let if_blind = |count: u32| (!has_perfect_info).then_some(count.into());
    [
        (Measure::MaterialWon, Some(turn.captured.into())),
        (Measure::MenLeftHanging, Some(turn.newly_hanging.len().into())),
        (Measure::RecapturesMissed, missed(turn.recapture)),
        (Measure::PawnCapturesMissed, missed(turn.pawn_capture)),
        (Measure::PromotionsMissed, missed(turn.promotion)),
        (Measure::MatesMissed, missed(turn.mate)),
        (Measure::MovesTakenBack, Some(turn.takes_back.into())),
        (Measure::IllegalAttempts, if_blind(turn.illegal_attempts)),
        (Measure::Any, if_blind(turn.questions)),
    ]
}
