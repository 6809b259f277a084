//! Times a few games that are not stored, to tell how long many will take.
//!
//! They have seeds of their own, so nothing that is chosen by them depends on a game that counts.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use kriegbench_board::Color;
use kriegbench_external::platform::thread_cpu_time;
use kriegbench_game::{
    Book, Conditions, EngineConfig, Error, Measures, PlayerFactory, ScheduledGame, TurnTimes, seed,
};

use super::{Cost, Pace, PlayOptions};
use crate::analysis::PairCounts;
use crate::config::{Config, Schedule};

/// More games than this, in more than that time, would make no forecast better.
const ENOUGH_GAMES: u64 = 300;
const ENOUGH_TIME: Duration = Duration::from_secs(1);
/// Of more pairings than this, an even sample is timed.
const MAX_PAIRINGS: u64 = 32;
/// An external engine is slow in so many games after it starts, as when it compiles itself.
const COLD_GAMES: u32 = 2;

/// Two engines, and their share of the games that are to be foretold.
pub struct Pairing<'a> {
    pub conditions: &'a Conditions,
    pub engines: [&'a EngineConfig; 2],
    pub weight: f64,
}

/// What the games of some pairings have shown.
pub struct Timing {
    /// Its fixed cost is that of starting each external engine on each thread.
    pub pace: Pace,
    /// For each pairing, its pairs from the first engine's side, and the times of each engine.
    pub played: Vec<(PairCounts, [TurnTimes; 2])>,
}

struct Sample {
    /// Games `2n` and `2n + 1` are a pair, and the pairs go round the pairings.
    number: u64,
    cost: Cost,
    /// The engines that were started for it.
    starts: u32,
    is_cold: bool,
    /// Of the pairing's first engine.
    half_points: u8,
    times: [TurnTimes; 2],
}

pub struct Pilot<'a> {
    config: &'a Config,
    book: Option<Book>,
    options: PlayOptions<'a>,
    time: Duration,
    played_pairs: u64,
}

impl<'a> Pilot<'a> {
    /// It plays with the book of `config` for about this `time`, but at least a game on each thread.
    pub fn new(
        config: &'a Config,
        options: PlayOptions<'a>,
        time: Duration,
    ) -> Result<Self, Error> {
        let book = Book::load(&config.conditions, config.seed)?;
        Ok(Self { config, book, options, time, played_pairs: 0 })
    }

    /// The pace of the config's own schedule.
    pub fn time_schedule(&mut self) -> Result<Pace, Error> {
        let config = self.config;
        let schedule = Schedule::of(config);
        let stride = (schedule.round_size() / 2).div_ceil(MAX_PAIRINGS).max(1);
        let pairings = schedule.round(0).step_by(2 * stride as usize).map(|(_, slot)| Pairing {
            conditions: &config.conditions[slot.variant],
            engines: slot.pairing.map(|engine| &config.engines[engine]),
            weight: 1.0,
        });
        Ok(self.play(&pairings.collect::<Vec<_>>(), 1.0)?.pace)
    }

