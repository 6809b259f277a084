//! A person at the terminal as one side of a game. All that they are told goes to standard error, so
//! that standard output holds the finished game alone.

use std::io::{self, BufRead, Read, Write};
use std::sync::{Mutex, PoisonError};

use kriegbench_board::{Color, Ending, Limits};
use kriegbench_game::{CustomPlayer, TextPlayer, TextPosition};
use kriegbench_notation::{MoveError, kriegspiel};
use kriegbench_referee::{Answer, Attempt, Belief, Player, Setup, View, Whose};
use kriegbench_report::diagram::Diagram;

use crate::exit::tell;

const MAX_LINE_BYTES: u64 = 1 << 12;
const BLIND_HELP: &str =
    "Type a move (Nf3, exd5, e2e4), `any` to ask for pawn captures, `board`, `belief` or `resign`.";
const SIGHTED_HELP: &str = "Type a move (Nf3, e2e4), `moves`, `board` or `resign`.";

#[derive(Default)]
pub(crate) struct Human {
    /// What the opponent believes of the person's men.
    overheard: Mutex<Option<Belief>>,
}

impl CustomPlayer for Human {
    fn kriegspiel(&self, setup: &Setup) -> Option<Box<dyn Player + '_>> {
        tell(format_args!(
            "You have {:?}, under {} rules. {BLIND_HELP}",
            setup.side, setup.rules.name
        ));
        Some(Box::new(Blindfolded { human: self, view: View::new(setup), has_seen_board: false }))
    }

    fn open(&self, side: Color, _: u64) -> Option<Box<dyn TextPlayer + '_>> {
        tell(format_args!("You have {side:?}. {SIGHTED_HELP}"));
        Some(Box::new(Sighted(side)))
    }

    fn overhear(&self, belief: Option<Belief>) {
        *self.overheard.lock().unwrap_or_else(PoisonError::into_inner) = belief;
    }
}

/// The next line that is typed. `resign` and the end of the input both give up.
fn ask(side: Color) -> Result<String, Ending> {
    let _ = write!(io::stderr(), "{side:?}> ");
    let (mut input, mut bytes) = (io::stdin().lock(), Vec::new());
    let length = input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).unwrap_or(0);
    if length as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
        let _ = input.skip_until(b'\n');
    }
    let line = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
    if length == 0 {
        tell("\nThe input has ended, which resigns the game.");
    }
    let gives_up = length == 0 || ["resign", "quit"].contains(&line.to_lowercase().as_str());
    if gives_up { Err(Ending::Resignation) } else { Ok(line) }
}

fn draw(diagram: &Diagram, side: Color) {
    tell(format_args!("\n{}\n", diagram.lines(side).join("\n")));
}

fn refuse(line: &str, error: &MoveError, help: &str) {
    let help = if matches!(error, MoveError::Unreadable(_)) { help } else { "" };
    tell(format!("{:?} {error}. {help}", line.chars().take(20).collect::<String>()).trim_end());
}

struct Blindfolded<'a> {
    human: &'a Human,
    view: View,
    has_seen_board: bool,
}

impl Blindfolded<'_> {
    fn draw_board(&self) {
        let side = self.view.side();
        draw(&Diagram::of_army(self.view.army(), side), side);
    }

    /// What would be `nonsense` is caught here, so that no typing can forfeit the game.
    fn read(&self, line: &str) -> Option<Attempt> {
        let (view, side) = (&self.view, self.view.side());
        match line.to_lowercase().as_str() {
            "any" | "any?" if view.may_ask() => return Some(Attempt::Any),
            "any" | "any?" => tell("You cannot ask that now."),
            "board" => self.draw_board(),
            "belief" | "beliefs" => {
                match &*self.human.overheard.lock().unwrap_or_else(PoisonError::into_inner) {
                    Some(belief) => {
                        tell(
                            "How sure your opponent is, in percent, of a man on each of your squares:",
                        );
                        draw(&Diagram::of_belief(belief), side);
                    }
                    None => tell("Your opponent gives no belief."),
                }
            }
            "" | "help" | "?" | "moves" => tell(BLIND_HELP),
            _ => match kriegspiel::read_attempt(view.army(), side, line) {
                Ok(mv) if view.moves().iter().any(|sensible| sensible == mv) => {
                    return Some(Attempt::Move(mv));
                }
                Ok(mv) if view.refused().contains(&mv) => tell("You have tried that this turn."),
                Ok(_) if view.owes_pawn_capture() => tell("You owe an attempt at a pawn capture."),
                Ok(_) => tell("You have been told that this pawn cannot capture."),
                Err(MoveError::Illegal(_)) => tell("Your men cannot make that move."),
                Err(error) => refuse(line, &error, BLIND_HELP),
            },
        }
        None
    }
}

impl Player for Blindfolded<'_> {
    fn attempt(&mut self, _: &Limits<'_>) -> Result<Attempt, Ending> {
        if !self.has_seen_board {
            self.draw_board();
            self.has_seen_board = true;
        }
        loop {
            if let Some(attempt) = self.read(&ask(self.view.side())?) {
                return Ok(attempt);
            }
        }
    }

    fn hear(&mut self, whose: Whose, answer: &Answer) {
        self.view.hear(whose, answer);
        if let Answer::Moved(_) = answer {
            self.has_seen_board = false;
        }
        let mover = if whose == Whose::Opponent { !self.view.side() } else { self.view.side() };
        let question = if matches!(answer, Answer::Any(_)) { ", who asks `any`" } else { "" };
        tell(format_args!("Referee to {mover:?}{question}: {}", answer.sentence(mover)));
    }
}

struct Sighted(Color);

impl TextPlayer for Sighted {
    fn choose(&mut self, turn: &dyn TextPosition) -> Result<String, Ending> {
        if let Some(mv) = turn.last_move() {
            tell(format_args!("{:?} played {mv}.", !self.0));
        }
        let mut line = "board".to_owned();
        loop {
            match line.to_lowercase().as_str() {
                "board" => draw(&Diagram::of_fen(&turn.fen(), None), self.0),
                "moves" => tell(turn.moves().join(" ")),
                "" | "help" | "?" | "any" | "belief" => tell(SIGHTED_HELP),
                _ => match turn.check(&line) {
                    Ok(()) => return Ok(line),
                    Err(error) => refuse(&line, &error, SIGHTED_HELP),
                },
            }
            line = ask(self.0)?;
        }
    }
}
