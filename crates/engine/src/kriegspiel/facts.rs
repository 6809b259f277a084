//! What the engine knows for certain. The true position always agrees with all of it.

use kriegbench_board::{
    Army, BitBoard, Color, DrawRules, Move, Piece, Rank, Rules, Square, attacks,
};
use kriegbench_referee::{
    Announcement, Answer, Any, Attempt, Capture, Checks, EnPassant, RuleSet, Setup, Tries, Victim,
    View, Whose,
};

use super::particle::{Control, Places};
use super::{THEM, US};

/// An answer that says something about the hidden men.
#[derive(Clone, Copy, Debug)]
pub(super) enum Event {
    /// Our move was legal. `before` is our army as it stood.
    OwnMove { mv: Move, before: Army, capture: Option<Capture> },
    /// Our move was refused.
    OwnRefusal(Move),
    /// Their move was legal. `before` is our army as it stood, and `turn` what was said meanwhile.
    TheirMove { before: Army, turn: Turn, announcement: Announcement },
    /// Their move was refused.
    TheirRefusal,
    /// The side on turn asked `any`.
    Asked,
}

/// What has been said about the side on turn since the last move.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Turn {
    pub(super) checks: Checks,
    /// `Some(None)` once it is known that there is no pawn capture.
    pub(super) tries: Option<Option<Tries>>,
    pub(super) has_asked: bool,
    /// The refusals that were heard, and how many of them came before any yes to `any`.
    pub(super) refusals: u32,
    pub(super) free_refusals: u32,
    /// Where the last move captured. The side on turn knows that a man stands there.
    pub(super) capturer: Option<Square>,
}

#[derive(Clone, Debug)]
pub(super) struct Facts {
    pub(super) rules: RuleSet,
    pub(super) draws: DrawRules,
    pub(super) on_turn: Color,
    pub(super) turn: Turn,
    /// Our moves that were refused this turn.
    pub(super) refused: Vec<Move>,
    pub(super) own: Army,
    /// The squares that our men would attack with no enemy man in the way.
    pub(super) control: BitBoard,
    /// The square that our pawn has just passed in a double step.
    pub(super) own_passed: Option<Square>,
    /// The enemy's army when it was last seen whole.
    pub(super) first_army: Army,
    /// The enemy's men, the king among them.
    pub(super) men: u32,
    /// Only a bound, since a promotion is silent.
    pub(super) max_pawns: u32,
    /// Where the enemy's king, and its pawns, can be.
    pub(super) king: BitBoard,
    pub(super) pawns: BitBoard,
    /// Squares that are known to be empty, and known to hold an enemy man.
    pub(super) empty: BitBoard,
    pub(super) held: BitBoard,
    /// Where they have just captured, if it may have been en passant from the square below.
    pub(super) vague_capture: Option<Square>,
    /// Where the last capture was made, by either side.
    pub(super) last_capture: BitBoard,
    pub(super) plies: u32,
    /// Only a bound, since the enemy's pawn moves are silent.
    pub(super) max_reversible_plies: u32,
}

const LAST_RANKS: BitBoard = BitBoard(0xff00_0000_0000_00ff);

impl Facts {
    pub(super) fn new(setup: &Setup) -> Self {
        let start = &setup.start;
        let (own, enemy, on_turn) = (*start.army(US), *start.army(THEM), start.side_to_move());
        Self {
            rules: setup.rules,
            draws: setup.draws,
            on_turn,
            turn: Turn {
                checks: Checks::of(start.army(on_turn).king(), start.checkers()),
                ..Turn::default()
            },
            refused: Vec::with_capacity(64),
            own,
            control: Control::of(&own).once,
            own_passed: start.en_passant().filter(|_| on_turn == THEM),
            first_army: enemy,
            men: enemy.men().len(),
            max_pawns: enemy.of(Piece::Pawn).len(),
            king: enemy.of(Piece::King),
            pawns: enemy.of(Piece::Pawn),
            empty: !start.occupied(),
            held: enemy.men(),
            vague_capture: None,
            last_capture: BitBoard::EMPTY,
            plies: 0,
            max_reversible_plies: start.reversible_plies(),
        }
    }

