use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use kriegbench_board::Ending;
use kriegbench_report::{fastchess, notes, pgn, tables};
use kriegbench_tournament::{Follower, Game, Match, Scoreboard, Tournament};

use crate::exit::{Exit, Failure, tell, warn};
use crate::options;

const FLAGS: &str = "\
Flags, with fastchess's meaning:
  -engine, -each   name cmd args dir proto=uci tc st nodes depth timemargin restart option.NAME
  -rounds N  -games 1|2  -repeat  -concurrency N  -srand N  -recover
  -tournament roundrobin|gauntlet  -variant standard|fischerandom|kriegspiel
  -openings file= format= order= plies= start=
  -draw movenumber= movecount= score=  -resign movecount= score= twosided=  -maxmoves N
  -sprt elo0= elo1= alpha= beta= model=  -ratinginterval N  -report penta=
  -pgnout file= notation= append= min=  -event NAME  -site NAME
  -out DIR         The run's folder. Given again, the match resumes [default: a new one in results/]

Example: kriegbench match -engine cmd=./new -engine cmd=./old -each tc=10+0.1 -rounds 100 -concurrency 2";

/// Play a tournament that is given in fastchess's and cutechess-cli's flags
#[derive(clap::Args)]
#[command(after_help = FLAGS)]
pub(crate) struct Args {
    /// See below
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    flags: Vec<String>,
}

pub(crate) fn execute(args: &Args, out: &mut (impl Write + Send)) -> Result<Exit, Failure> {
    let mut given = Match::from_flags(&args.flags)?;
    let folder = given.folder.clone().unwrap_or_else(|| {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        PathBuf::from(format!("results/match-{now}-{}", std::process::id()))
    });
    let stop = options::stop_on_signals()?;
    let mut tournament =
        Tournament::open(&folder, given.config.clone(), &options::harness(), &stop)?;
    given.config = tournament.run().config().clone();
    options::warn_of_damage(tournament.run().damage());
    tournament.caveats().iter().map(notes::caveat).for_each(warn);
    tell(format_args!("The run is in {}", folder.display()));

    let mut commentary = Commentary::new(&given, out)?;
    let mut goes_on = true;
    for game in tournament.run().games() {
        let game = game?;
        goes_on &= commentary
            .count(tournament.run().number_of(&game), &game)
            .map_err(|error| commentary.broke(&error))?;
    }
    if goes_on {
        tournament.play(given.concurrency, &stop, Some(&mut commentary), |_| {})?;
    }
    let results = options::write_derived(tournament.run())?;
    let Commentary { board, out, failure, counted, is_score_shown, .. } = commentary;
    if given.config.engines().len() > 2 {
        tables::write(&results, None, tables::Format::Text, &mut *out)?;
    } else if !is_score_shown && board.results.games() > 0 {
        writeln!(out, "{}", fastchess::score(&given, &board))?;
    }
    failure.map_or(Ok(()), Err)?;
    fastchess::verdict(&board).iter().try_for_each(|line| writeln!(out, "{line}"))?;
    if counted < given.games && board.verdict().is_none() {
        tell(format_args!("Interrupted. To resume, add -out {}", folder.display()));
        return Ok(Exit::Interrupted);
    }
    writeln!(out, "Finished match")?;
    Ok(Exit::Done)
}

/// Prints a match as it goes, and writes its PGN file.
struct Commentary<'a, W> {
    given: &'a Match,
    out: &'a mut W,
    board: Scoreboard,
    counted: u64,
    is_score_shown: bool,
    /// The PGN file, and the games of a resumed match that it holds already.
    pgn: Option<(File, HashSet<String>)>,
    failure: Option<Failure>,
}

