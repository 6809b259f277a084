//! CSV that is safe to open in a spreadsheet.

use std::borrow::Cow;
use std::io::{self, Write};

/// Users' text as a cell. An apostrophe goes before what would otherwise be run as a formula.
pub(crate) fn escape_formula(text: &str) -> Cow<'_, str> {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { Cow::Owned(format!("'{text}")) } else { Cow::Borrowed(text) }
}

/// A CSV writer whose errors keep their kind, so that a closed pipe can be told from a full disk.
pub(crate) struct CsvWriter<W: Write> {
    writer: csv::Writer<W>,
}

impl<W: Write> CsvWriter<W> {
    /// Starts with `header`, whose names have commas between them.
    pub(crate) fn new(out: W, header: &str) -> io::Result<Self> {
        let mut csv = Self::without_header(out);
        csv.write_row(header.split(','))?;
        Ok(csv)
    }

    pub(crate) fn without_header(out: W) -> Self {
        Self { writer: csv::Writer::from_writer(out) }
    }

    pub(crate) fn write_row(
        &mut self,
        cells: impl IntoIterator<Item: AsRef<[u8]>>,
    ) -> io::Result<()> {
        self.writer.write_record(cells).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
