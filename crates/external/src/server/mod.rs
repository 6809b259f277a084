//! Any player as an engine on a pair of streams.

mod kriegspiel;
mod open;

use std::io::{self, BufRead, Read, Write};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use kriegbench_board::{Chess960, DrawRules, Limits, OpenPlayer, Position};
use kriegbench_referee::{Player, Setup};

use self::kriegspiel::KriegspielGame;
use self::open::OpenGame;
use crate::protocol;

const MAX_LINE_BYTES: u64 = 1 << 20;

const OPTIONS: &str = "\
option name UCI_Variant type combo default chess var chess var kriegspiel
option name UCI_Chess960 type check default false
option name Seed type string default 0
option name Rules type string default reversible 100 repetition on maxplies 1000";

/// Makes the players that an engine serves, a new one for each game.
pub trait Roster: Sync {
    /// The engine's `id name`.
    fn name(&self) -> String;

    /// A player of Kriegspiel.
    fn kriegspiel(&self, setup: &Setup) -> Box<dyn Player>;

    /// A player of orthodox chess. `limits` are those of the game's first `go`.
    fn orthodox(&self, seed: u64, limits: &Limits<'_>) -> Box<dyn OpenPlayer<Position>>;

    /// The same for Chess960.
    fn chess960(&self, seed: u64, limits: &Limits<'_>) -> Box<dyn OpenPlayer<Chess960>>;
}

/// A line, and the flag that ends it early if it is a `go`.
type Order = (String, Arc<AtomicBool>);

/// Speaks the protocol until `quit` or the end of `input`.
///
/// # Errors
/// If a stream fails, or a line is past the limit of 1 MiB.
pub fn serve(
    roster: impl Roster,
    input: impl BufRead,
    output: impl Write + Send,
) -> io::Result<()> {
    let (output, searches) = (Mutex::new(output), AtomicU32::new(0));
    let say = |text: &str| {
        let mut output = output.lock().unwrap_or_else(PoisonError::into_inner);
        output.write_all(format!("{text}\n").as_bytes()).and_then(|()| output.flush())
    };
    let (sender, receiver) = mpsc::sync_channel(1024);
    thread::scope(|scope| {
        let thinker = scope.spawn(|| think(&roster, receiver, &searches, &say));
        let listened = listen(input, sender, &searches, &say);
        thinker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(listened)
    })
}

/// Reads on while a search runs, so that `stop` and `isready` are heeded at once.
fn listen(
    mut input: impl BufRead,
    orders: SyncSender<Order>,
    searches: &AtomicU32,
    say: &impl Fn(&str) -> io::Result<()>,
) -> io::Result<()> {
    let (mut bytes, mut stop) = (Vec::new(), Arc::new(AtomicBool::new(false)));
    let mut is_endless = false;
    let ended = loop {
        bytes.clear();
        match input.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut bytes) {
            Ok(0) => break Ok(is_endless),
            Ok(length) if length as u64 > MAX_LINE_BYTES => {
                break Err(io::Error::other("a line is past the limit of 1 MiB"));
            }
            Ok(_) => {}
            Err(error) => break Err(error),
        }
        let line = String::from_utf8_lossy(&bytes)
            .trim_start_matches('\u{feff}')
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        match line.split(' ').next() {
            Some("quit") => break Ok(true),
            Some("stop" | "ponderhit") => stop.store(true, Ordering::Relaxed),
            Some("isready") if searches.load(Ordering::SeqCst) > 0 => _ = say("readyok"),
            command => {
                if command == Some("go") {
                    // An endless search that nobody stopped would hold this one up for ever.
                    stop.fetch_or(is_endless, Ordering::Relaxed);
                    (stop, is_endless) = (Arc::default(), is_endless_go(&line));
                    searches.fetch_add(1, Ordering::SeqCst);
                }
                if orders.send((line, stop.clone())).is_err() {
                    break Ok(true);
                }
            }
        }
    };
    // At the mere end of the input, a search with limits is left to finish.
    stop.fetch_or(!matches!(ended, Ok(false)), Ordering::Relaxed);
    ended.map(drop)
}

fn is_endless_go(line: &str) -> bool {
    line.split(' ').any(|word| word == "infinite" || word == "ponder")
}

fn think(
    roster: &impl Roster,
    orders: Receiver<Order>,
    searches: &AtomicU32,
    say: &impl Fn(&str) -> io::Result<()>,
) -> io::Result<()> {
    let mut state = State::default();
    for (line, stop) in orders {
        let (command, rest) = line.split_once(' ').unwrap_or((&line, ""));
        let reply = if command == "go" {
            let reply = state.go(roster, rest, &stop);
            searches.fetch_sub(1, Ordering::SeqCst);
            Some(reply)
        } else {
            state
                .obey(roster, command, rest)
                .unwrap_or_else(|reason| Some(format!("info string {reason}")))
        };
        reply.iter().try_for_each(|reply| say(reply))?;
    }
    Ok(())
}

#[derive(Default)]
struct State {
    seed: u64,
    draws: Option<DrawRules>,
    is_chess960: bool,
    orthodox: OpenGame<Position>,
    chess960: OpenGame<Chess960>,
    /// Set from a `kriegspiel` line until the next `position` or `ucinewgame`.
    kriegspiel: Option<KriegspielGame>,
}

impl State {
    fn obey(
        &mut self,
        roster: &impl Roster,
        command: &str,
        rest: &str,
    ) -> Result<Option<String>, String> {
        match command {
            "uci" => {
                return Ok(Some(format!(
                    "id name {}\nid author the kriegbench developers\n{OPTIONS}\nuciok",
                    roster.name()
                )));
            }
            "isready" => return Ok(Some("readyok".to_owned())),
            "setoption" => self.set_option(rest)?,
            "ucinewgame" => (self.orthodox, self.chess960, self.kriegspiel) = Default::default(),
            "position" => {
                self.kriegspiel = None;
                let draws = self.draws.unwrap_or(DrawRules::OPEN);
                if self.is_chess960 {
                    self.chess960.set(rest, draws)?
                } else {
                    self.orthodox.set(rest, draws)?
                }
            }
            "kriegspiel" => {
                self.kriegspiel = None;
                let setup = protocol::read_setup(rest)?;
                self.kriegspiel = Some(KriegspielGame::new(roster.kriegspiel(&setup), &setup));
            }
            "heard" => self
                .kriegspiel
                .as_mut()
                .ok_or("`heard` needs a `kriegspiel` line first")?
                .hear(rest)?,
            _ => {}
        }
        Ok(None)
    }

