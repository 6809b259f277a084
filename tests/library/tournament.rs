use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use kriegbench_board::{Color, Ending, Limits, Outcome};
use kriegbench_notation::Notation;
use kriegbench_notation::pgn::Target;
use kriegbench_referee::{Answer, Attempt, Player, RuleSet, Setup, View, Whose};
use kriegbench_stats::Verdict;
use kriegbench_tournament::experiments::replay::{self, Request};
use kriegbench_tournament::{
    Beliefs, CalibratedLevel, Calibration, Caveat, Conditions, Config, ConfigError, Converter,
    Damage, Difference, Entrant, Error, Finding, FittedCurve, Fixture, Follower, Game, Gate, Guest,
    Harness, Leader, LevelStatus, Match, Merged, Missing, Note, Obstacle, Opening, Override,
    Pairing, PgnOut, Preview, Progress, Record, RefereeConsole, Reproduction, Results, Run,
    Scoreboard, Server, Standing, Step, Tables, Tally, TextPlayer, Tournament, Turn, TurnTimes,
    Variant, VariantTables, check_engine, merge, rate,
};

use crate::{BINARY, MATE_IN_ONE, fixture, stop_flag, stored_run};

fn digests(run: &Run) -> Vec<String> {
    run.games().map(|game| game.unwrap().record.digest()).collect()
}

/// Makes the engine of this name play as it did in the release.
fn revision_1(engine: &str) -> Override {
    Override::new("test", &format!("engine.{engine}.engine_revision"), "1")
}

fn open(folder: &tempfile::TempDir, config: Config) -> Tournament {
    Tournament::open(folder.path(), config, &Harness::default(), &stop_flag()).unwrap()
}

/// Stops a run once it has been told of this many games.
struct StopAfter {
    games: u64,
    first_names: Option<String>,
    stored: Vec<u64>,
}

impl Follower for StopAfter {
    fn started(&mut self, _number: u64, names: [&str; 2]) {
        self.first_names.get_or_insert(names.join(" - "));
    }

