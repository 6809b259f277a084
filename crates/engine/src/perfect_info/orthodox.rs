//! Orthodox chess and Chess960, as the search sees them.

use arrayvec::ArrayVec;
use kriegbench_board::{Chess960, Color, Move, Piece, Position, Rank, Rules, attacks};

use super::evaluation;
use super::searchable::{MoveFacts, Searchable, piece_value};

/// More captures than an exchange can have, since a board has 32 men.
const SWAP_LIST_CAPACITY: usize = 33;

impl Searchable for Position {
    fn evaluate(&self) -> i32 {
        evaluation::evaluate(Color::ALL.map(|color| self.army(color)), self)
    }

    #[inline]
    fn for_each_winning_move(&self, mut visit: impl FnMut(Move)) {
        let us = self.side_to_move();
        let last_rank = Rank::Eighth.relative_to(us).bitboard();
        let promotions = attacks::forward(self.army(us).of(Piece::Pawn), us) & last_rank;
        let en_passant = self.en_passant().into_iter().collect();
        self.for_each_move_to(self.army(!us).men() | promotions | en_passant, |mv| {
            if mv.promotion.map_or_else(|| self.victim(mv).is_some(), |piece| piece == Piece::Queen)
            {
                visit(mv);
            }
        });
    }

    #[inline]
    fn facts(&self, mv: Move) -> MoveFacts {
        let us = self.side_to_move();
        let mover = self.army(us).piece_on(mv.from);
        MoveFacts {
            from: mv.from,
            to: mv.to,
            is_pawn_move: mover == Some(Piece::Pawn),
            mover: piece_value(mover),
            victim: piece_value(self.victim(mv).and_then(|square| self.army(!us).piece_on(square))),
            promotion: (piece_value(mv.promotion) - piece_value(mover)).max(0),
        }
    }

    /// The swap algorithm: each side in turn recaptures with its least valuable attacker.
    fn see(&self, mv: Move) -> i32 {
        let facts = self.facts(mv);
        // What each capture gains for its side if it is the last one.
        let mut swap_list = ArrayVec::<i32, SWAP_LIST_CAPACITY>::new();
        let mut gain = facts.victim + facts.promotion;
        let mut next_victim = facts.mover + facts.promotion;
        let mut side = !self.side_to_move();
        let mut occupied = self.occupied() - mv.from.bitboard();
        loop {
            let army = self.army(side);
            let attackers = army.attackers(side, mv.to, occupied) & occupied;
            let attacker = |piece| Some((piece, (attackers & army.of(piece)).next_square()?));
            let Some((piece, from)) = Piece::ALL.into_iter().find_map(attacker) else { break };
            swap_list.push(gain);
            gain = next_victim - gain;
            next_victim = piece_value(Some(piece));
            side = !side;
            occupied -= from.bitboard();
        }
        // Negamax from the end: a side recaptures only if that pays.
        for &earlier_gain in swap_list.iter().rev() {
            gain = earlier_gain.min(-gain);
        }
        gain
    }

    fn after_null_move(&self) -> Option<Self> {
        let army = self.army(self.side_to_move());
        let has_pieces = army.men() != army.of(Piece::Pawn) | army.of(Piece::King);
        if has_pieces { self.null_move() } else { None }
    }
}

impl Searchable for Chess960 {
    fn evaluate(&self) -> i32 {
        self.0.evaluate()
    }

    fn for_each_winning_move(&self, visit: impl FnMut(Move)) {
        self.0.for_each_winning_move(visit);
    }

    fn facts(&self, mv: Move) -> MoveFacts {
        self.0.facts(mv)
    }

    fn see(&self, mv: Move) -> i32 {
        self.0.see(mv)
    }

    fn after_null_move(&self) -> Option<Self> {
        self.0.after_null_move().map(Self)
    }
}
