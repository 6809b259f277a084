//! The opponent's turn in the particle filter: the likelihood of what we heard given a particle,
//! and sampling the hidden move.

use kriegbench_board::{Army, BitBoard, Move, Piece, Rank, Square, attacks};
use kriegbench_referee::Announcement;

use super::inference::Inference;
use super::opponent_model::{MoveContext, OpponentModel};
use super::sampler::WeightedSampler;
use super::style;
use crate::Rng;
use crate::kriegspiel::facts::{Facts, PawnTries, TurnFacts};
use crate::kriegspiel::particle::{Control, Particle, PieceSquares};
use crate::kriegspiel::{THEM, US};

/// The weight of a particle that an observation says nothing against.
pub(super) const FULL_WEIGHT: u32 = 1 << 12;

/// The share of our captures that a random mover recaptures, and that a competent player does.
const RANDOM_RECAPTURE_RATE: f32 = 0.2;
pub(in crate::kriegspiel) const COMPETENT_RECAPTURE_RATE: f32 = 0.5;

/// By kind of man, the weight of a move that recaptures, that captures otherwise, and that gives
/// or evades a check.
const RECAPTURE_WEIGHTS: [u32; Piece::NUM] = [24, 8, 8, 5, 3, 4];
const CAPTURE_WEIGHTS: [u32; Piece::NUM] = [2, 4, 4, 4, 4, 4];
const NON_CAPTURE_WEIGHTS: [u32; Piece::NUM] = [4; Piece::NUM];
/// The weight of a pawn capture when the opponent knew that it had one.
const ANNOUNCED_PAWN_CAPTURE_WEIGHT: u32 = 200;

/// The likelihood of a capture or a check is in proportion to the floor plus the weight of the
/// moves that explain it, up to the cap. The floor is high, since a particle often has the man
/// that matters one move from its true square.
const MOVE_WEIGHT_FLOOR: u32 = 6;
const MOVE_WEIGHT_CAP: u32 = 12;
/// Divides the likelihood of a particle in which the opponent passed over a recapture.
const MISSED_RECAPTURE_DIVISOR: u32 = 3;
/// The likelihood of a refusal is in proportion to the floor plus the moves that we obstruct, up
/// to the cap.
const OBSTRUCTED_MOVES_FLOOR: u32 = 3;
const OBSTRUCTED_MOVES_CAP: u32 = 3;

/// How often the opponent model is sampled, since the man that it picks may have no move.
const MAX_MODEL_SAMPLES: u32 = 2;
/// The number of random moves from which one is picked by weight. With so few, the choice stays
/// near to uniform, which hedges against opponents that play otherwise.
const RANDOM_PROPOSALS: u32 = 3;
/// By kind of man, the weight of such a move.
const RANDOM_MOVE_WEIGHTS: [u32; Piece::NUM] = [16, 11, 8, 8, 7, 11];

#[derive(Clone, Copy)]
struct EnemyMove {
    piece: Piece,
    from: Square,
    to: Square,
}

/// One move of the opponent, as far as it is known.
pub(super) struct Transition<'a> {
    facts: &'a Facts,
    /// Our army before the move.
    own: &'a Army,
    /// The squares that it attacked.
    control: BitBoard,
    turn: &'a TurnFacts,
    announcement: &'a Announcement,
    /// Where the move ended, for each kind of man, if it captured or gave check.
    targets: Option<PieceSquares>,
    /// By kind of man, the weight of a move to one of those.
    move_weights: [u32; Piece::NUM],
    /// The probability that a quiet move follows the model, and is not a random one.
    model_probability: f64,
    model: &'a OpponentModel,
    /// Whether a particle may wait instead.
    has_styles: bool,
}

impl<'a> Transition<'a> {
    pub(super) fn new(
        facts: &'a Facts,
        own: &'a Army,
        turn: &'a TurnFacts,
        announcement: &'a Announcement,
        model: &'a OpponentModel,
        recapture_rate: f32,
    ) -> Self {
        // An opponent that often recaptures keeps its men guarded, and so does not move at random.
        // Outside the two rates this leaves the range 0 to 1, and then means never or always.
        let model_probability = (recapture_rate - RANDOM_RECAPTURE_RATE)
            / (COMPETENT_RECAPTURE_RATE - RANDOM_RECAPTURE_RATE);
        Self {
            facts,
            own,
            control: Control::of(own).once,
            turn,
            announcement,
            targets: announced_targets(facts, own, turn, announcement),
            move_weights: move_weights(turn, announcement),
            model_probability: model_probability.into(),
            model,
            has_styles: false,
        }
    }

