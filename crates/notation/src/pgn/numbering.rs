//! Move numbers, which may show that a move of the main line is lost, doubled or out of order.
//!
//! A wrong number is a slip if a later one fits again.

/// The first move number from which on none fits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Misnumbering {
    pub(super) place: usize,
    /// The moves before it.
    pub(super) plies: usize,
    /// With none, the moves may well be all there.
    pub(super) damage: Option<Damage>,
    /// By how much the number is too high.
    excess: i64,
}

/// What shows that the moves are wrong too, and not only their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Damage {
    /// A lone `??` stands where a move is missing.
    HiddenMove,
    /// The first moves are missing, or a comment that lacks its brace has swallowed some.
    LostMoves,
    /// A number that was left out comes later.
    Disorder,
    /// Two games have run together, so not even the result can be trusted.
    Restart,
}

impl Misnumbering {
    pub(super) fn reason(self) -> &'static str {
        if self.damage == Some(Damage::HiddenMove) {
            "this move number is out of sequence after `??`, \
             so this is one player's view and cannot be replayed"
        } else {
            "this move number is out of sequence, so moves are missing or in another order"
        }
    }
}

pub(super) struct Numbering {
    /// The number of the first move. After a set-up it is what the text says, since writers
    /// disagree on whether to follow the FEN.
    first: Option<i64>,
    black_starts: bool,
    pub(super) misnumbering: Option<Misnumbering>,
}

impl Numbering {
    pub(super) const USUAL: Self = Self { first: Some(1), black_starts: false, misnumbering: None };

    pub(super) fn after_setup(fen: &str) -> Self {
        let Some(side) = fen.split_whitespace().nth(1) else { return Self::USUAL };
        Self { first: None, black_starts: side.eq_ignore_ascii_case("b"), misnumbering: None }
    }

    /// Takes in `number`, with its dots, which stands at `place` after so many plies. `damage` looks
    /// at the text before a number that does not fit.
    #[inline]
    pub(super) fn add(
        &mut self,
        number: &str,
        place: usize,
        plies: usize,
        damage: impl FnOnce() -> Option<Damage>,
    ) {
        let ply = plies + usize::from(self.black_starts);
        let digits = number.trim_end_matches(['.', '…']);
        let has_wrong_dots = number.len() > digits.len() + 1 && ply.is_multiple_of(2);
        if digits.is_empty() && !has_wrong_dots {
            return;
        }
        let first = i64::from(digits.parse().unwrap_or(u32::MAX)) - ply as i64 / 2;
        let excess = if digits.is_empty() { 0 } else { first - *self.first.get_or_insert(first) };
        if excess == 0 && !has_wrong_dots {
            self.misnumbering.take_if(|earlier| earlier.damage != Some(Damage::Disorder));
            return;
        }
        let earlier = self.misnumbering.get_or_insert_with(|| {
            let damage = if plies == 0 && excess > 0 { Some(Damage::LostMoves) } else { damage() };
            Misnumbering { place, plies, damage, excess }
        });
        let earlier_move = (earlier.plies + usize::from(self.black_starts)) / 2;
        if number == "1." && plies > 2 {
            *earlier = Misnumbering { place, damage: Some(Damage::Restart), ..*earlier };
        } else if earlier.excess > 0 && excess < 0 && excess + ply as i64 / 2 == earlier_move as i64
        {
            earlier.damage = Some(Damage::Disorder);
        }
    }
}
