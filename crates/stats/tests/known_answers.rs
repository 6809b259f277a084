//! Known answers for the intervals, and simulations of how often they cover the truth.

use std::path::Path;
use std::{env, fs};

use kriegbench_stats::{
    Estimate, Meeting, MisfitTest, Model, NormalFigures, Ratings, Scores, Sprt,
};

use crate::claims::{MOST_MISSES, covers};
use crate::games::{elo_of, fit, rolls, score_of};

fn text(estimate: Estimate) -> String {
    let part = |part: Option<f64>| part.map_or("none".to_owned(), |value| format!("{value:.1}"));
    format!("{} {}", part(estimate.low), part(estimate.high))
}

fn pair(first: usize, second: usize, as_white: u8, as_black: u8) -> Vec<Meeting> {
    vec![
        Meeting { white: first, black: second, half_points: as_white },
        Meeting { white: second, black: first, half_points: 2 - as_black },
    ]
}

fn rate(engines: usize, anchor: Option<usize>, rounds: &[Vec<Meeting>]) -> Ratings {
    fit(engines, anchor.map(|anchor| (anchor, 0.0)).as_slice(), rounds).ratings()
}

#[test]
fn the_interval_never_collapses() {
    for (counts, expected) in [
        ([20, 180, 500, 260, 40], "12.1 29.7"),
        ([0, 0, 0, 0, 100], "570.0 none"),
        ([100, 0, 0, 0, 0], "none -570.0"),
        ([0, 0, 1, 0, 0], "-759.1 759.1"),
        ([0, 0, 0, 0, 0], "none none"),
    ] {
        assert_eq!(text(Scores::from_counts(&counts).elo()), expected, "{counts:?}");
    }
    assert_eq!(Scores::from_counts(&[0; 5]).los(), None);
}

#[test]
fn margins_add_in_squares_and_a_sweep_keeps_its_one_end() {
    let estimate = |value, low, high| Estimate { value, low: Some(low), high };
    let par = estimate(Some(10.0), -20.0, Some(50.0));
    let line = estimate(Some(210.0), 180.0, Some(250.0));
    assert_eq!(line.less(par), estimate(Some(200.0), 150.0, Some(250.0)));
    assert_eq!(estimate(None, 700.0, None).less(par), estimate(None, 650.0, None));
}

#[test]
fn a_sample_mean_has_students_interval_with_room_for_skew() {
    let mean = Scores::new([(0.1, 2), (0.2, 1), (0.3, 2)]).sample_mean();
    assert!((mean.high.unwrap() - (0.2 + 1.4 * 2.776_445 * 0.1 / 5f64.sqrt())).abs() < 1e-6);
    let of_one = Scores::new([(0.1, 1)]).sample_mean();
    assert_eq!(of_one, Estimate { value: Some(0.1), low: None, high: None });
    assert_eq!(Scores::new([]).sample_mean(), Estimate::default());
}

#[test]
fn a_pool_of_two_agrees_with_its_pairing() {
    let results = [(0, 0), (1, 0), (1, 1), (1, 2), (2, 2)];
    // A sweep has two different allowances for its coarseness, which agree to 5%.
    for (counts, tolerance) in [([20, 180, 500, 260, 40], 0.5), ([0, 0, 0, 0, 100], 0.05 * 570.0)] {
        let rounds: Vec<_> = (0..5)
            .flat_map(|bin| {
                (0..counts[bin]).map(move |k| {
                    let (a, b) = results[bin];
                    if k % 2 == 0 { pair(0, 1, a, b) } else { pair(0, 1, b, a) }
                })
            })
            .collect();
        let pool = rate(2, Some(1), &rounds).ranking[0].elo;
        let pairing = Scores::from_counts(&counts).elo();
        for (ours, theirs) in
            [(pool.value, pairing.value), (pool.low, pairing.low), (pool.high, pairing.high)]
        {
            assert_eq!(ours.is_some(), theirs.is_some(), "{pool:?} {pairing:?}");
            let gap = ours.unwrap_or(0.0) - theirs.unwrap_or(0.0);
            assert!(gap.abs() < tolerance, "{pool:?} {pairing:?}");
        }
    }
}

