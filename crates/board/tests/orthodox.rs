//! The rules of orthodox chess.

use std::path::Path;
use std::{env, fs};

use kriegbench_board::{
    Chess960, DrawRules, Ending, Game, Move, Piece, Position, Rules, Square, parse_uci, perft,
};
use proptest::prelude::*;

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

fn position(fen: &str) -> Position {
    fen.parse().unwrap_or_else(|error| panic!("{fen}: {error}"))
}

fn ending(fen: &str, moves: &str, rules: DrawRules) -> Option<Ending> {
    let mut game = Game::new(position(fen), rules);
    for text in moves.split_whitespace() {
        assert_eq!(game.outcome(), None, "over before {text}");
        game.play(game.position().find_move(text).expect(text));
    }
    game.outcome().map(|outcome| outcome.ending)
}

#[test]
fn perft_gives_the_known_counts() {
    assert_eq!(perft(&Position::start(), 5), 4_865_609);
    assert_eq!(perft(&position(KIWIPETE), 4), 4_085_603);
    assert_eq!(perft(&position("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -"), 5), 674_624);
}

#[test]
fn endings_come_in_their_order_of_precedence() {
    use Ending::*;
    let shuffle = "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8";
    for (fen, moves, expected) in [
        ("8/8/2p5/3b1K1k/4p3/4PpR1/5P2/8 w - - 99 113", "g3h3", Some(Checkmate)),
        ("8/8/2p5/3b1K1k/4p3/4PpR1/5P2/8 w - - 99 113", "g3g1", Some(Reversible)),
        ("k7/8/1K6/8/8/8/P7/2B5 w - - 99 1", "c1f4", Some(Stalemate)),
        ("k7/8/8/8/8/8/1p6/K7 w - -", "a1b2", Some(Insufficient)),
        ("k7/8/8/8/8/8/8/KN6 w - -", "", Some(Insufficient)),
        ("kb6/8/8/8/8/8/8/K1B1B3 w - -", "", Some(Insufficient)),
        ("kb6/8/8/8/8/8/8/KB6 w - -", "", None),
        ("kn6/8/8/8/8/8/8/KN6 w - -", "", None),
        (START, shuffle, Some(Repetition)),
    ] {
        assert_eq!(ending(fen, moves, DrawRules::OPEN), expected, "{fen} {moves}");
    }
    let mut rules = DrawRules::KRIEGSPIEL;
    assert_eq!(ending(START, shuffle, rules), None);
    rules.max_plies = 8;
    assert_eq!(ending(START, shuffle, rules), Some(MaxPlies));
    rules.reversible_plies = 0;
    assert_eq!(ending("k7/8/8/8/8/8/8/KR6 w - - 400 300", "b1b2", rules), None);
}

#[test]
fn en_passant_delays_a_repetition_only_where_it_is_legal() {
    let moves = "e2e4 h4h5 a1a2 h5h4 a2a1 h4h5 a1a2 h5h4 a2a1";
    assert_eq!(ending("8/8/8/8/3p3k/8/4P3/K7 w - -", moves, DrawRules::OPEN), None);
    let pinned = "8/8/8/8/R2p3k/8/4P3/K7 w - -";
    assert_eq!(ending(pinned, moves, DrawRules::OPEN), Some(Ending::Repetition));
}

#[test]
fn fens_are_read_generously_and_written_strictly() {
    assert_eq!(Position::start().to_string(), START);
    for (given, written) in [
        (" 4k3/8/8/8/4P3/8/8/4K3  b - e3;", "4k3/8/8/8/4P3/8/8/4K3 b - - 0 1"),
        ("4k3/8/8/8/3pP3/8/8/4K3 b - e3 0 0", "4k3/8/8/8/3pP3/8/8/4K3 b - e3 0 1"),
        ("r3k3/8/8/8/8/8/8/4KR1R w Fa - 120 90", "r3k3/8/8/8/8/8/8/4KR1R w Fq - 120 90"),
    ] {
        assert_eq!(position(given).to_string(), written);
    }
}

#[test]
fn a_bad_fen_is_refused_with_its_cause() {
    for (fen, cause) in [
        ("", "this has 0"),
        ("8/8/8 w - -", "this has 3"),
        ("4k4/8/8/8/8/8/8/4K3 w - -", "rank 8 has 9 squares"),
        ("4k3/8/8/8/8/8/8/4K2X w - -", "'X' on rank 1"),
        ("4k3/8/8/8/8/8/8/4K3 x - -", "side to move"),
        ("8/8/8/8/8/8/8/4K3 w KQkq -", "Black has 0 kings"),
        ("8/8/8/8/8/8/4k3/4K3 w - -", "Black is in check but not on turn"),
        ("P3k3/8/8/8/8/8/8/4K3 w - -", "pawn cannot stand on a8"),
        ("4k3/8/8/8/8/8/8/4K3 w K -", "castling right 'K'"),
        ("4k3/8/8/8/8/8/8/4K3 w - e6", "en passant square e6"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "halfmove clock"),
        ("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - -", "more than 8 pawns"),
    ] {
        let error = fen.parse::<Position>().unwrap_err().to_string();
        assert!(error.contains(cause), "{fen}: {error}");
    }
}

