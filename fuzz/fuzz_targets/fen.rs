//! FEN and EPD. A position that is accepted must be playable, and so must those after it.
#![no_main]

use kriegbench_board::{Chess960, Chessplus, Midnight, Position, Rules};
use kriegbench_notation::{Gbr, Notation, epd, read_move};

fn check<P: Rules>(fen: &str) {
    let Ok(position) = fen.parse::<P>() else { return };
    assert!(Gbr::read(&Gbr::of(&position).to_string()).is_some());
    position.for_each_move(|mv| {
        assert_eq!(read_move(&position, &Notation::San.write(&position, mv)), Ok(mv));
        let mut next = position.clone();
        next.play(mv);
        let again = next.to_string().parse::<P>().unwrap_or_else(|error| panic!("{next}: {error}"));
        assert_eq!((again.key(), again.outcome()), (next.key(), next.outcome()));
    });
}

libfuzzer_sys::fuzz_target!(|line: &str| {
    for fen in [line, &epd::fen(line).unwrap_or_default()] {
        check::<Position>(fen);
        check::<Chess960>(fen);
        check::<Chessplus>(fen);
        check::<Midnight>(fen);
    }
});
