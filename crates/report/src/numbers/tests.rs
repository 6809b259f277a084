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
