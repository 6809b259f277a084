//! Fitting the opponent model to played games, by maximum likelihood.

use kriegbench_board::{BitBoard, Color, DrawRules, Limits, Move, Piece, Position, Rules, Square};
use kriegbench_referee::{Answer, Attempt, Referee, RuleSet, Setup, Whose};

use crate::kriegspiel::belief::non_capture_targets;
use crate::kriegspiel::belief::opponent_model::{
    ActiveFactors, COLUMNS, MoveContext, OpponentModel, ROWS,
};
use crate::kriegspiel::{THEM, US};
use crate::{Kind, Rng, Settings};

const ITERATIONS: u32 = 40;
/// Pseudocounts for each factor, which keep rare ones near 1.
const PRIOR: f32 = 20.0;
/// The exponent that damps iterative scaling, since up to three factors of a choice move at once.
const DAMPING: f32 = 0.4;
/// One player in this many is `recapture`.
const BASELINE_ONE_IN: u32 = 10;
/// The others have this many particles, doubled a random number of times up to the most.
const MIN_PARTICLES: u32 = 16;
const MAX_DOUBLINGS: u32 = 3;

/// A quiet move, with the board mirrored so that Black makes it.
struct Example {
    position: Position,
    last_moved: BitBoard,
    last_capture: BitBoard,
    mv: Move,
}

/// How often a factor was part of the choice that was made, and how often the model expects that.
#[derive(Clone, Copy)]
struct Count {
    observed: f32,
    expected: f32,
}

struct Tally {
    counts: Vec<[Count; COLUMNS]>,
}

/// The text of `opponent_model.txt`, from `games` games of the engine as it was built.
pub fn fit_opponent_model(games: u32, seed: u64) -> String {
    let mut rng = Rng::new(seed, 0);
    let mut examples = Vec::new();
    for _ in 0..games {
        collect_examples(&mut rng, &mut examples);
    }
    let mut model = OpponentModel::UNIFORM;
    for _ in 0..ITERATIONS {
        let mut tally =
            Tally { counts: vec![[Count { observed: PRIOR, expected: 0.0 }; COLUMNS]; ROWS] };
        for example in &examples {
            tally.add_example(&model, example);
        }
        let factors = model.factors.as_flattened_mut();
        for (factor, count) in factors.iter_mut().zip(tally.counts.as_flattened()) {
            *factor *= (count.observed / (count.expected + PRIOR * *factor)).powf(DAMPING);
        }
    }
    model.to_text()
}

impl Tally {
    fn add_example(&mut self, model: &OpponentModel, example: &Example) {
        let Example { position, last_moved, last_capture, mv } = *example;
        let army = position.army(THEM);
        let context = MoveContext::new(army, position.army(US).men(), last_moved, last_capture);
        let Some(piece) = army.piece_on(mv.from) else { return };
        let mut origins = Vec::new();
        for kind in Piece::ALL {
            for from in context.movable(army, kind) {
                origins.push(context.origin_factors(kind, from));
            }
        }
        self.add_choice(model, context.origin_factors(piece, mv.from), &origins);
        let reach = non_capture_targets(piece, mv.from, position.occupied()) | mv.to.bitboard();
        let targets: Vec<_> =
            reach.iter().map(|to| context.target_factors(piece, mv.from, to)).collect();
        self.add_choice(model, context.target_factors(piece, mv.from, mv.to), &targets);
    }

    fn add_choice<const COUNT: usize>(
        &mut self,
        model: &OpponentModel,
        chosen: ActiveFactors<COUNT>,
        options: &[ActiveFactors<COUNT>],
    ) {
        for column in chosen.columns {
            self.counts[chosen.row][column].observed += 1.0;
        }
        let total: f32 = options.iter().map(|&option| model.weight(option)).sum();
        for &option in options {
            let probability = model.weight(option) / total;
            for column in option.columns {
                self.counts[option.row][column].expected += probability;
            }
        }
    }
}

/// Plays one game, and adds its quiet moves.
fn collect_examples(rng: &mut Rng, examples: &mut Vec<Example>) {
    let rules = RuleSet::STANDARD;
    let draws = DrawRules::KRIEGSPIEL;
    let mut truth = Position::start();
    let mut players = Color::ALL.map(|side| {
        let kind = if rng.below(BASELINE_ONE_IN) == 0 { Kind::Recapture } else { Kind::Builtin };
        let particles = MIN_PARTICLES << rng.below(MAX_DOUBLINGS + 1);
        let settings = Settings { kind, particles, ..Settings::default() };
        settings.kriegspiel_player(&Setup::new(side, rules, draws, truth, rng.next_u32().into()))
    });
    let mut referee = Referee::new(rules, draws, truth);
    let mut last_moved = [BitBoard::EMPTY; Color::NUM];
    let mut last_capture = BitBoard::EMPTY;
    while referee.outcome().is_none() {
        let side = referee.side_to_move();
        let attempt =
            players[side as usize].attempt(&Limits::default()).unwrap_or(Attempt::Unreadable);
        let answer = referee.judge(attempt);
        players[side as usize].hear(Whose::Own(attempt), &answer);
        players[!side as usize].hear(Whose::Opponent, &answer);
        let (Attempt::Move(mv), Answer::Moved(announcement)) = (attempt, answer) else { continue };
        let mirrored = |square: Square| square.relative_to(!side);
        if announcement.capture.is_none()
            && announcement.checks.is_empty()
            && truth.checkers().is_empty()
            && truth.army(side).men().len() > 1
        {
            examples.push(Example {
                position: if side == THEM { truth } else { truth.mirrored() },
                last_moved: last_moved[side as usize],
                last_capture: last_capture.iter().map(mirrored).collect(),
                mv: Move { from: mirrored(mv.from), to: mirrored(mv.to), ..mv },
            });
        }
        last_moved[side as usize] = mirrored(mv.to).bitboard();
        last_capture =
            announcement.capture.map_or(last_capture, |capture| capture.square.bitboard());
        truth.play(mv);
    }
}