    fn set_option(&mut self, words: &str) -> Result<(), String> {
        let (name, value) =
            words.trim_start_matches("name ").split_once(" value ").unwrap_or((words, ""));
        match name.to_ascii_lowercase().as_str() {
            "seed" => self.seed = value.parse().map_err(|_| "Seed must be a whole number")?,
            "rules" => self.draws = Some(protocol::read_draws(value, DrawRules::OPEN)),
            "uci_chess960" => self.is_chess960 = value.eq_ignore_ascii_case("true"),
            _ => {}
        }
        Ok(())
    }

    fn go(&mut self, roster: &impl Roster, words: &str, stop: &AtomicBool) -> String {
        let mut limits = protocol::read_go(words);
        limits.stop = Some(stop);
        if is_endless_go(words) {
            (limits.clocks, limits.depth) = ([None; 2], Some(u32::MAX));
        }
        let reply = match &mut self.kriegspiel {
            Some(game) => game.go(&limits),
            None if self.is_chess960 => {
                self.chess960.go(&limits, || roster.chess960(self.seed, &limits))
            }
            None => self.orthodox.go(&limits, || roster.orthodox(self.seed, &limits)),
        };
        while is_endless_go(words) && !stop.load(Ordering::Relaxed) {
            thread::sleep(Duration::from_millis(2));
        }
        reply
    }
}