impl<'a, W: Write> Commentary<'a, W> {
    fn new(given: &'a Match, out: &'a mut W) -> Result<Self, Failure> {
        let pgn = given.pgn.as_ref().map(|wanted| {
            let open = || {
                let file = File::options()
                    .create(true)
                    .write(true)
                    .append(wanted.appends)
                    .truncate(!wanted.appends)
                    .open(&wanted.path)?;
                let lines = (given.folder.is_some() && wanted.path.is_file())
                    .then(|| File::open(&wanted.path))
                    .transpose()?
                    .into_iter()
                    .flat_map(|file| BufReader::new(file).split(b'\n'));
                let known = lines
                    .map_while(Result::ok)
                    .filter(|line| line.starts_with(b"[GameId "))
                    .map(|line| String::from_utf8_lossy(&line).trim_end().to_owned());
                Ok((file, known.collect()))
            };
            open().map_err(|error: io::Error| {
                Failure::new(
                    Exit::BadInput,
                    format_args!("cannot write {}: {error}", wanted.path.display()),
                )
            })
        });
        Ok(Self {
            given,
            out,
            board: Scoreboard::new(given),
            counted: 0,
            is_score_shown: false,
            pgn: pgn.transpose()?,
            failure: None,
        })
    }

    /// Counts a stored game and makes sure that the PGN file has it. Tells whether to go on.
    fn count(&mut self, number: u64, game: &Game) -> io::Result<bool> {
        if number > self.given.games || self.board.verdict().is_some() {
            return Ok(false);
        }
        if let Some((file, _)) =
            self.pgn.as_mut().filter(|(_, known)| !known.contains(&pgn::identity(game)))
        {
            let mut style = pgn::Style::default();
            (style.event, style.site) = (self.given.event.clone(), self.given.site.clone());
            style.is_annotated = self.given.pgn.as_ref().is_some_and(|wanted| !wanted.is_minimal);
            let conditions = &self.given.config.conditions()[0];
            let steps = game
                .record
                .steps(
                    conditions,
                    self.given.pgn.as_ref().map(|wanted| wanted.notation).unwrap_or_default(),
                )
                .map_err(io::Error::other)?;
            // In one write, so that a kill leaves no half game.
            file.write_all(pgn::game(game, &steps, conditions, &style).as_bytes())?;
        }
        self.counted += 1;
        self.is_score_shown &=
            !(self.given.config.engines().len() == 2 && self.board.add(number, game));
        Ok(self.counted < self.given.games && self.board.verdict().is_none())
    }

    fn broke(&self, error: &io::Error) -> Failure {
        Failure::new(Exit::Broke, format_args!("cannot write the PGN file: {error}"))
    }

    fn say(&mut self, text: &str) {
        if let Err(error) = writeln!(self.out, "{text}").and_then(|()| self.out.flush()) {
            self.failure.get_or_insert(error.into());
        }
    }
}

impl<W: Write + Send> Follower for Commentary<'_, W> {
    fn started(&mut self, number: u64, names: [&str; 2]) {
        if number <= self.given.games {
            self.say(&fastchess::started(number, self.given.games, names));
        }
    }

    fn stored(&mut self, number: u64, game: &Game) -> ControlFlow<()> {
        let before = self.counted;
        let goes_on = self.count(number, game).unwrap_or_else(|error| {
            self.failure = Some(self.broke(&error));
            false
        });
        if self.counted > before {
            self.say(&fastchess::finished(number, game));
        }
        let trials: u64 = self.board.counts().iter().sum();
        if !self.is_score_shown && trials > 0 && trials.is_multiple_of(self.given.rating_interval) {
            self.say(&fastchess::score(self.given, &self.board));
            self.is_score_shown = true;
        }
        if let Some(fault) = game.record.fault() {
            if matches!(game.record.outcome.ending, Ending::Crash | Ending::Stall)
                && !self.given.recovers
            {
                let message =
                    format!("an engine broke in game {number}, and -recover is not given: {fault}");
                self.failure.get_or_insert(Failure::new(Exit::Broke, message));
            } else {
                warn(format_args!("game {number}: {}", fault.lines().next().unwrap_or_default()));
            }
        }
        if goes_on && self.failure.is_none() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }
}
