use std::ffi::OsString;
use std::io::Write;

use kriegbench_experiments::run::PlainTournament;
use kriegbench_fastchess::{End, Match, open, play};
use kriegbench_report::{Report, messages, tables};
use kriegbench_tournament::analysis::warnings_before_play;

use crate::driver::tell_of_stored_games;
use crate::exit::{Exit, Failure, tell, warn};
use crate::folder::write_reports;
use crate::{signals, stored_run};

const FLAGS: &str = "\
Flags, with fastchess's meaning:
  -engine, -each   name cmd args dir proto=uci tc st nodes depth timemargin restart option.NAME
  -quick cmd= cmd= book=
  -rounds N  -games N  -repeat  -noswap  -reverse  -wait MS  -concurrency N  -use-affinity [CPUS]
  -tournament roundrobin|gauntlet  -seeds N  -variant standard|fischerandom|kriegspiel
  -openings file= format= order= plies= start=  -srand N
  -draw movenumber= movecount= score=  -resign movecount= score= twosided=  -maxmoves N
  -tb FOLDERS  -tbpieces N  -tbignore50  -tbadjudicate BOTH|WIN_LOSS|DRAW
  -sprt elo0= elo1= alpha= beta= model=
  -output format=fastchess|cutechess  -ratinginterval N  -scoreinterval N  -report penta=
  -pgnout file= notation= append= min= nodes= seldepth= nps= hashfull= tbhits= pv= timeleft=
          latency= match_line=
  -event NAME  -site NAME  -crc32 pgn=true  -epdout file= append=
  -log file= level= append= compress= realtime= engine=  -show-latency
  -recover  -strict  -check-mate-pvs  -testEnv  -startup-ms N  -ucinewgame-ms N  -ping-ms N
  -config file= outname= discard= stats=
  -out DIR         The run's folder. Given again, the match resumes [default: a new one in results/]

Example: kriegbench match -engine cmd=./new -engine cmd=./old -each tc=10+0.1 -rounds 100 -concurrency 2";

/// Play a tournament that is given in fastchess's flags
#[derive(clap::Args)]
#[command(after_help = FLAGS)]
pub(crate) struct Args {
    /// See below
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    flags: Vec<String>,
}

/// Lets the program stand in fastchess's place: its flags need no `match` before them, and those
/// that are commands of their own here become these.
pub(crate) fn rewrite(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let word =
        |index: usize| arguments.get(index).and_then(|word| word.to_str()).unwrap_or_default();
    let at = if word(1) == "match" { 2 } else { 1 };
    let (replaced, command): (_, &[&str]) = match word(at) {
        "-version" | "--version" => (1..at + 1, &["--version"]),
        "-help" => (1..at + 1, &["match", "--help"]),
        "--compliance" => (1..at + 1, &["check-engine", "--"]),
        flag if at == 1 && flag.len() > 2 && flag.starts_with('-') && !flag.starts_with("--") => {
            (1..1, &["match"])
        }
        _ => return arguments,
    };
    arguments.splice(replaced, command.iter().map(OsString::from));
    arguments
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let mut given = Match::from_flags(&args.flags)?;
    for warning in &given.warnings {
        warn(warning);
    }
    let folder = given.folder();
    let stop = signals::stop_flag()?;
    let mut tournament = open(&mut given, &folder, &stored_run::harness(), &stop)?;
    tell_of_stored_games(&tournament);
    for warning in warnings_before_play(&tournament.run().manifest)
        .into_iter()
        .filter_map(|warning| given.warning(warning))
    {
        warn(messages::warning(&warning));
    }
    tell(format_args!("The run is in {}", folder.display()));

    let result = play(&given, &mut tournament, &stop, out, &warn)?;
    write_reports(tournament.run(), &result.tables, &PlainTournament::default())?;
    if given.config.engines.len() > 2 {
        tables::write(&Report::of_tables(&result.tables), tables::ReportFormat::Text, &mut *out)?;
    } else {
        for warning in Report::of_tables(&result.tables).warnings() {
            warn(warning);
        }
    }
    match result.end {
        End::Finished => {
            writeln!(out, "{}", result.closing)?;
            Ok(Exit::Done)
        }
        End::Interrupted => {
            tell(format_args!(
                "Interrupted. To go on, give the same flags with -out {}",
                folder.display()
            ));
            Ok(Exit::Interrupted)
        }
        End::Warned => Err(Failure::new(Exit::Failed, "there was a warning, and -strict is given")),
        End::WriteFailed(error) => Err(Failure::new(Exit::Broke, error)),
        End::EngineBroke { number, fault } => Err(Failure::new(
            Exit::Broke,
            format_args!("an engine broke in game {number}, and -recover is not given: {fault}"),
        )),
    }
}
