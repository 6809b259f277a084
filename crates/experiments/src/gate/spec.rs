//! The table `[sprt]`.

use kriegbench_stats::{Method, Model, Sprt};
use kriegbench_tournament::config::{MAX_GAMES, Node, Policy, find_engine};
use kriegbench_tournament::{Config, ConfigError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::table::TableSpec;

pub(super) const NAME: &str = "gate";
pub(super) const TABLE: TableSpec = TableSpec::new::<SprtTable>("sprt");

const DEFAULT_MODEL: Model = Model::Logistic;
/// A default limit is this many times the expected length at the midpoint of the bounds, which few
/// tests outlast.
const LIMIT_FACTOR: f64 = 6.0;
/// It is rounded up to a multiple of this.
const LIMIT_STEP: u64 = 500;

/// The test of `gate`
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct SprtTable {
    /// The engine that is tested
    candidate: Option<String>,
    /// The engine that it must match
    baseline: Option<String>,
    /// The lead that should fail
    elo0: f64,
    /// The lead that should pass
    elo1: f64,
    /// The chance of passing at elo0
    #[schemars(range(min = 0, max = 1))]
    alpha: f64,
    /// The chance of failing at elo1
    #[schemars(range(min = 0, max = 1))]
    beta: f64,
    /// The scale of elo0 and elo1
    #[schemars(extend("enum" = model_names()))]
    model: String,
    /// "2-sprt" has bounds that close in, and so a greatest length
    #[schemars(extend("enum" = Method::ALL.iter().map(|method| method.name()).collect::<Vec<_>>()))]
    #[serde(skip_serializing_if = "Option::is_none")]
    method: Option<String>,
}

impl Default for SprtTable {
    fn default() -> Self {
        let model = DEFAULT_MODEL.name().to_owned();
        Self {
            candidate: None,
            baseline: None,
            elo0: -20.0,
            elo1: 0.0,
            alpha: 0.05,
            beta: 0.05,
            model,
            method: None,
        }
    }
}

pub(super) struct SprtSpec {
    /// Indices into the config's engines.
    pub(super) candidate: usize,
    pub(super) baseline: usize,
    pub(super) sprt: Sprt,
}

impl SprtSpec {
    /// The test that `config` asks for. Without a table that is the default one.
    pub(super) fn of(config: &Config) -> Result<Self, ConfigError> {
        Self::read(&TABLE.of(config), config)
    }

    pub(super) fn read(table: &Node, config: &Config) -> Result<Self, ConfigError> {
        let SprtTable { elo0, elo1, alpha, beta, .. } = table.deserialize()?;
        let [candidate, baseline] = read_engines(table, config)?;
        let model = table.read("model", read_model)?.unwrap_or(DEFAULT_MODEL);
        let sprt = Sprt::new(model, [elo0, elo1], alpha, beta);
        let sprt = sprt.map_err(|error| {
            let lacks_sign = elo0 > 0.0 && table.get("elo1").is_none();
            let hint = format!("; to fail a loss of {elo0} Elo, write elo0 = -{elo0}");
            table.error(format!("{error}{}", if lacks_sign { &hint } else { "" }))
        })?;
        let method = table.read("method", |node| node.choice(Method::ALL, Method::name))?;
        Ok(Self { candidate, baseline, sprt: sprt.with_method(method.unwrap_or(Method::Sprt)) })
    }

    /// Makes it the test of `config`, which was read from `root`.
    pub(super) fn apply(&self, root: &Node, config: &mut Config) {
        if root.get("pairs").is_none() {
            config.pairs = self.enough_pairs();
        }
        let checked = self.to_json(config);
        config.experiment.set_table(TABLE.name, &checked);
    }

    /// The limit of a config that gives no `pairs`.
    fn enough_pairs(&self) -> u64 {
        let [elo0, elo1] = self.sprt.elos();
        let longest = self.sprt.forecast(elo0.midpoint(elo1)).pairs;
        ((LIMIT_FACTOR * longest) as u64).min(MAX_GAMES / 2).next_multiple_of(LIMIT_STEP)
    }

    pub(super) fn to_json(&self, config: &Config) -> Json {
        let [elo0, elo1] = self.sprt.elos();
        let [alpha, beta] = self.sprt.error_rates();
        let name = |engine: usize| Some(config.engines[engine].name.clone());
        let (candidate, baseline) = (name(self.candidate), name(self.baseline));
        let model = self.sprt.model().name().to_owned();
        let method = Some(self.sprt.method()).filter(|&method| method != Method::Sprt);
        let method = method.map(|method| method.name().to_owned());
        json!(SprtTable { candidate, baseline, elo0, elo1, alpha, beta, model, method })
    }
}

/// The candidate and the baseline of the config whose tree is `root`, as indices into its engines.
pub(crate) fn engines_of(root: &Node, config: &Config) -> Result<[usize; 2], ConfigError> {
    read_engines(&root.table(TABLE.name), config)
}

fn read_engines(table: &Node, config: &Config) -> Result<[usize; 2], ConfigError> {
    let named = |key| table.read(key, |node| find_engine(node, &config.engines));
    match (named("candidate")?, named("baseline")?, config.engines.len()) {
        (Some(candidate), Some(baseline), _) if candidate == baseline => Err(table.error(
            "the candidate and the baseline are one engine; list it twice, under two names",
        )),
        (Some(candidate), Some(baseline), _) => Ok([candidate, baseline]),
        (Some(candidate), None, 2) => Ok([candidate, 1 - candidate]),
        (None, Some(baseline), 2) => Ok([1 - baseline, baseline]),
        (None, None, 2) => Ok([0, 1]),
        (.., count) => Err(table.error(format!(
            "a gate tests two engines, and this config has {count}; name a `candidate` and a \
             `baseline` under [sprt]"
        ))),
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
