use kriegbench_stats::Scores;

use super::*;

#[test]
fn no_figure_collapses_or_overstates() {
    for (counts, expected) in [
        ([20, 180, 500, 260, 40], "+21 (+12 to +30)"),
        ([0, 0, 0, 0, 100], "> +570"),
        ([100, 0, 0, 0, 0], "< -570"),
        ([0, 0, 1_000_000, 0, 0], "0.0 (-0.1 to +0.1)"),
        ([0; 5], "-"),
    ] {
        assert_eq!(elo_with_interval(Scores::from_counts(&counts).elo()), expected);
    }
    assert_eq!([0.0, 0.0001, 0.9999, 1.0].map(percent), ["0.0%", "<0.1%", ">99.9%", "100.0%"]);
}

#[test]
fn thousands_are_set_apart() {
    assert_eq!([0, 999, 1000, 100_000].map(count), ["0", "999", "1,000", "100,000"]);
    assert_eq!(count_of(1_234_567, "game"), "1,234,567 games");
}

#[test]
fn decimals_are_those_of_the_standard_library() {
    // Multiples of 0.0005 include the ties of each precision.
    let ties = (0..20_000).map(|step| f64::from(step) / 2000.0);
    let spread = (0..20_000).map(|step| 1.002f64.powi(step) / 1e4);
    let odd = [-0.0, -0.04, -2.5, 999_999_999.5, f64::MAX, f64::INFINITY, f64::NAN];
    for value in ties.chain(spread).chain(odd) {
        for value in [value.next_down(), value, value.next_up()] {
            for decimals in 0..=3 {
                let text = collect(|text| push_decimal(text, value, decimals));
                assert_eq!(text, format!("{value:.*}", decimals as usize));
            }
        }
    }
}
