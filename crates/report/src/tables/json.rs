//! The tables as JSON.

use std::io::{self, Write};

use kriegbench_tournament::analysis::{Pairing, Standing, VariantTables, Warning};
use serde::Serialize;
use serde_json::{Value, json};

use crate::json::{LazyArray, milliseconds, round_elo, round_ratio};
use crate::{Report, messages};

pub(super) fn write(report: &Report<'_>, out: &mut impl Write) -> io::Result<()> {
    let tables = report.tables;
    let whole = TablesJson {
        experiment: report.stored.as_ref().map(|stored| stored.section.json(stored.run)),
        name: &tables.name,
        seed: tables.seed.map(|seed| seed.to_string()),
        games: tables.games(),
        repeated_games: report.repeated_games(),
        scheduled_games: tables.scheduled_games,
        variants: LazyArray { items: &tables.variants, convert: VariantJson::new },
        warnings: report.warnings(),
    };
    serde_json::to_writer_pretty(&mut *out, &whole)?;
    writeln!(out)
}

#[derive(Serialize)]
struct TablesJson<'a> {
    #[serde(flatten)]
    experiment: Option<Value>,
    name: &'a str,
    /// A string, since many readers of JSON would round a number of 64 bits.
    seed: Option<String>,
    games: u64,
    repeated_games: u64,
    scheduled_games: u64,
    variants: LazyArray<'a, VariantTables, VariantJson<'a>>,
    /// Those of the whole run, and those of each variant.
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct VariantJson<'a> {
    variant: &'a str,
    referee: Option<&'a str>,
    anchor: Option<&'a str>,
    games: u64,
    attempts: Option<u64>,
    endings: Value,
    drawn_material: Value,
    white_advantage: Option<f64>,
    white_advantage_low: Option<f64>,
    white_advantage_high: Option<f64>,
    standings: LazyArray<'a, Standing, Value>,
    pairings: LazyArray<'a, Pairing, PairingJson<'a>>,
    warnings: LazyArray<'a, Warning, String>,
}

impl<'a> VariantJson<'a> {
    fn new(tables: &'a VariantTables) -> Self {
        // Games from elsewhere have no specs, and their attempts were not counted.
        let has_attempts = tables.standings.iter().all(|standing| standing.spec.is_some());
        let endings = tables.endings.iter().map(|&(ending, games)| (ending.word(), games));
        let materials = tables.drawn_material.iter().map(|&(gbr, games)| (gbr.to_string(), games));
        Self {
            variant: tables.variant.name(),
            referee: tables.referee,
            anchor: tables.anchors.first().map(|(name, _)| name.as_str()),
            games: tables.games,
            attempts: if has_attempts { Some(tables.attempts) } else { None },
            endings: endings.collect(),
            drawn_material: materials.collect(),
            white_advantage: tables.white_advantage.value.map(round_elo),
            white_advantage_low: tables.white_advantage.low.map(round_elo),
            white_advantage_high: tables.white_advantage.high.map(round_elo),
            standings: LazyArray { items: &tables.standings, convert: standing_json },
            pairings: LazyArray { items: &tables.pairings, convert: PairingJson::new },
            warnings: LazyArray { items: &tables.warnings, convert: messages::warning },
        }
    }
}

pub(super) fn standing_json(standing: &Standing) -> Value {
    let (particles, probe_fee) = standing.grid_place.unzip();
    let mean_turn = standing.times.mean();
    json!({
        "engine": standing.engine,
        "games": standing.results.games(),
        "wins": standing.results.wins,
        "draws": standing.results.draws,
        "losses": standing.results.losses,
        "score": standing.score.value.map(round_ratio),
        "score_low": standing.score.low.map(round_ratio),
        "score_high": standing.score.high.map(round_ratio),
        "elo": standing.elo.value.map(round_elo),
        "elo_low": standing.elo.low.map(round_elo),
        "elo_high": standing.elo.high.map(round_elo),
        "illegal_per_move": standing.illegal_per_move.map(round_ratio),
        "gap": standing.gap.value.map(round_elo),
        "gap_low": standing.gap.low.map(round_elo),
        "gap_high": standing.gap.high.map(round_elo),
        "faults": standing.faults,
        "brier": standing.brier.value.map(round_ratio),
        "brier_low": standing.brier.low.map(round_ratio),
        "brier_high": standing.brier.high.map(round_ratio),
        "group": standing.group + 1,
        "spec": standing.spec,
        "particles": particles,
        "probe_fee": probe_fee,
        "mean_turn_ms": mean_turn.map(milliseconds),
        "worst_turn_ms": mean_turn.map(|_| milliseconds(standing.times.worst)),
        "engine_revision": standing.engine_revision,
        "cpu_turn_ms": standing.times.mean_cpu().map(milliseconds),
        "varied_options": standing.varied_options.iter().cloned().collect::<Value>(),
    })
}

/// A struct, since a million pairings would be slow to make as values.
#[derive(Serialize)]
pub(super) struct PairingJson<'a> {
    pub(super) first: &'a str,
    pub(super) second: &'a str,
    pub(super) games: u64,
    pub(super) wins: u64,
    pub(super) draws: u64,
    pub(super) losses: u64,
    pub(super) pentanomial: Option<[u64; 5]>,
    pub(super) elo: Option<f64>,
    pub(super) elo_low: Option<f64>,
    pub(super) elo_high: Option<f64>,
    pub(super) los: Option<f64>,
}

impl<'a> PairingJson<'a> {
    pub(super) fn new(pairing: &'a Pairing) -> Self {
        Self {
            first: &pairing.first,
            second: &pairing.second,
            games: pairing.results.games(),
            wins: pairing.results.wins,
            draws: pairing.results.draws,
            losses: pairing.results.losses,
            pentanomial: pairing.pentanomial,
            elo: pairing.elo.value.map(round_elo),
            elo_low: pairing.elo.low.map(round_elo),
            elo_high: pairing.elo.high.map(round_elo),
            los: pairing.los.map(round_ratio),
        }
    }
}
