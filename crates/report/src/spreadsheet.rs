//! CSV that is safe to open in a spreadsheet.

use std::io::{self, Write};

/// Users' text as a cell. An apostrophe goes before what would otherwise be run as a formula.
pub(crate) fn text_cell(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

/// A CSV writer whose errors keep their kind, so that a closed pipe can be told from a full disk.
pub(crate) struct Csv<W: Write>(csv::Writer<W>);

impl<W: Write> Csv<W> {
    /// Starts with `header`, whose names have commas between them.
    pub(crate) fn new(out: W, header: &str) -> io::Result<Self> {
        let mut csv = Self(csv::Writer::from_writer(out));
        csv.row(header.split(','))?;
        Ok(csv)
    }

    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item: AsRef<[u8]>>) -> io::Result<()> {
        self.0.write_record(cells).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}