    /// Plays `pairings` in turn, for this `share` of its time. There must be at least one.
    pub fn play(&mut self, pairings: &[Pairing<'_>], share: f64) -> Result<Timing, Error> {
        let (pool, _) = self.options.thread_pool(self.config)?;
        let threads = pool.current_num_threads() as u64;
        let (started, next) = (Instant::now(), AtomicU64::new(0));
        let is_wanted = |&number: &u64| {
            let is_enough =
                number >= ENOUGH_GAMES && started.elapsed() >= ENOUGH_TIME.mul_f64(share);
            number < threads || (started.elapsed() < self.time.mul_f64(share) && !is_enough)
        };
        let by_thread = pool.broadcast(|_| {
            let (players, mut games_of) = (self.options.players(), HashMap::new());
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let sample = |number| self.sample(number, pairings, &players, &mut games_of);
            numbers.take_while(is_wanted).map(sample).collect::<Result<Vec<_>, _>>()
        });
        let mut samples: Vec<Sample> =
            by_thread.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        samples.sort_by_key(|sample| sample.number);
        self.played_pairs += next.into_inner().div_ceil(2);
        Ok(Timing::of(pairings, &samples, threads))
    }

    /// `games_of` counts the games that each external engine has played among these `players`.
    fn sample<'p>(
        &self,
        number: u64,
        pairings: &[Pairing<'p>],
        players: &PlayerFactory<'_>,
        games_of: &mut HashMap<&'p str, u32>,
    ) -> Result<Sample, Error> {
        let Pairing { conditions, engines, .. } = pairings[(number / 2) as usize % pairings.len()];
        let (mut starts, mut is_cold, mut has_external) = (0, false, false);
        for engine in engines.into_iter().filter(|engine| engine.external().is_some()) {
            let games = games_of.entry(&engine.name).or_default();
            starts += u32::from(*games == 0);
            is_cold |= *games < COLD_GAMES;
            has_external = true;
            *games += 1;
        }
        let (config, pair) = (self.config, self.played_pairs + number / 2);
        let side = Color::ALL[number as usize % 2];
        let scheduled = ScheduledGame {
            conditions: Book::conditions_for_game(
                self.book.as_ref(),
                conditions,
                pair,
                2 * pair + number % 2,
            ),
            seed: seed::of_pair(!config.seed, conditions.variant, pair),
            engines: [side, !side].map(|colour| engines[colour as usize]),
            measures: Measures {
                timing: config.measures.timing || has_external,
                ..config.measures
            },
        };

        let (started, cpu_before) = (Instant::now(), thread_cpu_time());
        let record = scheduled.play(players)?;
        let wall = started.elapsed().as_secs_f64();
        let times = [side, !side].map(|colour| record.annotations.measured.times[colour as usize]);
        let own =
            cpu_before.zip(thread_cpu_time()).map(|(before, after)| after.saturating_sub(before));
        let mut cpu = own.map_or(wall, |own| own.as_secs_f64());
        for (_, times) in
            engines.iter().zip(times).filter(|(engine, _)| engine.external().is_some())
        {
            cpu += times.cost().unwrap_or_default().as_secs_f64() * times.turns as f64;
        }
        // An engine's clock begins after its start.
        let cost = Cost { wall, cpu: if starts > 0 { cpu.max(wall) } else { cpu } };
        Ok(Sample {
            number,
            cost,
            starts,
            is_cold,
            half_points: record.outcome.half_points(side),
            times,
        })
    }
}

impl Timing {
    fn of(pairings: &[Pairing<'_>], samples: &[Sample], threads: u64) -> Self {
        let mut by_pairing = BTreeMap::<usize, Vec<&Sample>>::new();
        for sample in samples {
            by_pairing
                .entry((sample.number / 2) as usize % pairings.len())
                .or_default()
                .push(sample);
        }
        let mut played = vec![(PairCounts::default(), [TurnTimes::default(); 2]); pairings.len()];
        let (mut game, mut weights, mut excess) = (Cost::default(), 0.0, Cost::default());
        for (index, own) in by_pairing {
            let has_warm = own.iter().any(|sample| !sample.is_cold);
            let usual: Vec<_> = own.iter().filter(|sample| !(has_warm && sample.is_cold)).collect();
            let mean = usual.iter().fold(Cost::default(), |sum, each| sum + each.cost)
                * (1.0 / usual.len() as f64);
            game = game + mean * pairings[index].weight;
            weights += pairings[index].weight;
            excess = own.iter().fold(excess, |sum, sample| sum + (sample.cost - mean));

            let (counts, times) = &mut played[index];
            for pair in own.chunk_by(|first, second| first.number / 2 == second.number / 2) {
                if let [first, second] = pair {
                    counts.add(&[first.half_points, second.half_points]);
                }
                for (sum, each) in pair.iter().flat_map(|game| game.times.into_iter().enumerate()) {
                    times[sum].add(each);
                }
            }
        }

        let engines = pairings.iter().flat_map(|pairing| pairing.engines);
        let mut externals: Vec<&str> = engines
            .filter(|each| each.external().is_some())
            .map(|each| each.name.as_str())
            .collect();
        externals.sort_unstable();
        externals.dedup();
        let starts: u32 = samples.iter().map(|sample| sample.starts).sum();
        let all_starts =
            excess * ((externals.len() as u64 * threads) as f64 / f64::from(starts.max(1)));
        let fixed = Cost { wall: all_starts.wall.max(0.0), cpu: all_starts.cpu.max(0.0) };
        Self { pace: Pace { game: game * (1.0 / weights), fixed, threads }, played }
    }
}
