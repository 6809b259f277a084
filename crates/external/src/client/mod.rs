//! An external engine as a player.

mod kriegspiel;
mod open;

pub(crate) use self::kriegspiel::KriegspielClient;
pub(crate) use self::open::OpenClient;
