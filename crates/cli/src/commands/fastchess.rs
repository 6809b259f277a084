use std::io::{self, Write};

use kriegbench_report::{fastchess, messages, tables};
use kriegbench_tournament::experiments::fastchess::{End, Event, folder_of, play};
use kriegbench_tournament::{Match, Tournament};

use crate::exit::{Exit, Failure, tell, warn};
use crate::{options, playing, signals};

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

pub(crate) fn execute(args: &Args, out: &mut impl Write) -> Result<Exit, Failure> {
    let mut given = Match::from_flags(&args.flags)?;
    for warning in &given.warnings {
        warn(warning);
    }
    let folder = folder_of(&given);
    let stop = signals::stop_flag()?;
    let mut tournament = Tournament::open(&folder, given.config, &options::harness(), &stop)?;
    given.config = tournament.run().config().clone();
    playing::warn_before_play(&tournament);
    tell(format_args!("The run is in {}", folder.display()));

    let render = |game: &_| fastchess::pgn(&given, game);
    let result = play(&given, &mut tournament, &stop, &render, &mut |event| {
        // `out` keeps a failure to write for the end, since the run and the PGN are still wanted.
        let _ = print(&given, &event, out);
    })?;
    tables::write_derived_files(&result.tables, tournament.run())?;
    if given.config.engines().len() > 2 {
        tables::write(&result.tables, None, tables::Format::Text, &mut *out)?;
    } else {
        for caveat in messages::warnings(&result.tables) {
            warn(caveat);
        }
    }
    match result.end {
        End::Finished => {
            if let Some(repeats) = fastchess::repeats_in_test(&result.board) {
                writeln!(out, "{repeats}")?;
            }
            if let Some(verdict) = fastchess::verdict(&result.board) {
                writeln!(out, "{verdict}")?;
            }
            writeln!(out, "Finished match")?;
            Ok(Exit::Done)
        }
        End::Interrupted => {
            tell(format_args!("Interrupted. To resume, add -out {}", folder.display()));
            Ok(Exit::Interrupted)
        }
        End::PgnFailed(error) => Err(Failure::new(Exit::Broke, error)),
        End::EngineBroke { number, fault } => Err(Failure::new(
            Exit::Broke,
            format_args!("an engine broke in game {number}, and -recover is not given: {fault}"),
        )),
    }
}

fn print(given: &Match, event: &Event<'_>, out: &mut impl Write) -> io::Result<()> {
    let line = match *event {
        Event::Started { number, names } => fastchess::started(number, given.games, names),
        Event::Finished { number, game } => fastchess::finished(number, game),
        Event::Score(board) => fastchess::score(given, board),
        Event::FirstRepeat { number } => {
            warn(fastchess::first_repeat(given, number));
            return Ok(());
        }
        Event::Forfeit { number, fault } => {
            warn(format_args!("game {number}: {}", fault.lines().next().unwrap_or_default()));
            return Ok(());
        }
    };
    writeln!(out, "{line}")?;
    out.flush()
}
