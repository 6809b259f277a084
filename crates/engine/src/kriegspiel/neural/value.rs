//! The value network: the result that we can expect from a whole position, from −1 to 1, if both
//! sides play on blind. In a game it is only ever shown particles.

use kriegbench_board::{Army, BitBoard, Color, Piece, Position, Rules, Square, attacks};

use super::attack_map::{AttackMap, LEVELS};
use super::last_men::{OFFSETS, offset};
use super::network::{InputSet, Inputs, Layout, Network, input_groups};
use super::world::{CONTEXT, Context, Extension, World};
use crate::geometry::distance;
use crate::kriegspiel::policy::state_features::material;
use crate::kriegspiel::policy::{PIECE_VALUE, THEIR_HALF};
use crate::kriegspiel::{THEM, US};

pub(super) const WIDTH: usize = 64;
pub(super) type ValueNet = Network<WIDTH>;
pub(super) const UNIT: f32 = 1.0 / 2048.0;

/// Each further recapture of an exchange is this likely, since a blind player may miss it.
const RECAPTURE_PROBABILITY: f32 = 0.9;

/// Our side and theirs, each on turn and not.
const ROLES: usize = 4;
const MAX_COUNT: usize = 8;

input_groups! {
    Context: CONTEXT.len(),
    /// Who the opponent is. Only training knows, and play leaves these 0, as for an equal.
    #[cfg_attr(not(feature = "training"), allow(dead_code, reason = "only training sets them"))]
    Opponent: 5,
    DrawNearness: 1,
    MaterialShare: 1,
    /// What the side on turn gains by recapturing until one side has no more men for it.
    Exchange: ROLES,
    CanRecapture: ROLES,
    Space: Color::NUM,
    Mobility: Color::NUM,
    Count: Color::NUM * Piece::NUM * (MAX_COUNT + 1),
    /// Each man's kind and square, with the kingside folded onto the queenside.
    Man: Color::NUM * Piece::NUM * 32,
    /// Its kind, its attackers, its guards, and whether the other side knows of it.
    Safety: ROLES * Piece::NUM * LEVELS * LEVELS * 2,
    /// A piece's distance from the other side's king.
    KingDistance: Color::NUM * Piece::NUM * 8,
    /// A pawn that no pawn opposes: its rank, whether it is passed, and the attackers before it.
    OpenPawn: Color::NUM * 8 * 2 * LEVELS,
    /// The distance from the square before it to its own king, and to the other.
    PawnSupport: Color::NUM * 8,
    PawnDefence: Color::NUM * 8,
    /// Around the king: its flights, the attacked squares, and those attacked more than guarded.
    Flights: ROLES * 2 * (MAX_COUNT + 1),
    ZoneAttacks: Color::NUM * (MAX_COUNT + 1),
    ZoneWeaknesses: ROLES * (MAX_COUNT + 1),
    /// The extended inputs begin here. Whether the opponent waits.
    Waits: 1,
    /// An attacked man's kind, its least valuable attacker, and whether it is guarded.
    Attacker: ROLES * Piece::NUM * Piece::NUM * 2,
    /// Its least valuable guard, and whether it is attacked twice.
    Guard: ROLES * Piece::NUM * 2,
    /// An enemy man that we attack: its kind, whether it is guarded, and how sure we are of it.
    Suspicion: 2 * Piece::NUM * 2 * 3,
    /// Pawns that are doubled, pawns that are locked, and squares of the far half that are attacked twice.
    Structure: Color::NUM * 3,
    /// In an ending: each enemy man's kind, with where our king stands from it and how far its own
    /// king is, and each of our men's kind, with how far our king is.
    OurKingByMan: 2 * OFFSETS,
    Escort: Color::NUM * Piece::NUM * 8,
    Approach: 8,
}

pub(super) fn layout(inputs: InputSet) -> Layout {
    let groups = match inputs {
        InputSet::Basic => &GROUPS[..Group::Waits as usize],
        InputSet::Extended => GROUPS,
    };
    Layout { groups, unit: UNIT }
}

impl Context {
    #[inline(always)]
    pub(super) fn encode(&self, inputs: &mut impl Inputs) {
        inputs.add_all(Group::Context.at(0), &self.features);
    }
}

impl World {
    #[inline(always)]
    pub(super) fn encode(&self, inputs: &mut impl Inputs) {
        let position = &self.position;
        // A king hides no square from the other side's sliders.
        let blockers = |color: Color| position.occupied() - position.army(!color).of(Piece::King);
        let maps = [
            AttackMap::of(position.army(US), US, blockers(US)),
            AttackMap::of(position.army(THEM), THEM, blockers(THEM)),
        ];
        for color in Color::ALL {
            self.encode_men(color, &maps, inputs);
            self.encode_pawns(color, &maps, inputs);
            self.encode_king(color, &maps, inputs);
        }
        let ours = material(position.army(US));
        let theirs = material(position.army(THEM));
        inputs.add(Group::MaterialShare.at(0), 4.0 * (ours - theirs) / (ours + theirs + 3.0));
        inputs.add(Group::DrawNearness.at(0), self.draw_nearness);
        let mover = position.side_to_move();
        if let Some(square) = self.capture
            && maps[mover as usize].once.has(square)
        {
            inputs.set(Group::CanRecapture.at(self.role(mover)));
            inputs.add(Group::Exchange.at(self.role(mover)), exchange(position, square));
        }
        if let Some(extension) = &self.extension {
            if extension.waits {
                inputs.set(Group::Waits.at(0));
            }
            for color in Color::ALL {
                self.encode_threats(color, &maps, extension, inputs);
                self.encode_structure(color, &maps, inputs);
            }
            if extension.is_ending {
                self.encode_ending(inputs);
            }
        }
    }

