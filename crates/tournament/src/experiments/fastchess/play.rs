//! Playing a match: its running score, its PGN file, and when it ends.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;

use kriegbench_board::Ending;

use super::pgn_file::PgnFile;
use super::{Match, Scoreboard};
use crate::analysis::{Pair, PairStream, RepeatDetector, StopRule};
use crate::error::Error;
use crate::experiments::tournament::PlainTournament;
use crate::experiments::{Experiment, Tables};
use crate::game::Game;
use crate::runner::{PlayOptions, Sink, Tournament};
use crate::store::Entry;

/// What there is to tell while a match goes on. Games are numbered from 1.
pub enum Event<'a> {
    Started {
        number: u64,
        names: [&'a str; 2],
    },
    Finished {
        number: u64,
        game: &'a Game,
    },
    /// An engine has forfeited, and the match goes on.
    Forfeit {
        number: u64,
        fault: &'a str,
    },
    /// This game, or the pair that it ends, is the first to repeat an earlier one.
    FirstRepeat {
        number: u64,
    },
    /// The score is due.
    Score(&'a Scoreboard),
}

/// Why a match has ended.
pub enum End {
    /// All its games are played, or its test has ended.
    Finished,
    Interrupted,
    /// An engine crashed or stalled, and `-recover` was not given.
    EngineBroke {
        number: u64,
        fault: String,
    },
    /// The PGN file could not be written.
    PgnFailed(Error),
}

pub struct MatchResult {
    pub end: End,
    pub board: Scoreboard,
    pub tables: Tables,
}

/// Plays the match `given`, whose run is `tournament`. `render` makes the PGN of a game, on any
/// thread.
///
/// # Errors
/// As [`Tournament::play`], and if the PGN file cannot be opened.
pub fn play(
    given: &Match,
    tournament: &mut Tournament,
    stop: &AtomicBool,
    render: &(dyn Fn(&Game) -> Result<String, Error> + Sync),
    tell: &mut dyn FnMut(Event<'_>),
) -> Result<MatchResult, Error> {
    let mut options = PlayOptions::new(given.concurrency, stop);
    options.is_live = true;
    let mut pgn = None;
    if let Some(wanted) = &given.pgn {
        pgn = Some(PgnFile::open(wanted, tournament.run(), render)?);
        options.render = Some(render);
    }
    let mut state = MatchState {
        given,
        render,
        tell,
        pgn,
        board: Scoreboard::new(given),
        pairs: PairStream::new(tournament.run(), RepeatWatch::default()),
        games: 0,
        is_score_told: false,
        is_repeat_told: false,
        end: None,
    };
    tournament.play_into(&options, &mut state)?;
    if !state.is_score_told && state.board.results.games() > 0 {
        (state.tell)(Event::Score(&state.board));
    }

    let run = tournament.run();
    let tables = if state.games == run.journal.results.games() {
        let (summary, _) = state.pairs.finish(run);
        Tables::new(summary, ())
    } else {
        // The run has games past the end of this match.
        PlainTournament.conclude(run)?
    };
    Ok(MatchResult { end: state.end.unwrap_or(End::Interrupted), board: state.board, tables })
}

/// Counts every pair, and notes whether any was a repeat.
#[derive(Default)]
struct RepeatWatch {
    has_seen_repeat: bool,
}

impl StopRule for RepeatWatch {
    fn add(&mut self, pair: &Pair<'_>) -> bool {
        self.has_seen_repeat |= pair.is_repeat;
        true
    }

    fn has_seen_enough(&self) -> bool {
        false
    }

    fn repeat_detector(&self) -> RepeatDetector {
        RepeatDetector::for_tables()
    }
}

struct MatchState<'a> {
    given: &'a Match,
    render: &'a dyn Fn(&Game) -> Result<String, Error>,
    tell: &'a mut dyn FnMut(Event<'_>),
    pgn: Option<PgnFile>,
    board: Scoreboard,
    pairs: PairStream<RepeatWatch>,
    /// The games that have been counted.
    games: u64,
    /// Whether the score has not changed since it was last told.
    is_score_told: bool,
    is_repeat_told: bool,
    /// `None` while the match goes on.
    end: Option<End>,
}

impl MatchState<'_> {
    /// Counts a stored game, and makes sure that the PGN file has it.
    fn count(&mut self, entry: &Entry, text: Option<String>) -> ControlFlow<()> {
        if entry.index >= self.given.games {
            // With `-games 1`, the schedule may hold one game more than the match.
            return ControlFlow::Break(());
        }
        if let Err(error) = self.write_pgn(&entry.game, text) {
            self.end = Some(End::PgnFailed(error));
            return ControlFlow::Break(());
        }
        self.games += 1;
        if self.given.config.engines.len() == 2 && self.board.add(entry.index + 1, &entry.game) {
            self.is_score_told = false;
        }
        let has_test_ended = self.board.verdict().is_some() || self.board.has_only_repeats();
        if self.games == self.given.games || has_test_ended {
            self.end = Some(End::Finished);
        }
        ControlFlow::Continue(())
    }

    fn write_pgn(&mut self, game: &Game, text: Option<String>) -> Result<(), Error> {
        match (&mut self.pgn, text) {
            (Some(file), _) if file.holds(game) => Ok(()),
            (Some(file), Some(text)) => file.append(&text),
            (Some(file), None) => file.append(&(self.render)(game)?),
            (None, _) => Ok(()),
        }
    }

    fn tell_of(&mut self, number: u64, game: &Game) {
        (self.tell)(Event::Finished { number, game });
        let trials: u64 = self.board.counts().iter().sum();
        if !self.is_score_told && trials > 0 && trials.is_multiple_of(self.given.rating_interval) {
            self.is_score_told = true;
            (self.tell)(Event::Score(&self.board));
        }
        let Some(fault) = game.record.fault() else { return };
        let has_broken = matches!(game.record.outcome.ending, Ending::Crash | Ending::Stall);
        if has_broken && !self.given.recovers {
            self.end = Some(End::EngineBroke { number, fault: fault.to_owned() });
        } else {
            (self.tell)(Event::Forfeit { number, fault });
        }
    }

    /// Passes a game on to the tables, and tells of the first repeat.
    fn tabulate(&mut self, entry: Entry) {
        let number = entry.index + 1;
        self.pairs.push(entry);
        let has_repeat = self.board.repeats() > 0 || self.pairs.rule.has_seen_repeat;
        if has_repeat && !self.is_repeat_told {
            self.is_repeat_told = true;
            (self.tell)(Event::FirstRepeat { number });
        }
    }

    fn goes_on(&self) -> ControlFlow<()> {
        if self.end.is_none() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

impl Sink for MatchState<'_> {
    fn started(&mut self, index: u64, names: [&str; 2]) {
        if index < self.given.games {
            (self.tell)(Event::Started { number: index + 1, names });
        }
    }

    fn earlier(&mut self, entry: Entry) -> ControlFlow<()> {
        self.count(&entry, None)?;
        self.tabulate(entry);
        self.goes_on()
    }

    fn played(&mut self, entry: Entry, text: Option<String>) -> ControlFlow<()> {
        self.count(&entry, text)?;
        self.tell_of(entry.index + 1, &entry.game);
        self.tabulate(entry);
        self.goes_on()
    }
}
