//! Experiments that choose their pairings as they go: what each stage has played, and the loop that
//! plays one round of stages after another.

use std::sync::atomic::Ordering;

use crate::analysis::{Pair, PairCounts, PairStream, StopRule};
use crate::config::Stage;
use crate::runner::{NewStage, PlayOptions};
use crate::{Config, Run, Tables, Tournament};
use kriegbench_game::{Error, TurnTimes};

/// An experiment gives up when so many pairs were repeats, and more than this share of all.
const LEAST_REPEATS: u64 = 24;
const REPEAT_SHARE: f64 = 1.0 / 3.0;
/// A stage with no more repeats than this does not show that its engines have no other games.
const CHANCE_REPEATS: u64 = 8;

/// Why an experiment has got no further.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopReason {
    /// It has more to play as it is.
    Unfinished,
    /// There is nothing left to learn.
    Done,
    /// The limit on its pairs is reached, or too few are left to go on.
    Budget,
    /// The time ran out, and it is judged as it stands.
    Time,
    /// Its engines repeat their games.
    Repeats,
}

#[derive(Clone)]
pub struct PlayedStage {
    pub stage: Stage,
    /// The pairs that are evidence, from the side of the pairing's first engine.
    pub counts: PairCounts,
    /// The others, which were earlier pairs again.
    pub repeats: u64,
    /// Of each engine of the pairing.
    pub times: [TurnTimes; 2],
}

impl PlayedStage {
    fn new(stage: Stage) -> Self {
        Self { stage, counts: PairCounts::default(), repeats: 0, times: Default::default() }
    }

    /// Whether its engines have come to repeat their games.
    pub fn is_exhausted(&self) -> bool {
        self.repeats > self.counts.pairs().max(CHANCE_REPEATS)
    }
}

/// A rule that never stops, since a stage ends where the schedule does.
struct StageCounts {
    stages: Vec<PlayedStage>,
}

impl StageCounts {
    fn new(config: &Config) -> Self {
        Self { stages: config.design.stages().iter().copied().map(PlayedStage::new).collect() }
    }
}

impl StopRule for StageCounts {
    fn add(&mut self, pair: &Pair<'_>) -> bool {
        let index = self.stages.partition_point(|played| played.stage.until_pair <= pair.number);
        let played = &mut self.stages[index];
        if pair.is_repeat {
            played.repeats += 1;
        } else {
            played.counts.add(&pair.half_points_of(pair.engines[0]));
        }
        for (times, engine) in played.times.iter_mut().zip(pair.engines) {
            for (game, side) in pair.games.into_iter().zip(pair.sides_of(engine)) {
                times.add(game.record.annotations.measured.times[side as usize]);
            }
        }
        !pair.is_repeat
    }
}

/// The pairs that were played, repeats included.
pub fn pairs_of(stages: &[PlayedStage]) -> u64 {
    stages.iter().map(|played| played.counts.pairs() + played.repeats).sum()
}

pub fn repeats_of(stages: &[PlayedStage]) -> u64 {
    stages.iter().map(|played| played.repeats).sum()
}

/// Whether all that was planned has been played.
pub fn are_complete(stages: &[PlayedStage]) -> bool {
    pairs_lacking(stages) == 0
}

/// Whether more pairs would be of little use.
pub fn are_often_repeats(stages: &[PlayedStage]) -> bool {
    let repeats = repeats_of(stages);
    repeats >= LEAST_REPEATS && repeats as f64 > REPEAT_SHARE * pairs_of(stages) as f64
}

/// The stages of the search, and those of the present confirmation. An earlier one counts as search.
pub fn split(stages: &[PlayedStage]) -> (&[PlayedStage], &[PlayedStage]) {
    let last_search = stages.iter().rposition(|played| !played.stage.confirms);
    stages.split_at(last_search.map_or(0, |last| last + 1))
}

/// The tables and the stages of the games that `run` has stored.
pub fn of_stored(run: &Run) -> Result<(Tables, Vec<PlayedStage>), Error> {
    let stream = PairStream::of_stored(run, StageCounts::new(run.config()))?;
    let (tables, counts) = stream.finish(run);
    Ok((tables, counts.stages))
}

/// The stages that a `stored` run has played, if there is one.
pub fn played_in(stored: Option<&Run>) -> Result<Vec<PlayedStage>, Error> {
    let of_run = |run| PairStream::of_stored(run, StageCounts::new(run.config()));
    Ok(stored.map(of_run).transpose()?.map_or(Vec::new(), |stream| stream.rule.stages))
}

/// The pairs that are planned and not yet played.
pub fn pairs_lacking(stages: &[PlayedStage]) -> u64 {
    stages.last().map_or(0, |played| played.stage.until_pair).saturating_sub(pairs_of(stages))
}

/// What an experiment plays next, and where it stands until then, in words.
pub struct Round {
    pub stages: Vec<NewStage>,
    pub note: String,
}

/// Plays the schedule, and then each round that `next_round` adds, until that adds none or it is told to stop.
/// `watch` is told the number of stored games and the last round's note several times a second.
pub fn play(
    tournament: &mut Tournament,
    mut options: PlayOptions<'_>,
    mut next_round: impl FnMut(&Config, &[PlayedStage]) -> Result<Round, Error>,
    mut watch: impl FnMut(u64, &str),
) -> Result<(Tables, Vec<PlayedStage>), Error> {
    let run = tournament.run();
    let mut pairs = PairStream::new(run, StageCounts::new(run.config()));
    let mut note = String::new();
    loop {
        tournament.play_pairs(&options, &mut pairs, |progress, _| watch(progress.stored, &note))?;
        // The stream has now had every stored game, so no later round need read any back.
        options.earlier_from = u64::MAX;
        if options.stop.load(Ordering::Relaxed) {
            break;
        }
        let round = next_round(tournament.run().config(), &pairs.rule.stages)?;
        if round.stages.is_empty() {
            break;
        }
        note = round.note;
        let added = tournament.add_stages(round.stages, options.stop)?;
        pairs.rule.stages.extend(added.into_iter().map(PlayedStage::new));
    }
    let (tables, counts) = pairs.finish(tournament.run());
    Ok((tables, counts.stages))
}

/// The engine that `engine` has met most often in stages, or else the only other, or else the anchor.
pub fn usual_opponent(run: &Run, engine: usize) -> Option<usize> {
    let config = run.config();
    let pairs = pairs_by_opponent(config, engine);
    let commonest = (0..pairs.len()).filter(|&other| pairs[other] > 0).max_by_key(|&at| pairs[at]);
    let only = if pairs.len() == 2 { Some(1 - engine) } else { None };
    commonest.or(only).or(config.anchor.filter(|&anchor| anchor != engine))
}

/// The pairs that `engine` has in the stages of `config` against each engine.
pub fn pairs_by_opponent(config: &Config, engine: usize) -> Vec<u64> {
    let mut pairs = vec![0; config.engines.len()];
    let mut start = 0;
    for stage in config.design.stages() {
        if let Some(seat) = stage.pairing.iter().position(|&each| each == engine) {
            pairs[stage.pairing[1 - seat]] += stage.until_pair - start;
        }
        start = stage.until_pair;
    }
    pairs
}
