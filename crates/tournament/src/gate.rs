//! A sequential test of a candidate against a baseline.
//!
//! Pairs count in schedule order, so the verdict and the stopping point depend neither on the
//! threads nor on where the games were played.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, PoisonError};

use kriegbench_board::{Color, Outcome};
use kriegbench_stats::{Forecast, Scores, Sprt, Verdict};

use crate::config::Purpose;
use crate::game::Book;
use crate::manifest::Manifest;
use crate::provenance::Provenance;
use crate::{
    Config, Error, Follower, Game, Harness, Override, Results, Run, Tournament, folder, tournament,
};

/// After this many pairs that were each one game twice, the two engines count as the same.
const IDENTICAL_PAIRS: u64 = 100;
const MAX_PATH_POINTS: usize = 400;
const MAX_LOST_PAIRS: usize = 3;

/// Where a gate stands.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Gate {
    /// The engine on trial.
    pub candidate: String,
    /// The engine that it is held to.
    pub baseline: String,
    /// The test.
    pub sprt: Sprt,
    /// The verdict so far.
    pub verdict: Verdict,
    /// The log-likelihood ratio.
    pub llr: f64,
    /// The pairs that count: those from the first up to the verdict, or up to one that is missing.
    pub pairs: u64,
    /// The pairs after which it gives up.
    pub limit: u64,
    /// The candidate's results in the pairs that count.
    pub results: Results,
    /// Those pairs by its points: 0, ½, 1, 1½ and 2.
    pub pentanomial: [u64; 5],
    /// The ratio after so many pairs, at a bounded number of places.
    pub path: Vec<(u64, f64)>,
    /// Whether every pair was the same game twice.
    pub is_play_identical: bool,
    /// Whether the two run the same program file, or are both built in.
    pub is_same_program: bool,
    /// A game that the candidate lost from each of the first few pairs that it lost.
    pub losses: Vec<Game>,
    lost_pairs: Vec<u64>,
    faults: u64,
    /// The games that wait for their twin or for an earlier pair.
    early: BTreeMap<u64, [Option<Half>; 2]>,
}

/// One game of a pair. Only the first pairs need their digests.
#[derive(Clone, Debug)]
struct Half {
    outcome: Outcome,
    digest: Option<String>,
}

impl Gate {
    /// The test before any game, if `config` is that of a gate.
    pub fn of(config: &Config) -> Option<Self> {
        let trial = config.trial.as_ref().filter(|_| config.purpose == Purpose::Gate)?;
        Some(Self {
            candidate: trial.candidate.clone(),
            baseline: trial.baseline.clone(),
            sprt: trial.sprt,
            verdict: Verdict::Undecided,
            llr: 0.0,
            pairs: 0,
            limit: config.pairs.min(config.part.range.end),
            results: Results::default(),
            pentanomial: [0; 5],
            path: vec![(0, 0.0)],
            is_play_identical: false,
            is_same_program: false,
            losses: Vec::new(),
            lost_pairs: Vec::new(),
            faults: 0,
            early: BTreeMap::new(),
        })
    }

    /// The pairs that count, for statistics.
    pub fn scores(&self) -> Scores {
        Scores::from_counts(&self.pentanomial)
    }

    /// What to expect at a few true leads in and around the bounds.
    pub fn forecasts(&self) -> [Forecast; 5] {
        let [elo0, elo1] = self.sprt.elos();
        [-1.0, 0.0, 0.5, 1.0, 2.0].map(|way| self.sprt.forecast(elo0 + way * (elo1 - elo0)))
    }

    fn add(&mut self, pair: u64, candidate: Color, half: Half) {
        self.early.entry(pair).or_default()[candidate as usize] = Some(half);
        while self.verdict == Verdict::Undecided
            && let Some([Some(as_white), Some(as_black)]) = self.early.get(&self.pairs).cloned()
        {
            self.early.remove(&self.pairs);
            self.count(&as_white, &as_black);
        }
    }

    fn count(&mut self, as_white: &Half, as_black: &Half) {
        let points = [
            as_white.outcome.half_points(Color::White),
            as_black.outcome.half_points(Color::Black),
        ];
        points.iter().for_each(|&half_points| self.results.count(half_points));
        self.pentanomial[usize::from(points[0] + points[1])] += 1;
        self.faults += [as_white, as_black]
            .map(|half| u64::from(half.outcome.ending.is_forfeit()))
            .iter()
            .sum::<u64>();
        if points[0] + points[1] < 2 && self.lost_pairs.len() < MAX_LOST_PAIRS {
            self.lost_pairs.push(self.pairs);
        }
        self.is_play_identical = (self.pairs == 0 || self.is_play_identical)
            && as_white.digest.is_some()
            && as_white.digest == as_black.digest;
        self.pairs += 1;
        self.llr = self.sprt.llr(&self.pentanomial);
        self.verdict = self.sprt.verdict(self.llr);
        if self.is_play_identical {
            // Endless ties say little to the test, but the lead of an engine over itself is known.
            let known = if self.sprt.elos()[0] < 0.0 { Verdict::Pass } else { Verdict::Fail };
            let is_settled = self.verdict == known || self.pairs == IDENTICAL_PAIRS;
            self.verdict = if is_settled { known } else { Verdict::Undecided };
        }
        let stride = (self.pairs / MAX_PATH_POINTS as u64 + 1).next_power_of_two();
        self.path.retain(|point| point.0.is_multiple_of(stride));
        self.path.push((self.pairs, self.llr));
    }
}

