//! What each move of a stored game did and left undone, by the true boards.

use kriegbench_board::{BitBoard, Color, MoveInfo, Piece, Rules, Square, Unit};
use kriegbench_referee::Answer;

use crate::{Record, read_start};

/// The last move of the opening.
const OPENING_MOVES: u32 = 10;
/// The most pieces of an endgame, on both sides together. Kings and pawns are no pieces.
const ENDGAME_PIECES: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Opening,
    Middlegame,
    Endgame,
}

impl Phase {
    pub const ALL: [Self; 3] = [Self::Opening, Self::Middlegame, Self::Endgame];

    pub fn name(self) -> &'static str {
        match self {
            Self::Opening => "opening",
            Self::Middlegame => "middlegame",
            Self::Endgame => "endgame",
        }
    }

    pub(super) fn of(position: &impl Rules) -> Self {
        let men = units(position).flat_map(|(_, unit)| unit.men());
        if men.filter(|man| !matches!(man, Piece::King | Piece::Pawn)).count() <= ENDGAME_PIECES {
            Self::Endgame
        } else if position.move_number() <= OPENING_MOVES {
            Self::Opening
        } else {
            Self::Middlegame
        }
    }
}

/// Material is counted in pawns.
pub struct Review {
    /// The players' own turns, without the moves of the opening that were made for them.
    pub turns: Vec<Turn>,
    /// White's lead in material after no ply, after one, and so on.
    pub white_leads: Vec<i32>,
}

impl Review {
    pub fn turn(&self, ply: u64) -> Option<&Turn> {
        self.turns.get(ply.checked_sub(self.turns.first()?.ply)? as usize)
    }
}

/// A kind of move that could be made on a turn.
#[derive(Clone, Copy)]
pub struct Chance {
    /// One such move.
    pub mv: MoveInfo,
    pub is_missed: bool,
}

pub struct Turn {
    /// From 1.
    pub ply: u64,
    pub side: Color,
    pub phase: Phase,
    /// The mover's lead in material before the move.
    pub lead: i32,
    pub made: MoveInfo,
    pub captured: i32,
    /// The mover's men that can now be taken at a gain, and could not after its last move.
    pub newly_hanging: BitBoard,
    pub recapture: Option<Chance>,
    pub pawn_capture: Option<Chance>,
    pub promotion: Option<Chance>,
    pub mate: Option<Chance>,
    /// Whether the move undoes the mover's last one.
    pub takes_back: bool,
    pub illegal_attempts: u32,
    /// How often it asked `any`.
    pub questions: u32,
}

pub(super) fn review<P: Rules>(record: &Record) -> Option<Review> {
    let mut position: P = read_start(record.start.as_deref()).ok()?;
    let mut turns = Vec::new();
    let mut white_leads = vec![white_lead(&position)];
    let mut last_moves: [Option<MoveInfo>; 2] = [None; 2];
    let mut hanging = [BitBoard::EMPTY; 2];
    let mut moves = legal_moves(&position);
    for (ply, text) in (1..).zip(record.moves()) {
        let side = position.side_to_move();
        let mv = position.find_move(text)?;
        let made = position.move_info(mv);
        let next = position.after(mv);
        let replies = legal_moves(&next);

        let captured = made.victim.map_or(0, |(_, victim)| value(victim));
        let mut now_hanging = BitBoard::EMPTY;
        for (reply, info) in &replies {
            // A man that has just taken as much as it costs is part of a trade.
            if let Some((square, _)) = info.victim
                && gain(&next, *reply, info) > if square == made.to { captured } else { 0 }
            {
                now_hanging |= square.bitboard();
            }
        }
        let capturer = last_moves[!side as usize].and_then(|last| last.victim.and(Some(last.to)));
        let recaptures = |info: &MoveInfo| info.victim.is_some_and(|(at, _)| Some(at) == capturer);
        let find = |is_wanted: &dyn Fn(P::Move, &MoveInfo) -> bool, is_made: bool| {
            let &(_, mv) = moves.iter().find(|(mv, info)| is_wanted(*mv, info))?;
            Some(Chance { mv, is_missed: !is_made })
        };
        let is_sound = |mv, info: &MoveInfo| recaptures(info) && gain(&position, mv, info) >= 0;
        let recapture = find(&is_sound, recaptures(&made));
        let pawn_capture =
            find(&|_, info| info.victim.is_some() && info.unit.has(Piece::Pawn), captured > 0);
        turns.push(Turn {
            ply,
            side,
            phase: Phase::of(&position),
            lead: if side == Color::White { 1 } else { -1 } * white_lead(&position),
            made,
            captured,
            newly_hanging: now_hanging - hanging[side as usize],
            recapture,
            pawn_capture: pawn_capture.filter(|_| recapture.is_none()),
            promotion: find(&|_, info| info.promotion.is_some(), made.promotion.is_some()),
            mate: find(&|mv, _| is_mate(&position.after(mv)), is_mate(&next)),
            takes_back: captured == 0
                && last_moves[side as usize]
                    .is_some_and(|last| (last.to, last.from) == (made.from, made.to)),
            illegal_attempts: 0,
            questions: 0,
        });
        white_leads.push(white_lead(&next));
        last_moves[side as usize] = Some(made);
        hanging[side as usize] = now_hanging;
        (position, moves) = (next, replies);
    }
    turns.drain(..record.opening_plies());
    if !record.variant.has_perfect_info() {
        count_attempts(record, &mut turns)?;
    }
    Some(Review { turns, white_leads })
}

fn count_attempts(record: &Record, turns: &mut [Turn]) -> Option<()> {
    let mut answers = record.exchanges().map(|(_, answer)| answer);
    for turn in turns {
        loop {
            match answers.next()? {
                Answer::Moved(_) => break,
                Answer::Illegal => turn.illegal_attempts += 1,
                Answer::Any(_) => turn.questions += 1,
                Answer::Nonsense => {}
            }
        }
    }
    Some(())
}

fn legal_moves<P: Rules>(position: &P) -> Vec<(P::Move, MoveInfo)> {
    let mut moves = Vec::new();
    position.for_each_move(|mv| moves.push((mv, position.move_info(mv))));
    moves
}

fn is_mate(position: &impl Rules) -> bool {
    position.is_in_check() && position.outcome().is_some_and(|outcome| outcome.winner.is_some())
}

/// What a capture wins if it is taken back wherever it can be.
fn gain<P: Rules>(position: &P, mv: P::Move, info: &MoveInfo) -> i32 {
    let next = position.after(mv);
    let mut is_defended = false;
    next.for_each_move_near(info.to.bitboard(), |reply| {
        is_defended |= next.move_info(reply).victim.is_some_and(|(square, _)| square == info.to);
    });
    info.victim.map_or(0, |(_, victim)| value(victim)) - i32::from(is_defended) * value(info.unit)
}

fn units(position: &impl Rules) -> impl Iterator<Item = (Color, Unit)> {
    Square::ALL.into_iter().filter_map(|square| position.unit_on(square))
}

fn white_lead(position: &impl Rules) -> i32 {
    let signed = |(color, unit)| if color == Color::White { value(unit) } else { -value(unit) };
    units(position).map(signed).sum()
}

pub(crate) fn value(unit: Unit) -> i32 {
    const VALUES: [i32; Piece::NUM] = [1, 3, 3, 5, 9, 0];
    unit.men().map(|man| VALUES[man as usize]).sum()
}