    pub(super) fn with_inference(mut self, inference: Inference) -> Self {
        if inference == Inference::Adaptive {
            self.has_styles = true;
            // Chance alone often puts a competent player well below its usual rate.
            self.model_probability *= 2.0;
        }
        self
    }

    /// How well `particle`, before the move, explains the opponent's whole turn.
    #[inline(always)]
    pub(super) fn likelihood(&self, particle: &Particle) -> u32 {
        let enemy = &particle.army;
        let mut weight = FULL_WEIGHT;
        if let Some(targets) = self.targets {
            let mut move_weight = 0;
            self.for_each_mover(enemy, targets, |piece, _, squares| {
                move_weight += self.move_weights[piece as usize] * squares.len();
            });
            let support = MOVE_WEIGHT_FLOOR + move_weight.min(MOVE_WEIGHT_CAP);
            weight = weight * support / (MOVE_WEIGHT_FLOOR + MOVE_WEIGHT_CAP);
        }
        // An opponent that can recapture usually does.
        let captured_on = self.announcement.capture.map(|capture| capture.square);
        if let Some(square) = self.turn.recapture_square
            && captured_on != Some(square)
        {
            let mut attackers = enemy.attackers(THEM, square, enemy.men() | self.own.men());
            if self.control.has(square) {
                attackers -= enemy.of(Piece::King);
            }
            if !attackers.is_empty() {
                weight /= MISSED_RECAPTURE_DIVISOR;
            }
        }
        // Out of check, a refusal suggests a pawn that we block, or a king's move into our control.
        if self.turn.refusals_before_tries > 0 && self.turn.checks.is_empty() {
            let pawn_moves = attacks::forward(enemy.of(Piece::Pawn), THEM) & self.own.men();
            let king_moves = (attacks::king(enemy.king()) & self.control) - enemy.men();
            let obstructed = pawn_moves.len() + king_moves.len();
            let support = OBSTRUCTED_MOVES_FLOOR + obstructed.min(OBSTRUCTED_MOVES_CAP);
            weight = weight * support / (OBSTRUCTED_MOVES_FLOOR + OBSTRUCTED_MOVES_CAP);
        }
        weight.max(1)
    }

    /// Visits each man that can move to one of its `targets`, with those that it can reach.
    #[inline(always)]
    fn for_each_mover(
        &self,
        enemy: &Army,
        targets: PieceSquares,
        mut visit: impl FnMut(Piece, Square, BitBoard),
    ) {
        let blockers = enemy.men() | self.own.men();
        if let Some(capture) = self.announcement.capture {
            for from in enemy.attackers(THEM, capture.square, blockers) {
                if let Some(piece) = enemy.piece_on(from)
                    && !targets.of(piece).is_empty()
                {
                    visit(piece, from, capture.square.bitboard());
                }
            }
            return;
        }
        for piece in Piece::ALL.into_iter().filter(|&piece| !targets.of(piece).is_empty()) {
            for from in enemy.of(piece) {
                let squares = non_capture_targets(piece, from, blockers) & targets.of(piece);
                if !squares.is_empty() {
                    visit(piece, from, squares);
                }
            }
        }
    }

    /// Samples a move that explains the announcement, if the particle has one, and makes it.
    #[inline(always)]
    pub(super) fn propagate(&self, particle: &mut Particle, rng: &mut Rng) {
        let enemy = particle.army;
        let sampled = match self.targets {
            Some(targets) => self
                .sample_en_passant(&enemy, rng)
                .or_else(|| self.sample_move_to(&enemy, targets, rng)),
            None if self.turn.checks.is_empty() => self.sample_quiet_move(particle, rng),
            None => self.sample_move_to(&enemy, self.evasions(&enemy), rng),
        };
        // With no such move, the repair that follows brings a man to where one is needed.
        if let Some(EnemyMove { piece, from, to }) = sampled {
            let is_pawn = piece == Piece::Pawn;
            let promotion =
                if is_pawn && to.rank() == Rank::First { Some(Piece::Queen) } else { None };
            particle.army.play(Move { from, to, promotion });
            particle.last_moved = Some(to);
            particle.en_passant_square =
                if is_pawn { attacks::between(from, to).next_square() } else { None };
        }
        // A pawn too many must have promoted.
        let pawns = particle.army.of(Piece::Pawn);
        if pawns.len() > self.facts.max_pawns
            && let Some(foremost) = pawns.next_square()
        {
            particle.relocate(foremost, Piece::Queen, foremost);
        }
    }

