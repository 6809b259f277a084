use std::io;

use kriegbench_board::{
    Choice, Color, DrawRules, Ending, Game, Limits, OpenPlayer, Position, Rules,
};
use kriegbench_engine::Settings;
use kriegbench_external::{
    Dialect, Engine, Log, Pool, Program, Roster, Service, StartError, serve,
};
use kriegbench_referee::{Player, RuleSet, Setup};

use crate::{BINARY, MATE_IN_ONE, stop_flag};

struct FirstMove;

impl<P: Rules> OpenPlayer<P> for FirstMove {
    fn choose(&mut self, game: &Game<P>, _: &Limits<'_>) -> Result<Choice<P::Move>, Ending> {
        Ok(Choice::new(game.position().sorted_moves()[0]))
    }
}

struct OwnRoster;

impl Roster for OwnRoster {
    fn name(&self) -> String {
        "First move".to_owned()
    }

    fn kriegspiel(&self, setup: &Setup) -> Box<dyn Player> {
        Settings::default().kriegspiel_player(setup)
    }

    fn dialects(&self) -> Vec<Dialect> {
        vec![Dialect::Chess, Dialect::Kriegspiel]
    }

    fn open(&self, _: Dialect) -> Option<Service> {
        Some(Service::new::<Position>(|_, _| Box::new(FirstMove)))
    }
}

#[test]
fn a_roster_is_served_over_uci() {
    let mut output = Vec::new();
    serve(OwnRoster, &b"uci\nposition startpos\ngo depth 1\n"[..], &mut output).unwrap();
    let output = String::from_utf8(output).unwrap();
    assert!(output.contains("id name First move\n"), "{output}");
    assert!(output.contains("bestmove a2a3"), "{output}");
}

#[test]
fn a_pool_lends_engines_as_players() {
    let mut program = Program::default();
    program.command = BINARY.into();
    program.args = vec!["engine".to_owned(), "nodes=500".to_owned()];
    let stop = stop_flag();
    let pool = Pool::new(&stop, Some(Log::new(io::sink())));
    assert!(pool.examine(&program, "a", &[Dialect::Chess960], Engine::limits_itself).unwrap());

    let game = Game::new(MATE_IN_ONE.parse::<Position>().unwrap(), DrawRules::OPEN);
    let seat = (Color::White, 1, DrawRules::OPEN);
    let mut player = pool.open_player(&program, "a", Dialect::Chess, seat).unwrap();
    assert_eq!(player.choose(&game, &Limits::default()).unwrap().mv.to_string(), "a1a8");

    let setup =
        Setup::new(Color::White, RuleSet::STANDARD, DrawRules::KRIEGSPIEL, Position::start(), 5);
    let mut outside = pool.kriegspiel_player(&program, "a", &setup).unwrap();
    let mut inside = Settings::default().kriegspiel_player(&setup);
    assert_eq!(outside.attempt(&Limits::default()), inside.attempt(&Limits::default()));
    assert_eq!(pool.take_fault(), None);

    program.options.push(("No such option".to_owned(), "1".to_owned()));
    assert!(matches!(pool.start(&program, "b"), Err(StartError::Unsuitable(_))));
}