    #[inline(always)]
    fn encode_threats(
        &self,
        color: Color,
        maps: &[AttackMap; Color::NUM],
        extension: &Extension,
        inputs: &mut impl Inputs,
    ) {
        let (army, other) = (self.position.army(color), self.position.army(!color));
        let attackers = &maps[!color as usize];
        let occupied = self.position.occupied();
        let role = self.role(color);
        for square in (army.men() - army.of(Piece::King)) & attackers.once {
            let kind = army.piece_on(square).map_or(0, |piece| piece as usize);
            let guard = cheapest_kind(army, army.attackers(color, square, occupied));
            let is_guarded = usize::from(guard.is_some());
            if let Some(attacker) = cheapest_kind(other, other.attackers(!color, square, occupied))
            {
                let pair = (role * Piece::NUM + kind) * Piece::NUM + attacker;
                inputs.set(Group::Attacker.at(pair * 2 + is_guarded));
            }
            if let Some(guard) = guard {
                let is_attacked_twice = usize::from(attackers.twice.has(square));
                inputs.set(Group::Guard.at((role * Piece::NUM + guard) * 2 + is_attacked_twice));
            }
            if color == THEM {
                let level = usize::from(extension.suspected.has(square))
                    + usize::from(extension.sure.has(square));
                let man = (role % 2 * Piece::NUM + kind) * 2 + is_guarded;
                inputs.set(Group::Suspicion.at(man * 3 + level));
            }
        }
    }

    #[inline(always)]
    fn encode_structure(
        &self,
        color: Color,
        maps: &[AttackMap; Color::NUM],
        inputs: &mut impl Inputs,
    ) {
        let pawns = self.position.army(color).of(Piece::Pawn);
        let doubled = pawns & front_span(pawns, color);
        let locked = attacks::forward(pawns, color) & self.position.army(!color).men();
        let held = maps[color as usize].twice & far_half(color);
        let counts =
            [doubled.len() as f32 / 2.0, locked.len() as f32 / 4.0, held.len() as f32 / 8.0];
        inputs.add_all(Group::Structure.at(color as usize * counts.len()), &counts);
    }

    #[inline(always)]
    fn encode_ending(&self, inputs: &mut impl Inputs) {
        let our_king = self.position.army(US).king();
        let mut nearest = 7;
        for color in Color::ALL {
            let army = self.position.army(color);
            for square in army.men() - army.of(Piece::King) {
                let piece = army.piece_on(square).unwrap_or(Piece::Pawn);
                let kind = color as usize * Piece::NUM + piece as usize;
                inputs.set(Group::Escort.at(kind * 8 + distance(square, army.king()) as usize));
                if color == THEM {
                    let first = usize::from(piece != Piece::Pawn) * OFFSETS;
                    inputs.set(Group::OurKingByMan.at(first + offset(square, our_king)));
                    nearest = nearest.min(distance(square, our_king));
                }
            }
        }
        inputs.set(Group::Approach.at(nearest as usize));
    }

    #[inline(always)]
    fn role(&self, color: Color) -> usize {
        2 * color as usize + usize::from(self.position.side_to_move() == color)
    }

    #[inline(always)]
    fn encode_men(&self, color: Color, maps: &[AttackMap; Color::NUM], inputs: &mut impl Inputs) {
        let army = self.position.army(color);
        let guards = &maps[color as usize];
        let attackers = &maps[!color as usize];
        let other_king = self.position.army(!color).king();
        for piece in Piece::ALL {
            let kind = color as usize * Piece::NUM + piece as usize;
            let kind_in_role = self.role(color) * Piece::NUM + piece as usize;
            let count = (army.of(piece).len() as usize).min(MAX_COUNT);
            inputs.set(Group::Count.at(kind * (MAX_COUNT + 1) + count));
            for square in army.of(piece) {
                let file = square.file() as usize;
                let rank = square.rank().relative_to(color) as usize;
                inputs.set(Group::Man.at(kind * 32 + rank * 4 + file.min(7 - file)));
                let levels = (kind_in_role * LEVELS + attackers.level(square)) * LEVELS
                    + guards.level(square);
                inputs.set(Group::Safety.at(levels * 2 + usize::from(self.known.has(square))));
                if piece != Piece::Pawn {
                    inputs.set(
                        Group::KingDistance.at(kind * 8 + distance(square, other_king) as usize),
                    );
                }
            }
        }
        let space = guards.once & far_half(color);
        inputs.add(Group::Space.at(color as usize), space.len() as f32 / 16.0);
        inputs.add(
            Group::Mobility.at(color as usize),
            (guards.once - army.men()).len() as f32 / 24.0,
        );
    }

