//! An external engine as a player.

mod kriegspiel;
mod perfect_info;

pub(crate) use self::kriegspiel::KriegspielClient;
pub(crate) use self::perfect_info::PerfectInfoClient;