    fn sample_en_passant(&self, enemy: &Army, rng: &mut Rng) -> Option<EnemyMove> {
        let to = self.facts.ambiguous_capture?.offset(0, -1);
        let from = rng.square(attacks::pawn(to, US) & enemy.of(Piece::Pawn))?;
        if enemy.men().has(to) { None } else { Some(EnemyMove { piece: Piece::Pawn, from, to }) }
    }

    /// One of the moves to `targets`, by weighted reservoir sampling.
    #[inline(always)]
    fn sample_move_to(
        &self,
        enemy: &Army,
        targets: PieceSquares,
        rng: &mut Rng,
    ) -> Option<EnemyMove> {
        let mut total = 0;
        let mut chosen = None;
        self.for_each_mover(enemy, targets, |piece, from, squares| {
            let weight = self.move_weights[piece as usize] * squares.len();
            total += weight;
            if rng.below(total) < weight {
                chosen = Some((piece, from, squares));
            }
        });
        let (piece, from, squares) = chosen?;
        Some(EnemyMove { piece, from, to: rng.square(squares)? })
    }

    /// Where the king can flee from our check, and where other men can block it.
    fn evasions(&self, enemy: &Army) -> PieceSquares {
        let king = enemy.king();
        let blockers = enemy.men() | self.own.men();
        let checkers = self.own.attackers(US, king, blockers);
        let blocks = match checkers.next_square() {
            Some(checker) if checkers.len() == 1 => attacks::between(king, checker),
            _ => BitBoard::EMPTY,
        };
        let is_safe =
            |to: &Square| self.own.attackers(US, *to, blockers - king.bitboard()).is_empty();
        let flights = (attacks::king(king) - blockers).iter().filter(is_safe).collect();
        let mut targets = PieceSquares::for_all(blocks);
        targets.set(Piece::King, flights);
        targets
    }

    /// A move with no capture and no check: a waiting one, or one from the mixture of the model and
    /// a random mover.
    #[inline(always)]
    fn sample_quiet_move(&self, particle: &mut Particle, rng: &mut Rng) -> Option<EnemyMove> {
        if self.has_styles && style::waits(particle, self.facts, rng) {
            let (enemy, piece) = (&particle.army, Piece::King);
            let steps = self.quiet_targets(enemy, piece, enemy.king());
            let to = rng.square(style::waiting_steps(enemy, self.facts, steps))?;
            return Some(EnemyMove { piece, from: enemy.king(), to });
        }
        if rng.chance(self.model_probability) {
            for _ in 0..MAX_MODEL_SAMPLES {
                if let Some(mv) = self.sample_from_model(particle, rng) {
                    return Some(mv);
                }
            }
        }
        self.sample_random_move(&particle.army, rng)
    }

    /// Where a man can go with no capture and no check. The king goes only where the facts allow.
    #[inline(always)]
    fn quiet_targets(&self, enemy: &Army, piece: Piece, from: Square) -> BitBoard {
        let blockers = enemy.men() | self.own.men();
        let checking = attacks::of(piece, US, self.own.king(), blockers);
        let mut squares = non_capture_targets(piece, from, blockers) - checking;
        if piece == Piece::King {
            for castling in enemy.castlings() {
                if castling.must_be_empty().is_disjoint(blockers) {
                    squares |= castling.king_target().bitboard();
                }
            }
            squares &= self.facts.king_squares;
        }
        squares
    }

    #[inline(always)]
    fn sample_from_model(&self, particle: &Particle, rng: &mut Rng) -> Option<EnemyMove> {
        let enemy = &particle.army;
        let last_moved = particle.last_moved.into_iter().collect();
        let context = MoveContext::new(enemy, self.own.men(), last_moved, self.facts.last_capture);
        let mut origins = WeightedSampler::default();
        for piece in Piece::ALL {
            for from in context.movable(enemy, piece) {
                origins.push(from, self.model.weight(context.origin_factors(piece, from)));
            }
        }
        let from = origins.sample(rng)?;
        let piece = enemy.piece_on(from)?;
        let mut targets = WeightedSampler::default();
        for to in self.quiet_targets(enemy, piece, from) {
            targets.push(to, self.model.weight(context.target_factors(piece, from, to)));
        }
        Some(EnemyMove { piece, from, to: targets.sample(rng)? })
    }

