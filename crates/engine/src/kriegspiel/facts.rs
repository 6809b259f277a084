//! What the engine knows for certain. The true position always agrees with all of it.

use kriegbench_board::{
    Army, BitBoard, Color, DrawRules, Move, Piece, Position, Rank, Rules, Square, attacks,
};
use kriegbench_referee::{
    Announcement, Answer, Any, Attempt, Capture, Checks, EnPassant, RuleSet, Setup, Tries, Victim,
    View, Whose,
};

use super::particle::{Control, PieceSquares};
use super::{THEM, US};

/// An answer that says something about the hidden men.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Observation {
    /// Our move was legal. `before` is our army as it stood.
    OwnMove { mv: Move, before: Army, capture: Option<Capture> },
    /// Our move was refused.
    OwnRefusal(Move),
    /// Their move was legal. `before` is our army as it stood, and `turn` what was said meanwhile.
    TheirMove { before: Army, turn: TurnFacts, announcement: Announcement },
    /// Their move was refused.
    TheirRefusal,
    /// The side to move asked `any`.
    Asked,
}

/// What the referee has said about the pawn captures of the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum PawnTries {
    #[default]
    Unknown,
    Absent,
    Present(Tries),
}

impl PawnTries {
    pub(super) fn are_present(self) -> bool {
        matches!(self, Self::Present(_))
    }
}

/// What has been said about the side to move since the last move.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TurnFacts {
    pub(super) checks: Checks,
    pub(super) tries: PawnTries,
    pub(super) has_asked: bool,
    /// The refusals that were heard.
    pub(super) refusals: u32,
    /// Those that came while no pawn capture was announced. Later ones are likely searches for it.
    pub(super) refusals_before_tries: u32,
    /// Where the last move captured. The side to move knows that a man stands there.
    pub(super) recapture_square: Option<Square>,
}

#[derive(Clone, Debug)]
pub(crate) struct Facts {
    pub(super) rules: RuleSet,
    pub(super) draws: DrawRules,
    pub(super) side_to_move: Color,
    pub(super) turn: TurnFacts,
    /// Our moves that were refused this turn.
    pub(super) refused: Vec<Move>,
    pub(super) own: Army,
    /// The squares that our men would attack with no enemy man in the way.
    pub(super) control: BitBoard,
    /// The square that our pawn has just passed in a double step.
    pub(super) own_en_passant_square: Option<Square>,
    /// The enemy's army in the start position, which both sides know.
    pub(super) start_army: Army,
    /// Whether that is the usual one, for which lines are prepared.
    pub(super) has_usual_start: bool,
    /// The number of the enemy's men, the king among them.
    pub(super) enemy_count: u32,
    /// The most pawns that the enemy can have. A promotion, or the kind of a victim, may be silent.
    pub(super) max_pawns: u32,
    /// Where the enemy's king can be.
    pub(super) king_squares: BitBoard,
    /// Where its pawns can be.
    pub(super) pawn_squares: BitBoard,
    /// The squares that are known to be empty.
    pub(super) empty: BitBoard,
    /// The squares that are known to hold an enemy man.
    pub(super) enemy_occupied: BitBoard,
    /// Where they have just captured, if it may have been en passant. The capturing pawn would then
    /// stand on the square below.
    pub(super) ambiguous_capture: Option<Square>,
    /// Where the last capture was made, by either side.
    pub(super) last_capture: BitBoard,
    /// Those since the start position, and those that led to it, by its move number.
    pub(super) plies: u32,
    plies_before_start: u32,
    /// An upper bound on the halfmove clock, since the enemy's pawn moves are silent.
    pub(super) max_reversible_plies: u32,
}

const BACK_RANKS: BitBoard = BitBoard(0xff00_0000_0000_00ff);

impl Facts {
    pub(super) fn new(setup: &Setup) -> Self {
        let start = &setup.start;
        let own = *start.army(US);
        let enemy = *start.army(THEM);
        let side_to_move = start.side_to_move();
        let usual = Position::start();
        Self {
            rules: setup.rules,
            draws: setup.draws,
            side_to_move,
            turn: TurnFacts {
                checks: Checks::of(start.army(side_to_move).king(), start.checkers()),
                ..TurnFacts::default()
            },
            refused: Vec::with_capacity(64),
            own,
            control: Control::of(&own).once,
            own_en_passant_square: if side_to_move == THEM { start.en_passant() } else { None },
            start_army: enemy,
            has_usual_start: Color::ALL.iter().all(|&side| start.army(side) == usual.army(side)),
            enemy_count: enemy.men().len(),
            max_pawns: enemy.of(Piece::Pawn).len(),
            king_squares: enemy.of(Piece::King),
            pawn_squares: enemy.of(Piece::Pawn),
            empty: !start.occupied(),
            enemy_occupied: enemy.men(),
            ambiguous_capture: None,
            last_capture: BitBoard::EMPTY,
            plies: 0,
            plies_before_start: start.move_number().saturating_sub(1).saturating_mul(2),
            max_reversible_plies: start.reversible_plies(),
        }
    }

