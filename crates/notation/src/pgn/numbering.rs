//! Move numbers, which show when a move of the main line is lost, doubled or out of order.

/// The first move number that does not fit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Misnumbering {
    pub(super) place: usize,
    /// The moves before it.
    pub(super) plies: usize,
    pub(super) is_after_hidden_move: bool,
}

impl Misnumbering {
    pub(super) fn reason(self) -> &'static str {
        if self.is_after_hidden_move {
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
    first: Option<usize>,
    black_starts: bool,
}

impl Numbering {
    pub(super) const USUAL: Self = Self { first: Some(1), black_starts: false };

    pub(super) fn after_setup(fen: &str) -> Self {
        match fen.split_whitespace().nth(1) {
            Some(side) => Self { first: None, black_starts: side.eq_ignore_ascii_case("b") },
            None => Self::USUAL,
        }
    }

    /// Whether `number`, with its dots, can stand after so many plies.
    #[inline]
    pub(super) fn accepts(&mut self, number: &str, plies: usize) -> bool {
        let ply = plies + usize::from(self.black_starts);
        let digits = number.trim_end_matches(['.', '…']);
        let is_blacks = number.len() > digits.len() + 1;
        if is_blacks && ply.is_multiple_of(2) {
            return false;
        }
        if digits.is_empty() {
            return true;
        }
        let first = digits.parse().ok().and_then(|number: usize| number.checked_sub(ply / 2));
        first.is_some_and(|first| *self.first.get_or_insert(first) == first)
    }
}
