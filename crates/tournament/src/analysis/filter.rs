//! What a game must be like to be selected.

use std::ops::RangeInclusive;

use kriegbench_board::{Color, Ending};
use kriegbench_game::{Event, Variant};

use crate::config::Slot;
use crate::store::{Entry, Run};

/// A game passes if it has all that is asked for. The *subject* is either of its two players.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    /// The subject.
    pub engine: Option<Seat>,
    /// Its opponent.
    pub against: Option<Seat>,
    /// Its colour.
    pub side: Option<Color>,
    pub result: Option<Score>,
    /// Its half points in both games of the pair.
    pub pair_half_points: Option<RangeInclusive<u8>>,
    pub variant: Option<Variant>,
    pub ending: Option<Endings>,
    pub min_plies: Option<u64>,
    pub max_plies: Option<u64>,
    /// Brought about by either side.
    pub event: Option<Event>,
}

/// An engine of a run, with one colour or with either.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seat {
    /// An index into the config's engines.
    pub engine: usize,
    pub side: Option<Color>,
}

impl Seat {
    /// Whether it plays `side` in the game of `slot`.
    pub fn plays(self, slot: Slot, side: Color) -> bool {
        slot.engines()[side as usize] == self.engine && self.side.is_none_or(|own| own == side)
    }
}

/// The half points of one player in one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    OfSubject(u8),
    OfWhite(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Endings {
    One(Ending),
    /// Any forfeit.
    Fault,
}

impl Filter {
    pub fn passes(&self, run: &Run, entry: &Entry) -> bool {
        let record = &entry.game.record;
        let has_ending = |wanted| match wanted {
            Endings::One(ending) => ending == record.outcome.ending,
            Endings::Fault => record.outcome.ending.is_forfeit(),
        };
        Color::ALL.into_iter().any(|side| self.fits_subject(run, entry, side))
            && self.variant.is_none_or(|variant| variant == record.variant)
            && self.ending.is_none_or(has_ending)
            && self.min_plies.is_none_or(|least| record.plies() >= least)
            && self.max_plies.is_none_or(|most| record.plies() <= most)
            // Last, since it replays the game.
            && self.event.is_none_or(|event| has_event(run, entry, event))
    }

    fn fits_subject(&self, run: &Run, entry: &Entry, side: Color) -> bool {
        let of_subject = |of_white| if side == Color::White { of_white } else { 2 - of_white };
        let half_points = entry.half_points();
        let has_score = |wanted| match wanted {
            Score::OfSubject(wanted) => half_points.map(of_subject) == Some(wanted),
            Score::OfWhite(wanted) => half_points == Some(wanted),
        };
        let pair_half_points = || {
            let twin = run.half_points_of_twin(entry.index)?;
            Some(of_subject(half_points?) + 2 - of_subject(twin))
        };
        self.engine.is_none_or(|seat| seat.plays(entry.slot, side))
            && self.against.is_none_or(|seat| seat.plays(entry.slot, !side))
            && self.side.is_none_or(|wanted| wanted == side)
            && self.result.is_none_or(has_score)
            && self.pair_half_points.as_ref().is_none_or(|wanted| {
                pair_half_points().is_some_and(|points| wanted.contains(&points))
            })
    }
}

fn has_event(run: &Run, entry: &Entry, event: Event) -> bool {
    let record = &entry.game.record;
    let usual = run.config().conditions[entry.slot.variant].draws;
    let draws = record.annotations.import.map_or(usual, |note| note.draws);
    let moments = record.variant.game_loop().timeline(record, draws);
    moments.iter().flatten().any(|moment| moment.events.has(event))
}
