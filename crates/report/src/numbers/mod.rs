//! Numbers as people read them. None comes out as NaN, infinity or `± 0`.
//!
//! The `push_` functions append to a text, for tables of many rows.

#[cfg(test)]
mod tests;

use std::fmt::Write;
use std::time::Duration;

use kriegbench_stats::Estimate;

/// What stands in place of a number that does not exist.
pub const MISSING: &str = "-";

/// An Elo interval narrower than this is shown with one decimal.
const NARROW_INTERVAL: f64 = 10.0;
/// The least that is shown between an Elo figure and each end of its interval.
const MIN_MARGIN: f64 = 0.1;

fn collect(push: impl FnOnce(&mut String)) -> String {
    let mut text = String::new();
    push(&mut text);
    text
}

pub fn push_integer(text: &mut String, number: u64) {
    text.push_str(itoa::Buffer::new().format(number));
}

/// The same as `{value:.decimals$}`, for a few decimals. The standard library's exact arithmetic
/// would take most of the time of a large table, so it is left the cases that need it.
pub fn push_decimal(text: &mut String, value: f64, decimals: u32) {
    let scale = 10u64.pow(decimals);
    let scaled = value * scale as f64;
    let whole = scaled as u64;
    let fraction = scaled - whole as f64;
    // Below 1e9 the product is off by less than 1e-6, so only a near tie could round the wrong way.
    let is_clear = value.is_sign_positive() && scaled < 1e9 && (fraction - 0.5).abs() > 1e-6;
    if !is_clear {
        // Writing to a string cannot fail.
        let _ = write!(text, "{value:.*}", decimals as usize);
        return;
    }
    let rounded = whole + u64::from(fraction > 0.5);
    push_integer(text, rounded / scale);
    if decimals > 0 {
        text.push('.');
        // The leading 1 keeps the zeros after the point.
        text.push_str(&itoa::Buffer::new().format(scale + rounded % scale)[1..]);
    }
}

/// With its sign, unless it rounds to zero.
fn push_signed(text: &mut String, value: f64, decimals: u32) {
    let sign_at = text.len();
    text.push(if value < 0.0 { '-' } else { '+' });
    push_decimal(text, value.abs(), decimals);
    let is_zero = text[sign_at + 1..].bytes().all(|digit| matches!(digit, b'0' | b'.'));
    if is_zero {
        text.remove(sign_at);
    }
}

pub fn signed(value: f64, decimals: u32) -> String {
    collect(|text| push_signed(text, value, decimals))
}

/// A count with its thousands set apart.
pub fn push_count(text: &mut String, count: u64) {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(count);
    for (index, digit) in digits.char_indices() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
}

pub fn count(count: u64) -> String {
    collect(|text| push_count(text, count))
}

/// `1 game`, `2,000 games`.
pub fn count_of(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// The five counts, with spaces between them.
pub fn push_pentanomial(text: &mut String, counts: [u64; 5]) {
    for (index, pairs) in counts.into_iter().enumerate() {
        if index > 0 {
            text.push(' ');
        }
        push_integer(text, pairs);
    }
}

pub fn pentanomial(counts: [u64; 5]) -> String {
    collect(|text| push_pentanomial(text, counts))
}

/// A share from 0 to 1, which is never rounded to all or nothing unless it is.
fn push_percent(text: &mut String, share: f64) {
    if share > 0.9995 && share < 1.0 {
        text.push_str(">99.9");
    } else if share > 0.0 && share < 0.0005 {
        text.push_str("<0.1");
    } else {
        push_decimal(text, 100.0 * share, 1);
    }
    text.push('%');
}

pub fn percent(share: f64) -> String {
    collect(|text| push_percent(text, share))
}

/// An estimated probability, never shown as certain even where the arithmetic reaches 0 or 1.
pub fn push_probability(text: &mut String, probability: f64) {
    push_percent(text, probability.clamp(1e-9, 1.0 - 1e-9));
}

pub fn probability(probability: f64) -> String {
    collect(|text| push_probability(text, probability))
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

pub fn brier_with_interval(score: Estimate) -> String {
    match (score.value, score.low, score.high) {
        (Some(value), Some(low), Some(high)) => format!("{value:.4} ({low:.4} to {high:.4})"),
        (Some(value), ..) => format!("{value:.4}"),
        (None, ..) => MISSING.to_owned(),
    }
}

fn elo_decimals(elo: Estimate) -> u32 {
    match (elo.low, elo.high) {
        (Some(low), Some(high)) if high - low < NARROW_INTERVAL => 1,
        _ => 0,
    }
}

/// An Elo figure. One that has only a bound is shown as that bound.
pub fn push_elo(text: &mut String, elo: Estimate) {
    let (prefix, number) = match (elo.value, elo.low, elo.high) {
        (Some(value), ..) => ("", value),
        (None, Some(low), _) => ("> ", low),
        (None, None, Some(high)) => ("< ", high),
        (None, None, None) => return text.push_str(MISSING),
    };
    text.push_str(prefix);
    push_signed(text, number, elo_decimals(elo));
}

pub fn elo(elo: Estimate) -> String {
    collect(|text| push_elo(text, elo))
}

/// The interval of an Elo figure, or the reason that it has none.
pub fn push_elo_interval(text: &mut String, elo: Estimate) {
    match (elo.value, elo.low, elo.high) {
        (Some(value), Some(low), Some(high)) => {
            let decimals = elo_decimals(elo);
            push_signed(text, low.min(value - MIN_MARGIN), decimals);
            text.push_str(" to ");
            push_signed(text, high.max(value + MIN_MARGIN), decimals);
        }
        (Some(_), ..) => text.push_str("anchor"),
        (None, None, None) => text.push_str(MISSING),
        (None, ..) => text.push_str("one-sided"),
    }
}

pub fn elo_interval(elo: Estimate) -> String {
    collect(|text| push_elo_interval(text, elo))
}

/// `+21 (+12 to +30)`.
pub fn elo_with_interval(estimate: Estimate) -> String {
    if estimate.value.is_none() {
        return elo(estimate);
    }
    format!("{} ({})", elo(estimate), elo_interval(estimate))
}
