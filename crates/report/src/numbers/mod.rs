//! Numbers as people read them. None comes out as NaN, infinity or `± 0`.

#[cfg(test)]
mod tests;

use std::time::Duration;

use kriegbench_stats::Estimate;

/// What stands in place of a number that does not exist.
pub const MISSING: &str = "-";

/// An Elo interval narrower than this is shown with one decimal.
const NARROW_INTERVAL: f64 = 10.0;
/// The least that is shown between an Elo figure and each end of its interval.
const MIN_MARGIN: f64 = 0.1;

/// With its sign, unless it rounds to zero.
pub fn signed(value: f64, decimals: usize) -> String {
    let text = format!("{value:+.decimals$}");
    let is_zero = text[1..].bytes().all(|digit| matches!(digit, b'0' | b'.'));
    if is_zero { text[1..].to_owned() } else { text }
}

/// A count with its thousands set apart.
pub fn count(count: u64) -> String {
    let mut text = count.to_string();
    for place in (1..=text.len().saturating_sub(3)).rev().step_by(3) {
        text.insert(place, ',');
    }
    text
}

/// `1 game`, `2,000 games`.
pub fn count_of(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// The five counts, with spaces between them.
pub fn pentanomial([a, b, c, d, e]: [u64; 5]) -> String {
    format!("{a} {b} {c} {d} {e}")
}

/// A share from 0 to 1, which is never rounded to all or nothing unless it is.
pub fn percent(share: f64) -> String {
    if share > 0.9995 && share < 1.0 {
        ">99.9%".to_owned()
    } else if share > 0.0 && share < 0.0005 {
        "<0.1%".to_owned()
    } else {
        format!("{:.1}%", 100.0 * share)
    }
}

/// An estimated probability, never shown as certain even where the arithmetic reaches 0 or 1.
pub fn probability(probability: f64) -> String {
    percent(probability.clamp(1e-9, 1.0 - 1e-9))
}

/// A time with two or three digits.
pub fn time(time: Duration) -> String {
    let micros = time.as_secs_f64() * 1e6;
    let (amount, unit) = match micros {
        ..999.5 => (micros, "µs"),
        ..999_500.0 => (micros / 1e3, "ms"),
        _ => (micros / 1e6, "s"),
    };
    let decimals = usize::from(amount < 9.95);
    format!("{amount:.decimals$} {unit}")
}

/// A forecast of time, with about two digits.
pub fn duration(seconds: f64) -> String {
    let (amount, unit) = match seconds {
        ..59.5 => (seconds.max(1.0).round(), "second"),
        ..7200.0 => (seconds / 60.0, "minute"),
        ..172_800.0 => (seconds / 3600.0, "hour"),
        _ => (seconds / 86_400.0, "day"),
    };
    match (10.0 * amount).round() as u64 {
        tenths @ ..100 if !tenths.is_multiple_of(10) => format!("{amount:.1} {unit}s"),
        _ => count_of(amount.round() as u64, unit),
    }
}

/// A forecast of a count, rounded up to two digits.
pub fn roughly(count: u64) -> u64 {
    count.next_multiple_of(10u64.pow(count.max(10).ilog10() - 1))
}

pub fn or_missing(text: Option<String>) -> String {
    text.unwrap_or_else(|| MISSING.to_owned())
}

pub fn score(score: Estimate) -> String {
    or_missing(score.value.map(percent))
}

/// In percent, rounded outwards.
pub fn score_interval(score: Estimate) -> String {
    let Estimate { low: Some(low), high: Some(high), .. } = score else {
        return MISSING.to_owned();
    };
    format!("{:.1} to {:.1}", (1000.0 * low).floor() / 10.0, (1000.0 * high).ceil() / 10.0)
}

pub(crate) fn brier_with_interval(score: Estimate) -> String {
    match (score.value, score.low, score.high) {
        (Some(value), Some(low), Some(high)) => format!("{value:.4} ({low:.4} to {high:.4})"),
        (Some(value), ..) => format!("{value:.4}"),
        (None, ..) => MISSING.to_owned(),
    }
}

fn elo_decimals(elo: Estimate) -> usize {
    match (elo.low, elo.high) {
        (Some(low), Some(high)) if high - low < NARROW_INTERVAL => 1,
        _ => 0,
    }
}

/// An Elo figure. One that has only a bound is shown as that bound.
pub fn elo(elo: Estimate) -> String {
    let number = |value| signed(value, elo_decimals(elo));
    match (elo.value, elo.low, elo.high) {
        (Some(value), ..) => number(value),
        (None, Some(low), _) => format!("> {}", number(low)),
        (None, None, Some(high)) => format!("< {}", number(high)),
        (None, None, None) => MISSING.to_owned(),
    }
}

/// The interval of an Elo figure, or the reason that it has none.
pub fn elo_interval(elo: Estimate) -> String {
    match (elo.value, elo.low, elo.high) {
        (Some(value), Some(low), Some(high)) => {
            let low = signed(low.min(value - MIN_MARGIN), elo_decimals(elo));
            let high = signed(high.max(value + MIN_MARGIN), elo_decimals(elo));
            format!("{low} to {high}")
        }
        (Some(_), ..) => "anchor".to_owned(),
        (None, None, None) => MISSING.to_owned(),
        (None, ..) => "one-sided".to_owned(),
    }
}

/// `+21 (+12 to +30)`.
pub fn elo_with_interval(estimate: Estimate) -> String {
    if estimate.value.is_none() {
        return elo(estimate);
    }
    format!("{} ({})", elo(estimate), elo_interval(estimate))
}
