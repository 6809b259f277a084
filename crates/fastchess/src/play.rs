//! Playing a match: its running score, its PGN file, and when it ends.

use std::fmt::Arguments;
use std::io::Write;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;

use kriegbench_board::{Color, Ending};
use kriegbench_experiments::Experiment;
use kriegbench_experiments::run::PlainTournament;
use kriegbench_external::Search;
use kriegbench_game::{Error, Game};
use kriegbench_tournament::runner::{PlayOptions, Rendered, Sink};
use kriegbench_tournament::store::Entry;
use kriegbench_tournament::{Tables, Tournament};

use crate::files::GameFiles;
use crate::lines::{self, score, warnings};
use crate::log::{Level, LogFile, LogOut};
use crate::pgn::file::PgnFile;
use crate::scoreboard::Scoreboard;
use crate::{Match, pgn};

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
    pub tables: Tables,
    /// The lines that come last, if it has finished.
    pub closing: String,
}

/// Plays the match `given`, whose run is `tournament`. Its lines go to `out`, and what fastchess would not
/// say goes to `warn`.
pub fn play(
    given: &Match,
    tournament: &mut Tournament,
    stop: &AtomicBool,
    out: &mut dyn Write,
    warn: &dyn Fn(String),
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
            .and_then(|wanted| pgn::text::of_game(given, wanted, index, game, searches).ok());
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
    let mut state = MatchState {
        given,
        out,
        warn,
        log: log.as_ref(),
        files: GameFiles::open(given, tournament.run())?,
        board: Scoreboard::new(given),
        games: 0,
        untold_pairing: None,
        is_score_due: false,
        end: None,
    };
    let option_warnings: Vec<_> =
        given.identities.iter().flat_map(|identity| identity.warnings.clone()).collect();
    state.print_warnings(&option_warnings);
    if given.output.is_strict && !option_warnings.is_empty() {
        state.end = Some(End::Warned);
    } else {
        tournament.play_into(&options, &mut state)?;
    }
    state.tell_pairing();
    state.tell_score();

    let (mut tables, _) = PlainTournament::read(tournament.run())?;
    tables.warnings =
        tables.warnings.into_iter().filter_map(|warning| given.warning(warning)).collect();
    Ok(MatchResult {
        end: state.end.unwrap_or(End::Interrupted),
        tables,
        closing: score::closing(given, &state.board),
    })
}

struct MatchState<'a> {
    given: &'a Match,
    out: &'a mut dyn Write,
    warn: &'a dyn Fn(String),
    log: Option<&'a LogFile>,
    files: GameFiles<'a>,
    board: Scoreboard,
    /// The games that have been counted.
    games: u64,
    /// The pairing of the last game, unless its results have been told since.
    untold_pairing: Option<[usize; 2]>,
    /// Whether the score has changed since it was last told.
    is_score_due: bool,
    /// `None` while the match goes on.
    end: Option<End>,
}

impl MatchState<'_> {
    fn log(&self, level: Level, text: Arguments<'_>) {
        if let Some(log) = self.log {
            log.write(level, text);
        }
    }

    fn print(&mut self, line: &str) {
        // `out` keeps a failure to write for the end, since the run and the PGN are still wanted.
        let _ = writeln!(self.out, "{line}").and_then(|()| self.out.flush());
    }

    fn print_warnings(&mut self, warnings: &[String]) {
        for warning in warnings {
            self.log(Level::Warn, format_args!("{warning}"));
            self.print(warning);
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
        self.untold_pairing = Some(entry.slot.pairing);
        let repeats = self.board.repeats;
        self.is_score_due |= self.board.add(entry);
        if repeats == 0 && self.board.repeats > 0 {
            (self.warn)(score::first_repeat(self.given, entry.index + 1));
        }
        if self.games == self.given.games || self.board.has_test_ended() {
            self.end = Some(End::Finished);
        }
        ControlFlow::Continue(())
    }

    fn tell_pairing(&mut self) {
        if let Some(pairing) = self.untold_pairing.take().filter(|_| self.given.output.is_cutechess)
        {
            self.print(&score::of_pairing(self.given, &self.board, pairing));
        }
    }

    fn tell_score(&mut self) {
        if std::mem::take(&mut self.is_score_due) {
            self.print(&score::so_far(self.given, &self.board));
        }
    }

    /// Tells what follows from a game that has just been counted.
    fn after_game(&mut self, number: u64, game: &Game) {
        if let Some((path, checksum)) = self.files.pgn.as_ref().and_then(PgnFile::checksum) {
            self.print(&format!("File {} has CRC32: {checksum:#x}", path.display()));
        }
        if self.games.is_multiple_of(self.given.output.score_interval) {
            self.tell_pairing();
        }
        if self.board.trials.is_multiple_of(self.given.rating_interval) {
            self.tell_score();
        }
        let Some(fault) = &game.record.fault else { return };
        let has_broken = matches!(game.record.outcome.ending, Ending::Crash | Ending::Stall);
        if has_broken && !self.given.recovers {
            self.log(Level::Fatal, format_args!("Game {number} ends the match: {fault}"));
            self.end = Some(End::EngineBroke { number, fault: fault.to_owned() });
        } else {
            self.log(Level::Warn, format_args!("Game {number} is forfeited: {fault}"));
            (self.warn)(format!("game {number}: {}", fault.lines().next().unwrap_or_default()));
        }
    }

    fn flow(&self) -> ControlFlow<()> {
        if self.end.is_none() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

impl Sink for MatchState<'_> {
    fn started(&mut self, index: u64, names @ [white, black]: [&str; 2]) {
        if index < self.given.games {
            let number = index + 1;
            self.log(Level::Info, format_args!("Game {number} ({white} vs {black}) has started"));
            self.print(&lines::game::started(number, self.given.games, names));
        }
    }

    fn finished(&mut self, index: u64, game: &Game, rendered: &Rendered) {
        if index < self.given.games {
            let number = index + 1;
            let [white, black] = Color::ALL.map(|side| game.name(side));
            let result = game.record.result();
            self.print_warnings(&rendered.warnings);
            self.log(
                Level::Info,
                format_args!("Game {number} ({white} vs {black}) has ended {result}"),
            );
            self.print(&lines::game::finished(number, game));
        }
    }

    fn earlier(&mut self, entry: Entry) -> ControlFlow<()> {
        self.count(&entry, None, false)?;
        self.flow()
    }

    fn played(&mut self, entry: Entry, rendered: Rendered) -> ControlFlow<()> {
        self.count(&entry, rendered.pgn, true)?;
        if self.given.output.is_strict && !rendered.warnings.is_empty() {
            self.end = Some(End::Warned);
        }
        self.after_game(entry.index + 1, &entry.game);
        self.flow()
    }
}
