//! Which games a run has, and in what order: by pair number, variant, pairing and colour.
//!
//! The games with one pair number are a round. A game's index is its place in the whole schedule.

use std::collections::HashMap;

use kriegbench_game::Variant;

use super::checked::Config;
use super::design::{Design, Slot, pairings_of};

/// One variant's share of a round.
#[derive(Debug)]
struct Section {
    variant: Variant,
    /// The engines that play the variant, in ascending order.
    engines: Vec<usize>,
    /// How many of those, from the first on, meet all the ones after them.
    challengers: usize,
    /// The games of a round that come before this section's.
    offset: u64,
}

impl Section {
    fn games(&self) -> u64 {
        2 * pairings_of(self.challengers, self.engines.len())
    }

    fn pairings(&self, challengers: usize) -> impl Iterator<Item = [usize; 2]> + Send + '_ {
        (0..challengers).flat_map(move |rank| {
            self.engines[rank + 1..].iter().map(move |&second| [self.engines[rank], second])
        })
    }

    /// The place of a pairing among [`Self::pairings`].
    fn place_of(&self, [first, second]: [usize; 2]) -> Option<u64> {
        let first = self.engines.binary_search(&first).ok()?;
        let second = self.engines.binary_search(&second).ok()?;
        if first >= self.challengers || first == second {
            return None;
        }
        Some(pairings_of(first, self.engines.len()) + (second - first - 1) as u64)
    }
}

/// The games of a config. They are computed as they are needed, and never listed.
#[derive(Debug)]
pub struct Schedule {
    design: Design,
    sections: Vec<Section>,
    engine_indices: HashMap<String, usize>,
    rounds: u64,
    round_size: u64,
}

impl Schedule {
    pub fn of(config: &Config) -> Self {
        let mut sections = Vec::new();
        let mut offset = 0;
        for &variant in &config.variants {
            let plays = |&engine: &usize| config.engines[engine].plays(variant);
            let engines: Vec<usize> = (0..config.engines.len()).filter(plays).collect();
            let challengers = match config.design {
                Design::RoundRobin => engines.len(),
                Design::Gauntlet => usize::from(engines.first() == Some(&0)),
                Design::Stages(_) | Design::Imported(_) | Design::Sequence(_) => 0,
            };
            let section = Section { variant, engines, challengers, offset };
            offset += section.games();
            sections.push(section);
        }
        let (rounds, round_size) = match &config.design {
            Design::Stages(stages) => (stages.last().map_or(0, |stage| stage.until_pair), 2),
            Design::Imported(games) => (games.iter().copied().fold(0, u64::saturating_add), 1),
            Design::Sequence(_) => (config.pairs, 1),
            Design::RoundRobin | Design::Gauntlet => (config.pairs, offset),
        };
        let names = config.engines.iter().map(|engine| engine.name.clone());
        let engine_indices = names.zip(0..).collect();
        Self { design: config.design.clone(), sections, engine_indices, rounds, round_size }
    }

    pub fn is_imported(&self) -> bool {
        self.design.is_imported()
    }

    pub fn rounds(&self) -> u64 {
        self.rounds
    }

    /// The games of one round.
    pub fn round_size(&self) -> u64 {
        self.round_size
    }

    pub fn games(&self) -> u64 {
        self.rounds.saturating_mul(self.round_size)
    }

    pub fn games_of(&self, variant: Variant) -> u64 {
        let Some(index) = self.sections.iter().position(|each| each.variant == variant) else {
            return 0;
        };
        match &self.design {
            Design::Stages(_) | Design::Sequence(_) => self.games(),
            Design::Imported(games) => games.get(index).copied().unwrap_or(0),
            _ => self.rounds.saturating_mul(self.sections[index].games()),
        }
    }

    fn staged_pairing(&self, pair: u64) -> Option<[usize; 2]> {
        let stages = self.design.stages();
        let index = stages.partition_point(|stage| stage.until_pair <= pair);
        Some(stages.get(index)?.pairing)
    }

    fn single_game(&self, pair: u64) -> Option<Slot> {
        let Design::Sequence(sequence) = self.design else { return None };
        let section = self.sections.first()?;
        let engines = section.engines.len();
        let place = pair.checked_rem(sequence.cycle(engines))? / sequence.games_in_a_row();
        let pairing = section.pairings(sequence.challengers.min(engines)).nth(place as usize)?;
        let is_swapped = (sequence.alternates && pair % 2 == 1) != sequence.is_reversed;
        Some(Slot { variant: 0, pairing, is_swapped })
    }

    /// The games of round `pair` with their indices, in order.
    pub fn round(&self, pair: u64) -> impl Iterator<Item = (u64, Slot)> + Send + '_ {
        let staged = self.staged_pairing(pair).map(|pairing| (0, pairing));
        let fixed = self.sections.iter().enumerate().flat_map(|(variant, section)| {
            section.pairings(section.challengers).map(move |pairing| (variant, pairing))
        });
        let slots = staged.into_iter().chain(fixed).flat_map(|(variant, pairing)| {
            [false, true].map(|is_swapped| Slot { variant, pairing, is_swapped })
        });
        (pair * self.round_size..).zip(slots.chain(self.single_game(pair)))
    }

    /// The index and the slot of the game that has this pair number, variant and engines, White's
    /// first. Only the journal knows the index of an imported game, so its pair number is given.
    ///
    /// # Errors
    /// With the reason, if there is no such game.
    pub(crate) fn locate(
        &self,
        pair: u64,
        variant: Variant,
        [white, black]: [&str; 2],
    ) -> Result<(u64, Slot), Unscheduled> {
        let engine = |name: &str| {
            self.engine_indices.get(name).copied().ok_or_else(|| Unscheduled::Engine(name.into()))
        };
        let section = self.sections.iter().position(|section| section.variant == variant);
        let section = section.ok_or(Unscheduled::Variant)?;
        let slot = Slot::new(section, engine(white)?, engine(black)?);
        if self.is_imported() && white != black {
            return Ok((pair, slot));
        }
        if pair >= self.rounds {
            return Err(Unscheduled::Pair);
        }
        if self.single_game(pair) == Some(slot) {
            return Ok((pair, slot));
        }
        let first_game = if self.staged_pairing(pair) == Some(slot.pairing) && section == 0 {
            0
        } else {
            let section = &self.sections[section];
            section.offset + 2 * section.place_of(slot.pairing).ok_or(Unscheduled::Pairing)?
        };
        Ok((pair * self.round_size + first_game + u64::from(slot.is_swapped), slot))
    }
}

impl Config {
    pub fn games_of(&self, variant: Variant) -> u64 {
        Schedule::of(self).games_of(variant)
    }

    pub fn games(&self) -> u64 {
        Schedule::of(self).games()
    }
}

/// The part of a game that a schedule does not have.
#[derive(Debug, PartialEq, Eq)]
pub enum Unscheduled {
    Variant,
    Engine(String),
    Pair,
    Pairing,
}
