//! The flags that say who meets whom, how often, and with which colours.

use kriegbench_tournament::config::{Design, MAX_GAMES, Origin, Sequence};
use kriegbench_tournament::{Config, ConfigError};

use super::flags::Flags;

/// How often each pairing meets.
#[derive(Clone, Copy)]
pub(crate) struct Length {
    pub(crate) rounds: u64,
    /// The games of a round: 1 or 2.
    pub(crate) games: u64,
}

impl Length {
    /// The last of `-games` and `-repeat` counts. As in fastchess, more than two games are taken for
    /// the rounds, and the rounds for the games.
    pub(crate) fn read(flags: &Flags<'_>) -> Result<Self, ConfigError> {
        let rounds = flags.count("-rounds", 1..=u32::MAX.into())?.unwrap_or(2);
        let last = flags.in_order.iter().rfind(|flag| matches!(flag.name, "-games" | "-repeat"));
        let Some(flag) = last.filter(|flag| flag.name == "-games" || !flag.words.is_empty()) else {
            return Ok(Self { rounds, games: 2 });
        };
        match (rounds, flag.node()?.integer(1..=u64::from(u32::MAX))?) {
            (_, games @ ..=2) => Ok(Self { rounds, games }),
            (..=2, games) => Ok(Self { rounds: games, games: rounds }),
            (_, games) => Err(flag.origin().error(format!(
                "a round has one game or two; for as many games, give -rounds {} -games 2",
                (rounds * games).div_ceil(2)
            ))),
        }
    }

    pub(crate) fn pairs(self) -> u64 {
        (self.rounds * self.games).div_ceil(2)
    }
}

/// Gives `config` fastchess's schedule and its use of the book. Returns the number of games.
pub(crate) fn apply(
    flags: &Flags<'_>,
    length: Length,
    config: &mut Config,
) -> Result<u64, ConfigError> {
    let engines = config.engines.len();
    let seeds = flags.count("-seeds", 1..=u32::MAX.into())?.unwrap_or(1) as usize;
    let is_gauntlet = config.design == Design::Gauntlet;
    let sequence = Sequence {
        challengers: if is_gauntlet { seeds.min(engines - 1) } else { engines - 1 },
        is_doubled: length.games == 2,
        alternates: !flags.has("-noswap"),
        is_reversed: flags.has("-reverse"),
    };
    let games = length.rounds.saturating_mul(sequence.cycle(engines));
    let comes_in_pairs = sequence.alternates
        && !sequence.is_reversed
        && (sequence.is_doubled || engines == 2)
        && !(is_gauntlet && sequence.challengers > 1);
    if !comes_in_pairs {
        if games > MAX_GAMES / 2 {
            let reason = format!("{games} single games are past the limit of {}", MAX_GAMES / 2);
            return Err(Origin::Named("-rounds".to_owned()).error(reason));
        }
        config.design = Design::Sequence(sequence);
        config.pairs = games;
    }
    // fastchess keeps one opening for each round, though each pairing takes the next.
    if let Some(book) = &mut config.conditions[0].book
        && engines > 2
    {
        book.count = Some(length.rounds as u32);
    }
    Ok(games)
}
