//! The table `[sprt]`.

use kriegbench_stats::{Model, Sprt};
use kriegbench_tournament::config::keys::{Key, Shape};
use kriegbench_tournament::config::{MAX_GAMES, Node, Origin, Policy, find_engine};
use kriegbench_tournament::{Config, ConfigError};
use serde_json::{Value as Json, json};

use crate::table::TableSpec;

pub(super) const NAME: &str = "gate";
pub(super) const TABLE: TableSpec = TableSpec {
    name: "sprt",
    about: "The test of `gate`",
    keys: &[
        Key::new("candidate", Shape::Text, "The engine that is tested"),
        Key::new("baseline", Shape::Text, "The engine that it must match"),
        Key::new("elo0", Shape::Number, "The lead that should fail"),
        Key::new("elo1", Shape::Number, "The lead that should pass"),
        Key::new("alpha", Shape::Share, "The chance of passing at elo0"),
        Key::new("beta", Shape::Share, "The chance of failing at elo1"),
        Key::new("model", Shape::Choice(model_names), "The scale of elo0 and elo1"),
    ],
};

/// A default limit is this many times the expected length at the midpoint of the bounds, which few
/// tests outlast.
const PATIENCE: f64 = 6.0;
/// It is rounded up to a multiple of this.
const LIMIT_STEP: u64 = 500;

/// The test of a gate, and whom it tests.
pub(super) struct SprtSpec {
    /// Indices into the config's engines.
    pub(super) candidate: usize,
    pub(super) baseline: usize,
    pub(super) sprt: Sprt,
}

impl SprtSpec {
    /// The test that `config` asks for. Without a table that is the default one.
    pub(super) fn of(config: &Config) -> Result<Self, ConfigError> {
        let absent = Node::empty_table(TABLE.name, &Origin::Named(config.name.clone()));
        Self::read(config.experiment.table(TABLE.name).unwrap_or(&absent), config)
    }

    pub(super) fn read(table: &Node, config: &Config) -> Result<Self, ConfigError> {
        table.expect_keys(TABLE.keys)?;
        let named = |key| table.read(key, |node| find_engine(node, &config.engines));
        let [candidate, baseline] =
            match (named("candidate")?, named("baseline")?, config.engines.len()) {
                (Some(candidate), Some(baseline), _) => [candidate, baseline],
                (Some(candidate), None, 2) => [candidate, 1 - candidate],
                (None, Some(baseline), 2) => [1 - baseline, baseline],
                (None, None, 2) => [0, 1],
                (.., count) => {
                    return Err(table.error(format!(
                        "a gate tests two engines, and this config has {count}; name a `candidate` \
                         and a `baseline` under [sprt]"
                    )));
                }
            };
        if candidate == baseline {
            return Err(table.error(
                "the candidate and the baseline are one engine; list it twice, under two names",
            ));
        }
        let number = |key, default| Ok(table.read(key, Node::number)?.unwrap_or(default));
        let model = table.read("model", read_model)?.unwrap_or(Model::Logistic);
        let elos = [number("elo0", -20.0)?, number("elo1", 0.0)?];
        let sprt = Sprt::new(model, elos, number("alpha", 0.05)?, number("beta", 0.05)?);
        let sprt = sprt.map_err(|error| table.error(error.to_string()))?;
        Ok(Self { candidate, baseline, sprt })
    }

    /// The limit of a config that gives no `pairs`.
    pub(super) fn enough_pairs(&self) -> u64 {
        let [elo0, elo1] = self.sprt.elos();
        let longest = self.sprt.forecast(elo0.midpoint(elo1)).pairs;
        ((PATIENCE * longest) as u64).min(MAX_GAMES / 2).next_multiple_of(LIMIT_STEP)
    }

    pub(super) fn to_json(&self, config: &Config) -> Json {
        let [elo0, elo1] = self.sprt.elos();
        let [alpha, beta] = self.sprt.error_rates();
        json!({
            "candidate": config.engines[self.candidate].name,
            "baseline": config.engines[self.baseline].name,
            "elo0": elo0,
            "elo1": elo1,
            "alpha": alpha,
            "beta": beta,
            "model": self.sprt.model().name(),
        })
    }
}

pub(super) fn become_gate(config: &mut Config) {
    NAME.clone_into(&mut config.experiment.name);
    config.experiment.policy = Policy {
        // One forfeit can turn a verdict.
        forbids_faults: true,
        // A sequential test may decide on any run's pairs.
        continues_tournaments: true,
        // The change that is to be tested may be in this very build.
        needs_same_build: true,
        ends_by_sprt: false,
        starts_again: true,
    };
}

fn model_names() -> Vec<&'static str> {
    Model::ALL.iter().map(|model| model.name()).chain(["normalized"]).collect()
}

pub fn read_model(node: &Node) -> Result<Model, ConfigError> {
    if node.text()?.eq_ignore_ascii_case("normalized") {
        return Ok(Model::Normalised);
    }
    node.choice(Model::ALL, Model::name)
}
