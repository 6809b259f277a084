//! Known answers, and seeded simulations that hold each figure to the rate that results/statistics.md
//! states. `-- --ignored --nocapture simulation` runs all their settings, and prints the rates.

mod causes;
mod claims;
mod coverage;
mod fitted;
mod games;
mod guard;
mod known_answers;
mod law;
mod max_loss;
mod means;
mod pools;
mod prior;
mod rates;
mod sequential;
mod stopping;
mod tuning;
