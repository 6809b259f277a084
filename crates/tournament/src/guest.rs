//! Custom players in a config.

use std::sync::Arc;

use crate::game::{CustomPlayer, PlayerKind};
use crate::{Config, Error};

impl Config {
    /// The same config with `guest` playing for the engine called `name`.
    ///
    /// # Errors
    /// Unless there is such an engine, and its `kind` is `guest` or `human`.
    pub fn with_guest(mut self, name: &str, guest: Arc<dyn CustomPlayer>) -> Result<Self, Error> {
        match self
            .engines
            .iter_mut()
            .find(|entrant| entrant.name == name)
            .map(|entrant| &mut entrant.player)
        {
            Some(PlayerKind::Custom(seat)) => seat.player = Some(guest),
            _ => {
                return Err(Error::UnsuitableEngine {
                    engine: name.to_owned(),
                    reason: "the config has no engine of that name whose `kind` is \"guest\""
                        .to_owned(),
                });
            }
        }
        Ok(self)
    }
}