#[test]
fn fastchess_figures_are_met() {
    let counts = [9, 4, 3, 0, 0];
    let NormalFigures { elo: [elo, margin], nelo: [nelo, nelo_margin], .. } =
        Scores::from_counts(&counts).normal_figures();
    let printed = format!("{elo:.2} {margin:.2} {nelo:.2} {nelo_margin:.2}");
    assert_eq!(printed, "-292.96 143.48 -432.73 120.38");
    for model in [Model::Logistic, Model::Normalised] {
        let sprt = Sprt::new(model, [-200.0, 200.0], 0.05, 0.05).unwrap();
        assert!(sprt.llr(&[0; 5]).abs() < 1e-9);
        assert!(sprt.llr(&[0, 0, 0, 0, 1 << 40]) > 0.0 && sprt.llr(&counts) < 0.0);
    }
    assert!(Sprt::new(Model::Normalised, [0.0, 300.0], 0.05, 0.05).is_err());
}

#[test]
fn half_a_gap_has_half_its_interval() {
    let rounds: Vec<_> = (0..20).map(|k| pair(0, 1, 2, if k == 0 { 1 } else { 2 })).collect();
    let first = rate(2, None, &rounds).ranking[0];
    assert!((2.0 * first.elo.low.unwrap() - first.gap.low.unwrap()).abs() < 0.5, "{first:?}");
}

#[test]
fn ties_do_not_collapse_a_pool() {
    for rounds in [1, 100] {
        let pool = rate(2, Some(1), &vec![pair(0, 1, 1, 1); rounds]).ranking[0].elo;
        let pairing = Scores::from_counts(&[0, 0, rounds as u64, 0, 0]).elo();
        let is_wider = covers(pool, pairing.low.unwrap()) && covers(pool, pairing.high.unwrap());
        assert!(is_wider, "{pool:?} {pairing:?}");
    }
}

#[test]
fn a_sweep_is_one_sided_and_leaves_the_others_their_ratings() {
    let round = |k: u8| [pair(0, 1, 2, 2), pair(0, 2, 2, 2), pair(1, 2, k % 3, 2)].concat();
    let ranking = rate(3, None, &(0..30).map(round).collect::<Vec<_>>()).ranking;
    let [winner, second, third] = [0, 1, 2].map(|place| ranking[place].elo);
    assert!(winner.value.is_none() && winner.high.is_none() && ranking[0].gap.low.unwrap() > 0.0);
    assert!((second.value.unwrap() + third.value.unwrap()).abs() < 1e-6);
    assert!(ranking[1].gap.low.unwrap() > 0.0);
}

#[test]
fn unconnected_engines_form_groups_and_idle_ones_have_no_rating() {
    let ratings = rate(5, None, &[[pair(0, 3, 2, 1), pair(1, 4, 0, 1)].concat()]);
    let places: Vec<_> =
        ratings.ranking.iter().map(|rating| (rating.group, rating.engine)).collect();
    assert_eq!((ratings.groups, places), (2, vec![(0, 0), (0, 3), (1, 4), (1, 1)]));
}

#[test]
fn rock_paper_scissors_fits_no_scale() {
    let against_even = |counts: [u64; 5]| {
        let mut test = MisfitTest::new(3);
        for _ in 0..3 {
            test.add(&Scores::from_counts(&counts), 0.5);
        }
        test.p_value(2)
    };
    assert!(against_even([1, 2, 5, 12, 20]).unwrap() < 1e-6);
    assert!(against_even([5, 9, 12, 10, 4]).unwrap() > 0.1);
}