    /// One of a few random moves, by weighted reservoir sampling.
    #[inline(always)]
    fn sample_random_move(&self, enemy: &Army, rng: &mut Rng) -> Option<EnemyMove> {
        let guarded_by_pawn = attacks::of_pawns(enemy.of(Piece::Pawn), THEM);
        let mut total = 0;
        let mut chosen = None;
        for _ in 0..RANDOM_PROPOSALS {
            let from = rng.square(enemy.men())?;
            let piece = enemy.piece_on(from)?;
            let squares = self.quiet_targets(enemy, piece, from);
            let Some(to) = rng.square(squares) else { continue };
            // Each of these doubles the weight. `&` and `|` avoid branches that would mispredict.
            let is_pawn = piece == Piece::Pawn;
            let is_guarded = guarded_by_pawn.has(to);
            let nears_promotion = is_pawn & (from.rank() <= Rank::Third);
            let is_double_step =
                is_pawn & (to.rank() == Rank::Fifth) & (from.rank() == Rank::Seventh);
            let is_pawn_or_minor = piece <= Piece::Bishop;
            let develops = is_pawn_or_minor & (from.rank() == Rank::Eighth);
            let advances_king = (piece == Piece::King) & (to.rank() < from.rank());
            let risks_no_piece = is_pawn | (to.rank() >= Rank::Fifth);
            let bonuses = [
                is_guarded,
                nears_promotion,
                is_double_step,
                develops,
                advances_king,
                risks_no_piece,
            ];
            let doublings: u32 = bonuses.map(u32::from).iter().sum();
            let weight = (RANDOM_MOVE_WEIGHTS[piece as usize] * squares.len()) << doublings;
            total += weight;
            if rng.below(total) < weight {
                chosen = Some(EnemyMove { piece, from, to });
            }
        }
        chosen
    }
}

/// Where each kind of man can have ended the move. `None` if it neither captured nor gave check.
fn announced_targets(
    facts: &Facts,
    own: &Army,
    turn: &TurnFacts,
    announcement: &Announcement,
) -> Option<PieceSquares> {
    let king = own.king();
    let mut check_lines = BitBoard::EMPTY;
    for line in announcement.checks.lines() {
        check_lines |= line.origins(king);
    }
    let mut checking = PieceSquares::attacking(king, facts.own.men()).within(check_lines);
    let promotions = checking.of(Piece::Queen) & Rank::First.bitboard();
    checking.set(Piece::Pawn, checking.of(Piece::Pawn) | promotions);
    checking.set(Piece::King, BitBoard::EMPTY);

    let Some(capture) = announcement.capture else {
        let is_check = !announcement.checks.is_empty();
        return if is_check { Some(checking.within(!own.men())) } else { None };
    };
    // If the capturing man can have given the check itself, it is assumed to have.
    let mut targets = checking.within(capture.square.bitboard());
    if targets.is_empty() {
        targets = PieceSquares::for_all(capture.square.bitboard());
    }
    if !facts.king_squares.has(capture.square) {
        targets.set(Piece::King, BitBoard::EMPTY);
    }
    if turn.tries == PawnTries::Absent {
        targets.set(Piece::Pawn, BitBoard::EMPTY);
    }
    Some(targets)
}

fn move_weights(turn: &TurnFacts, announcement: &Announcement) -> [u32; Piece::NUM] {
    let Some(capture) = announcement.capture else { return NON_CAPTURE_WEIGHTS };
    let is_recapture = turn.recapture_square == Some(capture.square);
    let mut weights = if is_recapture { RECAPTURE_WEIGHTS } else { CAPTURE_WEIGHTS };
    if turn.tries.are_present() {
        weights[Piece::Pawn as usize] = ANNOUNCED_PAWN_CAPTURE_WEIGHT;
    }
    weights
}

/// The empty squares to which an enemy man can move.
#[inline(always)]
pub(in crate::kriegspiel) fn non_capture_targets(
    piece: Piece,
    from: Square,
    blockers: BitBoard,
) -> BitBoard {
    match piece {
        Piece::Pawn => attacks::pawn_pushes(from, THEM, blockers),
        _ => attacks::of(piece, THEM, from, blockers) - blockers,
    }
}
