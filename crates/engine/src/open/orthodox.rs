//! Orthodox chess and Chess960, as the search sees them.

use kriegbench_board::{Chess960, Color, Move, Piece, Position, Rank, Rules, attacks};

use super::{MoveFacts, Searchable, evaluation};

/// For ordering and exchanges. The baseline `recapture` rests on their order, so it never changes.
const WORTH: [i32; Piece::NUM] = [100, 320, 330, 500, 950, 10_000];

pub(super) fn worth(piece: Option<Piece>) -> i32 {
    piece.map_or(0, |piece| WORTH[piece as usize])
}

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
            mover: worth(mover),
            victim: worth(self.victim(mv).and_then(|square| self.army(!us).piece_on(square))),
            promotion: (worth(mv.promotion) - worth(mover)).max(0),
        }
    }

    fn exchange(&self, mv: Move) -> i32 {
        let facts = self.facts(mv);
        // What each capture in turn has gained, if it were the last. Each side uses its cheapest man.
        let mut gains = arrayvec::ArrayVec::<i32, 33>::new();
        let (mut gain, mut exposed) =
            (facts.victim + facts.promotion, facts.mover + facts.promotion);
        let (mut side, mut left) = (!self.side_to_move(), self.occupied() - mv.from.bitboard());
        loop {
            let army = self.army(side);
            let attackers = army.attackers(side, mv.to, left) & left;
            let cheapest = |piece| Some((piece, (attackers & army.of(piece)).next_square()?));
            let Some((piece, from)) = Piece::ALL.into_iter().find_map(cheapest) else { break };
            gains.push(gain);
            (gain, exposed) = (exposed - gain, worth(Some(piece)));
            (side, left) = (!side, left - from.bitboard());
        }
        gains.iter().rev().fold(gain, |reply, &stop| stop.min(-reply))
    }

    fn after_null_move(&self) -> Option<Self> {
        let army = self.army(self.side_to_move());
        let has_pieces = army.men() != army.of(Piece::Pawn) | army.of(Piece::King);
        self.after_passing().filter(|_| has_pieces)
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

    fn exchange(&self, mv: Move) -> i32 {
        self.0.exchange(mv)
    }

    fn after_null_move(&self) -> Option<Self> {
        self.0.after_null_move().map(Self)
    }
}
