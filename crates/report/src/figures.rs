//! Numbers as people read them. None comes out as NaN, infinity or `± 0`.

use std::time::Duration;

use kriegbench_stats::Estimate;
use serde_json::{Value as Json, json};

pub(crate) const NO_FIGURE: &str = "-";

/// A count with its thousands set apart.
pub(crate) fn count(count: u64) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1 game`, `2,000 games`.
pub(crate) fn count_of(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// A share from 0 to 1, which is never rounded to all or nothing unless it is.
pub(crate) fn percent(share: f64) -> String {
    match share {
        _ if share > 0.9995 && share < 1.0 => ">99.9%".to_owned(),
        _ if share < 0.0005 && share > 0.0 => "<0.1%".to_owned(),
        _ => format!("{:.1}%", 100.0 * share),
    }
}

/// An estimated probability. It is never shown as certain, even where the arithmetic reaches 0 or 1.
pub(crate) fn chance(chance: f64) -> String {
    percent(chance.clamp(1e-9, 1.0 - 1e-9))
}

/// A time with two or three digits.
pub(crate) fn time(time: Duration) -> String {
    let micros = time.as_secs_f64() * 1e6;
    let (amount, unit) = match micros {
        ..999.5 => (micros, "µs"),
        ..999_500.0 => (micros / 1e3, "ms"),
        _ => (micros / 1e6, "s"),
    };
    format!("{amount:.*} {unit}", usize::from(amount < 9.95))
}

/// For JSON. Rounded, so that the last bits of a platform's logarithm do not show.
pub(crate) fn rounded(value: Option<f64>, decimals: i32) -> Json {
    let scale = 10f64.powi(decimals);
    json!(value.map(|value| (value * scale).round() / scale + 0.0))
}

/// A score and its interval.
pub(crate) fn score(score: Estimate) -> [String; 2] {
    let interval = score.low.zip(score.high).map(|(low, high)| {
        format!("{:.1} to {:.1}", (1000.0 * low).floor() / 10.0, (1000.0 * high).ceil() / 10.0)
    });
    [score.value.map(percent), interval].map(|text| text.unwrap_or_else(|| NO_FIGURE.to_owned()))
}

/// A Brier score with its interval in one piece.
pub(crate) fn brier(score: Estimate) -> String {
    let interval = score.low.zip(score.high).map(|(low, high)| format!(" ({low:.4} to {high:.4})"));
    score
        .value
        .map_or(NO_FIGURE.to_owned(), |value| format!("{value:.4}{}", interval.unwrap_or_default()))
}

/// An Elo figure and its interval. A figure with one bound is shown as that bound.
pub(crate) fn elo(elo: Estimate) -> [String; 2] {
    let is_narrow = elo.low.zip(elo.high).is_some_and(|(low, high)| high - low < 10.0);
    let decimals = usize::from(is_narrow);
    let signed = |value: f64| match format!("{value:+.decimals$}").as_str() {
        "+0" | "-0" | "+0.0" | "-0.0" => format!("{:.decimals$}", 0.0),
        text => text.to_owned(),
    };
    match (elo.value, elo.low, elo.high) {
        (Some(value), Some(low), Some(high)) => {
            let (low, high) = (low.min(value - 0.1), high.max(value + 0.1));
            [signed(value), format!("{} to {}", signed(low), signed(high))]
        }
        (Some(value), ..) => [signed(value), "anchor".to_owned()],
        (None, Some(low), _) => [format!("> {}", signed(low)), "one-sided".to_owned()],
        (None, None, Some(high)) => [format!("< {}", signed(high)), "one-sided".to_owned()],
        (None, None, None) => [NO_FIGURE.to_owned(), NO_FIGURE.to_owned()],
    }
}

/// An Elo figure with its interval in one piece.
pub(crate) fn elo_inline(estimate: Estimate) -> String {
    let [value, interval] = elo(estimate);
    if estimate.value.is_some() { format!("{value} ({interval})") } else { value }
}

#[cfg(test)]
mod tests {
    use kriegbench_stats::Scores;

    use super::*;

    #[test]
    fn no_figure_collapses_or_overstates() {
        for (counts, expected) in [
            ([20, 180, 500, 260, 40], "+21 (+12 to +30)"),
            ([0, 0, 0, 0, 100], "> +685"),
            ([100, 0, 0, 0, 0], "< -685"),
            ([0, 0, 1_000_000, 0, 0], "0.0 (-0.1 to +0.1)"),
            ([0; 5], "-"),
        ] {
            assert_eq!(elo_inline(Scores::from_counts(&counts).elo()), expected);
        }
        assert_eq!([0.0, 0.0001, 0.9999, 1.0].map(percent), ["0.0%", "<0.1%", ">99.9%", "100.0%"]);
        assert_eq!(count_of(1_234_567, "game"), "1,234,567 games");
    }
}
