//! The binary, run as its users run it.

mod audit;
mod bad_input;
mod books;
mod calibrate;
mod commands;
mod convert;
mod custom_players;
#[cfg(unix)]
mod diff;
mod disturbances;
mod driver;
mod evidence;
mod explain;
mod exports;
mod external;
#[cfg(unix)]
mod fastchess;
mod faults;
mod game_files;
mod games;
mod gate;
mod guard;
#[cfg(unix)]
mod history;
mod human;
mod import;
mod journal;
mod json;
mod level_claims;
#[cfg(unix)]
mod outcomes;
mod own_files;
mod packed;
mod protocol;
mod rating_claims;
#[cfg(unix)]
mod release;
mod replay;
#[cfg(unix)]
mod reuse;
mod scripts;
#[cfg(unix)]
mod secrets;
mod shards;
mod site_ratings;
mod storage;
mod strength;
mod suite;
mod support;
mod tables;
mod time;
#[cfg(unix)]
mod trust;
mod tune;
mod views;
