//! A model of the opponent: which move it made, and how likely it was to draw what we heard.

use kriegbench_board::{Army, BitBoard, Move, Piece, Rank, Square, attacks};
use kriegbench_referee::Announcement;

use super::FULL_WEIGHT;
use super::lottery::Lottery;
use super::manner::{Manner, Stance};
use crate::Rng;
use crate::kriegspiel::facts::{Facts, Turn};
use crate::kriegspiel::particle::{Control, Particle, Places};
use crate::kriegspiel::{THEM, US};

/// The share of our capturers that each kind of opponent takes back.
const AIMLESS_TAKE_BACKS: f32 = 0.2;
pub(in crate::kriegspiel) const PURPOSEFUL_TAKE_BACKS: f32 = 0.5;
/// The aimless moves that are drawn for one to be chosen. With so few, the choice stays near to
/// uniform, which hedges against opponents that play otherwise.
const QUIET_DRAWS: u32 = 3;

/// How likely any one silent move of each kind of man is.
const APPEAL: [u32; Piece::NUM] = [16, 11, 8, 8, 7, 11];

/// One move of the opponent, as far as it is known.
pub(super) struct TheirMove<'a> {
    facts: &'a Facts,
    /// Our army before the move, and the squares that it attacked.
    own: &'a Army,
    control: BitBoard,
    turn: &'a Turn,
    announcement: &'a Announcement,
    /// Where a capturer landed, or each kind of man could have given the check.
    targets: Option<Places>,
    /// How readily each kind of man makes such a move.
    readiness: [u32; Piece::NUM],
    /// The chance that a silent move follows the [`Manner`] of a purposeful player.
    trust: f64,
    manner: &'static Manner,
}

impl<'a> TheirMove<'a> {
    pub(super) fn new(
        facts: &'a Facts,
        own: &'a Army,
        turn: &'a Turn,
        announcement: &'a Announcement,
        they_take_back: f32,
    ) -> Self {
        let king = own.king();
        let lines =
            announcement.checks.lines().fold(BitBoard::EMPTY, |all, line| all | line.origins(king));
        let mut checking = Places::attacking(king, facts.own.men()).within(lines);
        checking.0[Piece::King as usize] = BitBoard::EMPTY;
        checking.0[Piece::Pawn as usize] |= checking.of(Piece::Queen) & Rank::First.bitboard();
        let mut readiness = [4; Piece::NUM];
        let targets = match announcement.capture {
            Some(capture) => {
                let is_recapture = turn.capturer == Some(capture.square);
                readiness = if is_recapture { [24, 8, 8, 5, 3, 4] } else { [2, 4, 4, 4, 4, 4] };
                if matches!(turn.tries, Some(Some(_))) {
                    readiness[0] = 200;
                }
                let landing = Places::for_all(capture.square.bitboard());
                let is_direct = checking
                    .within(capture.square.bitboard())
                    .0
                    .iter()
                    .any(|squares| !squares.is_empty());
                let mut targets = if is_direct { landing.and(checking) } else { landing };
                if !facts.king.has(capture.square) {
                    targets.0[Piece::King as usize] = BitBoard::EMPTY;
                }
                if turn.tries == Some(None) {
                    targets.0[Piece::Pawn as usize] = BitBoard::EMPTY;
                }
                Some(targets)
            }
            None => (!announcement.checks.is_empty()).then(|| checking.within(!own.men())),
        };
        // Whoever takes back often keeps its men guarded, and so moves with a purpose.
        let trust = f64::from(
            (they_take_back - AIMLESS_TAKE_BACKS) / (PURPOSEFUL_TAKE_BACKS - AIMLESS_TAKE_BACKS),
        );
        Self {
            facts,
            own,
            control: Control::of(own).once,
            turn,
            announcement,
            targets,
            readiness,
            trust,
            manner: Manner::trained(),
        }
    }

