//! One `[[case]]`: what a player has heard, and which attempts are good next.

use std::borrow::Cow;

use kriegbench_board::{Color, Piece, Position, side_name};
use kriegbench_game::{
    Conditions, EngineConfig, Error, Measures, PlayerFactory, ScheduledGame, Variant,
};
use kriegbench_notation::kriegspiel::read_attempt;
use kriegbench_referee::{Answer, Attempt, View, Whose};
use kriegbench_report::game::case::OPPONENT;
use kriegbench_tournament::ConfigError;
use kriegbench_tournament::config::{Node, grid, read_conditions};

const OWN_KEYS: &[&str] = &["name", "variant", "side", "history", "best", "avoid", "min_share"];
/// A case's keys that a config has too, each with its table and its name there.
const CONDITIONS: &[(&str, &str, &str)] = &[
    ("rules", "rules", "referee"),
    ("reversible_plies", "rules", "reversible_plies"),
    ("repetition", "rules", "repetition"),
    ("max_plies", "rules", "max_plies"),
    ("fen", "rules", "start_fen"),
    ("opening", "openings", "moves"),
];

pub(super) struct Case {
    pub(super) name: String,
    pub(super) min_share: f64,
    conditions: Conditions,
    /// Set in Kriegspiel. Elsewhere, the opening holds all the moves.
    history: Option<History>,
    /// In UCI form.
    best: Vec<String>,
    avoid: Vec<String>,
}

struct History {
    heard: Vec<(Whose, Answer)>,
    /// After all of that.
    view: View,
}

impl Case {
    pub(super) fn read(table: &Node, number: usize, min_share: f64) -> Result<Self, ConfigError> {
        let shared_keys: Vec<&str> = CONDITIONS.iter().map(|&(key, ..)| key).collect();
        table.expect_keys(&[OWN_KEYS, &shared_keys].concat())?;
        let variant = table.read("variant", |node| node.choice(Variant::ALL, Variant::name))?;
        let conditions = conditions_of(table, variant.unwrap_or(Variant::Kriegspiel))?;
        let mut history = None;
        if conditions.variant.has_perfect_info() {
            table.refuse_keys(
                &["rules", "side", "history"],
                "is for kriegspiel; the moves so far are the `opening`",
            )?;
        } else {
            history = Some(History::read(table, &conditions)?);
        }
        let read_list = |key| {
            let read = |node: &Node| read_next_attempt(node, &conditions, history.as_ref());
            table.read(key, |list| list.read_items(read)).map(Option::unwrap_or_default)
        };
        let best = read_list("best")?;
        let avoid = read_list("avoid")?;
        if best.is_empty() && avoid.is_empty() {
            return Err(table.error("a case needs attempts under `best` or `avoid`"));
        }
        if let Some(both) = best.iter().find(|&attempt| avoid.contains(attempt)) {
            let reason = format!("{both} is under both `best` and `avoid`");
            return Err(table.blame("avoid").error(reason));
        }
        let name = table.read("name", grid::read_name)?;
        Ok(Self {
            name: name.map_or(format!("case {number}"), str::to_owned),
            min_share: table.read("min_share", Node::share)?.unwrap_or(min_share),
            conditions,
            history,
            best,
            avoid,
        })
    }

    pub(super) fn variant(&self) -> Variant {
        self.conditions.variant
    }

    pub(super) fn needs_takeover(&self) -> bool {
        let mut heard = self.history.iter().flat_map(|history| &history.heard);
        heard.any(|(whose, _)| *whose != Whose::Opponent)
    }

    pub(super) fn is_good(&self, attempt: &str) -> bool {
        let is_among = |list: &[String]| list.iter().any(|listed| listed == attempt);
        let makes_sense = |history: &History| history.view.makes_sense(Attempt::read(attempt));
        (self.best.is_empty() || is_among(&self.best))
            && !is_among(&self.avoid)
            && self.history.as_ref().is_none_or(makes_sense)
    }

    /// What `engine` attempts next on this seed.
    pub(super) fn ask(
        &self,
        engine: &EngineConfig,
        seed: u64,
        factory: &PlayerFactory<'_>,
    ) -> Result<String, Error> {
        let mut scheduled = ScheduledGame {
            conditions: Cow::Borrowed(&self.conditions),
            seed,
            engines: [engine; 2],
            measures: Measures::default(),
        };
        let Some(history) = &self.history else {
            scheduled.conditions.to_mut().draws.max_plies =
                self.conditions.opening.plies() as u32 + 1;
            let record = scheduled.play(factory)?;
            let mv = record.moves().nth(self.conditions.opening.plies()).map(str::to_owned);
            return mv.ok_or_else(|| Error::Forfeit {
                engine: engine.name.clone(),
                fault: record.fault.clone().unwrap_or(record.outcome.ending.to_string()),
            });
        };
        let mut player = scheduled.lone_player(history.view.side(), factory)?;
        for (whose, answer) in &history.heard {
            player.hear(*whose, answer);
        }
        Ok(player.attempt()?.to_string())
    }
}

