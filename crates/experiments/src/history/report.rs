//! Strength by commit.

use std::io::{self, Write};
use std::path::{Component, Path};

use chrono::SecondsFormat;
use kriegbench_report::document::{Block, DocumentFormat, Table};
use kriegbench_report::html::plot::{Axis, Plot, Point, Series, Shape, Tick};
use kriegbench_report::json::{elo_figures, elo_object};
use kriegbench_report::numbers::{self, MISSING, count, count_of, elo_with_interval};
use kriegbench_report::url_encoded;
use maud::{Markup, html};
use serde_json::{Value, json};

use crate::history::{History, Lineage, RatedVersion};

/// The columns of the chart in text.
const BAR_WIDTH: usize = 25;

/// Writes the history.
///
/// # Errors
/// If `out` fails.
pub fn write(history: &History, format: DocumentFormat, out: &mut dyn Write) -> io::Result<()> {
    let mut blocks = vec![Block::Title(title(history))];
    blocks.extend(
        history.warnings.iter().map(|warning| Block::Paragraph(format!("Warning: {warning}"))),
    );
    for lineage in &history.lineages {
        blocks.push(Block::Heading(heading(lineage)));
        blocks.push(Block::Table(table(lineage, matches!(format, DocumentFormat::Text))));
        blocks.push(Block::Paragraph(conclusion(lineage)));
    }
    format.write(&blocks, || json(history), || Ok(page(history)), out)
}

fn title(history: &History) -> String {
    format!("Strength by commit, from {}", count_of(history.runs as u64, "run"))
}

fn heading(lineage: &Lineage) -> String {
    format!("{}, {}", lineage.engine, lineage.variant)
}

fn conclusion(lineage: &Lineage) -> String {
    let versions = &lineage.versions;
    let RatedVersion { name, loss, .. } = &versions[versions.len() - 1];
    let newest = &name.label;
    if versions.len() == 1 {
        return format!("These runs have no version before {newest} to compare it with.");
    }
    let Some((since, lead)) = *loss else {
        return format!("The games do not show {newest} to be weaker than any earlier version.");
    };
    let earlier = &versions[since].name.label;
    let loss = format!("{newest} is weaker than {earlier}, at {} Elo", elo_with_interval(lead));
    if lineage.has_losses_that_added_up() {
        let steps = versions.len() - 1 - since;
        format!(
            "Small losses have added up: {loss}, though none of the {steps} versions since then failed."
        )
    } else if versions[since].is_opponent {
        format!("{loss}.")
    } else {
        format!("Strength has been lost: {loss}.")
    }
}

fn verdicts(version: &RatedVersion) -> Vec<&'static str> {
    version.verdicts.iter().map(|verdict| verdict.word()).collect()
}

fn folders(version: &RatedVersion) -> Vec<String> {
    version.runs.iter().map(|folder| folder.display().to_string()).collect()
}

/// It holds for a page that is saved where the command was run.
fn report_url(folder: &Path) -> String {
    let path = folder.join("report.html");
    let step = |part: Component<'_>| match part {
        Component::RootDir => None,
        Component::Prefix(drive) => Some(drive.as_os_str().to_string_lossy().into_owned()),
        _ => Some(url_encoded(&part.as_os_str().to_string_lossy()).to_string()),
    };
    let steps: Vec<String> = path.components().filter_map(step).collect();
    format!("{}{}", if path.is_absolute() { "file:///" } else { "" }, steps.join("/"))
}

