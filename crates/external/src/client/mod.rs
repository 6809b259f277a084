//! An external engine as a player.

mod kriegspiel;
mod perfect_info;
