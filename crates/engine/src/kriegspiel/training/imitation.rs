//! Fitting the opponent's manner to played games, by maximum likelihood.

use std::fmt::Write;

use kriegbench_board::{BitBoard, Color, DrawRules, Limits, Move, Piece, Position, Rules};
use kriegbench_referee::{Answer, Attempt, Referee, RuleSet, Setup, Whose};

use crate::kriegspiel::belief::manner::{FACTORS, Manner, ROWS, Stance, Terms};
use crate::kriegspiel::belief::quiet_reach;
use crate::kriegspiel::{THEM, US};
use crate::{Kind, Rng, Settings};

const ROUNDS: u32 = 40;
/// Each factor starts as if it had been right this many times, which keeps rare ones near 1.
const PRIOR: f32 = 20.0;

/// A silent move, with the board turned so that Black makes it.
struct Example {
    position: Position,
    last_moved: BitBoard,
    exposed: BitBoard,
    mv: Move,
}

/// How often each factor was part of the choice, and how often the model expects that.
struct Tally(Vec<[(f32, f32); FACTORS]>);

/// The text of `manner.txt`, from `games` games of the engine as it was built.
pub fn fit_manner(games: u32, seed: u64) -> String {
    let (mut rng, mut examples) = (Rng::new(seed, 0), Vec::new());
    (0..games).for_each(|_| watch_game(&mut rng, &mut examples));
    let mut manner = Manner([[1.0; FACTORS]; ROWS]);
    for _ in 0..ROUNDS {
        let mut tally = Tally(vec![[(PRIOR, 0.0); FACTORS]; ROWS]);
        examples.iter().for_each(|example| tally.add(&manner, example));
        // Iterative scaling, damped because up to three factors move at once.
        for (factor, (seen, expected)) in
            manner.0.as_flattened_mut().iter_mut().zip(tally.0.as_flattened())
        {
            *factor *= (seen / (expected + PRIOR * *factor)).powf(0.4);
        }
    }
    let mut text = "# Written by the `imitate` example. Each line is the factors of one kind of man at one\n# stage of the game, in hundredths.\n".to_owned();
    for row in &manner.0 {
        let factors =
            row.map(|factor| ((factor / Manner::UNIT).round().max(1.0) as u16).to_string());
        let _ = writeln!(text, "{}", factors.join(" "));
    }
    text
}

impl Tally {
    fn add(&mut self, manner: &Manner, &Example { position, last_moved, exposed, mv }: &Example) {
        let army = position.army(THEM);
        let stance = &Stance::of(army, position.army(US).men(), last_moved, exposed);
        let Some(piece) = army.piece_on(mv.from) else { return };
        let men = Piece::ALL.into_iter().flat_map(|piece| {
            stance.movable(army, piece).iter().map(move |from| stance.of_man(piece, from))
        });
        self.count(manner, stance.of_man(piece, mv.from), &men.collect::<Vec<_>>());
        let reach = quiet_reach(piece, mv.from, position.occupied()) | mv.to.bitboard();
        let targets: Vec<_> = reach.iter().map(|to| stance.of_target(piece, mv.from, to)).collect();
        self.count(manner, stance.of_target(piece, mv.from, mv.to), &targets);
    }

    fn count<const COUNT: usize>(
        &mut self,
        manner: &Manner,
        chosen: Terms<COUNT>,
        options: &[Terms<COUNT>],
    ) {
        let total: f32 = options.iter().map(|&option| manner.odds(option)).sum();
        chosen.1.iter().for_each(|&factor| self.0[chosen.0][factor].0 += 1.0);
        for &option in options {
            let chance = manner.odds(option) / total;
            option.1.iter().for_each(|&factor| self.0[option.0][factor].1 += chance);
        }
    }
}

fn watch_game(rng: &mut Rng, examples: &mut Vec<Example>) {
    let (rules, draws, mut truth) = (RuleSet::STANDARD, DrawRules::KRIEGSPIEL, Position::start());
    let mut players = Color::ALL.map(|side| {
        let kind = if rng.below(10) == 0 { Kind::Recapture } else { Kind::Builtin };
        let settings = Settings { kind, particles: 16 << rng.below(4), ..Settings::default() };
        settings.kriegspiel_player(&Setup::new(side, rules, draws, truth, rng.word().into()))
    });
    let mut referee = Referee::new(rules, draws, truth);
    let (mut last_moved, mut exposed) = ([BitBoard::EMPTY; 2], BitBoard::EMPTY);
    while referee.outcome().is_none() {
        let side = referee.side_to_move();
        let attempt =
            players[side as usize].attempt(&Limits::default()).unwrap_or(Attempt::Unreadable);
        let answer = referee.judge(attempt);
        players[side as usize].hear(Whose::Own(attempt), &answer);
        players[!side as usize].hear(Whose::Opponent, &answer);
        let (Attempt::Move(mv), Answer::Moved(said)) = (attempt, answer) else { continue };
        let turned = |square: kriegbench_board::Square| square.relative_to(!side);
        if said.capture.is_none()
            && said.checks.is_empty()
            && truth.checkers().is_empty()
            && truth.army(side).men().len() > 1
        {
            examples.push(Example {
                position: if side == THEM { truth } else { truth.mirrored() },
                last_moved: last_moved[side as usize],
                exposed: exposed.iter().map(turned).collect(),
                mv: Move { from: turned(mv.from), to: turned(mv.to), ..mv },
            });
        }
        last_moved[side as usize] = turned(mv.to).bitboard();
        exposed = said.capture.map_or(exposed, |capture| capture.square.bitboard());
        truth.play(mv);
    }
}
