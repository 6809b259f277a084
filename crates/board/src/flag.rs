//! What a fallen flag costs. As in FIDE's laws, it is a draw if no series of legal moves could lose.

use std::collections::HashSet;

use crate::{BitBoard, Color, Ending, Outcome, Piece, Rules, Square};

/// Enough for two kings behind a wall of pawns. Where more can arise, a win counts as possible.
const MAX_POSITIONS: usize = 20_000;

impl Outcome {
    pub fn of_forfeit(position: &impl Rules, ending: Ending) -> Self {
        let opponent = !position.side_to_move();
        if ending == Ending::Time && !can_win(position, opponent) {
            Self::draw(ending)
        } else {
            Self::win(opponent, ending)
        }
    }
}

fn can_win<P: Rules>(start: &P, side: Color) -> bool {
    let mut seen = HashSet::from([start.key()]);
    let mut pending = vec![start.clone()];
    while let Some(position) = pending.pop() {
        match position.outcome() {
            Some(outcome) if outcome.winner == Some(side) => return true,
            None if !lacks_material(&position, side) => position.for_each_move(|mv| {
                let next = position.after(mv);
                if seen.insert(next.key()) {
                    pending.push(next);
                }
            }),
            _ => {}
        }
        if seen.len() > MAX_POSITIONS {
            return true;
        }
    }
    false
}

/// Whether the men of `side` cannot mate wherever they stand, even with the enemy's men in the way.
fn lacks_material<P: Rules>(position: &P, side: Color) -> bool {
    let mut ours = Vec::new();
    let mut theirs = Vec::new();
    for square in Square::ALL {
        let Some((color, unit)) = position.unit_on(square) else { continue };
        let men = if color == side { &mut ours } else { &mut theirs };
        men.extend(unit.men().filter(|&piece| piece != Piece::King).map(|piece| (piece, square)));
    }
    let Some(&(_, square)) = ours.first() else { return true };
    if !P::WINS_BY_MATE || P::MERGES && ours.len().max(theirs.len()) > 1 {
        return false;
    }
    let dark = BitBoard::DARK_SQUARES;
    let is_like_bishop = |&(piece, other): &(Piece, Square)| {
        piece == Piece::Bishop && dark.has(other) == dark.has(square)
    };
    // A man that hems its king in must be unable to take the checker or to step into its line.
    if let [(Piece::Knight, _)] = ours[..] {
        return theirs.iter().all(|&(piece, _)| piece == Piece::Queen);
    }
    ours.iter().all(is_like_bishop)
        && theirs
            .iter()
            .all(|man| matches!(man.0, Piece::Queen | Piece::Rook) || is_like_bishop(man))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Chessplus, Midnight, Position};

    fn is_drawn<P: Rules>(fen: &str, ending: Ending) -> bool {
        let position: P = fen.parse().unwrap_or_else(|error| panic!("{fen}: {error}"));
        Outcome::of_forfeit(&position, ending).winner.is_none()
    }

    #[test]
    fn a_flag_loses_only_where_the_opponent_could_mate() {
        for (board, is_draw) in [
            ("4k3/8/8/8/8/8/8/R3K3", true),
            ("8/8/2k5/5n2/8/1Q6/6K1/8", true),
            ("8/8/2k5/5n2/8/1R6/6K1/8", false),
            ("8/8/2k5/5n2/8/1P6/6K1/8", false),
            ("8/8/2k5/4nn2/8/8/6K1/8", false),
            ("8/8/3k4/5b2/8/1R6/6K1/7Q", true),
            ("8/8/3k4/5b2/8/1RB5/6K1/8", false),
            ("8/8/3k4/5b2/8/1N6/6K1/8", false),
            // The one legal move takes the last man.
            ("7k/8/8/8/8/8/6q1/R6K", true),
            // The kings can never meet.
            ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3", true),
            ("4k3/8/8/p1p1p3/P1P1P3/8/8/4K3", false),
        ] {
            let fen = format!("{board} w - -");
            assert_eq!(is_drawn::<Position>(&fen, Ending::Time), is_draw, "{board}");
            assert!(!is_drawn::<Position>(&fen, Ending::Crash), "{board}");
        }
    }

    #[test]
    fn a_knight_wins_by_the_rules_of_its_variant() {
        let fen = "8/8/2k5/5n2/8/1Q6/6K1/8 w - -";
        assert!(is_drawn::<Chessplus>(fen, Ending::Time));
        assert!(!is_drawn::<Midnight>(fen, Ending::Time));
    }
}
