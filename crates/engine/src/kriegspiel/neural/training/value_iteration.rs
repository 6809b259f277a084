//! Training the endgame network by fitted value iteration.
//!
//! The answers to each attempt are known exactly, so a state's target is the cost of its best
//! attempt by the network itself. The states come from following those attempts against a defender
//! that mostly picks the answer that costs us most.

use kriegbench_board::{Army, BitBoard, Piece, Square, attacks};

use super::learner::{Adam, InputList, RowRates};
use super::summary::Mean;
use crate::Rng;
use crate::cpu::Cpu;
use crate::kriegspiel::bare_king::pseudo_legal_moves;
use crate::kriegspiel::neural::endgame::answers::{BeliefState, Sequel, Sequels};
use crate::kriegspiel::neural::endgame::inputs::{EndgameNet, LAYOUT, WIDTH, encode};
use crate::kriegspiel::neural::endgame::search::{CAUTION, COST_SCALE, DRAW_COST, Search};
use crate::kriegspiel::neural::network::Sums;

/// The games that are followed side by side. Each gives one state to a step.
const GAMES: usize = 512;
const MAX_ATTEMPTS_IN_A_GAME: u32 = 60;
/// The noise in the choice of the attempt that is followed, in moves.
const MAX_NOISE: f32 = 1.0;
const WORST_ANSWER_PROBABILITY: f64 = 0.5;
/// A new game's king has had up to this many moves to spread out.
const MAX_SPREAD: u32 = 5;
/// Larger errors count as this much, in units of the network's output.
const MAX_ERROR: f32 = 0.3;
const RATES: RowRates = RowRates { learning: 1.0, decay: 0.01 };

/// Our men besides the king, sampled uniformly. The last stands for up to six men of any kinds.
const MATERIALS: &[&[Piece]] = {
    use Piece::{Bishop, Knight, Pawn, Queen, Rook};
    &[
        &[Queen],
        &[Rook],
        &[Rook],
        &[Rook],
        &[Bishop, Bishop],
        &[Bishop, Bishop],
        &[Bishop, Knight],
        &[Bishop, Knight],
        &[Bishop, Knight],
        &[Bishop, Knight],
        &[Pawn],
        &[Pawn],
        &[Pawn],
        &[Pawn, Pawn],
        &[Pawn, Knight],
        &[Pawn, Bishop],
        &[],
        &[],
        &[],
        &[],
    ]
};
const MAX_RANDOM_MEN: u32 = 6;
const RANDOM_MEN: [Piece; 8] = {
    use Piece::{Bishop, Knight, Pawn, Queen, Rook};
    [Pawn, Pawn, Pawn, Pawn, Knight, Bishop, Rook, Queen]
};

struct Game {
    state: BeliefState,
    attempts: u32,
}

/// The state of a training run of the endgame network.
pub struct EndgameTrainer {
    cpu: Cpu,
    pub(super) net: EndgameNet,
    gradient: EndgameNet,
    optimiser: Adam<WIDTH>,
    games: Vec<Game>,
    rng: Rng,
    /// The absolute error of a state's cost, in moves.
    pub error: Mean,
    /// The cost of a new game.
    pub first_cost: Mean,
}

