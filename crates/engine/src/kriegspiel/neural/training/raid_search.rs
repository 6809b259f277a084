//! An evolutionary search for raids that beat the learner's openings.
//!
//! It must be far cheaper than an audit, so the victim is only a stand-in. Real games then show which
//! of the raids are any good.

use kriegbench_board::{Army, BitBoard, Color, Move, Piece, Position, Rules, attacks};

use super::raid::{Aim, Line, Opening, Raid};
use super::stand_in::{Game, STEP_COST};
use crate::Rng;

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
/// The share of the trials that end in a wait instead.
const WAITING_SHARE: f64 = 0.25;

struct Scored {
    raid: Raid,
    value: f32,
}

/// The best raids for `side` against `openings`, which are the other side's.
pub(super) fn search(
    side: Color,
    aim: Aim,
    openings: &[Opening],
    known: &[Raid],
    rng: &mut Rng,
) -> Vec<Raid> {
    if openings.is_empty() {
        return Vec::new();
    }
    let mut population: Vec<Scored> = Vec::new();
    for _ in 0..TRIALS {
        let line = if population.is_empty() || rng.chance(RANDOM_SHARE) {
            random_line(side, rng)
        } else if !known.is_empty() && rng.chance(KNOWN_SHARE / (1.0 - RANDOM_SHARE)) {
            mutated(&known[rng.index(known.len())].line, side, rng)
        } else {
            mutated(&population[rng.index(population.len())].raid.line, side, rng)
        };
        let raid = completed(line, side, aim, &openings[rng.index(openings.len())], rng);
        let to_beat = population.get(POPULATION - 1).map_or(-1.0, |worst| worst.value);
        let Some(value) = race(&raid, side, aim, openings, to_beat, rng) else { continue };
        let strikes_alike = |other: &Scored| other.raid.strike() == raid.strike();
        if population.iter().any(|other| strikes_alike(other) && other.value >= value) {
            continue;
        }
        population.retain(|other| !strikes_alike(other));
        let place = population.partition_point(|other| other.value >= value);
        population.insert(place, Scored { raid, value });
        population.truncate(POPULATION);
    }
    population.into_iter().map(|scored| scored.raid).collect()
}

/// `line` with the strikes that do best against `opening`, or with a wait for a shielded piece.
fn completed(mut line: Line, side: Color, aim: Aim, opening: &Opening, rng: &mut Rng) -> Raid {
    let mut game = Game::new(side, aim, opening);
    if !game.follow(&line) {
        return Raid { line, retry: None };
    }
    if rng.chance(WAITING_SHARE) {
        let enemy = game.position.army(!side);
        let pieces = enemy.men() - enemy.of(Piece::Pawn) - enemy.of(Piece::King);
        let mut shielded = blind_moves(game.position.army(side), side);
        shielded.retain(|&mv| pieces.has(mv.to) && !game.position.is_legal(mv));
        if let Some(&mv) = shielded.get(rng.index(shielded.len())) {
            return Raid { line, retry: Some(mv) };
        }
    }
    let strikes = game.best_strikes(MAX_STRIKES).line;
    line.extend(strikes.into_iter().rev().take(line.remaining_capacity()));
    Raid { line, retry: None }
}

/// The value of `raid` against all `openings`, or `None` once it is unlikely to pass `to_beat`.
fn race(
    raid: &Raid,
    side: Color,
    aim: Aim,
    openings: &[Opening],
    to_beat: f32,
    rng: &mut Rng,
) -> Option<f32> {
    let first = rng.index(openings.len());
    let cost = STEP_COST * raid.line.len() as f32;
    let mut total = 0.0;
    for (played, opening) in (1..).zip(openings[first..].iter().chain(&openings[..first])) {
        total += Game::new(side, aim, opening).value_of(raid);
        let mean = total / played as f32 - cost;
        if HURDLES.iter().any(|&(games, margin)| games == played && mean + margin < to_beat) {
            return None;
        }
    }
    if raid.line.is_empty() { None } else { Some(total / openings.len() as f32 - cost) }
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
