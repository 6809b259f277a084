//! Files of games. Whatever is read must be written as PGN that reads back to the same moves.
#![no_main]

use kriegbench_board::{Chess960, Chessplus, Midnight, Position, Rules};
use kriegbench_notation::pgn::{Game, Reader, Target};
use kriegbench_notation::{Notation, kriegspiel};

fn text<P: Rules>(game: &Game, target: Target) -> Option<String> {
    let mut text = String::new();
    game.rewrite::<P>(None, target, None, &mut text).ok().map(|()| text)
}

fn round_trip<P: Rules>(game: &Game) {
    let Some(pgn) = text::<P>(game, Target::Pgn) else { return };
    let again: Vec<_> = Reader::new(pgn.as_bytes()).unwrap().collect();
    let [Ok(again)] = &again[..] else { panic!("{pgn} reads as {again:?}") };
    for &notation in Notation::ALL {
        assert_eq!(
            text::<P>(game, Target::Moves(notation)),
            text::<P>(again, Target::Moves(notation))
        );
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for game in Reader::new(bytes).into_iter().flatten().flatten() {
        round_trip::<Position>(&game);
        round_trip::<Chess960>(&game);
        round_trip::<Chessplus>(&game);
        round_trip::<Midnight>(&game);
        let _ = (kriegspiel::is_kriegspiel(&game), kriegspiel::replay(&game, None));
        let _ = kriegspiel::unread_comment(&game);
    }
});
