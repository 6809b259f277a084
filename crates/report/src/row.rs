//! One row of text cells.

use std::fmt::{Display, Write};

/// The cells of a row. Their buffers outlive [`Row::clear`], so that a table of a million rows is
/// written without an allocation for each cell.
#[derive(Default)]
pub struct Row {
    buffers: Vec<String>,
    len: usize,
}

impl Row {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds an empty cell, for the caller to write into.
    fn new_cell(&mut self) -> &mut String {
        if self.len == self.buffers.len() {
            self.buffers.push(String::new());
        }
        let cell = &mut self.buffers[self.len];
        self.len += 1;
        cell.clear();
        cell
    }

    pub fn push(&mut self, text: &str) {
        self.new_cell().push_str(text);
    }

    pub fn push_display(&mut self, value: impl Display) {
        // Writing to a string cannot fail.
        let _ = write!(self.new_cell(), "{value}");
    }

    pub fn cells(&self) -> &[String] {
        &self.buffers[..self.len]
    }
}