fn conditions_of(table: &Node, variant: Variant) -> Result<Conditions, ConfigError> {
    let mut root = Node::empty_table("", &table.origin);
    for &(key, home, name) in CONDITIONS {
        if let Some(node) = table.get(key) {
            let home = root.entry(Node::empty_table(home, &table.origin))?;
            home.set(Node { key: name.to_owned(), ..node.clone() })?;
        }
    }
    let mut conditions = read_conditions(&root, variant)?;
    conditions.opening.random_plies = 0;
    conditions.start_fen = conditions.start_fen.or_else(|| variant.game_loop().fixed_start());
    match variant.game_loop().plays_on(&conditions, 0) {
        Ok(true) => Ok(conditions),
        Ok(false) => {
            Err(table.blame("opening").error("the game is over, so no attempt comes next"))
        }
        Err(reason) => Err(table.blame("opening").error(reason)),
    }
}

/// The UCI form of an attempt that the player could make next. It may be written in any notation.
fn read_next_attempt(
    node: &Node,
    conditions: &Conditions,
    history: Option<&History>,
) -> Result<String, ConfigError> {
    let text = node.text()?.trim();
    let refuse = |reason: String| node.error(format!("{text:?} in `{}` {reason}", node.key));
    let Some(History { view, .. }) = history else {
        return conditions.variant.game_loop().move_after_opening(conditions, text).map_err(refuse);
    };
    let attempt = match Attempt::read(text) {
        Attempt::Unreadable => read_attempt(view.army(), view.side(), text)
            .map(Attempt::Move)
            .map_err(|error| refuse(error.to_string()))?,
        attempt => attempt,
    };
    match view.why_nonsense(attempt) {
        Some(reason) => Err(refuse(format!("would be `nonsense`: {reason}"))),
        None => Ok(attempt.to_string()),
    }
}

impl History {
    fn read(table: &Node, conditions: &Conditions) -> Result<Self, ConfigError> {
        let side = table.read("side", |node| node.choice(&Color::ALL, side_name))?;
        let side = side.ok_or_else(|| table.error("a case of kriegspiel needs a `side`"))?;
        let setup = conditions.kriegspiel_setup(side).map_err(|reason| table.error(reason))?;
        let mut history = Self { heard: Vec::new(), view: View::new(&setup) };
        for line in table.list("history") {
            let text = line.text()?;
            history
                .hear(text, &setup.start)
                .map_err(|reason| line.error(format!("{text:?} cannot be heard: {reason}")))?;
        }
        if !history.view.is_on_turn() {
            return Err(table.blame("history").error("the history ends on the opponent's turn"));
        }
        Ok(history)
    }

    /// Takes in `e2e4: moved` or `opponent: illegal`.
    fn hear(&mut self, line: &str, start: &Position) -> Result<(), String> {
        let Some((who, words)) = line.split_once(':') else {
            return Err(format!("a line is an attempt or `{OPPONENT}`, a colon and the answer"));
        };
        let whose = match who.trim() {
            OPPONENT => Whose::Opponent,
            attempt => Whose::Own(Attempt::read(attempt)),
        };
        let is_exact = |answer: &Answer| answer.to_string().split(' ').eq(words.split_whitespace());
        let answer =
            Answer::read(words).filter(is_exact).ok_or("the referee has no such answer")?;
        if matches!(answer, Answer::Moved(said) if said.ending.is_some()) {
            return Err("it ends the game".to_owned());
        }
        self.view.try_hear(whose, &answer)?;
        self.heard.push((whose, answer));
        let is_own_capture = |(whose, answer): &&(Whose, Answer)| {
            *whose != Whose::Opponent
                && matches!(answer, Answer::Moved(said) if said.capture.is_some())
        };
        let captures = self.heard.iter().filter(is_own_capture).count();
        let enemy = start.army(!self.view.side());
        if captures > (enemy.men() - enemy.of(Piece::King)).len() as usize {
            return Err("the opponent has no man left to take".to_owned());
        }
        Ok(())
    }
}
