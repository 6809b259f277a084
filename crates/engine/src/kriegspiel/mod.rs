//! The Kriegspiel engine. `docs/methods/engine.md` tells how it works.
//!
//! Each answer of the referee updates the certain [`facts`] and then the particle filter of the
//! [`belief`]. From both, [`policy`] lists the candidate attempts with their features. All
//! revisions share that much. The first chooses among the candidates in its own folder, and the later
//! ones with the [`neural`] engine.
//!
//! Everything in here takes the engine to be White. A Black engine sees the game in a mirror.
//!
//! | Word | Meaning |
//! |---|---|
//! | attempt | A move or the question `any` |
//! | refusal | The answer that a move is illegal |
//! | tries | The legal pawn captures of the side to move, as the referee announces them |
//! | man, piece | Any chessman, and one that is neither pawn nor king. A `Piece` is any kind of man |
//! | control | The squares that our men would attack with no enemy man in the way |
//! | loose | Guarded by no other man of its side |

mod bare_king;
mod belief;
mod facts;
mod mirror;
pub(crate) mod neural;
mod particle;
mod policy;
pub(crate) mod revision_1;
pub(crate) mod revision_2;
pub(crate) mod revision_3;
#[cfg(test)]
mod tests;
mod tracker;
mod weights_file;

use kriegbench_board::Color;

const US: Color = Color::White;
const THEM: Color = Color::Black;