#[test]
fn pool_intervals_cover_true_ratings_also_when_rounds_share_their_luck() {
    let truth = [0.0, 80.0, 200.0, 420.0];
    let mut uniform = rolls(1);
    for shared in [0.0, 0.8] {
        let mut covered = 0;
        let mut trials = 0;
        for _ in 0..300 {
            let mut rounds = vec![Vec::new(); 60];
            for round in &mut rounds {
                let luck = uniform();
                for (white, black) in
                    (0..4).flat_map(|a| (0..4).map(move |b| (a, b))).filter(|(a, b)| a != b)
                {
                    let score = score_of(truth[white] - truth[black] + 30.0);
                    let half_draw = score * (1.0 - score) / 2.0;
                    // Shared luck favours the engine listed first, in every game of the round.
                    let round_luck = if white < black { luck } else { 1.0 - luck };
                    let roll = if uniform() < shared { round_luck } else { uniform() };
                    let half_points =
                        u8::from(roll < score - half_draw) + u8::from(roll < score + half_draw);
                    round.push(Meeting { white, black, half_points });
                }
            }
            for rating in
                rate(4, Some(0), &rounds).ranking.iter().filter(|rating| rating.engine != 0)
            {
                covered += u32::from(covers(rating.elo, truth[rating.engine]));
                trials += 1;
            }
        }
        let coverage = f64::from(covered) / f64::from(trials);
        let is_near_95 = (1.0 - MOST_MISSES..=0.98).contains(&coverage);
        assert!(is_near_95, "{coverage} with {shared} of the luck shared");
    }
}

#[test]
#[ignore = "needs KRIEGBENCH_CORPUS"]
fn corpus_statistics_match() {
    let path =
        Path::new(&env::var_os("KRIEGBENCH_CORPUS").unwrap()).join("statistics/reference.csv");
    let table = fs::read_to_string(path).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(rows.len(), 1 + 264);
    for row in &rows[1..] {
        let counts: Vec<u64> = row[0].split(' ').map(|count| count.parse().unwrap()).collect();
        let scores = Scores::from_counts(&counts);
        let number = |column: usize| row[column].parse::<f64>().unwrap();
        let column = |name| number(rows[0].iter().position(|&title| title == name).unwrap());
        let model = if row[1] == "logistic" { Model::Logistic } else { Model::Normalised };
        let llr = Sprt::new(model, [number(2), number(3)], 0.05, 0.05).unwrap().llr(&counts);
        assert!((llr - number(4)).abs() <= 1e-8 * llr.abs().max(1.0), "{row:?}: LLR {llr}");
        let is_varied = counts.iter().filter(|&&count| count > 0).count() > 1;
        let has_the_nelo =
            scores.nelo().map_or(!is_varied, |nelo| (nelo - number(11)).abs() < 1e-4);
        assert!(has_the_nelo, "{row:?}");
        let [elo, margin] = scores.normal_figures().elo;
        let reference = [7, 8, 9].map(number);
        if counts.iter().all(|&count| count > 0) {
            assert!((elo - reference[0]).abs() < 1e-4, "{row:?}");
            // The reference cuts an interval off at a score of 99.9%, and fastchess does not.
            let is_cut = reference.iter().any(|end| end.abs() > elo_of(0.999) - 1e-4);
            let excess = 2.0 * margin - (reference[2] - reference[1]);
            let holds = if is_cut { excess.is_nan() || excess > 0.0 } else { excess.abs() < 1e-4 };
            assert!(holds, "{row:?}");
            assert!((scores.normal_figures().los - column("normal_los")).abs() < 1e-4, "{row:?}");
        }
        // The reference has the critical value of χ², which only many pairs get.
        let Estimate { low, high, .. } = scores.elo();
        let slack = if counts.iter().all(|&count| count >= 100) { 1e-4 } else { f64::INFINITY };
        for (sign, ours, name) in [(-1.0, low, "elo_low"), (1.0, high, "elo_high")] {
            let expected = column(name);
            let is_wider = |ours: f64| (-1e-4..slack).contains(&(sign * (ours - expected)));
            let is_bounded_alike = ours.map_or(expected.is_infinite(), is_wider);
            assert!(is_bounded_alike, "{name} of {counts:?}: {ours:?}");
        }
    }
}