    /// How far the game is from the usual start.
    pub(super) fn game_plies(&self) -> u32 {
        self.plies.saturating_add(self.plies_before_start)
    }

    pub(super) fn is_enemy_king_bare(&self) -> bool {
        self.enemy_count <= 1
    }

    /// Whether the enemy has at most three men besides its king.
    #[inline(always)]
    pub(super) fn has_few_enemies(&self) -> bool {
        self.enemy_count <= 4
    }

    /// Where each kind of enemy man can be.
    #[inline]
    pub(super) fn allowed_squares(&self) -> PieceSquares {
        let free = !(self.own.men() | self.empty);
        PieceSquares::new([
            self.pawn_squares & free,
            free,
            free,
            free,
            free,
            self.king_squares & free,
        ])
    }

    /// From 0, while a draw by the fifty-move rule or the limit on plies is far off, to 1 when it
    /// is due.
    #[inline(always)]
    pub(super) fn draw_nearness(&self) -> f32 {
        const FEW_PLIES_LEFT: u32 = 80;
        FEW_PLIES_LEFT.saturating_sub(self.plies_left()) as f32 / FEW_PLIES_LEFT as f32
    }

    /// The plies that are sure to be left before a draw by the fifty-move rule or the ply limit.
    pub(super) fn plies_left(&self) -> u32 {
        let to_ply_limit = self.draws.max_plies.saturating_sub(self.plies);
        match self.draws.reversible_plies {
            // The fifty-move rule is off.
            0 => to_ply_limit,
            limit => to_ply_limit.min(limit.saturating_sub(self.max_reversible_plies)),
        }
    }

    /// Takes in an answer that `view` has not heard yet. `None` if nothing follows from it.
    pub(super) fn hear(
        &mut self,
        view: &View,
        whose: Whose,
        answer: &Answer,
    ) -> Option<Observation> {
        let before = self.own;
        let observation = match (whose, *answer) {
            (_, Answer::Moved(Announcement { ending: Some(_), .. })) => return None,
            (Whose::Own(Attempt::Move(mv)), Answer::Moved(announcement)) => {
                self.own_move(mv, &announcement);
                Observation::OwnMove { mv, before, capture: announcement.capture }
            }
            (Whose::Opponent, Answer::Moved(announcement)) => {
                let turn = self.turn;
                self.their_move(
                    announcement.capture.map(|capture| view.lost_man(capture)),
                    &announcement,
                );
                Observation::TheirMove { before, turn, announcement }
            }
            (Whose::Own(Attempt::Move(mv)), Answer::Illegal) => {
                self.count_refusal();
                self.own_refusal(mv);
                Observation::OwnRefusal(mv)
            }
            (Whose::Opponent, Answer::Illegal) => {
                self.count_refusal();
                self.their_refusal();
                Observation::TheirRefusal
            }
            (_, Answer::Any(any)) => {
                self.turn.has_asked = true;
                self.turn.tries = if any == Any::Yes {
                    PawnTries::Present(Tries::Yes)
                } else {
                    PawnTries::Absent
                };
                if any == Any::NoPawns && self.side_to_move == THEM {
                    self.max_pawns = 0;
                }
                Observation::Asked
            }
            _ => return None,
        };
        self.max_pawns = self.max_pawns.min(self.enemy_count.saturating_sub(1));
        self.pawn_squares = if self.max_pawns == 0 {
            BitBoard::EMPTY
        } else {
            self.pawn_squares - self.empty - self.own.men()
        };
        self.king_squares -= self.empty | self.own.men();
        Some(observation)
    }

    fn count_refusal(&mut self) {
        self.turn.refusals += 1;
        self.turn.refusals_before_tries += u32::from(!self.turn.tries.are_present());
    }

