//! Players that a Rust program seats through the library.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use kriegbench_board::{Color, Ending, Limits, Outcome};
use kriegbench_referee::{Answer, Attempt, Player, Setup, View, Whose};
use kriegbench_tournament::{Config, CustomPlayer, Harness, TextPlayer, TextPosition, Tournament};

use crate::support::Sandbox;

const MATE_IN_ONE: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";

/// Mates if it can, and in Kriegspiel tries the first move that makes sense.
struct Visitor;

impl TextPlayer for Visitor {
    fn choose(&mut self, turn: &dyn TextPosition) -> Result<String, Ending> {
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

impl CustomPlayer for Visitor {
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
    let sandbox = Sandbox::new("");
    let folder = &sandbox.path("run");
    let config = config.with_guest("mine", Arc::new(Visitor)).unwrap();
    let stop = AtomicBool::new(false);
    let mut tournament = Tournament::open(folder, config, &Harness::default(), &stop).unwrap();
    tournament.play(1, &stop, None, |_| {}).unwrap();
    let games: Vec<_> = tournament.run().games().map(Result::unwrap).collect();
    assert_eq!(games[0].record.outcome, Outcome::win(Color::White, Ending::Checkmate));
    assert_eq!((games[2].name(Color::White), games[2].record.plies()), ("mine", 1));
    drop(tournament);
    let said = sandbox.expect(3, "reproduce run").stdout;
    assert!(said.contains("\"mine\" was played by a person or by another program"), "{said}");
}