    pub(super) fn is_enemy_king_bare(&self) -> bool {
        self.men <= 1
    }

    /// Where each kind of enemy man can be.
    #[inline]
    pub(super) fn places(&self) -> Places {
        let free = !(self.own.men() | self.empty);
        Places([self.pawns & free, free, free, free, free, self.king & free])
    }

    /// The plies that are sure to be left before a draw by the fifty-move rule or the limit.
    pub(super) fn plies_left(&self) -> u32 {
        let in_all = self.draws.max_plies.saturating_sub(self.plies);
        match self.draws.reversible_plies {
            0 => in_all,
            limit => in_all.min(limit.saturating_sub(self.max_reversible_plies)),
        }
    }

    /// Takes in an answer that `view` has not heard yet. `None` if nothing follows from it.
    pub(super) fn hear(&mut self, view: &View, whose: Whose, answer: &Answer) -> Option<Event> {
        let before = self.own;
        let event = match (whose, *answer) {
            (_, Answer::Moved(Announcement { ending: Some(_), .. })) => return None,
            (Whose::Own(Attempt::Move(mv)), Answer::Moved(announcement)) => {
                self.own_move(mv, &announcement);
                Event::OwnMove { mv, before, capture: announcement.capture }
            }
            (Whose::Opponent, Answer::Moved(announcement)) => {
                let turn = self.turn;
                self.their_move(
                    announcement.capture.map(|capture| view.lost_man(capture)),
                    &announcement,
                );
                Event::TheirMove { before, turn, announcement }
            }
            (Whose::Own(Attempt::Move(mv)), Answer::Illegal) => {
                self.count_refusal();
                self.own_refusal(mv);
                Event::OwnRefusal(mv)
            }
            (Whose::Opponent, Answer::Illegal) => {
                self.count_refusal();
                self.their_refusal();
                Event::TheirRefusal
            }
            (_, Answer::Any(any)) => {
                self.turn.has_asked = true;
                self.turn.tries = Some((any == Any::Yes).then_some(Tries::Yes));
                if any == Any::NoPawns && self.on_turn == THEM {
                    self.max_pawns = 0;
                }
                Event::Asked
            }
            _ => return None,
        };
        self.max_pawns = self.max_pawns.min(self.men.saturating_sub(1));
        self.pawns = if self.max_pawns == 0 {
            BitBoard::EMPTY
        } else {
            self.pawns - self.empty - self.own.men()
        };
        self.king -= self.empty | self.own.men();
        Some(event)
    }

    fn count_refusal(&mut self) {
        self.turn.refusals += 1;
        self.turn.free_refusals += u32::from(!matches!(self.turn.tries, Some(Some(_))));
    }

    fn start_turn(&mut self, announcement: &Announcement, is_irreversible: bool) {
        self.on_turn = !self.on_turn;
        self.plies += 1;
        self.last_capture =
            announcement.capture.map_or(self.last_capture, |capture| capture.square.bitboard());
        self.max_reversible_plies =
            if is_irreversible { 0 } else { self.max_reversible_plies.saturating_add(1) };
        self.control = Control::of(&self.own).once;
        self.refused.clear();
        self.turn = Turn {
            checks: announcement.checks,
            tries: self.rules.has_tries().then_some(announcement.tries),
            capturer: announcement.capture.map(|capture| capture.square),
            ..Turn::default()
        };
    }

