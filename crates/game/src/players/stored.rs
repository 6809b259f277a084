//! A person whose attempts are read from a stored game.

use std::slice;
use std::sync::Arc;

use kriegbench_board::{Color, Ending, Limits};
use kriegbench_referee::{Answer, Attempt, Player, Setup, Whose};

use super::{
    CustomPlayer, CustomSlot, EngineConfig, PlayerKind, SearchLimits, TextPlayer, TextPosition,
};

/// Makes the same attempts whatever it hears, and resigns when it has none left.
pub struct StoredPlayer {
    attempts: Vec<String>,
}

impl StoredPlayer {
    pub fn engine(name: &str, attempts: Vec<String>) -> EngineConfig {
        EngineConfig::person(name.to_owned(), Some(Arc::new(Self { attempts })))
    }
}

impl EngineConfig {
    pub fn person(name: String, player: Option<Arc<dyn CustomPlayer>>) -> Self {
        Self {
            name,
            variants: None,
            player: PlayerKind::Custom(CustomSlot { is_human: true, player }),
            limits: SearchLimits::default(),
            scripts: [None, None],
        }
    }
}

impl CustomPlayer for StoredPlayer {
    fn kriegspiel(&self, _: &Setup) -> Option<Box<dyn Player + '_>> {
        Some(Box::new(Remaining(self.attempts.iter())))
    }

    fn open(&self, _: Color, _: u64) -> Option<Box<dyn TextPlayer + '_>> {
        Some(Box::new(Remaining(self.attempts.iter())))
    }
}

struct Remaining<'a>(slice::Iter<'a, String>);

impl Player for Remaining<'_> {
    fn attempt(&mut self, _: &Limits<'_>) -> Result<Attempt, Ending> {
        self.0.next().map(|text| Attempt::read(text)).ok_or(Ending::Resignation)
    }

    fn hear(&mut self, _: Whose, _: &Answer) {}
}

impl TextPlayer for Remaining<'_> {
    fn choose(&mut self, _: &dyn TextPosition) -> Result<String, Ending> {
        self.0.next().cloned().ok_or(Ending::Resignation)
    }
}
