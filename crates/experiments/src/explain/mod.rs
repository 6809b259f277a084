//! How the play of two engines differs, by the true boards.
//!
//! The games that count are those of the two against each other, and those against a third engine
//! that both met on the same seed. The moves of a game are not independent, so each round is one
//! sample. Each measure is listed once: for the phase that shows it most clearly, or for the whole
//! game if every phase shows it.

mod accumulator;
pub mod engines;
mod examples;
mod measure;
pub mod report;
mod result;

use std::time::Instant;

use kriegbench_game::{Error, Game, Phase};
use kriegbench_tournament::Run;
use kriegbench_tournament::analysis::{PairStream, StopRule, imported};

use self::accumulator::{Accumulator, MAX_ROUNDS, Sums};
use self::measure::{Measure, SCOPES};
use self::result::Comparison;
pub(crate) use self::result::{Explanation, Subject};

/// The chance that equal engines have any finding.
const FALSE_FINDING_CHANCE: f64 = 0.01;
/// A test that has failed plays on until it has so many pairs, since fewer seldom show a cause.
pub(crate) const EXPLAINING_PAIRS: u64 = 64;

/// Past the `deadline`, no more games are heard again for their beliefs.
pub(crate) fn explain(
    run: &Run,
    subject: Subject,
    deadline: Option<Instant>,
) -> Result<Explanation, Error> {
    let mut totals = accumulate(run, subject, deadline)?;
    totals.end_round();
    if let Some(error) = totals.error {
        return Err(error);
    }
    let mut comparisons = Vec::new();
    for (measure, sums) in Measure::ALL.into_iter().zip(&totals.sums) {
        let scopes = SCOPES.into_iter().zip(sums);
        comparisons.extend(
            scopes.filter_map(|(phase, sums)| compare(measure, phase, sums, totals.half_points)),
        );
    }
    // Bonferroni's correction.
    let limit = FALSE_FINDING_CHANCE / comparisons.len() as f64;
    for comparison in &mut comparisons {
        comparison.is_significant = comparison.p_value < limit;
    }
    let findings = findings(&comparisons, totals.is_head_to_head);
    let leads = totals.leads.iter().take(totals.longest_game + 1);
    Ok(Explanation {
        engines: subject.names(run.config()),
        has_one_opponent: subject.against.is_some(),
        variant: subject.variant,
        games: totals.games,
        is_cut_short: totals.rounds == MAX_ROUNDS && run.journal.results.games() > totals.games,
        is_head_to_head: totals.is_head_to_head,
        material: leads.map(|means| means.map(|mean| mean.estimate())).collect(),
        comparisons,
        findings,
        departures: totals.comparer.finish(),
    })
}

fn accumulate(
    run: &Run,
    subject: Subject,
    deadline: Option<Instant>,
) -> Result<Accumulator<'_>, Error> {
    let mut totals = Accumulator::new(run, subject, deadline);
    if run.config().design.has_pairs() {
        return Ok(PairStream::of_stored(run, totals)?.rule);
    }
    for round in imported::rounds(run) {
        for pair in imported::pairs_of(&round?) {
            let games: Vec<&Game> = pair.iter().map(|entry| &entry.game).collect();
            totals.add_games(pair[0].slot.engines(), &games);
        }
        if totals.has_seen_enough() {
            break;
        }
    }
    Ok(totals)
}

fn compare(
    measure: Measure,
    phase: Option<Phase>,
    sums: &Sums,
    half_points: [u64; 2],
) -> Option<Comparison> {
    let difference = sums.comparison.difference()?;
    let [first, second] = sums.comparison.totals();
    let values = [first.value()?, second.value()?];
    let higher = usize::from(values[1] > values[0]);
    let is_ahead = half_points[higher] > half_points[1 - higher];
    Some(Comparison {
        measure,
        phase,
        values,
        difference: difference.estimate,
        z_score: difference.deviate,
        is_significant: false,
        examples: sums.examples[higher].examples(measure, is_ahead),
        p_value: difference.p_value,
    })
}

/// Each measure is named for the phase that shows it most clearly, or for the whole game if every
/// phase shows it.
fn findings(comparisons: &[Comparison], is_head_to_head: bool) -> Vec<Comparison> {
    let mut findings = Vec::new();
    for scopes in comparisons.chunk_by(|a, b| a.measure == b.measure) {
        let significant = || scopes.iter().filter(|each| each.is_significant);
        let Some(clearest) = significant().rev().max_by(|a, b| a.clarity().total_cmp(&b.clarity()))
        else {
            continue;
        };
        // What one of two engines wins, the other loses.
        if is_head_to_head && clearest.measure == Measure::MaterialWon {
            continue;
        }
        let agreeing = significant().filter(|each| each.z_score * clearest.z_score > 0.0);
        let is_everywhere = agreeing.count() == SCOPES.len();
        let named = scopes.last().filter(|_| is_everywhere).unwrap_or(clearest);
        findings.push((clearest.clarity(), named.clone()));
    }
    findings.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    findings.into_iter().map(|(_, finding)| finding).collect()
}