impl EndgameTrainer {
    /// Starts from random weights.
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed, 0);
        Self {
            cpu: Cpu::fastest(),
            net: EndgameNet::random(LAYOUT, 0.1, 0.1, &mut rng),
            gradient: EndgameNet::zero(LAYOUT),
            optimiser: Adam::new(LAYOUT, |_| RATES),
            games: (0..GAMES).map(|_| Game::random(&mut rng)).collect(),
            rng,
            error: Mean::default(),
            first_cost: Mean::default(),
        }
    }

    /// The text of `endgame.txt`.
    pub fn weights(&self) -> String {
        self.net.to_text(LAYOUT)
    }

    /// Learns from the present state of each game, and moves each on by an attempt.
    pub fn step(&mut self, learning_rate: f32) {
        self.cpu.run(
            #[inline(always)]
            || {
                for index in 0..GAMES {
                    let attempts = self.games[index].attempts + 1;
                    self.games[index] = match self.learn_from(index) {
                        Some(state) if attempts < MAX_ATTEMPTS_IN_A_GAME => {
                            Game { state, attempts }
                        }
                        _ => Game::random(&mut self.rng),
                    };
                }
                self.optimiser.ascend(&mut self.net, &mut self.gradient, learning_rate);
            },
        );
    }

    /// Adds the gradient of one game's state, and returns its next state.
    #[inline(always)]
    fn learn_from(&mut self, index: usize) -> Option<BeliefState> {
        let Game { state, attempts } = self.games[index];
        let mut inputs = InputList::new();
        if !encode(&state.own, state.control, state.kings, &mut inputs) {
            return None;
        }
        let search =
            Search { cpu: self.cpu, net: &self.net, caution: CAUTION, stalemate_wins: false };
        let mut target = DRAW_COST;
        let mut followed = None;
        let mut least_noisy_cost = f32::MAX;
        for mv in pseudo_legal_moves(&state.own).filter(|&mv| state.may_be_legal(mv)) {
            let cost = search.move_cost(&state, mv, 0);
            target = target.min(cost);
            let noisy_cost = cost + MAX_NOISE * self.rng.below(256) as f32 / 256.0;
            if noisy_cost < least_noisy_cost {
                least_noisy_cost = noisy_cost;
                followed = Some(mv);
            }
        }

        let accumulator = inputs.added_to(self.net.accumulator());
        let error = target / COST_SCALE - accumulator.output();
        let deltas =
            self.gradient.add_output_gradient(&accumulator, error.clamp(-MAX_ERROR, MAX_ERROR));
        self.gradient.add_input_gradients(&inputs, &deltas);
        self.error.record(error.abs() * COST_SCALE);
        if attempts == 0 {
            self.first_cost.record(target);
        }

        let mut sequels = Sequels::new();
        state.sequels(followed?, &mut sequels);
        let mut chosen = sequels[self.rng.index(sequels.len())].1;
        if self.rng.chance(WORST_ANSWER_PROBABILITY) {
            for (_, sequel) in sequels {
                if search.sequel_cost(&sequel, 0) > search.sequel_cost(&chosen, 0) {
                    chosen = sequel;
                }
            }
        }
        match chosen {
            Sequel::Refused(next) | Sequel::Continues(next) => Some(next),
            Sequel::Mate | Sequel::Stalemate => None,
        }
    }
}

impl Game {
    fn random(rng: &mut Rng) -> Self {
        loop {
            let mut state = BeliefState::new(random_army(rng), BitBoard::EMPTY);
            let open = !(state.control | state.own.men());
            let Some(king) = rng.square(open) else { continue };
            state.kings = king.bitboard();
            for _ in 0..rng.below(MAX_SPREAD + 1) {
                state.kings |= attacks::of_kings(state.kings) & open;
            }
            return Self { state, attempts: 0 };
        }
    }
}

fn random_army(rng: &mut Rng) -> Army {
    let mut men = MATERIALS[rng.index(MATERIALS.len())].to_vec();
    if men.is_empty() {
        men = (0..2 + rng.below(MAX_RANDOM_MEN - 1))
            .map(|_| RANDOM_MEN[rng.index(RANDOM_MEN.len())])
            .collect();
    }
    let mut army = Army::default();
    for piece in men.into_iter().chain([Piece::King]) {
        let bishops = army.of(Piece::Bishop);
        let allowed = match piece {
            Piece::Pawn => Square::ALL[8..56].iter().copied().collect(),
            Piece::Bishop if bishops.is_empty() => BitBoard::FULL,
            Piece::Bishop if bishops.is_subset(BitBoard::DARK_SQUARES) => BitBoard::LIGHT_SQUARES,
            Piece::Bishop => BitBoard::DARK_SQUARES,
            _ => BitBoard::FULL,
        };
        if let Some(square) = rng.square(allowed - army.men()) {
            army.put(piece, square);
        }
    }
    army
}