    fn own_move(&mut self, mv: Move, announcement: &Announcement) {
        let is_pawn_move = self.own.of(Piece::Pawn).has(mv.from);
        let crossed = match self.own.castling(mv) {
            Some(castling) => castling.must_be_empty(),
            None => attacks::between(mv.from, mv.to),
        };
        let before = self.own.men();
        self.own.play(mv);
        self.vague_capture = None;
        self.empty = (self.empty | crossed | before) - self.own.men();
        self.own_passed = crossed.next_square().filter(|_| is_pawn_move);
        if let Some(capture) = announcement.capture {
            self.men = self.men.saturating_sub(1);
            let was_pawn = capture.victim == Some(Victim::Pawn)
                || capture.en_passant
                || capture.square != mv.to;
            self.max_pawns = self.max_pawns.saturating_sub(was_pawn.into());
            // An unmarked capture en passant would have emptied the square behind the announced one.
            let behind = if is_pawn_move {
                attacks::forward(mv.to.bitboard(), THEM)
            } else {
                BitBoard::EMPTY
            };
            self.held -= mv.to.bitboard() | behind;
        }
        self.start_turn(announcement, is_pawn_move || announcement.capture.is_some());

        let checks = announcement.checks;
        let own = self.own;
        let is_heard = |king: Square| {
            // Enemy men may block some of our lines, so the checks heard need only be among these.
            let open = Checks::of(king, own.attackers(US, king, own.men()));
            checks.lines().all(|line| open.with(line) == open)
        };
        self.king = if checks.is_empty() {
            self.king - self.sure_control()
        } else {
            (self.king & self.control).iter().filter(|&king| is_heard(king)).collect()
        };
        self.king -= attacks::king(own.king());
    }

    /// The squares that we attack whatever the enemy's men block.
    fn sure_control(&self) -> BitBoard {
        if self.is_enemy_king_bare() {
            return self.control;
        }
        let own = &self.own;
        let blockers = !self.empty;
        let pieces = [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen, Piece::King];
        let men = pieces
            .into_iter()
            .flat_map(|piece| own.of(piece).iter().map(move |from| (piece, from)));
        men.fold(attacks::of_pawns(own.of(Piece::Pawn), US), |squares, (piece, from)| {
            squares | attacks::of(piece, US, from, blockers)
        })
    }

    fn their_move(&mut self, lost: Option<Square>, announcement: &Announcement) {
        let steps = attacks::of_kings(self.king);
        let must_step = self.is_enemy_king_bare();
        let may_stay = if must_step { BitBoard::EMPTY } else { self.king };
        match (lost, announcement.capture) {
            (Some(lost), Some(capture)) => {
                // Where the victim's square is announced, a pawn may have taken it en passant.
                let passed = self.own_passed.filter(|passed| passed.offset(0, 1) == lost);
                let may_be_aside = self.rules.en_passant == EnPassant::Victim && passed.is_some();
                let landing = capture.square.bitboard()
                    | passed.filter(|_| may_be_aside).into_iter().collect();
                self.own.remove(lost);
                self.king = may_stay | (steps & capture.square.bitboard());
                self.pawns |= attacks::of_pawns(self.pawns, THEM) & landing;
                self.held = if may_be_aside { BitBoard::EMPTY } else { landing };
                self.vague_capture = may_be_aside.then_some(lost);
                // Only the capturer has moved, so what was empty stays empty.
                self.empty -= landing;
            }
            _ => {
                let may_castle = self.king.has(Square::E8)
                    && !self.first_army.castling_rooks().is_empty()
                    && !must_step;
                let castled = if may_castle {
                    Square::C8.bitboard() | Square::G8.bitboard()
                } else {
                    BitBoard::EMPTY
                };
                self.king = may_stay | steps | castled;
                let pushed = attacks::forward(self.pawns, THEM) - self.own.men();
                self.pawns |= pushed | attacks::forward(pushed & Rank::Sixth.bitboard(), THEM);
                (self.empty, self.held) = (BitBoard::EMPTY, BitBoard::EMPTY);
            }
        }
        self.pawns -= LAST_RANKS;
        self.max_pawns = self.max_pawns.saturating_sub(announcement.promotion.into());
        self.own_passed = None;
        self.start_turn(announcement, lost.is_some());
        self.king -= self.sure_control();
    }

    fn own_refusal(&mut self, mv: Move) {
        self.refused.push(mv);
        if self.is_enemy_king_bare() {
            self.king &= super::endgame::forbidding(&self.own, mv);
        }
    }

    /// Each refusal of a bare king shows one more of its neighbours to be under our control.
    fn their_refusal(&mut self) {
        if self.is_enemy_king_bare() {
            let is_hemmed =
                |king: &Square| (attacks::king(*king) & self.control).len() >= self.turn.refusals;
            self.king = self.king.iter().filter(is_hemmed).collect();
        }
    }
}
