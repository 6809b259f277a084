//! Any player as an engine on a pair of streams.

mod kriegspiel;
mod perfect_info;
mod search;

use std::io::{self, BufRead, Read, Write};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use kriegbench_board::DrawRules;
use kriegbench_referee::{Player, Setup};

use self::kriegspiel::KriegspielGame;
pub use self::perfect_info::ServedGame;
use self::search::{Control, Reply, ServedSearch};
use crate::Dialect;
use crate::protocol::{self, Go};

const MAX_LINE_BYTES: u64 = 1 << 20;

/// UCI's commands and Kriegspiel's. As UCI demands, any other words before one are skipped.
const COMMANDS: [&str; 15] = [
    "uci",
    "debug",
    "isready",
    "setoption",
    "register",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
    "kriegspiel",
    "attempt",
    "heard",
    "gameover",
];

const OPTIONS: &str = "\
option name UCI_Chess960 type check default false
option name Takeover type check default true
option name Seed type string default 0
option name Rules type string default reversible 100 repetition on maxplies 1000";

/// An engine that is served. It makes a new player for each game.
pub trait ServedEngine: Sized + Sync {
    /// The engine's `id name`.
    fn name(&self) -> String;

    fn kriegspiel(&self, setup: &Setup) -> Box<dyn Player>;

    /// All that it plays.
    fn dialects(&self) -> Vec<Dialect>;

    /// One game of a perfect-information variant, if it plays that.
    fn perfect_info(&self, dialect: Dialect) -> Option<ServedGame>;

    /// An `option` line for each of its own options.
    fn options(&self) -> Vec<String>;

    /// The engine with that option set, if it has one of this name. The error is a reason.
    fn with_option(&self, name: &str, value: &str) -> Result<Option<Self>, String>;
}

/// A line of input, on its way to the thread that searches.
struct Request {
    line: String,
    /// Steers the search, if the line is a `go`.
    control: Arc<Control>,
}

/// Speaks the protocol until `quit` or the end of `input`.
///
/// # Errors
/// If a stream fails, or a line is past the limit of 1 MiB.
pub fn serve(
    engine: impl ServedEngine,
    input: impl BufRead,
    output: impl Write + Send,
) -> io::Result<()> {
    let output = Mutex::new(output);
    let searches = AtomicU32::new(0);
    let say = |text: &str| {
        let mut output = output.lock().unwrap_or_else(PoisonError::into_inner);
        output.write_all(format!("{text}\n").as_bytes()).and_then(|()| output.flush())
    };
    let (sender, receiver) = mpsc::sync_channel(1024);
    thread::scope(|scope| {
        let searcher = thread::Builder::new()
            .spawn_scoped(scope, || answer_requests(&engine, receiver, &searches, &say))?;
        let listened = listen(input, sender, &searches, &say);
        searcher.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(listened)
    })
}

/// Reads on while a search runs, so that `stop` and `isready` are heeded at once.
fn listen(
    mut input: impl BufRead,
    requests: SyncSender<Request>,
    searches: &AtomicU32,
    say: &impl Fn(&str) -> io::Result<()>,
) -> io::Result<()> {
    let mut bytes = Vec::new();
    let mut control = Arc::new(Control::default());
    let mut is_infinite = false;
    let mut is_pondering = false;
    let ended = loop {
        bytes.clear();
        match input.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut bytes) {
            Ok(0) => break Ok(is_infinite || is_pondering),
            Ok(length) if length as u64 > MAX_LINE_BYTES => {
                break Err(io::Error::other("a line is past the limit of 1 MiB"));
            }
            Ok(_) => {}
            Err(error) => break Err(error),
        }
        let line = String::from_utf8_lossy(&bytes)
            .trim_start_matches('\u{feff}')
            .split_whitespace()
            .skip_while(|word| !COMMANDS.contains(word))
            .collect::<Vec<_>>()
            .join(" ");
        match line.split(' ').next() {
            Some("quit") => break Ok(true),
            Some("stop") => control.stop(),
            Some("ponderhit") => {
                is_pondering = false;
                control.end_pondering();
            }
            Some("isready") if searches.load(Ordering::SeqCst) > 0 => _ = say("readyok"),
            command => {
                if command == Some("go") {
                    // An infinite search that nobody stopped would hold this one up for ever.
                    if is_infinite || is_pondering {
                        control.stop();
                    }
                    control = Arc::default();
                    let go = Go::read(&line);
                    is_infinite = go.is_infinite;
                    is_pondering = go.is_ponder;
                    searches.fetch_add(1, Ordering::SeqCst);
                }
                if requests.send(Request { line, control: control.clone() }).is_err() {
                    break Ok(true);
                }
            }
        }
    };
    // At the mere end of the input, a search with limits is left to finish.
    if !matches!(ended, Ok(false)) {
        control.stop();
    }
    ended.map(drop)
}

