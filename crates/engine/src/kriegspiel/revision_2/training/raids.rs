//! An evolutionary search for fixed lines that beat the learner's openings.
//!
//! It must be far cheaper than an audit, so the victim is only a stand-in: it replays one of the
//! learner's recent openings, recaptures, and takes what its pawns can. Real games then show which
//! of the lines are any good.

use arrayvec::ArrayVec;
use kriegbench_board::{Army, BitBoard, Color, Move, Piece, Position, Rules, Square, attacks};

use crate::Rng;
use crate::kriegspiel::policy::PIECE_VALUE;

pub(super) const MAX_STEPS: usize = 12;
pub(super) type Line = ArrayVec<Move, MAX_STEPS>;

const TRIALS: u32 = 30_000;
/// The lines that are kept and bred from. No two strike alike.
const POPULATION: usize = 16;
/// The share of the trials that are random lines, and that vary one from an earlier search.
const RANDOM_SHARE: f64 = 0.5;
const KNOWN_SHARE: f64 = 0.15;
const MAX_PREPARING_STEPS: u32 = 7;
/// The most captures and checks that are added to a trial's line.
const MAX_STRIKES: u32 = 3;
/// A trial is dropped after each of these numbers of openings, unless it is near to the worst of
/// the population by its margin.
const HURDLES: [(usize, f32); 3] = [(4, 0.0), (16, 0.05), (64, 0.03)];
/// What a lead of three pawns is worth, at first, where a win is worth 1.
const MATERIAL_VALUE: f32 = 0.5;
/// What a step costs, so that lines have no idle ones.
const STEP_COST: f32 = 0.008;

#[derive(Clone)]
struct Scored {
    line: Line,
    value: f32,
}

/// The best lines for `side` against `openings`, which are the other side's.
pub(super) fn search(
    side: Color,
    openings: &[Line],
    known: &[Line],
    mate_value: f32,
    rng: &mut Rng,
) -> Vec<Line> {
    if openings.is_empty() {
        return Vec::new();
    }
    let mut population: Vec<Scored> = Vec::new();
    for _ in 0..TRIALS {
        let mut line = if population.is_empty() || rng.chance(RANDOM_SHARE) {
            random_line(side, rng)
        } else if !known.is_empty() && rng.chance(KNOWN_SHARE / (1.0 - RANDOM_SHARE)) {
            mutated(&known[rng.index(known.len())], side, rng)
        } else {
            mutated(&population[rng.index(population.len())].line, side, rng)
        };
        let mut game = Game::new(side, mate_value, &openings[rng.index(openings.len())]);
        if game.follow(&line) {
            let strikes = game.best_strikes(MAX_STRIKES).line;
            line.extend(strikes.into_iter().rev().take(line.remaining_capacity()));
        }
        let to_beat = population.get(POPULATION - 1).map_or(-1.0, |worst| worst.value);
        let Some(value) = race(&line, side, mate_value, openings, to_beat, rng) else { continue };
        let strikes_alike = |other: &Scored| other.line.last() == line.last();
        if population.iter().any(|other| strikes_alike(other) && other.value >= value) {
            continue;
        }
        population.retain(|other| !strikes_alike(other));
        population.insert(
            population.partition_point(|other| other.value >= value),
            Scored { line, value },
        );
        population.truncate(POPULATION);
    }
    population.into_iter().map(|scored| scored.line).collect()
}

/// The value of `line` against all `openings`, or `None` once it is unlikely to pass `to_beat`.
fn race(
    line: &Line,
    side: Color,
    mate_value: f32,
    openings: &[Line],
    to_beat: f32,
    rng: &mut Rng,
) -> Option<f32> {
    let first = rng.index(openings.len());
    let cost = STEP_COST * line.len() as f32;
    let mut total = 0.0;
    for (played, opening) in (1..).zip(openings[first..].iter().chain(&openings[..first])) {
        let mut game = Game::new(side, mate_value, opening);
        game.follow(line);
        total += game.value();
        let mean = total / played as f32 - cost;
        if HURDLES.iter().any(|&(games, margin)| games == played && mean + margin < to_beat) {
            return None;
        }
    }
    if line.is_empty() { None } else { Some(total / openings.len() as f32 - cost) }
}

/// The moves that `army` could attempt, but for pawn captures.
fn blind_moves(army: &Army, side: Color) -> Vec<Move> {
    let mut moves = Vec::with_capacity(48);
    army.for_each_move(side, army.men(), BitBoard::EMPTY, |mv| moves.push(mv));
    moves
}

/// A move that is more often a piece's than a pawn's, and more often forward.
fn random_step(army: &Army, side: Color, rng: &mut Rng) -> Move {
    let moves = blind_moves(army, side);
    let their_men = Position::start().army(!side).men();
    let appeal = |mv: &Move| {
        let is_forward = mv.to.rank().relative_to(side) > mv.from.rank().relative_to(side);
        let is_raider = !(army.of(Piece::Pawn) | army.of(Piece::King)).has(mv.from);
        (!their_men.has(mv.to), u8::from(is_forward) + u8::from(is_raider))
    };
    let sample = [(); 2].map(|()| moves[rng.index(moves.len())]);
    if appeal(&sample[0]) >= appeal(&sample[1]) { sample[0] } else { sample[1] }
}

fn random_line(side: Color, rng: &mut Rng) -> Line {
    let mut army = *Position::start().army(side);
    let mut line = Line::new();
    for _ in 0..2 + rng.below(MAX_PREPARING_STEPS - 1) {
        let mv = random_step(&army, side, rng);
        army.play(mv);
        line.push(mv);
    }
    line
}

