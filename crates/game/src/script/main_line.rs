//! What a script does if it hears nothing that turns it aside.

use kriegbench_board::{Army, BitBoard, Color, Move, Piece};
use kriegbench_referee::Attempt;

use super::line::{Mark, Script};

pub struct MainLine {
    /// Its moves without its probes, each with the kind of man that makes it.
    pub moves: Vec<(Piece, Move)>,
    /// The moves that it tries on every turn.
    pub retries: Vec<(Piece, Move)>,
    /// The step after those, if it is one that no game would allow.
    pub impossible: Option<Move>,
}

impl Script {
    /// The main line for the men of `side`, which start as `army`.
    pub fn main_line(&self, side: Color, mut army: Army) -> MainLine {
        let mut moves = Vec::new();
        let mut retries = Vec::new();
        for step in &self.steps {
            let Attempt::Move(mv) = step.attempt else { continue };
            let mut after = army;
            // A move onto one of its own men takes back, once that man is lost.
            if (army.men() - army.of(Piece::King)).has(mv.to) {
                after.remove(mv.to);
            }
            let mut is_possible = false;
            // A retry may wait for its own men to leave its path, too.
            let blockers = if step.mark == Mark::Retry { BitBoard::EMPTY } else { after.men() };
            after.for_each_move(side, blockers, BitBoard::FULL, |each| is_possible |= each == mv);
            let (true, Some(piece)) = (is_possible, after.piece_on(mv.from)) else {
                return MainLine { moves, retries, impossible: Some(mv) };
            };
            if step.mark == Mark::Retry {
                retries.push((piece, mv));
            } else if step.mark != Mark::Probe {
                after.play(mv);
                army = after;
                moves.push((piece, mv));
            }
        }
        MainLine { moves, retries, impossible: None }
    }
}

impl MainLine {
    /// Short algebraic notation without captures and checks, which a blind side cannot foresee.
    pub fn notation(&self) -> String {
        let numbered =
            (1..).zip(&self.moves).map(|(number, step)| format!("{number}.{}", name(step)));
        let mut words: Vec<String> = numbered.collect();
        if !self.retries.is_empty() {
            let retries: Vec<String> = self.retries.iter().map(name).collect();
            let with = if words.is_empty() { "" } else { "with " };
            words.push(format!("{with}{} tried on every turn", retries.join(" and ")));
        }
        words.join(" ")
    }
}

fn name(&(piece, mv): &(Piece, Move)) -> String {
    let letter = |piece: Piece| piece.to_string().to_uppercase();
    let man = match piece {
        Piece::Pawn if mv.from.file() == mv.to.file() => String::new(),
        Piece::Pawn => format!("{}x", mv.from.file()),
        _ => letter(piece),
    };
    let promotion = mv.promotion.map(|piece| format!("={}", letter(piece)));
    format!("{man}{}{}", mv.to, promotion.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use kriegbench_board::{Position, Rules};

    use super::*;

    #[test]
    fn a_main_line_leaves_out_probes_and_stops_at_what_cannot_be() {
        for (text, notation, impossible) in [
            ("e2e4 e4d5? any d1h5 (check: e1e2) f1e2 e2h5", "1.e4 2.Qh5 3.Be2 4.Bh5", None),
            ("b2b4 b4a5 a5a6 a6b7 b7a8n", "1.b4 2.bxa5 3.a6 4.axb7 5.bxa8=N", None),
            (
                "d2d4 c1g5 g5h4 h4d8* e2e3",
                "1.d4 2.Bg5 3.Bh4 4.e3 with Bd8 tried on every turn",
                None,
            ),
            ("d1d8*", "Qd8 tried on every turn", None),
            ("g1f3 e1g1", "1.Nf3", Some("e1g1")),
            ("f1c4 e2e3", "", Some("f1c4")),
            ("d1e1", "", Some("d1e1")),
            ("e7e5", "", Some("e7e5")),
        ] {
            let army = *Position::start().army(Color::White);
            let line = Script::read(text).unwrap().main_line(Color::White, army);
            assert_eq!(line.notation(), notation);
            assert_eq!(line.impossible.map(|mv| mv.to_string()).as_deref(), impossible);
        }
    }
}
