//! Ratings under a prior, on simulated sites where people play a few games against bots.

use kriegbench_stats::random::Random;
use kriegbench_stats::{FitOptions, Meeting, RatingPool, Ratings};

use crate::claims::{MOST_MISSES, covers};
use crate::games::score_of;

const SITES: u64 = 200;
const PEOPLE: usize = 60;
const SPREAD: f64 = 200.0;
const BOTS: [f64; 2] = [1200.0, 1500.0];

/// Each person plays up to eight rounds. A round is one game, or a pair that one roll decides.
fn rate_site(elos: &[f64], anchors: usize, round_size: usize, random: &mut Random) -> Ratings {
    let mut rounds = Vec::new();
    for person in BOTS.len()..elos.len() {
        for round in 0..1 + person % 8 {
            let bot = round / 2 % 2;
            let chance = score_of(elos[person] - elos[bot]);
            let won = 2 * u8::from(random.uniform() < chance);
            let game = |number: usize| match number % 2 {
                0 => Meeting { white: person, black: bot, half_points: won },
                _ => Meeting { white: bot, black: person, half_points: 2 - won },
            };
            rounds.push((round..round + round_size).map(game).collect::<Vec<_>>());
        }
    }
    let mut pool = RatingPool::new(elos.len());
    rounds.iter().for_each(|round| pool.add_round(round));
    let anchors: Vec<(usize, f64)> = BOTS.into_iter().enumerate().take(anchors).collect();
    pool.options = FitOptions { prior: Some(SPREAD), min_games: 0 };
    let mut fit = pool.fit(&anchors);
    rounds.iter().for_each(|round| fit.add_round(round));
    fit.ratings()
}

#[test]
fn intervals_cover_people_whose_mean_is_far_from_the_anchors() {
    for (anchors, round_size) in [(1, 1), (2, 1), (1, 2), (2, 2)] {
        let mut missed = 0;
        for seed in 0..SITES {
            let mut random = Random::new(seed);
            let people = (0..PEOPLE).map(|_| 1600.0 + SPREAD * random.normal());
            let elos: Vec<f64> = BOTS.into_iter().chain(people).collect();
            let ratings = rate_site(&elos, anchors, round_size, &mut random);
            for rating in ratings.ranking.iter().filter(|rating| rating.engine >= BOTS.len()) {
                missed += u32::from(!covers(rating.elo, elos[rating.engine]));
            }
        }
        let share = f64::from(missed) / (SITES as usize * PEOPLE) as f64;
        println!("{anchors} anchors, rounds of {round_size}: {share:.3} miss");
        assert!(share <= MOST_MISSES);
    }
}