/// `with_bars` draws each interval in characters, for a terminal.
fn table(lineage: &Lineage, with_bars: bool) -> Table<'_> {
    let ends = lineage.versions.iter().flat_map(|each| [each.elo.low, each.elo.high]).flatten();
    let range = ends.fold([0.0, 1.0], |[low, high]: [f64; 2], end| [low.min(end), high.max(end)]);
    let plain = |text: &str| match text {
        "" => MISSING.to_owned(),
        _ => text.replace(char::is_control, " "),
    };
    Table::of((1..).zip(&lineage.versions))
        .name("Version", move |(_, row)| plain(&row.name.source))
        .html(|(number, row)| html! { span.rank { (number) } (row.name.source) })
        .name("Settings", move |(_, row)| plain(&row.name.settings))
        .name("Date (UTC)", |(_, row)| {
            numbers::or_missing(row.date.map(|date| date.format("%F %R").to_string()))
        })
        .name("Subject", move |(_, row)| plain(row.subject.as_deref().unwrap_or_default()))
        .name("Verdict", move |(_, row)| plain(&verdicts(row).join(", ")))
        .name("Runs", move |(_, row)| plain(&folders(row).join(" ")))
        .html(|(_, row)| html! { @for run in &row.runs { a href=(report_url(run)) { (run.display()) } " " } })
        .name("Chart", move |(_, row)| numbers::or_missing(with_bars.then(|| bar(row, range))))
        .number("Games", |(_, row)| numbers::or_missing((row.games > 0).then(|| count(row.games))))
        .number("Elo", |(_, row)| numbers::elo(row.elo))
        .number("95% interval", |(_, row)| numbers::elo_interval(row.elo))
        .number("Change", |(_, row)| elo_with_interval(row.change))
        .build()
        .without_columns_of(MISSING)
        .in_full()
}

fn bar(version: &RatedVersion, [least, most]: [f64; 2]) -> String {
    let column =
        |elo: f64| ((elo - least) / (most - least) * (BAR_WIDTH - 1) as f64).round() as usize;
    let elo = version.elo;
    // A sweep reaches to the edge.
    let ends = [elo.low.or(elo.value).unwrap_or(least), elo.high.or(elo.value).unwrap_or(most)];
    let mark = |at| match at {
        _ if Some(at) == elo.value.map(column) => 'o',
        _ if at == column(0.0) => '|',
        _ if (column(ends[0])..=column(ends[1])).contains(&at) => '-',
        _ => ' ',
    };
    (0..BAR_WIDTH).map(mark).collect()
}

fn page(history: &History) -> String {
    let body = html! {
        h1 { (title(history)) }
        @for warning in &history.warnings {
            (kriegbench_report::html::warning(warning))
        }
        @for lineage in &history.lineages {
            h2 { (heading(lineage)) }
            section.answer { p.lead { (conclusion(lineage)) } }
            (chart(lineage))
            (table(lineage, false).to_html())
        }
    };
    kriegbench_report::html::page(&title(history), &body)
}

fn chart(lineage: &Lineage) -> Markup {
    let versions = || (0..).map(f64::from).zip(&lineage.versions);
    let point = |(x, version): (f64, &RatedVersion)| {
        let title =
            format!("{} {}", version.name.label, version.subject.as_deref().unwrap_or_default());
        Point { x, y: version.elo, title }
    };
    // Labels of any length would run into each other, so the ticks are the numbers of the table's rows.
    let ticks = versions().map(|(x, _)| Tick::new(x, (x + 1.0).to_string())).collect();
    let points = versions().map(point).collect();
    let plot = Plot {
        caption: format!("Elo beside {}, with 95% intervals", lineage.versions[0].name.label),
        x: Axis::with_ticks("Version, by its number in the table", |x| x, ticks),
        y_title: "Elo",
        series: vec![Series { label: String::new(), shape: Shape::JoinedMarkers, points }],
        reference_lines: Vec::new(),
    };
    plot.render()
}

fn version_json(lineage: &Lineage, version: &RatedVersion) -> Value {
    let [elo, low, high] = elo_figures(version.elo);
    json!({
        "version": version.name.label,
        "commit": version.commit,
        "subject": version.subject,
        "date": version.date.map(|date| date.to_rfc3339_opts(SecondsFormat::Secs, true)),
        "settings": version.settings,
        "runs": folders(version),
        "verdicts": verdicts(version),
        "games": version.games,
        "elo": elo,
        "elo_low": low,
        "elo_high": high,
        "change": elo_object(version.change),
        "weaker_than": version.loss.map(|(other, _)| &lineage.versions[other].name.label),
    })
}

fn json(history: &History) -> Value {
    let of_lineage = |lineage: &Lineage| {
        let versions = lineage.versions.iter().map(|version| version_json(lineage, version));
        json!({
            "engine": lineage.engine,
            "variant": lineage.variant.name(),
            "conclusion": conclusion(lineage),
            "versions": versions.collect::<Value>(),
        })
    };
    json!({
        "losses_added_up": history.lineages.iter().any(Lineage::has_losses_that_added_up),
        "runs": history.runs,
        "engines": history.lineages.iter().map(of_lineage).collect::<Value>(),
        "warnings": history.warnings,
    })
}