impl Run {
    /// Opens the run in `folder` to judge it by the `[sprt]` of its own config, or by the default
    /// test. This is how merged shards are gated. Nothing is played.
    ///
    /// # Errors
    /// If the folder holds no run of one variant with two engines to test.
    pub fn open_as_gate(folder: &Path, overrides: &[Override]) -> Result<Self, Error> {
        let mut overrides = overrides.to_vec();
        if Manifest::read(folder, &[])?.is_some_and(|stored| stored.config.trial.is_none()) {
            overrides.insert(0, Override::new(&folder.to_string_lossy(), "sprt.model", "logistic"));
        }
        let mut run = Self::open_with(folder, &overrides)?;
        if run.config().variants.len() > 1 || run.config().purpose == Purpose::Calibration {
            return Err(Error::refused(folder, "only a run of one variant can be gated"));
        }
        run.manifest.config.purpose = Purpose::Gate;
        Ok(run)
    }

    /// The same for the test of `config`, if `folder` holds games that `run` played or `merge` joined.
    ///
    /// # Errors
    /// If `config` contradicts them.
    pub fn open_for_gate(
        folder: &Path,
        config: &Config,
        harness: &Harness,
    ) -> Result<Option<Self>, Error> {
        if Manifest::read(folder, &[])?
            .is_none_or(|stored| stored.config.purpose != Purpose::Tournament)
        {
            return Ok(None);
        }
        let (mut run, mut config) = (Self::open(folder)?, config.clone());
        config.take_up(run.config());
        let book = Book::load(&config.conditions, config.seed)?;
        let wanted =
            tournament::reconcile(folder, Manifest::new(config, harness, book.as_ref())?)?.config;
        let stored = &mut run.manifest.config;
        if stored.variants != wanted.variants
            || !wanted
                .engines
                .iter()
                .all(|entrant| stored.engines.iter().any(|known| known.name == entrant.name))
        {
            return Err(Error::refused(
                folder,
                "the run that is stored here has other engines or variants than the gate",
            ));
        }
        (stored.purpose, stored.trial, stored.part.range.end) =
            (Purpose::Gate, wanted.trial, wanted.pairs);
        stored.max_fault_share = wanted.max_fault_share;
        Ok(Some(run))
    }

    /// Where the run stands, if it is a gate.
    ///
    /// # Errors
    /// If the journal cannot be read.
    pub fn gate(&self) -> Result<Option<Gate>, Error> {
        let config = self.config();
        let Some(mut gate) = Gate::of(config) else { return Ok(None) };
        let [one, other] =
            [&gate.candidate, &gate.baseline].map(|name| self.manifest.programs.get(name));
        gate.is_same_program = one.map(Provenance::digests) == other.map(Provenance::digests);
        for round in self.rounds() {
            let round = round?;
            let mut defeats = Vec::new();
            for entry in &round.entries {
                let names = entry.slot.engines().map(|engine| config.engines[engine].name.as_str());
                let Some(side) = gate.side_in(names) else { continue };
                let game =
                    (round.pair < IDENTICAL_PAIRS).then(|| self.journal.load(entry)).transpose()?;
                gate.add(
                    round.pair,
                    side,
                    Half { outcome: entry.outcome, digest: game.map(|game| game.record.digest()) },
                );
                defeats.extend((entry.outcome.winner == Some(!side)).then_some(entry));
            }
            for entry in
                defeats.into_iter().take(1).filter(|_| gate.lost_pairs.contains(&round.pair))
            {
                gate.losses.push(self.journal.load(entry)?);
            }
            if gate.verdict != Verdict::Undecided || gate.pairs == gate.limit {
                break;
            }
        }
        Ok(Some(gate))
    }

    /// Checks that few enough of the games that `gate` counts were forfeited.
    ///
    /// # Errors
    /// If not, since its verdict would then measure the faults.
    pub fn check_faults(&self, gate: &Gate) -> Result<(), Error> {
        let games = gate.results.games();
        if gate.faults as f64 > self.config().max_fault_share() * games as f64 {
            return Err(Error::TooManyFaults {
                faults: gate.faults,
                games,
                folder: self.folder.join(folder::FAULTS),
                latest: None,
            });
        }
        Ok(())
    }
}

impl Gate {
    /// The candidate's colour, if these are the two engines of the test.
    fn side_in(&self, [white, black]: [&str; 2]) -> Option<Color> {
        let is_trial = |one: &str, other: &str| one == self.candidate && other == self.baseline;
        is_trial(white, black)
            .then_some(Color::White)
            .or(is_trial(black, white).then_some(Color::Black))
    }
}

impl Follower for &Mutex<Gate> {
    fn started(&mut self, _: u64, _: [&str; 2]) {}

    fn stored(&mut self, _: u64, game: &Game) -> ControlFlow<()> {
        let mut gate = self.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(side) = gate.side_in([&game.names[0], &game.names[1]]) {
            let digest = (game.pair < IDENTICAL_PAIRS).then(|| game.record.digest());
            gate.add(game.pair, side, Half { outcome: game.record.outcome, digest });
        }
        if gate.verdict == Verdict::Undecided {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }
}

impl Tournament {
    /// Plays a config from [`Config::load_gate`](crate::Config::load_gate) until it has its verdict,
    /// reaches its limit or `stop` is set. `watch` is called several times a second.
    ///
    /// # Errors
    /// As [`Self::play`].
    pub fn gate(
        &mut self,
        threads: usize,
        stop: &AtomicBool,
        mut watch: impl FnMut(&Gate),
    ) -> Result<(), Error> {
        let Some(gate) = self.run.gate()?.filter(|gate| gate.verdict == Verdict::Undecided) else {
            return Ok(());
        };
        let gate = Mutex::new(gate);
        self.play(threads, stop, Some(&mut &gate), |_| {
            watch(&gate.lock().unwrap_or_else(PoisonError::into_inner))
        })
    }
}