    fn stored(&mut self, number: u64, _game: &Game) -> ControlFlow<()> {
        self.stored.push(number);
        if number < self.games { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

#[test]
fn a_tournament_is_followed_stopped_and_finished() {
    let folder = tempfile::tempdir().unwrap();
    let config =
        Config::load(&fixture("inputs/kriegspiel.toml"), &["small", "large"].map(revision_1))
            .unwrap();
    assert_eq!((config.name(), config.seed(), config.games()), ("kriegspiel", 1, 6));
    assert_eq!(config.command(), "run");
    let Preview { missing: Missing { games, .. }, .. } =
        Tournament::preview(folder.path(), config.clone(), &Harness::default(), &stop_flag())
            .unwrap();
    assert_eq!(games, 6);

    let mut tournament = open(&folder, config);
    let mut follower = StopAfter { games: 2, first_names: None, stored: Vec::new() };
    tournament.play(1, &stop_flag(), Some(&mut follower), |_: &Progress| {}).unwrap();
    assert_eq!(follower.first_names.unwrap(), "small - large");
    assert_eq!(follower.stored[..2], [1, 2]);
    tournament.play(2, &stop_flag(), None, |_| {}).unwrap();
    assert_eq!((tournament.progress().stored, tournament.progress().total), (6, 6));
    let Leader { variant, .. } = tournament.progress().leaders().next().unwrap();
    assert_eq!(variant, Variant::Kriegspiel);
    assert_eq!(digests(tournament.run()), digests(&stored_run("kriegspiel")));
}

#[test]
fn a_stored_run_gives_tables_steps_and_beliefs() {
    let run = stored_run("kriegspiel");
    let damage: &[Damage] = run.damage();
    assert!(damage.is_empty());
    assert_eq!((run.harness().version.as_str(), run.harness().engine_revision), ("0.1.0", 1));
    let Tables { games, variants, gate, calibration, .. } = run.tables().unwrap();
    assert_eq!(games, 6);
    assert!(gate.is_none() && calibration.is_none());
    let VariantTables { referee, attempts, endings, standings, pairings, .. } = &variants[0];
    assert_eq!((*referee, *attempts), (Some("wild16"), 170));
    assert_eq!(endings[..], [(Ending::MaxPlies, 6)]);
    let Standing { grid_place, results, times, .. } = &standings[1];
    let Results { wins, draws, losses } = *results;
    assert_eq!((*grid_place, wins, draws, losses), (Some((16, 50)), 0, 4, 0));
    let TurnTimes { turns, .. } = times;
    assert_eq!(*turns, 44);
    let Pairing { pentanomial, .. } = &pairings[0];
    assert_eq!(*pentanomial, Some([0, 0, 1, 0, 0]));

    let game = run.games().next().unwrap().unwrap();
    assert_eq!(run.number_of(&run.game(&game.id()).unwrap()), 1);
    let Fixture { conditions, engines, .. } = run.fixture(&game).unwrap();
    let Conditions { opening: Opening { moves, .. }, draws, .. } = &*conditions;
    assert_eq!((moves.as_str(), draws.max_plies), ("e4 d5", 24));
    assert_eq!(engines[0].name, game.name(Color::White));
    let steps: Vec<Step> = run.steps(&game, Notation::San).unwrap();
    assert_eq!(steps.last().unwrap().ply, 24);
    let [Beliefs { after, obstacle, .. }, _] =
        run.beliefs(&game, &steps, None, &stop_flag()).unwrap();
    assert_eq!(obstacle, None::<Obstacle>);
    assert!(after.last().unwrap().is_some());

    let run = stored_run("orthodox");
    let steps = run.steps(&run.sample(1).unwrap()[0], Notation::Uci).unwrap();
    assert!(steps.iter().any(|step| matches!(step.note, Some(Note { depth: Some(1), .. }))));
}

#[test]
fn a_run_is_reproduced() {
    let run = stored_run("kriegspiel");
    let Reproduction { replayed, differing, .. } =
        run.reproduce(None, 2, &stop_flag(), |_| {}).unwrap();
    assert_eq!((replayed, differing), (6, 0));
    let overrides = &[Override::parse("engine.large.salt=8").unwrap()];
    let changed = replay::open(run.folder(), Request { overrides, ..Request::default() }).unwrap();
    let reproduction = changed.reproduce(None, 2, &stop_flag(), |_| {}).unwrap();
    let Difference { game, .. } = &reproduction.examples[0];
    assert!(game.names.contains(&"large".to_owned()));
}

#[test]
fn a_gate_is_played_and_read() {
    let folder = tempfile::tempdir().unwrap();
    let config = Config::load_gate(&fixture("inputs/gate.toml"), &[]).unwrap();
    assert_eq!(Gate::of(&config).unwrap().limit, 40);
    let mut tournament = open(&folder, config);
    tournament.gate(2, &stop_flag(), |_: &Gate| {}).unwrap();
    let stored = Run::open_as_gate(&fixture("runs/gate"), &[]).unwrap();
    for gate in [tournament.run().tables().unwrap().gate, stored.gate().unwrap()] {
        let gate = gate.unwrap();
        assert_eq!((gate.verdict, gate.pairs), (Verdict::Fail, 6));
        assert_eq!(gate.pentanomial, [0, 6, 0, 0, 0]);
        assert_eq!(gate.path.last(), Some(&(6, gate.llr)));
        stored.check_faults(&gate).unwrap();
    }
}

#[test]
fn a_calibration_is_played_and_read() {
    let folder = tempfile::tempdir().unwrap();
    let config = Config::load_calibration(&fixture("inputs/calibration.toml"), &[]).unwrap();
    let mut tournament = open(&folder, config);
    tournament.calibrate(2, &stop_flag(), |_: u64, _: &Calibration| {}).unwrap();
    for run in [tournament.run(), &stored_run("calibration")] {
        let calibration = run.tables().unwrap().calibration.unwrap();
        let CalibratedLevel { entrant, value, status, curve, .. } = &calibration.levels[1];
        assert_eq!((entrant.name.as_str(), *value, *status), ("hard", 0.1, LevelStatus::Confirmed));
        let FittedCurve { setting, .. } = &calibration.curves[*curve];
        assert_eq!(setting, "blunder_rate");
    }
}

#[test]
fn one_game_is_played_and_stored() {
    let overrides = [("seed", "11"), ("rules.referee", "rand"), ("rules.max_plies", "24")]
        .map(|(key, value)| Override::new("test", key, value));
    let config =
        Config::of_one_game(None, ["cadet,engine_revision=1", "random"], &overrides).unwrap();
    assert_eq!(config.one_game().seed, 11);
    let game = config.play_one_game(&stop_flag(), None::<io::Sink>).unwrap();
    let Record { outcome, tallies: [Tally { moves, illegal, .. }, _], .. } = &game.record;
    assert_eq!((*outcome, *moves, *illegal), (Outcome::draw(Ending::MaxPlies), 12, 2));

    let folder = tempfile::tempdir().unwrap();
    Tournament::store_one_game(folder.path(), &config, &Harness::default(), &game).unwrap();
    assert_eq!(digests(&Run::open(folder.path()).unwrap()), ["8e14f7592b5036fb"]);
}

/// Mates if it can, and in Kriegspiel tries the first move that makes sense.
struct Visitor;

impl TextPlayer for Visitor {
    fn choose(&mut self, turn: &dyn Turn) -> Result<String, Ending> {
        assert_eq!((turn.fen().as_str(), turn.last_move()), (MATE_IN_ONE, None));
        assert!(turn.check("Qh5").is_err());
        turn.moves().into_iter().find(|mv| mv.ends_with('#')).ok_or(Ending::Resignation)
    }
}

struct Plodder(View);

impl Player for Plodder {
    fn attempt(&mut self, _: &Limits<'_>) -> Result<Attempt, Ending> {
        self.0.moves().get(0).map(Attempt::Move).ok_or(Ending::Resignation)
    }

    fn hear(&mut self, whose: Whose, answer: &Answer) {
        self.0.hear(whose, answer);
    }
}

impl Guest for Visitor {
    fn kriegspiel(&self, setup: &Setup) -> Option<Box<dyn Player + '_>> {
        Some(Box::new(Plodder(View::new(setup))))
    }

    fn open(&self, _side: Color, _seed: u64) -> Option<Box<dyn TextPlayer + '_>> {
        Some(Box::new(Visitor))
    }
}

#[test]
fn a_guest_plays_both_kinds_of_game() {
    let text = format!(
        "seed = 1\npairs = 1\nvariants = ['orthodox', 'kriegspiel']\n\
         rules = {{ start_fen = '{MATE_IN_ONE}', max_plies = 1 }}\n\
         engine = [{{ name = 'mine', kind = 'guest' }}, {{ kind = 'random' }}]"
    );
    let config = Config::parse("guest.toml", &text, &[]).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut tournament = open(&folder, config.with_guest("mine", Arc::new(Visitor)).unwrap());
    tournament.play(1, &stop_flag(), None, |_| {}).unwrap();
    let games: Vec<Game> = tournament.run().games().map(Result::unwrap).collect();
    assert_eq!(games[0].record.outcome, Outcome::win(Color::White, Ending::Checkmate));
    assert_eq!((games[2].name(Color::White), games[2].record.plies()), ("mine", 1));
    let reproduction =
        Run::open(folder.path()).unwrap().reproduce(None, 1, &stop_flag(), |_| {}).unwrap();
    assert!(reproduction.obstacles.contains(&Obstacle::Guest("mine".to_owned())));
}

#[test]
fn shards_are_merged() {
    let folder = tempfile::tempdir().unwrap();
    let config = Config::load(&fixture("inputs/shard.toml"), &[revision_1("recruit")]).unwrap();
    let mut second = open(&folder, config.with_part(Some("2/2"), None).unwrap());
    second.play(1, &stop_flag(), None, |_| {}).unwrap();
    drop(second);
    let shards = [fixture("runs/shard"), folder.path().to_owned()];
    let whole = tempfile::tempdir().unwrap();
    let Merged { run, added, duplicates, .. } = merge(&shards, whole.path(), &stop_flag()).unwrap();
    assert_eq!((added, duplicates, run.missing().unwrap().games), (12, 0, 0));
}

#[test]
fn a_match_is_read_from_flags_and_scored() {
    let flags = "-engine cmd=a -engine cmd=b -each depth=1 -rounds 2 -repeat -pgnout file=out.pgn";
    let given =
        Match::from_flags(&flags.split(' ').map(str::to_owned).collect::<Vec<_>>()).unwrap();
    assert_eq!((given.games, given.concurrency), (4, 1));
    assert!(matches!(given.pgn, Some(PgnOut { notation: Notation::San, appends: true, .. })));
    let mut board = Scoreboard::new(&given);
    for (number, game) in (1..).zip(stored_run("match").games()) {
        board.add(number, &game.unwrap());
    }
    assert_eq!(board.counts(), [0, 0, 2, 0, 0]);
    assert_eq!((board.double_draws, board.verdict()), (2, None));
}

#[test]
fn bad_input_and_doubtful_configs_are_told_apart() {
    let error: ConfigError = Entrant::from_spec("--white", "particels=4").unwrap_err();
    assert!(error.to_string().contains("particles"), "{error}");
    assert!(Error::from(error).is_bad_input());
    assert!(matches!(Run::open(&fixture("inputs")), Err(Error::Refused { .. })));

    let twins = Config::parse("twins.toml", "engine = [{ nodes = [10, 20] }]", &[]).unwrap();
    let caveats = open(&tempfile::tempdir().unwrap(), twins).caveats();
    assert!(matches!(caveats[..], [Caveat::Twins(Variant::Kriegspiel, _)]));
}

#[test]
fn the_tools_need_no_run() {
    assert_eq!(Variant::named("orthodox").unwrap().perft(None, 2), Ok(400));
    assert_eq!(RefereeConsole::new(RuleSet::STANDARD, 100).reply("e2e4").unwrap(), "moved");

    let book = fixture("inputs/book.pgn");
    let mut converter = Converter::open(&book, None, Target::Moves(Notation::Uci), None).unwrap();
    assert_eq!(converter.next().unwrap().unwrap(), "e2e4 e7e5 g1f3 b8c6\n");

    let (tables, unfinished) =
        rate(&[fixture("inputs/rated.pgn")], &[("a".into(), 2000.0)]).unwrap();
    assert_eq!((tables.games, unfinished), (6, 0));
    let anchor = tables.variants[0].standings.iter().find(|row| row.engine == "a").unwrap();
    assert_eq!(anchor.elo.value, Some(2000.0));

    let mut output = Vec::new();
    Server::new("cadet").unwrap().serve(&b"isready\n"[..], &mut output).unwrap();
    assert_eq!(output, b"readyok\n");

    let command = [BINARY, "engine", "random"].map(str::to_owned);
    let mut findings: Vec<Finding> = Vec::new();
    let timeout = Duration::from_secs(60);
    check_engine(&command, None, timeout, &stop_flag(), |finding| findings.push(finding)).unwrap();
    assert!(findings.len() > 3 && findings.iter().all(|finding| finding.failure.is_none()));
}
