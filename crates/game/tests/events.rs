//! The events of a game's moves.

use kriegbench_board::{DrawRules, Ending, Outcome};
use kriegbench_game::{Event, Record, Variant};

/// The names of the events of the last of `attempts`.
fn last_events(variant: Variant, fen: &str, attempts: &str) -> String {
    let record = Record {
        variant,
        seed: 0,
        start: Some(fen.to_owned()),
        opening: String::new(),
        attempts: attempts.to_owned(),
        outcome: Outcome::draw(Ending::Adjudication),
        tallies: Default::default(),
        annotations: Default::default(),
        fault: None,
    };
    let moments = variant.game_loop().timeline(&record, DrawRules::OPEN).unwrap();
    Vec::from_iter(moments.last().unwrap().events.iter().map(Event::name)).join(" ")
}

#[test]
fn each_event_has_a_known_move() {
    use Variant::*;
    let battery = "4k3/8/8/8/4N3/8/8/K3R3 w - -";
    let pawns = "4k3/3p4/8/4P3/8/8/8/4K3 b - -";
    for (variant, fen, attempts, events) in [
        (Orthodox, battery, "a1a2", ""),
        (Orthodox, battery, "e4c3", "check check_file discovered_check"),
        (Orthodox, battery, "e4f6", "check check_file check_knight discovered_check double_check"),
        (Orthodox, pawns, "d7d5", "en_passant_offer"),
        (Orthodox, pawns, "d7d5 e5d6", "capture en_passant bare_king"),
        (Orthodox, "5k2/8/8/8/8/8/8/4K2R w K -", "e1g1", "check check_file castling"),
        (Chess960, "5k2/8/8/8/8/8/8/4K2R w K -", "e1h1", "check check_file castling"),
        (
            Orthodox,
            "4k3/P7/8/8/8/8/8/4K3 w - -",
            "a7a8r",
            "check check_rank promotion underpromotion",
        ),
        (Orthodox, "4k3/8/8/8/8/8/8/3BK2R w - -", "d1a4", "check check_long"),
        (Orthodox, "4k3/8/8/8/8/8/8/3BK2R w - -", "d1h5", "check check_short"),
        (Orthodox, "4k3/8/8/8/8/8/8/4K2R w - - 39 60", "h1h2", "no_progress"),
        (Orthodox, "4k3/8/8/8/8/8/8/4K2R w - - 79 60", "h1h2", "near_fifty_moves"),
        (Chessplus, "4k3/8/8/8/8/8/7P/4K2R w - -", "h1h2", "merge"),
        (Midnight, "4k3/p7/8/8/4N3/8/8/K3R3 w - -", "e4f6", ""),
        (Kriegspiel, pawns, "any-", "any_no"),
        (Kriegspiel, pawns, "d7c6?", "illegal"),
        (Kriegspiel, pawns, "d7d5/", "en_passant_offer tries"),
    ] {
        assert_eq!(last_events(variant, fen, attempts), events, "{attempts} in {fen}");
    }
}
