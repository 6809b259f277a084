//! For the systems on which Pyrrhic does not compile.

use std::path::PathBuf;

use kriegbench_board::Position;

use super::verdict::Verdict;

pub(super) enum Prober {}

impl Prober {
    pub(super) fn load(_: &[PathBuf]) -> Result<Self, &'static str> {
        Err("on Linux, tablebases are read only on x86-64")
    }

    pub(super) fn probe(&self, _: &Position) -> Option<Verdict> {
        match *self {}
    }
}