/// `line` with a step added, dropped or changed, or cut short, less the steps that then make no sense.
fn mutated(line: &Line, side: Color, rng: &mut Rng) -> Line {
    let place = rng.index(line.len());
    let adds = rng.chance(0.7);
    let drops = rng.chance(0.5);
    let length = if rng.chance(0.3) { 1 + rng.index(line.len()) } else { line.len() };
    let mut army = *Position::start().army(side);
    let mut changed = Line::new();
    let mut push = |army: &mut Army, mv: Move| {
        // A man that has been sent elsewhere still goes to the step's square if it can.
        let moves = blind_moves(army, side);
        let is_pawn_capture = army.of(Piece::Pawn).has(mv.from)
            && !army.men().has(mv.to)
            && attacks::pawn(mv.from, side).has(mv.to);
        let by_same_man = |other: &&Move| {
            other.to == mv.to && changed.last().is_some_and(|last| last.to == other.from)
        };
        let step = if is_pawn_capture || moves.contains(&mv) {
            Some(mv)
        } else {
            moves.iter().find(by_same_man).copied()
        };
        if let Some(step) = step
            && changed.try_push(step).is_ok()
        {
            army.play(step);
        }
    };
    for (index, &mv) in line[..length].iter().enumerate() {
        if index == place && adds {
            let step = random_step(&army, side, rng);
            push(&mut army, step);
        }
        if index != place || !drops {
            push(&mut army, mv);
        }
    }
    changed
}

/// A game against the stand-in, on the raider's turn.
#[derive(Clone, Copy)]
struct Game<'a> {
    position: Position,
    raider: Color,
    mate_value: f32,
    /// The moves that the stand-in has yet to make.
    opening: &'a [Move],
    /// Where it has just captured.
    lost: Option<Square>,
}

impl<'a> Game<'a> {
    fn new(raider: Color, mate_value: f32, opening: &'a [Move]) -> Self {
        let mut game =
            Self { position: Position::start(), raider, mate_value, opening, lost: None };
        if raider == Color::Black {
            game.reply(None);
        }
        game
    }

    /// Whether the whole line could be played. It ends early as a script does.
    fn follow(&mut self, line: &[Move]) -> bool {
        line.iter().all(|&mv| self.try_step(mv))
    }

    fn try_step(&mut self, mv: Move) -> bool {
        let goes_on = self.position.side_to_move() == self.raider
            && self.lost.is_none_or(|square| square == mv.to)
            && !self.position.is_in_check()
            && self.position.is_legal(mv);
        if goes_on {
            self.play(mv);
        }
        goes_on
    }

    fn play(&mut self, mv: Move) {
        let captured = self.position.victim(mv).map(|_| mv.to);
        self.position.play(mv);
        self.reply(captured);
    }

    /// The stand-in's move. If it has none, it stays on turn.
    fn reply(&mut self, captured: Option<Square>) {
        let position = self.position;
        let mut reply = captured.and_then(|square| cheapest_capture(&position, square));
        if reply.is_none() && position.is_in_check() {
            let checker = position.checkers().next_square();
            reply = checker.and_then(|square| cheapest_capture(&position, square));
            if reply.is_none() {
                position.for_each_move(|mv| reply = reply.or(Some(mv)));
            }
        }
        if reply.is_none() {
            let captures =
                position.pawn_captures().map(|(from, to)| Move { from, to, promotion: None });
            reply = captures.into_iter().find(|&mv| position.is_legal(mv));
        }
        while reply.is_none()
            && let Some((&mv, rest)) = self.opening.split_first()
        {
            self.opening = rest;
            if position.is_legal(mv) {
                reply = Some(mv);
            }
        }
        self.lost = reply.and_then(|mv| position.victim(mv));
        match reply {
            Some(mv) => self.position.play(mv),
            None => self.position = position.null_move().unwrap_or(position),
        }
    }

    /// From −1 to the value of a mate, once the raider has taken back what it can.
    fn value(mut self) -> f32 {
        while self.position.side_to_move() == self.raider
            && let Some(mv) = self.lost.and_then(|square| cheapest_capture(&self.position, square))
        {
            self.play(mv);
        }
        if let Some(winner) = self.position.outcome().and_then(|outcome| outcome.winner) {
            return if winner == self.raider { self.mate_value } else { -1.0 };
        }
        let count = |side: Color, piece: Piece| self.position.army(side).of(piece).len() as f32;
        let lead = |piece: Piece| {
            PIECE_VALUE[piece as usize] * (count(self.raider, piece) - count(!self.raider, piece))
        };
        let value = MATERIAL_VALUE * Piece::ALL.map(lead).iter().sum::<f32>();
        value / (1.0 + value.abs())
    }

    /// The best run of up to `depth` captures, or of those and then a mate, last step first.
    fn best_strikes(&self, depth: u32) -> Scored {
        let mut best = Scored { line: Line::new(), value: self.value() };
        if depth == 0 || self.position.side_to_move() != self.raider {
            return best;
        }
        self.position.for_each_move(|mv| {
            let after = self.position.after(mv);
            let mut game = *self;
            if (self.position.victim(mv).is_some() || after.is_in_check()) && game.try_step(mv) {
                let mut strikes = game.best_strikes(depth - 1);
                if strikes.value - STEP_COST > best.value {
                    strikes.line.push(mv);
                    best = Scored { value: strikes.value - STEP_COST, ..strikes };
                }
            }
        });
        best
    }
}

fn cheapest_capture(position: &Position, to: Square) -> Option<Move> {
    let side = position.side_to_move();
    let army = position.army(side);
    let attackers = army.attackers(side, to, position.occupied());
    let by_value = Piece::ALL.into_iter().flat_map(|piece| army.of(piece) & attackers);
    by_value.map(|from| Move { from, to, promotion: None }).find(|&mv| position.is_legal(mv))
}
