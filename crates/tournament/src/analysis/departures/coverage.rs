//! How often an engine had to act after each event.

use kriegbench_board::Color;
use kriegbench_game::{Conditions, Event, Events, Moment, Record};

/// Whose attempt brought an event about, as the engine sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Maker {
    Own,
    Opponent,
    Either,
}

impl Maker {
    pub const ALL: [Self; 3] = [Self::Own, Self::Opponent, Self::Either];

    pub fn name(self) -> &'static str {
        ["own", "opponent", "either"][self as usize]
    }

    /// The events of `moment` that count for each of [`Self::ALL`], for the engine that has `side`.
    pub(super) fn split(moment: &Moment, side: Color, conditions: &Conditions) -> [Events; 3] {
        let is_own = moment.side == side;
        let is_private = !conditions.referee.illegal_is_public && moment.events.has(Event::Illegal);
        let heard = if is_own || !is_private { moment.events } else { Events::NONE };
        let personal = heard.without(Events::SHARED);
        if is_own { [personal, Events::NONE, heard] } else { [Events::NONE, personal, heard] }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// By maker and event.
    counts: [[u64; Event::NUM]; 3],
    /// The events that the games could have had.
    possible: Events,
}

impl Coverage {
    /// Counts the events of a game that the engine with `side` has played to its end.
    pub fn add_game(&mut self, record: &Record, side: Color, conditions: &Conditions) {
        let moments = record.variant.game_loop().timeline(record, conditions.draws);
        let moments = moments.unwrap_or_default();
        let last_attempt = moments.iter().rposition(|moment| moment.side == side).unwrap_or(0);
        let first_heard = first_heard(record);
        self.add(moments.get(first_heard..last_attempt).unwrap_or_default(), side, conditions);
    }

    pub(super) fn add(&mut self, moments: &[Moment], side: Color, conditions: &Conditions) {
        for event in Event::all() {
            self.possible.add_if(conditions.variant.game_loop().can_have(event, conditions), event);
        }
        for moment in moments {
            for (counts, events) in
                self.counts.iter_mut().zip(Maker::split(moment, side, conditions))
            {
                for event in events.iter() {
                    counts[event as usize] += 1;
                }
            }
        }
    }

    pub fn events(&self) -> impl Iterator<Item = Event> {
        self.possible.iter()
    }

    /// `None` for an event that is no one side's doing.
    pub fn count(&self, maker: Maker, event: Event) -> Option<u64> {
        let is_counted = maker == Maker::Either || !Events::SHARED.has(event);
        is_counted.then_some(self.counts[maker as usize][event as usize])
    }

    /// The names of the events that never came up by `maker`.
    pub fn untested(&self, maker: Maker) -> Vec<&'static str> {
        let missing = self.events().filter(|&event| self.count(maker, event) == Some(0));
        missing.map(Event::name).collect()
    }

    /// What never came up, in words.
    pub fn gaps(&self) -> Option<String> {
        let never = self.untested(Maker::Either);
        let mut sentences = Vec::new();
        let ways = [" of its own", " of its opponent's", ""];
        for (maker, way) in Maker::ALL.into_iter().zip(ways).rev() {
            let mut names = self.untested(maker);
            names.retain(|name| maker == Maker::Either || !never.contains(name));
            if !names.is_empty() {
                sentences.push(format!(
                    "Its play was not tested after these events{way}: {}.",
                    names.join(", ")
                ));
            }
        }
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }
}

/// The first step that an engine is told of. In Kriegspiel it gets only the position after the opening.
pub(super) fn first_heard(record: &Record) -> usize {
    if record.variant.has_perfect_info() { 0 } else { record.opening_plies() }
}
