use std::fs;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use kriegbench_tournament::{Config, Harness, Run, Tables, Tournament};
use serde_json::Value;

use super::*;

const CONFIG: &str = "
    seed = 1
    pairs = 4
    rules.max_plies = 60
    engine = [{ particles = 2 }, { kind = 'random' }, { kind = 'recapture' }]
";

fn play(folder: &Path) -> Run {
    let config = Config::parse("test.toml", CONFIG, &[]).unwrap();
    let stop = AtomicBool::new(false);
    let mut tournament = Tournament::open(folder, config, &Harness::default(), &stop).unwrap();
    tournament.play(1, &stop, None, |_| {}).unwrap();
    Run::open(folder).unwrap()
}

fn bytes(tables: &Tables, format: ReportFormat) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(&Report::of_tables(tables), format, &mut bytes).unwrap();
    bytes
}

fn as_cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_cell).collect::<Vec<_>>().join(" "),
        number => number.to_string(),
    }
}

#[test]
fn each_csv_column_is_the_json_key_of_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let mut tables = play(folder.path()).tables().unwrap();
    // Figures that the run leaves empty or zero could not show two columns to be swapped.
    let standing = &mut tables.variants[0].standings[0];
    standing.faults = 77;
    standing.brier.value = Some(0.25);
    standing.brier.low = Some(0.125);
    standing.brier.high = Some(0.5);

    let json: Value = serde_json::from_slice(&bytes(&tables, ReportFormat::Json)).unwrap();
    for (key, format) in
        [("standings", ReportFormat::StandingsCsv), ("pairings", ReportFormat::PairingsCsv)]
    {
        let text = bytes(&tables, format);
        let mut reader = ::csv::Reader::from_reader(text.as_slice());
        let header = reader.headers().unwrap().clone();
        let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
        assert_eq!(rows.len(), 3);
        for (index, row) in rows.iter().enumerate() {
            let object = &json["variants"][0][key][index];
            assert_eq!(&row[0], "kriegspiel");
            for (column, cell) in header.iter().zip(row).skip(1) {
                assert_eq!(cell, as_cell(object.get(column).unwrap()), "{key}: {column}");
            }
        }
    }
}

#[test]
fn each_derived_file_holds_its_format() {
    let folder = tempfile::tempdir().unwrap();
    let run = play(folder.path());
    let tables = run.tables().unwrap();
    let report = Report::of_tables(&tables);
    write_derived_files(&report, &mut Outputs::of(folder.path())).unwrap();
    for (name, format) in TABLE_FILES {
        let mut contents = Vec::new();
        write(&report, format, &mut contents).unwrap();
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), contents, "{name}");
    }
}

struct ClosedPipe;

impl Write for ClosedPipe {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_closed_pipe_is_reported_as_one_at_any_size() {
    let folder = tempfile::tempdir().unwrap();
    let small = play(folder.path()).tables().unwrap();
    // This one fills the buffer before it ends.
    let mut large = small.clone();
    large.variants[0].pairings = vec![small.variants[0].pairings[0].clone(); 5000];
    let formats = [
        ReportFormat::Text,
        ReportFormat::Markdown,
        ReportFormat::Json,
        ReportFormat::StandingsCsv,
        ReportFormat::PairingsCsv,
        ReportFormat::Html,
    ];
    for format in formats {
        for tables in [&small, &large] {
            let error = write(&Report::of_tables(tables), format, &mut ClosedPipe).unwrap_err();
            assert_eq!(error.kind(), io::ErrorKind::BrokenPipe, "{format:?}");
        }
    }
}
