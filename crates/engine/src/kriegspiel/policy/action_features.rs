//! From counts of particles to the features of a move.

use kriegbench_board::{Army, BitBoard, Piece, Rank, Square, attacks};

use super::features::{ActionFeature as Feature, ActionFeatures};
use super::history::History;
use super::simulation::{Candidate, SquareCounts, squares_above};
use crate::kriegspiel::facts::Facts;
use crate::kriegspiel::particle::Control;
use crate::kriegspiel::{THEM, US};

/// In units of three pawns. A king is never at risk.
pub(in crate::kriegspiel) const PIECE_VALUE: [f32; Piece::NUM] = [0.33, 1.0, 1.0, 1.6, 3.0, 0.0];

pub(in crate::kriegspiel) const THEIR_HALF: BitBoard = BitBoard(0xffff_ffff_0000_0000);

/// A square is in each set if more than this percentage of the particles say so.
const PIECE_POSSIBLE_PERCENT: u32 = 10;
const PIECE_LIKELY_PERCENT: u32 = 35;
const MAN_POSSIBLE_PERCENT: u32 = 15;
const MAN_LIKELY_PERCENT: u32 = 45;
const KING_ZONE_POSSIBLE_PERCENT: u32 = 12;
const KING_ZONE_LIKELY_PERCENT: u32 = 40;
const THREATENED_PERCENT: u32 = 30;
const ADVANCED_PAWN_PERCENT: u32 = 15;

/// Added to the probability that a loose man is attacked, since the particles miss some attacks.
const LOOSE_MAN_BASE_RISK: f32 = 0.1;
/// How far the values of a captured pawn, rook and queen lie from that of a minor piece.
const PAWN_BELOW_MINOR: f32 = 0.67;
const ROOK_ABOVE_MINOR: f32 = 0.6;
const QUEEN_ABOVE_MINOR: f32 = 2.0;

/// The squares on which something is possible, and those among them on which it is likely.
#[derive(Clone, Copy)]
struct LikelySquares {
    possible: BitBoard,
    likely: BitBoard,
}

/// A place on the board that may lie between squares.
#[derive(Clone, Copy)]
struct Point {
    file: f32,
    rank: f32,
}

/// What is worked out once for all candidates.
pub(super) struct FeatureExtractor<'a> {
    facts: &'a Facts,
    history: &'a History,
    square_counts: &'a SquareCounts,
    per_particle: f32,
    /// Where the enemy's pieces are, where its men are, and the squares around its king.
    pieces: LikelySquares,
    men: LikelySquares,
    king_zone: LikelySquares,
    /// The squares that are likely to be attacked.
    threatened: BitBoard,
    /// The squares on and before the enemy pawns that may have crossed the middle.
    advanced_pawns: BitBoard,
    /// The mean file and rank of the enemy's king.
    mean_king_square: Point,
    /// Whether the enemy may have no more than its king, pawns and one piece.
    may_be_near_stalemate: bool,
    /// Our army before the move.
    before: ArmyFeatures,
}

/// How our army as a whole stands.
#[derive(Clone, Copy, Default)]
struct ArmyFeatures {
    loose_men: f32,
    loose_risk: f32,
    twice_guarded_men: f32,
    threatened_guards: f32,
    revealed_man_guards: f32,
    space: f32,
    pressure: f32,
    pawn_pressure: f32,
    king_pressure: f32,
    king_mobility: f32,
    shelter: f32,
    double_pressure: f32,
    advanced_pawn_control: f32,
    own_king_danger: f32,
    own_king_flights: f32,
}

#[inline(always)]
fn count(squares: BitBoard) -> f32 {
    squares.len() as f32
}

/// A possible square counts 1, and a likely one, which is possible too, counts 3.
#[inline(always)]
fn weighted_count(squares: BitBoard, set: LikelySquares) -> f32 {
    count(squares & set.possible) + 2.0 * count(squares & set.likely)
}

#[inline(always)]
pub(super) fn flag(holds: bool) -> f32 {
    f32::from(u8::from(holds))
}

/// From 0 on a rook's file to 1 on a centre file.
#[inline(always)]
fn file_centrality(square: Square) -> f32 {
    let file = square.file() as u8;
    f32::from(file.min(7 - file)) / 3.0
}

