//! Prints the factors of the opponent model, fitted anew. `docs/engine.md` has the command.

const GAMES: u32 = 2500;

fn main() {
    print!("{}", kriegbench_engine::training::fit_opponent_model(GAMES, 1));
}