#[test]
fn chess960_has_960_starts_and_castles_onto_the_rook() {
    let starts: std::collections::HashSet<String> =
        (0..960).map(|number| Chess960::numbered(number).to_string()).collect();
    assert_eq!(starts.len(), 960);
    for (fen, text, after) in [
        ("4k3/8/8/8/8/8/8/4K2R w K -", "e1h1", "4k3/8/8/8/8/8/8/5RK1 b - - 1 1"),
        ("4k3/8/8/8/8/8/8/6KR w H -", "g1h1", "4k3/8/8/8/8/8/8/5RK1 b - - 1 1"),
        ("4k3/8/8/8/8/8/8/RK6 w Q -", "b1a1", "4k3/8/8/8/8/8/8/2KR4 b - - 1 1"),
    ] {
        let mut game: Chess960 = fen.parse().unwrap();
        let mv = game.find_move(text).unwrap();
        assert!(game.sorted_moves().contains(&mv));
        game.play(mv);
        assert_eq!(game.to_string(), after);
    }
}

#[test]
fn uci_text_is_read_exactly() {
    assert_eq!(parse_uci("e7e8n").unwrap().promotion, Some(Piece::Knight));
    for text in ["", "e2e", "e2e9", "e7e8k", "e7e8qq", "e2e4 ", "é2e4", "e2é4"] {
        assert_eq!(parse_uci(text), None, "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn random_games_agree_with_cozy_chess(
        fen in prop::sample::select(vec![START, KIWIPETE]),
        picks in prop::collection::vec(any::<prop::sample::Index>(), 90),
    ) {
        use cozy_chess::util::{display_uci_move, parse_uci_move};
        let mut ours = position(fen);
        let mut oracle = fen.parse::<cozy_chess::Board>().unwrap();
        for pick in picks {
            let mut expected = Vec::new();
            oracle.generate_moves(|moves| {
                expected.extend(moves.into_iter().map(|mv| parse_uci(&display_uci_move(&oracle, mv).to_string()).unwrap()));
                false
            });
            expected.sort_by_key(Move::to_string);
            prop_assert_eq!(&ours.sorted_moves(), &expected);
            prop_assert_eq!(position(&ours.to_string()), ours);
            for from in ours.occupied() {
                for (to, promotion) in Square::ALL.into_iter().flat_map(|to| [(to, None), (to, Some(Piece::Rook))]) {
                    let mv = Move { from, to, promotion };
                    prop_assert_eq!(ours.is_legal(mv), expected.contains(&mv), "{} {}", ours, mv);
                }
            }
            if expected.is_empty() {
                break;
            }
            let mv = *pick.get(&expected);
            ours.play(mv);
            oracle.play(parse_uci_move(&oracle, &mv.to_string()).unwrap());
        }
    }
}

#[test]
#[ignore = "needs KRIEGBENCH_CORPUS"]
fn corpus_perft_counts_match() {
    let folder = Path::new(&env::var_os("KRIEGBENCH_CORPUS").unwrap()).join("perft");
    let mut checked = 0;
    let mut check = |fen: &str, depth_and_nodes: &str| {
        let (depth, nodes) = depth_and_nodes.trim().split_once(' ').unwrap();
        let nodes: u64 = nodes.parse().unwrap();
        if nodes <= 5_000_000 {
            let depth = depth.parse().unwrap();
            assert_eq!(perft(&position(fen), depth), nodes, "{fen} at {depth}");
            let chess960_agrees = depth > 3 || perft(&Chess960(position(fen)), depth) == nodes;
            assert!(chess960_agrees, "{fen} at {depth}");
            checked += 1;
        }
    };
    let suites = ["standard.epd", "fischer.epd"]
        .map(|name| fs::read_to_string(folder.join(name)).unwrap())
        .join("\n");
    for line in suites.lines() {
        if let Some((fen, counts)) = line.split_once(";D") {
            for count in counts.split(";D") {
                check(fen, count);
            }
        }
    }
    let mut fen = "";
    let tricky = fs::read_to_string(folder.join("tricky.perft")).unwrap();
    for line in tricky.lines() {
        match line.split_once(' ') {
            Some(("epd", rest)) => fen = rest,
            Some(("perft", count)) => check(fen, count),
            _ => {}
        }
    }
    assert!(checked > 4000, "only {checked} counts were found");
}
