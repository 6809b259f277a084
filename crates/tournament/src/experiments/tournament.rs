//! A plain tournament: all of the schedule is played, and the tables are the result.

use std::sync::atomic::AtomicBool;

use super::{ALL, Experiment, TableSpec, Tables, gate};
use crate::analysis::{AllPairs, PairStream, Summary, imported};
use crate::config::{Config, Format, MAX_GAMES, Node, TOURNAMENT};
use crate::error::{ConfigError, Error};
use crate::runner::{PlayOptions, Progress, Tournament};
use crate::store::Run;

pub(crate) struct PlainTournament;

impl Experiment for PlainTournament {
    fn name(&self) -> &'static str {
        TOURNAMENT
    }

    fn command(&self) -> &'static str {
        "run"
    }

    fn table(&self) -> Option<TableSpec> {
        None
    }

    fn plan(&self, root: &Node, config: &mut Config) -> Result<(), ConfigError> {
        // Whoever compares particles, fees or options wants to know what they cost.
        if root.get("timing").is_none() && root.get("engine").is_some_and(varies_cost) {
            config.measures.timing = true;
        }
        check_size(root, config)
    }

    fn conclude(&self, run: &Run) -> Result<Tables, Error> {
        if !run.config().format.has_pairs() {
            return tables(run, imported::summary(run)?);
        }
        tables(run, PairStream::of_stored(run, AllPairs::new())?.finish(run).0)
    }
}

pub(super) fn tables(run: &Run, mut summary: Summary) -> Result<Tables, Error> {
    gate::allow_for_end(run.config(), &mut summary)?;
    Ok(Tables::new(summary, ()))
}

/// Plays the missing games as [`Tournament::play`] does, and gives the tables of all that are stored.
///
/// # Errors
/// As that does.
pub fn play(
    tournament: &mut Tournament,
    threads: usize,
    stop: &AtomicBool,
    mut watch: impl FnMut(&Progress),
) -> Result<Tables, Error> {
    let mut pairs = PairStream::new(tournament.run(), AllPairs::new());
    let options = PlayOptions::new(threads, stop);
    tournament.play_pairs(&options, &mut pairs, |progress, _| watch(progress))?;
    let (summary, _) = pairs.finish(tournament.run());
    Ok(Tables::new(summary, ()))
}

/// Whether any of the engines' `tables` makes a grid of particles, probe fees or options.
fn varies_cost(tables: &Node) -> bool {
    tables.items().iter().any(|table| {
        let keys = ["particles", "probe_fee"].into_iter().filter_map(|key| table.get(key));
        let options = table.get("options").map_or(&[][..], Node::entries);
        keys.chain(options).any(|axis| axis.items().len() > 1)
    })
}

fn check_size(root: &Node, config: &Config) -> Result<(), ConfigError> {
    let count = config.engines.len();
    if count < 2 {
        let has_table = |name| root.get(name).is_some();
        let meant = ALL.iter().find(|other| other.table().is_some_and(|own| has_table(own.name)));
        let advice = match meant {
            Some(other) => format!("use `{}` for this config", other.command()),
            None => "add an [[engine]] table".to_owned(),
        };
        let reason = format!("a tournament needs at least two engines, and this has {count}");
        return Err(root.blame("engine").error(format!("{reason}; {advice}")));
    }
    if let Some(&variant) = config.variants.iter().find(|&&variant| config.games_of(variant) == 0) {
        let first = &config.engines[0];
        let reason = if config.format == Format::Gauntlet && !first.plays(variant) {
            format!("{:?} runs the gauntlet, but its `variants` lack {variant}", first.name)
        } else {
            format!("fewer than two engines play {variant}")
        };
        return Err(root.blame("variants").error(reason));
    }
    let games = config.games();
    if games > MAX_GAMES {
        let reason = format!("{games} games are past the limit of {MAX_GAMES} in a run");
        return Err(root.blame("pairs").error(reason));
    }
    Ok(())
}
