//! Boards that need no script: a line of moves, and a heat map.

use kriegbench_board::{Army, Color, Move, Piece, Square};
use maud::{Markup, html};

/// By the order of [`Piece`]. The selector asks for the text form of a glyph, and not for an emoji.
const GLYPHS: [&str; Piece::NUM] = ["♟\u{fe0e}", "♞", "♝", "♜", "♛", "♚"];

/// The men of `side` and of its opponent, in that order, with a numbered arrow for each of `moves`.
pub fn line(side: Color, armies: &[Army; 2], moves: &[Move]) -> Markup {
    let man = |square| {
        html! {
            @for (army, colour) in armies.iter().zip([side, !side]) {
                @if let Some(piece) = army.piece_on(square) {
                    span.man.white[colour == Color::White] { (GLYPHS[piece as usize]) }
                }
            }
        }
    };
    let words: Vec<String> = moves.iter().map(Move::to_string).collect();
    html! {
        div.board role="img" aria-label=(words.join(" ")) {
            (squares(side, |_| 0.0, man))
            svg.made viewBox="0 0 8 8" {
                @for &mv in moves {
                    (arrow(side, mv))
                }
                @for (number, &mv) in (1..).zip(moves) {
                    (label(side, mv, number))
                }
            }
        }
    }
}

/// Each square's count as a share of `total`, seen from `side`.
pub fn heat_map(side: Color, counts: &[u64; Square::NUM], total: u64) -> Markup {
    let share = |square: Square| counts[square as usize] as f64 / total as f64;
    let percent = |square| {
        let percent = (100.0 * share(square)).round();
        html! {
            @if percent > 0.0 {
                span.share { (percent) }
            }
        }
    };
    html! {
        div.board.heated { (squares(side, |square| share(square).sqrt(), percent)) }
    }
}

fn squares(
    bottom: Color,
    heat: impl Fn(Square) -> f64,
    contents: impl Fn(Square) -> Markup,
) -> Markup {
    html! {
        @for place in 0..Square::NUM {
            @let square = Square::index(place ^ flip(bottom));
            @let is_dark = (square.file() as u8 + square.rank() as u8).is_multiple_of(2);
            div.square.dark[is_dark].light[!is_dark] style=(format!("--heat:{:.2}", heat(square))) {
                (contents(square))
                @if place % 8 == 0 {
                    span.rank-label { (square.rank()) }
                }
                @if place >= 56 {
                    span.file-label { (square.file()) }
                }
            }
        }
    }
}

/// What turns a square's index into its place on the page, row by row from the top left, and back.
fn flip(bottom: Color) -> usize {
    if bottom == Color::White { 56 } else { 7 }
}

/// The middle of `square` on the page, in squares from the top left.
fn centre(bottom: Color, square: Square) -> [f64; 2] {
    let place = square as usize ^ flip(bottom);
    [(place % 8) as f64 + 0.5, (place / 8) as f64 + 0.5]
}

fn arrow(bottom: Color, mv: Move) -> Markup {
    let [x, y] = centre(bottom, mv.from);
    let [to_x, to_y] = centre(bottom, mv.to);
    let length = (to_x - x).hypot(to_y - y) - 0.1;
    let angle = (to_y - y).atan2(to_x - x).to_degrees();
    html! {
        g transform=(format!("translate({x} {y}) rotate({angle:.1})")) {
            path.shaft d=(format!("M0.1 0H{:.2}", length - 0.25)) {}
            path d=(format!("M{length:.2} 0l-0.3 0.17v-0.34z")) {}
        }
    }
}

/// The move's number, a little before the middle of its arrow, so that a move back has room too.
fn label(bottom: Color, mv: Move, number: u32) -> Markup {
    let [from_x, from_y] = centre(bottom, mv.from);
    let [to_x, to_y] = centre(bottom, mv.to);
    let x = format!("{:.2}", 0.58 * from_x + 0.42 * to_x);
    let y = format!("{:.2}", 0.58 * from_y + 0.42 * to_y);
    html! {
        circle cx=(x) cy=(y) r="0.23" {}
        text x=(x) y=(y) { (number) }
    }
}