/// The Manhattan distance plus the Chebyshev distance, scaled.
#[inline(always)]
fn scaled_distance(square: Square, point: Point) -> f32 {
    let across = (f32::from(square.file() as u8) - point.file).abs();
    let up = (f32::from(square.rank() as u8) - point.rank).abs();
    (across + up + across.max(up)) / 8.0
}

impl<'a> FeatureExtractor<'a> {
    #[inline(always)]
    pub(super) fn new(
        facts: &'a Facts,
        history: &'a History,
        square_counts: &'a SquareCounts,
    ) -> Self {
        let above = |counts: &[u32; 64], percent: u32| {
            squares_above(counts, square_counts.particles * percent / 100)
        };
        let pieces = std::array::from_fn(|index| {
            square_counts.men[index] - square_counts.pawns[index] - square_counts.king[index]
        });
        let threats = std::array::from_fn(|index| {
            square_counts.attacked_by_pawn[index] + square_counts.attacked_by_piece[index]
        });
        let king_sum = |coordinate: fn(u32) -> u32| {
            (0..)
                .zip(&square_counts.king)
                .map(|(index, count)| coordinate(index) * count)
                .sum::<u32>() as f32
        };
        let advanced_pawns = above(&square_counts.pawns, ADVANCED_PAWN_PERCENT) - THEIR_HALF;
        let per_particle = 1.0 / square_counts.particles as f32;
        let mut extractor = Self {
            facts,
            history,
            square_counts,
            per_particle,
            pieces: LikelySquares {
                possible: above(&pieces, PIECE_POSSIBLE_PERCENT),
                likely: above(&pieces, PIECE_LIKELY_PERCENT),
            },
            men: LikelySquares {
                possible: above(&square_counts.men, MAN_POSSIBLE_PERCENT),
                likely: above(&square_counts.men, MAN_LIKELY_PERCENT),
            },
            king_zone: LikelySquares {
                possible: above(&square_counts.attacked_by_king, KING_ZONE_POSSIBLE_PERCENT),
                likely: above(&square_counts.attacked_by_king, KING_ZONE_LIKELY_PERCENT),
            },
            threatened: above(&threats, THREATENED_PERCENT),
            advanced_pawns: advanced_pawns | attacks::forward(advanced_pawns, THEM),
            mean_king_square: Point {
                file: king_sum(|index| index % 8) * per_particle,
                rank: king_sum(|index| index / 8) * per_particle,
            },
            may_be_near_stalemate: facts.enemy_count <= facts.max_pawns + 2,
            before: ArmyFeatures::default(),
        };
        extractor.before = extractor.army_features(&facts.own, Control::of(&facts.own));
        extractor
    }

    #[inline(always)]
    fn probability(&self, counts: &[u32; 64], square: Square) -> f32 {
        counts[square as usize] as f32 * self.per_particle
    }

    #[inline(always)]
    fn army_features(&self, own: &Army, control: Control) -> ArmyFeatures {
        let men = own.men() - own.of(Piece::King);
        let loose = men - control.once;
        let own_zone = attacks::king(own.king());
        let mut loose_risk = 0.0;
        for square in loose {
            let threat = self.probability(&self.square_counts.attacked_by_piece, square)
                + self.probability(&self.square_counts.attacked_by_king, square);
            loose_risk += (threat + LOOSE_MAN_BASE_RISK)
                * own.piece_on(square).map_or(0.0, |piece| PIECE_VALUE[piece as usize]);
        }
        let guards = |squares: BitBoard| {
            count(squares & men & control.once) + count(squares & men & control.twice)
        };
        ArmyFeatures {
            loose_men: count(loose) / 2.0,
            loose_risk,
            twice_guarded_men: count(men & control.twice) / 3.0,
            threatened_guards: guards(self.threatened) / 2.0,
            revealed_man_guards: guards(self.history.revealed_square),
            space: count(control.once & THEIR_HALF) / 6.0,
            pressure: weighted_count(control.once, self.men) / 8.0,
            pawn_pressure: weighted_count(attacks::of_pawns(own.of(Piece::Pawn), US), self.men)
                / 3.0,
            king_pressure: weighted_count(control.once, self.king_zone) / 8.0,
            king_mobility: count(attacks::of_kings(self.facts.king_squares) - control.once) / 8.0,
            shelter: count(own_zone & own.men()) / 2.0,
            double_pressure: weighted_count(control.twice, self.men) / 6.0,
            advanced_pawn_control: count((control.once | own.men()) & self.advanced_pawns) / 2.0,
            own_king_danger: count((own_zone | own.of(Piece::King)) & self.threatened) / 2.0,
            own_king_flights: count(own_zone - own.men() - self.threatened).min(3.0) / 2.0,
        }
    }