    fn start_turn(&mut self, announcement: &Announcement, is_irreversible: bool) {
        self.side_to_move = !self.side_to_move;
        self.plies += 1;
        self.last_capture =
            announcement.capture.map_or(self.last_capture, |capture| capture.square.bitboard());
        self.max_reversible_plies =
            if is_irreversible { 0 } else { self.max_reversible_plies.saturating_add(1) };
        self.control = Control::of(&self.own).once;
        self.refused.clear();
        let tries = if self.rules.has_tries() {
            announcement.tries.map_or(PawnTries::Absent, PawnTries::Present)
        } else {
            PawnTries::Unknown
        };
        self.turn = TurnFacts {
            checks: announcement.checks,
            tries,
            recapture_square: announcement.capture.map(|capture| capture.square),
            ..TurnFacts::default()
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
        self.ambiguous_capture = None;
        self.empty = (self.empty | crossed | before) - self.own.men();
        self.own_en_passant_square = if is_pawn_move { crossed.next_square() } else { None };
        if let Some(capture) = announcement.capture {
            self.enemy_count = self.enemy_count.saturating_sub(1);
            let was_pawn = capture.victim == Some(Victim::Pawn)
                || capture.en_passant
                || capture.square != mv.to;
            self.max_pawns = self.max_pawns.saturating_sub(was_pawn.into());
            // An unmarked capture en passant would have emptied the square behind `mv.to`.
            let behind = if is_pawn_move {
                attacks::forward(mv.to.bitboard(), THEM)
            } else {
                BitBoard::EMPTY
            };
            self.enemy_occupied -= mv.to.bitboard() | behind;
        }
        self.start_turn(announcement, is_pawn_move || announcement.capture.is_some());

        let checks = announcement.checks;
        let own = self.own;
        let could_explain_checks = |king: Square| {
            // Enemy men may block some of our lines, so the checks heard need only be among these.
            let open = Checks::of(king, own.attackers(US, king, own.men()));
            checks.lines().all(|line| open.with(line) == open)
        };
        self.king_squares = if checks.is_empty() {
            self.king_squares - self.certain_control()
        } else {
            (self.king_squares & self.control)
                .iter()
                .filter(|&king| could_explain_checks(king))
                .collect()
        };
        self.king_squares -= attacks::king(own.king());
    }

    /// The squares that we attack whatever the enemy's men block.
    fn certain_control(&self) -> BitBoard {
        if self.is_enemy_king_bare() {
            return self.control;
        }
        let own = &self.own;
        let blockers = !self.empty;
        let mut control = attacks::of_pawns(own.of(Piece::Pawn), US);
        for piece in [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen, Piece::King] {
            for from in own.of(piece) {
                control |= attacks::of(piece, US, from, blockers);
            }
        }
        control
    }

    /// `lost` is the square of our man that the move captured.
    fn their_move(&mut self, lost: Option<Square>, announcement: &Announcement) {
        let steps = attacks::of_kings(self.king_squares);
        let must_step = self.is_enemy_king_bare();
        let may_stay = if must_step { BitBoard::EMPTY } else { self.king_squares };
        match (lost, announcement.capture) {
            (Some(lost), Some(capture)) => {
                // Where the victim's square is announced, a pawn may have taken it en passant.
                let passed = self.own_en_passant_square;
                let may_be_en_passant = self.rules.en_passant == EnPassant::Victim
                    && passed.is_some_and(|passed| passed.offset(0, 1) == lost);
                let mut landing = capture.square.bitboard();
                if may_be_en_passant {
                    landing |= passed.into_iter().collect();
                }
                self.own.remove(lost);
                self.king_squares = may_stay | (steps & capture.square.bitboard());
                self.pawn_squares |= attacks::of_pawns(self.pawn_squares, THEM) & landing;
                self.enemy_occupied = if may_be_en_passant { BitBoard::EMPTY } else { landing };
                self.ambiguous_capture = if may_be_en_passant { Some(lost) } else { None };
                // Only the capturing man has moved, so what was empty stays empty.
                self.empty -= landing;
            }
            _ => {
                let may_castle = self.king_squares.has(Square::E8)
                    && !self.start_army.castling_rooks().is_empty()
                    && !must_step;
                let castled = if may_castle {
                    Square::C8.bitboard() | Square::G8.bitboard()
                } else {
                    BitBoard::EMPTY
                };
                self.king_squares = may_stay | steps | castled;
                let pushed = attacks::forward(self.pawn_squares, THEM) - self.own.men();
                self.pawn_squares |=
                    pushed | attacks::forward(pushed & Rank::Sixth.bitboard(), THEM);
                self.empty = BitBoard::EMPTY;
                self.enemy_occupied = BitBoard::EMPTY;
            }
        }
        self.pawn_squares -= BACK_RANKS;
        self.max_pawns = self.max_pawns.saturating_sub(announcement.promotion.into());
        self.own_en_passant_square = None;
        self.start_turn(announcement, lost.is_some());
        self.king_squares -= self.certain_control();
    }

    fn own_refusal(&mut self, mv: Move) {
        self.refused.push(mv);
        if self.is_enemy_king_bare() {
            self.king_squares &= super::bare_king::refusing_squares(&self.own, mv);
        }
    }

    /// Each refusal of a bare king shows one more of its neighbours to be under our control.
    fn their_refusal(&mut self) {
        if self.is_enemy_king_bare() {
            let is_consistent =
                |king: &Square| (attacks::king(*king) & self.control).len() >= self.turn.refusals;
            self.king_squares = self.king_squares.iter().filter(is_consistent).collect();
        }
    }
}
