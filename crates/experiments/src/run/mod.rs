//! A plain tournament: all of the schedule is played, and the tables are the result.

use kriegbench_game::Error;
use kriegbench_report::{NextStep, Section, messages};
use kriegbench_stats::Verdict;
use kriegbench_tournament::analysis::{AllPairs, PairStream};
use kriegbench_tournament::config::{Node, Part, TOURNAMENT};
use kriegbench_tournament::{Config, ConfigError, Run, Tables, Tournament};

use crate::experiment::{Control, Experiment, Status, Update};
use crate::gate;
use crate::table::TableSpec;

#[derive(Default)]
pub struct PlainTournament {
    is_finished: bool,
}

impl Experiment for PlainTournament {
    const NAME: &'static str = TOURNAMENT;
    const COMMAND: &'static str = "run";
    const TABLE: Option<TableSpec> = None;

    fn configure(root: &Node, config: &mut Config) -> Result<(), ConfigError> {
        config.plan_tournament(root)
    }

    fn play(tournament: &mut Tournament, control: Control<'_>) -> Result<(Tables, Self), Error> {
        let mut pairs = PairStream::new(tournament.run(), AllPairs::default());
        tournament.play_pairs(&control.options, &mut pairs, |progress, _| {
            let score = &messages::running_score(progress);
            (control.watch)(Update::Games { done: progress.stored, total: progress.total, score });
        })?;
        let is_finished = tournament.progress().stored == tournament.progress().total;
        Ok((pairs.finish(tournament.run()).0, Self { is_finished }))
    }

    fn read(run: &Run) -> Result<(Tables, Self), Error> {
        let mut tables = run.tables()?;
        gate::correct_for_stopping(run.config(), &mut tables)?;
        let is_finished = run.journal.results.games() == run.journal.schedule.games();
        Ok((tables, Self { is_finished }))
    }

    fn status(&self, _fallback: Option<Verdict>) -> Status {
        if self.is_finished { Status::Finished(Verdict::Pass) } else { Status::Unfinished }
    }
}

impl Section for PlainTournament {
    fn next_steps(&self, run: &Run) -> Vec<NextStep> {
        let folder = &run.folder;
        if run.config().part != Part::WHOLE {
            return vec![NextStep::command(
                "join the shards",
                "merge",
                folder,
                "SHARD... --out DIR",
            )];
        }
        vec![
            NextStep::command("see all tables", "report", folder, ""),
            NextStep::command("list the surprises", "games", folder, "--sort upset --limit 5"),
        ]
    }

    fn shows_standings(&self) -> bool {
        true
    }

    fn stops_early(&self) -> bool {
        false
    }
}