    /// How well `particle`, before the move, explains the opponent's whole turn.
    #[inline(always)]
    pub(super) fn likelihood(&self, particle: &Particle) -> u32 {
        let enemy = &particle.army;
        let mut weight = FULL_WEIGHT;
        if let Some(targets) = self.targets {
            let mut ways = 0;
            self.for_each_way(enemy, targets, |piece, _, squares| {
                ways += self.readiness[piece as usize] * squares.len()
            });
            // The floor is high, since the men that matter here are often a move from where they are.
            weight = weight * (ways.min(12) + 6) / 18;
        }
        // An opponent who could take back on a square that it was told of usually does.
        let taken = self.announcement.capture.map(|capture| capture.square);
        if let Some(bait) = self.turn.capturer.filter(|&bait| taken != Some(bait)) {
            let attackers = enemy.attackers(THEM, bait, enemy.men() | self.own.men());
            if !attackers.is_subset(if self.control.has(bait) {
                enemy.of(Piece::King)
            } else {
                BitBoard::EMPTY
            }) {
                weight /= 3;
            }
        }
        // Out of check, a refusal suggests a king that we hem in, or a pawn that we block.
        if self.turn.free_refusals > 0 && self.turn.checks.is_empty() {
            let pawns = attacks::forward(enemy.of(Piece::Pawn), THEM) & self.own.men();
            let steps = (attacks::king(enemy.king()) & self.control) - enemy.men();
            weight = weight * (3 + (pawns.len() + steps.len()).min(3)) / 6;
        }
        weight.max(1)
    }

    /// Visits each man that can move to one of its `targets`, with those that it can reach.
    #[inline(always)]
    fn for_each_way(
        &self,
        enemy: &Army,
        targets: Places,
        mut visit: impl FnMut(Piece, Square, BitBoard),
    ) {
        let blockers = enemy.men() | self.own.men();
        if let Some(capture) = self.announcement.capture {
            for from in enemy.attackers(THEM, capture.square, blockers) {
                if let Some(piece) =
                    enemy.piece_on(from).filter(|&piece| !targets.of(piece).is_empty())
                {
                    visit(piece, from, capture.square.bitboard());
                }
            }
            return;
        }
        for piece in Piece::ALL.into_iter().filter(|&piece| !targets.of(piece).is_empty()) {
            for from in enemy.of(piece) {
                let squares = quiet_reach(piece, from, blockers) & targets.of(piece);
                if !squares.is_empty() {
                    visit(piece, from, squares);
                }
            }
        }
    }

    /// Makes a move in `particle` that could have drawn the announcement, or comes near to that.
    /// False if the particle cannot go on.
    #[inline(always)]
    pub(super) fn play(&self, particle: &mut Particle, rng: &mut Rng) -> bool {
        let enemy = particle.army;
        let chosen = match self.targets {
            Some(targets) => {
                self.en_passant(&enemy, rng).or_else(|| self.one_way(&enemy, targets, rng))
            }
            None if self.turn.checks.is_empty() => self.silent_move(particle, rng),
            None => self.one_way(&enemy, self.evasions(&enemy), rng),
        };
        // With no such move, the repair that follows brings a man to where one is needed.
        if let Some((piece, from, to)) = chosen {
            let promotes = piece == Piece::Pawn && to.rank() == Rank::First;
            particle.army.play(Move { from, to, promotion: promotes.then_some(Piece::Queen) });
            particle.last_moved = Some(to);
            particle.passed =
                attacks::between(from, to).next_square().filter(|_| piece == Piece::Pawn);
        }
        let pawns = particle.army.of(Piece::Pawn);
        if let Some(foremost) = pawns.next_square().filter(|_| pawns.len() > self.facts.max_pawns) {
            particle.relocate(foremost, Piece::Queen, foremost);
        }
        true
    }

    fn en_passant(&self, enemy: &Army, rng: &mut Rng) -> Option<(Piece, Square, Square)> {
        let to = self.facts.vague_capture?.offset(0, -1);
        let from = rng.square(attacks::pawn(to, US) & enemy.of(Piece::Pawn))?;
        (!enemy.men().has(to)).then_some((Piece::Pawn, from, to))
    }

    #[inline(always)]
    fn one_way(
        &self,
        enemy: &Army,
        targets: Places,
        rng: &mut Rng,
    ) -> Option<(Piece, Square, Square)> {
        let (mut total, mut chosen) = (0, None);
        self.for_each_way(enemy, targets, |piece, from, squares| {
            let weight = self.readiness[piece as usize] * squares.len();
            total += weight;
            if rng.below(total) < weight {
                chosen = Some((piece, from, squares));
            }
        });
        chosen.and_then(|(piece, from, squares)| Some((piece, from, rng.square(squares)?)))
    }

