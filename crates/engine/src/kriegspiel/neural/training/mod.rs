//! Training the weights of the neural engine. `CONTRIBUTING.md` has the command.
//!
//! In the league the engine plays as usual, from its belief alone. The true positions are used only
//! afterwards: as examples for the belief network and the opponent model, and for the value network,
//! which is the critic of the policy gradient. The endgame network is trained apart.

mod charges;
mod checkpoint;
mod discrimination;
mod game;
mod gradients;
mod imitation;
mod league;
mod learner;
mod opponents;
mod raid;
mod raid_search;
mod round;
mod stand_in;
mod starts;
mod summary;
mod trainer;
mod trajectory;
mod value_iteration;

pub use self::summary::Mean;
pub(crate) use self::trainer::Lineage;
pub use self::trainer::{Plan, Trainer, schedule};
pub use self::value_iteration::EndgameTrainer;