    #[inline(always)]
    pub(super) fn features(&self, candidate: &Candidate) -> ActionFeatures {
        let mut features = ActionFeatures::default();
        self.describe_move(candidate, &mut features);
        self.describe_outcomes(candidate, &mut features);
        self.describe_army(candidate, &mut features);
        features
    }

    #[inline(always)]
    fn describe_move(&self, candidate: &Candidate, features: &mut ActionFeatures) {
        let Candidate { mv, piece, .. } = *candidate;
        let own = &self.facts.own;
        let rank = f32::from(mv.to.rank() as u8);
        let path = attacks::between(mv.from, mv.to) | mv.to.bitboard();
        let kind = match piece {
            Piece::Pawn => Feature::Pawn,
            Piece::Knight | Piece::Bishop => Feature::Minor,
            Piece::Rook => Feature::Rook,
            Piece::Queen => Feature::Queen,
            Piece::King => Feature::King,
        };
        features[kind] = 1.0;
        features[Feature::Knight] = flag(piece == Piece::Knight);
        features[Feature::Castles] = flag(piece == Piece::King && path.len() > 1);
        features[Feature::Promotes] = flag(mv.promotion.is_some());
        features[Feature::Underpromotes] = flag(mv.promotion == Some(Piece::Rook));
        features[Feature::Rank] = rank / 4.0;
        features[Feature::Advance] = (rank - f32::from(mv.from.rank() as u8)) / 2.0;
        features[Feature::Centre] = file_centrality(mv.to);
        features[Feature::Centralises] = file_centrality(mv.to) - file_centrality(mv.from);
        features[Feature::Length] = count(path) / 3.0;
        features[Feature::LeavesHome] = flag(self.history.unmoved.has(mv.from));
        features[Feature::Explores] = (count(path - self.history.visited_short.squares)
            + count(path - self.history.visited_long.squares))
            / 4.0;
        features[Feature::KingDistance] = scaled_distance(mv.to, self.mean_king_square);
        features[Feature::Approaches] = 2.0
            * (scaled_distance(mv.from, self.mean_king_square) - features[Feature::KingDistance]);
        features[Feature::SameMan] = flag(self.history.last_target.has(mv.from));
        features[Feature::Returns] = flag(self.history.recent_origins[piece as usize].has(mv.to));
        features[Feature::RefusedLately] = flag(self.history.was_refused(mv));
        features[Feature::Recaptures] = flag(self.facts.enemy_occupied.has(mv.to));
        features[Feature::MovesRevealedMan] =
            flag(self.history.revealed_square.has(mv.from)) * PIECE_VALUE[piece as usize];
        features[Feature::Threats] = weighted_count(candidate.reach, self.pieces) / 4.0;
        if piece == Piece::Pawn {
            let ahead = mv.to.file().bitboard() & BitBoard((u64::MAX << mv.to as u8) << 1);
            let blockers: f32 = ahead
                .iter()
                .map(|square| self.probability(&self.square_counts.pawns, square))
                .sum();
            features[Feature::PawnRank] = rank * rank / 25.0;
            features[Feature::PawnPathClear] =
                (1.0 - blockers).max(0.0) * flag(ahead.is_disjoint(own.of(Piece::Pawn)));
            features[Feature::ResetsClock] = self.facts.draw_nearness();
        } else if piece == Piece::King
            && let Some(pawn) = (own.of(Piece::Pawn) - Rank::Second.bitboard()).iter().last()
        {
            let ahead = Point {
                file: f32::from(pawn.file() as u8),
                rank: f32::from(pawn.rank() as u8) + 1.0,
            };
            features[Feature::KingSupportsPawn] =
                3.0 * (scaled_distance(mv.from, ahead) - scaled_distance(mv.to, ahead));
        }
    }

