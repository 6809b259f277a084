//! Who plays a game: the engines, their limits and clocks, and the factory that makes the players.

mod clock;
mod custom;
mod engine_config;
mod external;
mod factory;
mod limits;
mod stored;
mod variable;

use kriegbench_board::Color;

pub(super) use self::clock::Timer;
pub use self::custom::{CustomPlayer, CustomSlot, TextPlayer, TextPosition};
pub use self::engine_config::{EngineConfig, PlayerKind};
pub use self::external::{Barrier, External};
pub use self::factory::PlayerFactory;
pub use self::limits::{SearchLimits, TimeControl};
pub use self::stored::StoredPlayer;
pub use self::variable::Variable;

/// Splits White's item and Black's into that of the side to move and that of its opponent.
#[inline]
pub(super) fn mover_and_opponent<T>([white, black]: &mut [T; 2], mover: Color) -> (&mut T, &mut T) {
    match mover {
        Color::White => (white, black),
        Color::Black => (black, white),
    }
}
