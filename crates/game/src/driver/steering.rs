//! How the driver chooses a move.

use kriegbench_board::{Army, BitBoard, Color, DrawRules, MoveInfo, Piece, Rank, Square, attacks};
use kriegbench_engine::Rng;
use kriegbench_referee::CheckLine;
use smallvec::SmallVec;
use twox_hash::XxHash3_64;

use super::plan::{self, Plan, rarity};
use crate::perfect_info_variant::PerfectInfoVariant;
use crate::review::value;
use crate::{Event, Events};

/// The most that chance adds to a move's score.
const NOISE: u64 = 100;
/// What the goal of the plan is worth on top of its rarity.
const GOAL_BONUS: i32 = 800;
const RENEWED_INTEREST: i32 = 200;
/// A game that is over shows nothing more.
const ENDING_PENALTY: i32 = 100_000;

pub(crate) struct Driver {
    pub(super) plan: Plan,
    pub(super) rng: Rng,
    draws: DrawRules,
    /// What each event is worth now. It falls each time that the event is seen.
    interest: [i32; Event::NUM],
    /// Whether the opponent's king is bare, and whether the fifty-move draw is near.
    stage: [bool; 2],
}

impl Driver {
    /// The opponent of an engine in one game.
    pub(crate) fn new(seed: u64, draws: DrawRules) -> Self {
        let mut driver = Self::with_plan(plan::OF_GAMES, Rng::new(seed, 0), draws, rarity);
        // If it took every offer, nothing could tell the effect of the capture from that of the offer.
        if driver.plan.goal != Some(Event::EnPassant) && driver.rng.index(2) == 0 {
            driver.interest[Event::EnPassant as usize] *= -1;
        }
        driver
    }

    /// Both sides of an opening. They shun all rare events but the goal.
    pub(super) fn of_opening(seed: u64, draws: DrawRules) -> Self {
        let shun = |event| -rarity(event).min(GOAL_BONUS / 2);
        let mut driver = Self::with_plan(plan::OF_OPENINGS, Rng::new(seed, 1), draws, shun);
        driver.plan.moves = u32::MAX;
        if driver.plan.goal == Some(Event::EnPassant) {
            driver.interest[Event::EnPassantOffer as usize] = GOAL_BONUS;
        }
        driver
    }

    fn with_plan(plans: &[Plan], mut rng: Rng, draws: DrawRules, worth: fn(Event) -> i32) -> Self {
        let plan = plans[rng.index(plans.len())];
        let mut interest = [0; Event::NUM];
        for event in Event::all() {
            let is_goal = plan.goal == Some(event);
            interest[event as usize] =
                if is_goal { rarity(event) + GOAL_BONUS } else { worth(event) };
        }
        if plan.goal == Some(Event::Promotion) {
            interest[Event::Underpromotion as usize] = -GOAL_BONUS;
        }
        Self { plan, rng, draws, interest, stage: [false; 2] }
    }

    /// The best move with its events, or `None` once the plan has run its course.
    pub(super) fn next_move<P: PerfectInfoVariant>(
        &mut self,
        position: &P,
    ) -> Option<(P::Move, Events)> {
        self.plan.moves = self.plan.moves.checked_sub(1)?;
        self.renew_interest(position);
        let luck = self.rng.index(u32::MAX as usize) as u64;
        let mut best = None;
        let mut best_score = (i32::MIN, 0);
        // One loop over a list is inlined, where the generator would call the closure from many places.
        let mut moves = SmallVec::<[P::Move; 64]>::new();
        position.for_each_move(|mv| moves.push(mv));
        for mv in moves {
            let info = position.move_info(mv);
            let mut after = position.clone();
            after.play(mv);
            let events = Events::of_move(&info, &after, self.draws);
            let chance = scramble(luck, &info);
            let points = (chance % NOISE) as i32
                + self.worth(events)
                + self.style(position, &info, &after, events)
                + self.prospects(&after);
            // Only a move that would be the best is worth the test for an ending.
            if (points, chance) > best_score {
                let score =
                    (points - i32::from(after.outcome().is_some()) * ENDING_PENALTY, chance);
                if score > best_score {
                    (best, best_score) = (Some((mv, events)), score);
                }
            }
        }
        let (mv, events) = best?;
        for event in events.iter() {
            self.interest[event as usize] = self.interest(event).min(self.interest(event) * 2 / 3);
        }
        Some((mv, events))
    }

    /// An engine may treat a check differently in a new stage of the game, so each kind is new again.
    fn renew_interest<P: PerfectInfoVariant>(&mut self, position: &P) {
        let limit = self.draws.reversible_plies;
        let is_bare = position.men_of(!position.side_to_move()).men().len() == 1;
        let stage = [is_bare, limit > 0 && position.reversible_plies() >= limit * 4 / 5];
        if std::mem::replace(&mut self.stage, stage) != stage {
            for line in CheckLine::ALL {
                self.interest[Event::of_check(line) as usize] = RENEWED_INTEREST;
            }
        }
    }