    /// Where the king can flee from our check, and where other men can block it.
    fn evasions(&self, enemy: &Army) -> Places {
        let (king, blockers) = (enemy.king(), enemy.men() | self.own.men());
        let checkers = self.own.attackers(US, king, blockers);
        let line = checkers.next_square().filter(|_| checkers.len() == 1);
        let mut targets = Places::for_all(
            line.map_or(BitBoard::EMPTY, |checker| attacks::between(king, checker)),
        );
        let is_safe =
            |to: &Square| self.own.attackers(US, *to, blockers - king.bitboard()).is_empty();
        targets.0[Piece::King as usize] =
            (attacks::king(king) - blockers).iter().filter(is_safe).collect();
        targets
    }

    #[inline(always)]
    fn silent_move(&self, particle: &Particle, rng: &mut Rng) -> Option<(Piece, Square, Square)> {
        if rng.chance(self.trust) {
            // The man that is drawn first may have no move.
            for _ in 0..2 {
                if let found @ Some(_) = self.purposeful_move(particle, rng) {
                    return found;
                }
            }
        }
        self.aimless_move(&particle.army, rng)
    }

    /// Where a man can go with no capture and no check. The king goes only where it can be.
    #[inline(always)]
    fn silent_targets(&self, enemy: &Army, piece: Piece, from: Square) -> BitBoard {
        let blockers = enemy.men() | self.own.men();
        let mut squares =
            quiet_reach(piece, from, blockers) - attacks::of(piece, US, self.own.king(), blockers);
        if piece == Piece::King {
            for castling in
                enemy.castlings().filter(|castling| castling.must_be_empty().is_disjoint(blockers))
            {
                squares |= castling.king_target().bitboard();
            }
            squares &= self.facts.king;
        }
        squares
    }

    #[inline(always)]
    fn purposeful_move(
        &self,
        particle: &Particle,
        rng: &mut Rng,
    ) -> Option<(Piece, Square, Square)> {
        let enemy = &particle.army;
        let stance = Stance::of(
            enemy,
            self.own.men(),
            particle.last_moved.into_iter().collect(),
            self.facts.last_capture,
        );
        let mut men = Lottery::default();
        for piece in Piece::ALL {
            for from in stance.movable(enemy, piece) {
                men.enter(from, self.manner.odds(stance.of_man(piece, from)));
            }
        }
        let from = men.draw(rng)?;
        let piece = enemy.piece_on(from)?;
        let mut targets = Lottery::default();
        for to in self.silent_targets(enemy, piece, from) {
            targets.enter(to, self.manner.odds(stance.of_target(piece, from, to)));
        }
        Some((piece, from, targets.draw(rng)?))
    }

    /// The best of a few drawn at random, where better means likelier.
    #[inline(always)]
    fn aimless_move(&self, enemy: &Army, rng: &mut Rng) -> Option<(Piece, Square, Square)> {
        let guarded = attacks::of_pawns(enemy.of(Piece::Pawn), THEM);
        let (mut total, mut chosen) = (0, None);
        for _ in 0..QUIET_DRAWS {
            let from = rng.square(enemy.men())?;
            let piece = enemy.piece_on(from)?;
            let squares = self.silent_targets(enemy, piece, from);
            let Some(to) = rng.square(squares) else { continue };
            // Each of these doubles the appeal of a move.
            let is_pawn = piece == Piece::Pawn;
            let virtues = [
                guarded.has(to),
                is_pawn & (from.rank() <= Rank::Third),
                is_pawn & (to.rank() == Rank::Fifth) & (from.rank() == Rank::Seventh),
                (piece <= Piece::Bishop) & (from.rank() == Rank::Eighth),
                (piece == Piece::King) & (to.rank() < from.rank()),
                is_pawn | (to.rank() >= Rank::Fifth),
            ];
            let weight = (APPEAL[piece as usize] * squares.len())
                << virtues.map(u32::from).iter().sum::<u32>();
            total += weight;
            if rng.below(total) < weight {
                chosen = Some((piece, from, to));
            }
        }
        chosen
    }
}

/// The empty squares to which an enemy man can move.
#[inline(always)]
pub(in crate::kriegspiel) fn quiet_reach(
    piece: Piece,
    from: Square,
    blockers: BitBoard,
) -> BitBoard {
    match piece {
        Piece::Pawn => attacks::pawn_pushes(from, THEM, blockers),
        _ => attacks::of(piece, THEM, from, blockers) - blockers,
    }
}