    #[inline(always)]
    fn encode_pawns(&self, color: Color, maps: &[AttackMap; Color::NUM], inputs: &mut impl Inputs) {
        let army = self.position.army(color);
        let other = self.position.army(!color);
        let side = color as usize;
        let opposed = front_span(other.of(Piece::Pawn), !color);
        let watched = attacks::of_pawns(opposed | other.of(Piece::Pawn), !color);
        for square in army.of(Piece::Pawn) - opposed {
            let Some(stop) = attacks::forward(square.bitboard(), color).next_square() else {
                continue;
            };
            let rank = square.rank().relative_to(color) as usize;
            let pawn = (side * 8 + rank) * 2 + usize::from(!watched.has(square));
            inputs.set(Group::OpenPawn.at(pawn * LEVELS + maps[!color as usize].level(stop)));
            inputs.set(Group::PawnSupport.at(side * 8 + distance(stop, army.king()) as usize));
            inputs.set(Group::PawnDefence.at(side * 8 + distance(stop, other.king()) as usize));
        }
    }

    #[inline(always)]
    fn encode_king(&self, color: Color, maps: &[AttackMap; Color::NUM], inputs: &mut impl Inputs) {
        let army = self.position.army(color);
        let attackers = &maps[!color as usize];
        let zone = attacks::king(army.king());
        let count =
            |group: usize, squares: BitBoard| group * (MAX_COUNT + 1) + squares.len() as usize;
        let role = self.role(color);
        let is_in_check = usize::from(attackers.once.has(army.king()));
        inputs.set(
            Group::Flights.at(count(2 * role + is_in_check, zone - army.men() - attackers.once)),
        );
        inputs.set(Group::ZoneAttacks.at(count(color as usize, zone & attackers.once)));
        inputs.set(
            Group::ZoneWeaknesses
                .at(count(role, (zone & attackers.twice) - maps[color as usize].twice)),
        );
    }
}

#[inline(always)]
fn far_half(color: Color) -> BitBoard {
    if color == US { THEIR_HALF } else { !THEIR_HALF }
}

/// The index of the least valuable kind among `men` of `army`.
#[inline(always)]
fn cheapest_kind(army: &Army, men: BitBoard) -> Option<usize> {
    let mut kinds = 0u32;
    for piece in Piece::ALL {
        kinds |= u32::from(!army.of(piece).is_disjoint(men)) << piece as u32;
    }
    if kinds == 0 { None } else { Some(kinds.trailing_zeros() as usize) }
}

/// The squares before `pawns` on their files.
#[inline(always)]
fn front_span(pawns: BitBoard, color: Color) -> BitBoard {
    let mut span = attacks::forward(pawns, color);
    for _ in 0..5 {
        span |= attacks::forward(span, color);
    }
    span
}

/// What the side on turn gains if both sides capture on `square` with their least valuable man for
/// as long as they can. Unlike a static exchange evaluation, neither sees when to stop.
#[inline(always)]
fn exchange(position: &Position, square: Square) -> f32 {
    let mut side = position.side_to_move();
    let mut occupied = position.occupied();
    let Some(mut victim) = position.army(!side).piece_on(square) else { return 0.0 };
    let mut gain = 0.0;
    let mut weight = 1.0;
    loop {
        let attackers =
            |side: Color| position.army(side).attackers(side, square, occupied) & occupied;
        let ours = attackers(side);
        let cheapest = Piece::ALL
            .into_iter()
            .find_map(|piece| Some((piece, (position.army(side).of(piece) & ours).next_square()?)));
        let Some((piece, from)) = cheapest else { return gain };
        if piece == Piece::King && !attackers(!side).is_empty() {
            return gain;
        }
        gain += weight * PIECE_VALUE[victim as usize];
        weight *= -RECAPTURE_PROBABILITY;
        victim = piece;
        occupied -= from.bitboard();
        side = !side;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exchange_goes_on_while_either_side_can_recapture() {
        let [pawn, _, _, rook, queen, _] = PIECE_VALUE;
        let cases = [
            ("4k3/8/8/3q4/4P3/8/8/4K3 w - -", queen),
            ("3rk3/8/8/3p4/8/8/3Q4/4K3 w - -", pawn - 0.9 * queen),
            // The rook behind the queen joins in.
            ("3rk3/8/8/3p4/8/8/3Q4/3RK3 w - -", pawn - 0.9 * queen + 0.81 * rook),
            // A king does not take a guarded man.
            ("3rk3/8/8/3p4/3K4/8/8/8 w - -", 0.0),
        ];
        for (fen, gain) in cases {
            assert!((exchange(&fen.parse().unwrap(), Square::D5) - gain).abs() < 1e-6, "{fen}");
        }
    }
}
