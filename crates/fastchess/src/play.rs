//! Playing a match: its running score, its PGN file, and when it ends.

use std::fmt::Arguments;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use kriegbench_board::{Color, Ending};
use kriegbench_experiments::run::PlainTournament;
use kriegbench_experiments::{Experiment, gate};
use kriegbench_external::{Search, shredder_fen};
use kriegbench_game::{Error, Game, Record, Variant};
use kriegbench_tournament::analysis::{Pair, PairStream, Results, StopRule};
use kriegbench_tournament::runner::{PlayOptions, Rendered, Sink};
use kriegbench_tournament::store::Entry;
use kriegbench_tournament::{Tables, Tournament};

use crate::files::{GameFiles, RenderPgn};
use crate::log::{Level, LogFile, LogOut};
use crate::{Match, Scoreboard, Standings, warnings};

/// A game, for its PGN.
pub struct Played<'a> {
    pub game: &'a Game,
    /// From 1. The games of a pairing on one opening share it.
    pub round: u64,
    /// One for each move after the opening, and one for a forfeit. A stored game has none.
    pub searches: &'a [Search],
}

impl<'a> Played<'a> {
    pub(super) fn new(given: &Match, index: u64, game: &'a Game, searches: &'a [Search]) -> Self {
        Self { game, round: index / given.games_per_round + 1, searches }
    }

    /// The position before the opening.
    pub fn start_fen(&self) -> String {
        start_fen(&self.game.record)
    }
}