    #[inline(always)]
    fn describe_outcomes(&self, candidate: &Candidate, features: &mut ActionFeatures) {
        let Candidate { mv, piece, counts, control, .. } = candidate;
        let value = PIECE_VALUE[*piece as usize];
        let value_after = PIECE_VALUE[mv.promotion.unwrap_or(*piece) as usize];
        let legal = counts.legal as f32 * self.per_particle;
        let per_legal = 1.0 / counts.legal.max(1) as f32;
        let share = |count: u32| count as f32 * per_legal;
        let guarded = flag(control.once.has(mv.to));
        features[Feature::Refused] = 1.0 - legal;
        features[Feature::RefusalVariance] = 4.0 * legal * (1.0 - legal);
        features[Feature::NeverLegal] = flag(counts.legal == 0);
        features[Feature::Captures] = share(counts.captures);
        features[Feature::CaptureValue] = share(counts.captures)
            - PAWN_BELOW_MINOR * share(counts.captures_pawn)
            + ROOK_ABOVE_MINOR * share(counts.captures_rook)
            + QUEEN_ABOVE_MINOR * share(counts.captures_queen);
        features[Feature::ExpectedCaptureValue] = legal * features[Feature::CaptureValue];
        features[Feature::Checks] = share(counts.checks);
        features[Feature::Mates] = 4.0 * share(counts.mates);
        features[Feature::Stalemates] = 4.0 * share(counts.stalemates);
        features[Feature::ImmobilisesKing] = 2.0 * share(counts.immobilises_king);
        features[Feature::AttackedByPawn] = share(counts.attacked_by_pawn);
        features[Feature::AttackedByPiece] = share(counts.attacked_by_piece);
        features[Feature::AttackedTwice] = share(counts.attacked_twice);
        features[Feature::RiskFromPawn] = value_after * features[Feature::AttackedByPawn];
        features[Feature::RiskIfLoose] = value_after
            * (features[Feature::AttackedByPiece] + share(counts.attacked_by_king))
            * (1.0 - guarded);
        features[Feature::RiskIfGuarded] =
            value_after * features[Feature::AttackedByPiece] * guarded;
        features[Feature::RiskAfterCapture] = value_after * share(counts.attacked_after_capture);
        features[Feature::LooseAfterCapture] =
            share(counts.attacked_after_capture) * (1.0 - guarded);
        features[Feature::RiskAfterCheck] = value_after * share(counts.attacked_after_check);
        features[Feature::Guarded] = guarded;
        features[Feature::GuardedTwice] = flag(control.twice.has(mv.to));
        features[Feature::GuardedByPawn] =
            flag(attacks::of_pawns(candidate.after.of(Piece::Pawn), US).has(mv.to));
        features[Feature::FleesPawn] =
            value * self.probability(&self.square_counts.attacked_by_pawn, mv.from);
        features[Feature::FleesPiece] =
            value * self.probability(&self.square_counts.attacked_by_piece, mv.from);
        if self.may_be_near_stalemate && !self.facts.rules.stalemate_loses {
            let stuck = self.facts.king_squares - control.once - attacks::of_kings(!control.once);
            features[Feature::MayStalemate] = flag(!stuck.is_empty()) / 2.0
                + 2.0 * count(stuck) / count(self.facts.king_squares).max(1.0);
        }
    }

    #[inline(always)]
    fn describe_army(&self, candidate: &Candidate, features: &mut ActionFeatures) {
        let before = &self.before;
        let after = self.army_features(&candidate.after, candidate.control);
        features[Feature::LooseMen] = after.loose_men - before.loose_men;
        features[Feature::LooseRisk] = after.loose_risk - before.loose_risk;
        features[Feature::TwiceGuardedMen] = after.twice_guarded_men - before.twice_guarded_men;
        features[Feature::ThreatenedGuards] = after.threatened_guards - before.threatened_guards;
        features[Feature::GuardsRevealedMan] =
            after.revealed_man_guards - before.revealed_man_guards;
        features[Feature::Space] = after.space - before.space;
        features[Feature::Pressure] = after.pressure - before.pressure;
        features[Feature::PawnPressure] = after.pawn_pressure - before.pawn_pressure;
        features[Feature::KingPressure] = after.king_pressure - before.king_pressure;
        features[Feature::KingMobility] = after.king_mobility - before.king_mobility;
        features[Feature::Shelter] = after.shelter - before.shelter;
        features[Feature::DoublePressure] = after.double_pressure - before.double_pressure;
        features[Feature::AdvancedPawnControl] =
            after.advanced_pawn_control - before.advanced_pawn_control;
        features[Feature::OwnKingDanger] = after.own_king_danger - before.own_king_danger;
        features[Feature::OwnKingFlights] = after.own_king_flights - before.own_king_flights;
    }
}