fn answer_requests(
    first_engine: &impl ServedEngine,
    requests: Receiver<Request>,
    searches: &AtomicU32,
    say: &impl Fn(&str) -> io::Result<()>,
) -> io::Result<()> {
    let mut state = State::default();
    let mut changed_engine = None;
    for Request { line, control } in requests {
        let engine = changed_engine.as_ref().unwrap_or(first_engine);
        let (command, rest) = line.split_once(' ').unwrap_or((&line, ""));
        let reply = if command == "go" {
            // A stream that has failed fails again at `bestmove`.
            let say = |line: &str| _ = say(line);
            let reply = state
                .go(engine, &ServedSearch { go: Go::read(rest), control: &control, say: &say });
            searches.fetch_sub(1, Ordering::SeqCst);
            Some(reply)
        } else if command == "setoption" {
            let (name, value) =
                rest.trim_start_matches("name ").split_once(" value ").unwrap_or((rest, ""));
            match engine.with_option(name, value) {
                Ok(Some(changed)) => {
                    changed_engine = Some(changed);
                    state.served = None;
                    None
                }
                Ok(None) => state.set_option(engine, name, value).err().map(info_line),
                Err(reason) => Some(format!("{} {name}: {reason}", protocol::REFUSED_OPTION)),
            }
        } else {
            state.execute(engine, command, rest).unwrap_or_else(|reason| Some(info_line(reason)))
        };
        if let Some(reply) = reply {
            say(&reply)?;
        }
    }
    Ok(())
}

fn info_line(reason: String) -> String {
    format!("info string {reason}")
}

/// The reply to `uci`.
fn identity(engine: &impl ServedEngine) -> String {
    let mut variants: Vec<String> =
        engine.dialects().iter().map(|dialect| format!("var {}", dialect.variant())).collect();
    variants.dedup();
    let name = engine.name();
    let variants = variants.join(" ");
    let options = [vec![OPTIONS.to_owned()], engine.options()].concat().join("\n");
    format!(
        "id name {name}\n\
         id author the kriegbench developers\n\
         option name UCI_Variant type combo default chess {variants}\n\
         {options}\n\
         uciok"
    )
}

#[derive(Default)]
struct State {
    seed: u64,
    draws: Option<DrawRules>,
    is_chess960: bool,
    /// The value of `UCI_Variant`, if it names a perfect-information variant other than chess.
    named: Option<Dialect>,
    /// Made anew after `ucinewgame` or a change of variant.
    served: Option<ServedGame>,
    /// Set from a `kriegspiel` line until the next `position` or `ucinewgame`.
    kriegspiel: Option<KriegspielGame>,
}

impl State {
    fn execute(
        &mut self,
        engine: &impl ServedEngine,
        command: &str,
        rest: &str,
    ) -> Result<Option<String>, String> {
        match command {
            "uci" => return Ok(Some(identity(engine))),
            "isready" => return Ok(Some("readyok".to_owned())),
            "ucinewgame" => {
                self.served = None;
                self.kriegspiel = None;
            }
            "position" => {
                self.kriegspiel = None;
                let draws = self.draws.unwrap_or(DrawRules::OPEN);
                let served = self.served(engine).ok_or("this engine does not play that variant")?;
                served.game.set(rest, draws)?;
            }
            "kriegspiel" => {
                self.kriegspiel = None;
                let setup = protocol::read_setup(rest)?;
                self.kriegspiel = Some(KriegspielGame::new(engine.kriegspiel(&setup), &setup));
            }
            "attempt" => {
                let game =
                    self.kriegspiel.as_mut().ok_or("`attempt` needs a `kriegspiel` line first")?;
                game.accept_attempt(rest)?;
            }
            "heard" => {
                let game =
                    self.kriegspiel.as_mut().ok_or("`heard` needs a `kriegspiel` line first")?;
                game.hear(rest)?;
            }
            _ => {}
        }
        Ok(None)
    }

    fn served(&mut self, engine: &impl ServedEngine) -> Option<&mut ServedGame> {
        let dialect =
            self.named.unwrap_or(if self.is_chess960 { Dialect::Chess960 } else { Dialect::Chess });
        if self.served.is_none() {
            self.served = engine.perfect_info(dialect);
        }
        self.served.as_mut()
    }

    fn set_option(
        &mut self,
        engine: &impl ServedEngine,
        name: &str,
        value: &str,
    ) -> Result<(), String> {
        match name.to_ascii_lowercase().as_str() {
            "seed" => self.seed = value.parse().map_err(|_| "Seed must be a whole number")?,
            "rules" => self.draws = Some(protocol::read_draws(value, DrawRules::OPEN)),
            "uci_chess960" => {
                self.is_chess960 = value.eq_ignore_ascii_case("true");
                self.served = None;
            }
            "uci_variant" => {
                let has_the_name = |dialect: &Dialect| match dialect {
                    Dialect::Named(name) => name.eq_ignore_ascii_case(value),
                    _ => false,
                };
                self.named = engine.dialects().into_iter().find(has_the_name);
                self.served = None;
            }
            _ => {}
        }
        Ok(())
    }

    fn go(&mut self, engine: &impl ServedEngine, search: &ServedSearch<'_>) -> String {
        let seed = self.seed;
        let reply = match &mut self.kriegspiel {
            Some(game) => game.go(search),
            None => match self.served(engine) {
                Some(served) => served.go(seed, search),
                None => Reply::no_move(),
            },
        };
        search.conclude(reply)
    }
}