/// As the engines got it: Chess960 has its castling rights by file.
pub(super) fn start_fen(record: &Record) -> String {
    let fen = record.start_fen();
    if record.variant == Variant::Chess960 { shredder_fen(&fen).unwrap_or(fen) } else { fen }
}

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
    /// A line, or several, that begin with `Warning;`.
    Warning(&'a str),
    /// The score of two engines is due.
    Score(&'a Scoreboard),
    /// That of more is due.
    Standings(&'a Standings),
    /// The results of the first engine of the last game's pairing are due, in cutechess's output.
    Meeting([&'a str; 2], Results),
    /// The PGN file has this CRC-32 now.
    Checksum(&'a Path, u32),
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
    /// There was a warning, and `-strict` was given.
    Warned,
    /// The PGN or the EPD file could not be written.
    WriteFailed(Error),
}

pub struct MatchResult {
    pub end: End,
    pub board: Scoreboard,
    pub tables: Tables,
}

/// Plays the match `given`, whose run is `tournament`.
///
/// # Errors
/// As [`Tournament::play`], and if a file that it is to write cannot be opened.
pub fn play(
    given: &Match,
    tournament: &mut Tournament,
    stop: &AtomicBool,
    render_pgn: RenderPgn<'_>,
    tell: &mut dyn FnMut(Event<'_>),
) -> Result<MatchResult, Error> {
    let log = given.output.log.as_ref().map(LogOut::open).transpose()?;
    let render = |index, game: &Game, searches: &[Search]| {
        if let Some(log) = log.as_ref().filter(|_| given.output.shows_latency) {
            for line in warnings::latencies(game, searches) {
                log.write(Level::Info, format_args!("{line}"));
            }
        }
        // A game that cannot be rendered is stored all the same, and its writer finds out why.
        let pgn = given
            .pgn
            .as_ref()
            .and_then(|_| render_pgn(&Played::new(given, index, game, searches)).ok());
        Rendered { pgn, warnings: warnings::of_game(given, game, searches) }
    };
    let options = PlayOptions {
        is_live: true,
        render: Some(&render),
        supervision: given.supervision,
        log: log.as_ref().and_then(LogFile::for_engines),
        pause: given.pause,
        ..PlayOptions::new(given.concurrency, stop)
    };
    let run = tournament.run();
    let mut state = MatchState {
        given,
        tell,
        log: log.as_ref(),
        files: GameFiles::open(given, run, render_pgn)?,
        board: Scoreboard::new(given),
        standings: Standings::new(given),
        pairs: run
            .config()
            .format
            .has_pairs()
            .then(|| PairStream::new(run, RepeatWatch::default())),
        games: 0,
        untold_meeting: None,
        is_score_due: false,
        is_repeat_told: false,
        end: None,
    };
    state.warn(&given.option_warnings);
    if given.output.is_strict && !given.option_warnings.is_empty() {
        state.end = Some(End::Warned);
    } else {
        tournament.play_into(&options, &mut state)?;
    }
    state.tell_meeting();
    state.tell_score();

    let run = tournament.run();
    let mut tables = match state.pairs {
        Some(pairs) if state.games == run.journal.results.games() => {
            let (mut tables, _) = pairs.finish(run);
            gate::allow_for_end(run.config(), &mut tables)?;
            tables
        }
        // The run has single games, or games past the end of this match.
        _ => PlainTournament::read(run)?.0,
    };
    tables.warnings =
        tables.warnings.into_iter().filter_map(|warning| given.warning(warning)).collect();
    Ok(MatchResult { end: state.end.unwrap_or(End::Interrupted), board: state.board, tables })
}

/// Counts every pair but the repeats, and notes whether there was one.
#[derive(Default)]
struct RepeatWatch {
    has_seen_repeat: bool,
}

impl StopRule for RepeatWatch {
    fn add(&mut self, pair: &Pair<'_>) -> bool {
        self.has_seen_repeat |= pair.is_repeat;
        !pair.is_repeat
    }

    fn has_seen_enough(&self) -> bool {
        false
    }

    fn fixed_end(&self) -> Option<u64> {
        Some(u64::MAX)
    }
}

struct MatchState<'a> {
    given: &'a Match,
    tell: &'a mut dyn FnMut(Event<'_>),
    log: Option<&'a LogFile>,
    files: GameFiles<'a>,
    board: Scoreboard,
    standings: Standings,
    pairs: Option<PairStream<RepeatWatch>>,
    /// The games that have been counted.
    games: u64,
    /// The pairing of the last game, unless its results have been told since.
    untold_meeting: Option<[usize; 2]>,
    /// Whether the score has changed since it was last told.
    is_score_due: bool,
    is_repeat_told: bool,
    /// `None` while the match goes on.
    end: Option<End>,
}

impl MatchState<'_> {
    fn is_duel(&self) -> bool {
        self.given.config.engines.len() == 2
    }

    fn log(&self, level: Level, text: Arguments<'_>) {
        if let Some(log) = self.log {
            log.write(level, text);
        }
    }

    fn warn(&mut self, warnings: &[String]) {
        for warning in warnings {
            self.log(Level::Warn, format_args!("{warning}"));
            (self.tell)(Event::Warning(warning));
        }
    }

    /// Counts a stored game, and makes sure that the files have it.
    fn count(&mut self, entry: &Entry, pgn: Option<String>, is_new: bool) -> ControlFlow<()> {
        if entry.index >= self.given.games {
            // With `-games 1`, the schedule may hold one game more than the match.
            return ControlFlow::Break(());
        }
        if let Err(error) = self.files.write(entry, pgn, is_new) {
            self.log(Level::Fatal, format_args!("{error}"));
            self.end = Some(End::WriteFailed(error));
            return ControlFlow::Break(());
        }
        self.games += 1;
        self.untold_meeting = Some(entry.slot.pairing);
        let have_standings_changed = self.standings.add(entry);
        self.is_score_due |= if self.is_duel() {
            self.board.add(entry.index + 1, &entry.game)
        } else {
            have_standings_changed
        };
        let has_test_ended = self.board.verdict().is_some() || self.board.has_only_repeats();
        if self.games == self.given.games || has_test_ended {
            self.end = Some(End::Finished);
        }
        ControlFlow::Continue(())
    }

    fn tell_meeting(&mut self) {
        if let Some(pairing) = self.untold_meeting.take().filter(|_| self.given.output.is_cutechess)
        {
            let (names, results) = self.standings.meeting(pairing);
            (self.tell)(Event::Meeting(names, results));
        }
    }

    fn tell_score(&mut self) {
        if std::mem::take(&mut self.is_score_due) {
            let event = if self.is_duel() {
                Event::Score(&self.board)
            } else {
                Event::Standings(&self.standings)
            };
            (self.tell)(event);
        }
    }

    /// Tells what follows from a game that has just been counted.
    fn tell_of(&mut self, number: u64, game: &Game) {
        if let Some((path, checksum)) = self.files.checksum() {
            (self.tell)(Event::Checksum(path, checksum));
        }
        if self.games.is_multiple_of(self.given.output.score_interval) {
            self.tell_meeting();
        }
        if self.standings.trials().is_multiple_of(self.given.rating_interval) {
            self.tell_score();
        }
        let Some(fault) = game.record.fault() else { return };
        let has_broken = matches!(game.record.outcome.ending, Ending::Crash | Ending::Stall);
        if has_broken && !self.given.recovers {
            self.log(Level::Fatal, format_args!("Game {number} ends the match: {fault}"));
            self.end = Some(End::EngineBroke { number, fault: fault.to_owned() });
        } else {
            self.log(Level::Warn, format_args!("Game {number} is forfeited: {fault}"));
            (self.tell)(Event::Forfeit { number, fault });
        }
    }

    /// Passes a game on to the tables, and tells of the first repeat.
    fn tabulate(&mut self, entry: Entry) {
        let number = entry.index + 1;
        let mut has_repeat = self.board.repeats() > 0;
        if let Some(pairs) = &mut self.pairs {
            pairs.push(entry);
            has_repeat |= pairs.rule.has_seen_repeat;
        }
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
    fn started(&mut self, index: u64, names @ [white, black]: [&str; 2]) {
        if index < self.given.games {
            let number = index + 1;
            self.log(Level::Info, format_args!("Game {number} ({white} vs {black}) has started"));
            (self.tell)(Event::Started { number, names });
        }
    }

    fn finished(&mut self, index: u64, game: &Game, rendered: &Rendered) {
        if index < self.given.games {
            let number = index + 1;
            let [white, black] = Color::ALL.map(|side| game.name(side));
            let result = game.record.result();
            self.warn(&rendered.warnings);
            self.log(
                Level::Info,
                format_args!("Game {number} ({white} vs {black}) has ended {result}"),
            );
            (self.tell)(Event::Finished { number, game });
        }
    }

    fn earlier(&mut self, entry: Entry) -> ControlFlow<()> {
        self.count(&entry, None, false)?;
        self.tabulate(entry);
        self.goes_on()
    }

    fn played(&mut self, entry: Entry, rendered: Rendered) -> ControlFlow<()> {
        self.count(&entry, rendered.pgn, true)?;
        if self.given.output.is_strict && !rendered.warnings.is_empty() {
            self.end = Some(End::Warned);
        }
        self.tell_of(entry.index + 1, &entry.game);
        self.tabulate(entry);
        self.goes_on()
    }
}