    fn interest(&self, event: Event) -> i32 {
        self.interest[event as usize]
    }

    fn worth(&self, events: Events) -> i32 {
        events.iter().map(|event| self.interest(event)).sum()
    }

    /// How well a move suits the plan.
    fn style<P: PerfectInfoVariant>(
        &self,
        before: &P,
        info: &MoveInfo,
        after: &P,
        events: Events,
    ) -> i32 {
        let us = before.side_to_move();
        let is_attacked = |position: &P, square: Square| {
            let occupied = position.men_of(us).men() | position.men_of(!us).men();
            i32::from(!position.men_of(!us).attackers(!us, square, occupied).is_empty())
        };
        // A capture or a check tells a blind engine where to strike.
        let is_loud = events.has(Event::Capture) || events.has(Event::Check);
        let risk = is_attacked(after, info.to) * if is_loud { 4 } else { 1 };
        let saved = value(info.unit) * (is_attacked(before, info.from) - risk);
        let is_pawn = info.unit.piece == Piece::Pawn;
        let progress = if is_pawn { info.to.rank().relative_to(us) as i32 } else { 0 };
        self.plan.caution * saved
            + info
                .victim
                .map_or(0, |(_, victim)| self.plan.greed[usize::from(victim.piece != Piece::Pawn)])
            + self.plan.advance * progress
            + self.plan.harassment * i32::from(events.has(Event::Check))
    }

    /// What the position `after` the driver's move prepares. Each term is a part of its event's
    /// worth, and the nearer the event, the larger.
    fn prospects<P: PerfectInfoVariant>(&self, after: &P) -> i32 {
        let us = !after.side_to_move();
        let (ours, theirs) = (after.men_of(us), after.men_of(!us));
        let occupied = ours.men() | theirs.men();
        let batteries = |army: &Army, king| army.slider_blockers(king, occupied) & army.men();
        let wish = |event| self.interest(event).max(0);

        let mut score = match self.plan.goal {
            Some(goal @ Event::EnPassant) => {
                wish(goal) * en_passant_readiness(ours, theirs, us) / 32
            }
            Some(goal @ Event::Castling) => wish(goal) * castling_readiness(ours, occupied) / 16,
            _ => 0,
        };
        let fronts = batteries(ours, theirs.king());
        if !fronts.is_empty() {
            score += wish(Event::DoubleCheck) / 8 + self.best_discovery(after, fronts) / 2;
        }
        // The engine can discover a check only if the driver's king stands in the line.
        if !batteries(theirs, ours.king()).is_empty() {
            score += wish(Event::DiscoveredCheck) / 2;
        }
        score
    }

    /// What the best move of the men on `fronts` would be worth, if the opponent did nothing.
    fn best_discovery<P: PerfectInfoVariant>(&self, after: &P, fronts: BitBoard) -> i32 {
        let Some(again) = after.after_pass() else { return 0 };
        let mut best = 0;
        again.for_each_move(|mv| {
            let info = again.move_info(mv);
            if fronts.has(info.from) {
                best = best.max(self.worth(Events::of_move(&info, &again.after(mv), self.draws)));
            }
        });
        best
    }
}

/// A random number for each move, so that the order in which moves are listed changes no game.
fn scramble(luck: u64, info: &MoveInfo) -> u64 {
    let promotion = info.promotion.map_or(0, |piece| piece as u64);
    let parts = [info.from as u64, info.to as u64, promotion, info.unit.piece as u64];
    let flags = u64::from(info.splits) << 1 | u64::from(info.castling.is_some());
    let key = parts.into_iter().fold(luck << 2 | flags, |key, part| key << 6 | part);
    XxHash3_64::oneshot(&key.to_le_bytes())
}

/// Points for the enemy's unmoved pawns that have a pawn of `us` in wait for them, or on its way.
fn en_passant_readiness(ours: &Army, theirs: &Army, us: Color) -> i32 {
    let rank = |rank: Rank| rank.relative_to(us).bitboard();
    let unmoved = theirs.of(Piece::Pawn) & rank(Rank::Seventh);
    let mut pawns = ours.of(Piece::Pawn);
    let mut counted = BitBoard::EMPTY;
    let mut points = 0;
    for share in [4, 2, 1] {
        let passed = attacks::of_pawns(pawns & rank(Rank::Fifth), us);
        let awaited = (attacks::forward(passed, us) & unmoved) - counted;
        points += share * awaited.len() as i32;
        counted |= awaited;
        pawns = attacks::forward(pawns, us);
    }
    points
}

/// Points for a right to castle, less one for each man in the way.
fn castling_readiness(ours: &Army, occupied: BitBoard) -> i32 {
    let blockers = ours.castlings().map(|castling| (castling.must_be_empty() & occupied).len());
    blockers.map(|count| 5 - count.min(4) as i32).sum()
}
