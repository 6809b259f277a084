//! A match that a sequential test ends. It is a plain tournament, with the figures of a gate.

use kriegbench_stats::{Lead, Sprt};
use kriegbench_tournament::analysis::Results;
use kriegbench_tournament::{Config, ConfigError, Tables};

use super::spec::{SprtSpec, TABLE};

/// Notes that the tournament of `config`, between two engines, ends when `sprt` decides.
pub fn stop_by_sprt(config: &mut Config, sprt: Sprt) {
    let table = SprtSpec { candidate: 0, baseline: 1, sprt }.to_json(config);
    config.experiment.set_table(TABLE.name, &table);
    config.experiment.policy.ends_by_sprt = true;
}

/// Gives the tables of such a tournament the figures that a gate would.
pub(crate) fn correct_for_stopping(
    config: &Config,
    tables: &mut Tables,
) -> Result<(), ConfigError> {
    if config.experiment.policy.ends_by_sprt
        && let [variant] = &mut tables.variants[..]
        && let [pairing] = &variant.pairings[..]
    {
        let Results { wins, draws, losses } = pairing.results;
        let counts = pairing.pentanomial.map_or(vec![losses, draws, wins], Vec::from);
        let lead = Lead::of_test(&SprtSpec::of(config)?.sprt, &counts);
        variant.take_leads(|[first, _]| (first == config.engines[0].name).then_some(lead));
    }
    Ok(())
}
