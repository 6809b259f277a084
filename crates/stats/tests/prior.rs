//! Ratings under a prior, on simulated sites where people play a few games against bots.

use kriegbench_stats::random::Random;
use kriegbench_stats::{FitOptions, Meeting, RatingPool};

const PEOPLE: usize = 60;
const SPREAD: f64 = 200.0;
const BOTS: [f64; 2] = [1200.0, 1500.0];

#[test]
fn intervals_cover_people_whose_mean_is_far_from_the_anchors() {
    for anchors in [&[(0, BOTS[0])][..], &[(0, BOTS[0]), (1, BOTS[1])]] {
        let mut covered = 0;
        let sites = 40;
        for seed in 0..sites {
            let mut random = Random::new(seed);
            let people = (0..PEOPLE).map(|_| 1600.0 + SPREAD * random.normal());
            let elos: Vec<f64> = BOTS.into_iter().chain(people).collect();
            let mut pool = RatingPool::new(elos.len());
            for person in BOTS.len()..elos.len() {
                for game in 0..1 + person % 8 {
                    let bot = game / 2 % 2;
                    let [white, black] = if game % 2 == 0 { [person, bot] } else { [bot, person] };
                    let chance = 1.0 / (1.0 + 10f64.powf((elos[black] - elos[white]) / 400.0));
                    pool.add_round(&[Meeting {
                        white,
                        black,
                        half_points: 2 * u8::from(random.uniform() < chance),
                    }]);
                }
            }
            let ratings =
                pool.fit_with(anchors, FitOptions { prior: Some(SPREAD), min_games: 0 }).ratings();
            for rating in ratings.ranking.iter().filter(|rating| rating.engine >= BOTS.len()) {
                let truth = Some(elos[rating.engine]);
                covered += usize::from(rating.elo.low < truth && truth < rating.elo.high);
            }
        }
        let share = covered as f64 / (sites as usize * PEOPLE) as f64;
        println!("{} anchors: {share:.3}", anchors.len());
        assert!((0.92..0.97).contains(&share), "{share}");
    }
}
