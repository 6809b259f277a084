use kriegbench_stats::{
    Curves, Duel, Estimate, Fit, Forecast, Meeting, Model, Point, Pool, Rating, Ratings, Scores,
    Sprt, SprtError, Verdict, misfit_p_value,
};

#[test]
fn counts_give_an_estimate() {
    let scores = Scores::from_counts(&[20, 180, 500, 260, 40]);
    let Estimate { value, low, high } = scores.elo();
    let rounded = [value, low, high].map(|part| format!("{:.1}", part.unwrap()));
    assert_eq!(rounded, ["20.9", "12.1", "29.7"]);
    assert!(misfit_p_value(&[(scores, 0.2)], 0).unwrap() < 1e-6);
}

#[test]
fn a_sequential_test_decides() {
    let test = Sprt::new(Model::Logistic, [-100.0, 0.0], 0.2, 0.2).unwrap();
    let llr = test.llr(&[0, 6, 0, 0, 0]);
    assert_eq!(format!("{llr:.4}"), "-1.4817");
    assert_eq!(test.verdict(llr), Verdict::Fail);
    let Forecast { pass_chance, .. } = test.forecast(0.0);
    assert!((pass_chance - 0.8).abs() < 1e-3);
    assert!(matches!(
        Sprt::new(Model::Normalised, [5.0, 0.0], 0.05, 0.05),
        Err(SprtError::Hypotheses)
    ));
}

#[test]
fn a_pool_is_rated() {
    // Engine 1 scores 75%, which is 191 Elo.
    let round = [(1, 0, 2), (0, 1, 1), (1, 0, 1), (0, 1, 0)]
        .map(|(white, black, half_points)| Meeting { white, black, half_points });
    let mut pool = Pool::new(2);
    for _ in 0..500 {
        pool.add_round(&round);
    }
    let mut fit: Fit = pool.fit(&[(0, 1000.0)]);
    for _ in 0..500 {
        fit.add_round(&round);
    }
    let Ratings { ranking, groups, .. } = fit.ratings();
    let Rating { engine, elo, .. } = ranking[0];
    assert_eq!((engine, groups), (1, 1));
    assert!((elo.value.unwrap() - 1191.0).abs() < 1.0, "{elo:?}");
}

#[test]
fn a_curve_passes_through_its_duels() {
    let point = Point::On(0, 0.5);
    let duel = Duel { points: [point, Point::Anchor], pentanomial: [0, 0, 5000, 0, 5000] };
    let elo = Curves::fit(&[duel]).rating(point);
    assert!((elo.value.unwrap() - 191.0).abs() < 2.0, "{elo:?}");
}
