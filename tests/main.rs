//! The binary, run as its users run it.

mod bad_input;
mod commands;
mod external;
mod faults;
mod replay;
mod storage;
mod strength;
mod support;
mod tables;
