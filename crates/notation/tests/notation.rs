//! Moves and games in every notation, through the public interface.

use std::io::Write;

use kriegbench_board::{Chess960, Chessplus, Midnight, Position, Rules};
use kriegbench_notation::pgn::{Reader, Target};
use kriegbench_notation::{Gbr, Notation, kriegspiel, read_move};
use proptest::prelude::*;

/// Each game of `text` as `target`, or its fault after its line.
fn convert<P: Rules>(text: impl AsRef<[u8]>, target: Target) -> Vec<String> {
    let games = Reader::new(text.as_ref()).unwrap().map(|game| {
        let mut text = String::new();
        let written = game.and_then(|game| game.rewrite::<P>(None, target, None, &mut text));
        written.map_or_else(
            |fault| format!("{}: {fault}", fault.line),
            |()| text.trim_end().to_owned(),
        )
    });
    games.collect()
}

fn san(text: &str) -> Vec<String> {
    convert::<Position>(text, Target::Moves(Notation::San))
}

#[test]
fn moves_are_written_in_their_shortest_clear_form() {
    for (fen, expected) in [
        ("3k4/8/8/8/8/8/8/R3K2R w KQ -", "O-O-O+ O-O-O+ e1c1 O-O-Och 5131"),
        ("4k3/8/8/8/8/8/4K3/R6R w - -", "Rad1 Ra1-d1 a1d1 R(QR1)-Q1 1141"),
        ("7k/R7/n7/8/8/8/8/R3K3 w - -", "R1xa6 Ra1xa6 a1a6 R(R1)xN 1116"),
        ("1k6/8/8/8/4Q2Q/8/8/K6Q w - -", "Qh4e1 Qh4-e1 h4e1 Q(R4)-K1 8451"),
        ("4r1k1/8/8/8/8/8/4N3/1N2K3 w - -", "Nc3 Nb1-c3 b1c3 N-B3 2133"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "exd6 e5xd6 e5d6 PxPe.p. 5546"),
        ("7k/1P4pp/8/8/8/8/8/4K3 w - -", "b8=Q# b7-b8=Q# b7b8q P-N8(Q)mate 27281"),
        ("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -", "c5 c7-c5 c7c5 P-QB4 3735"),
    ] {
        let (position, texts): (Position, Vec<&str>) =
            (fen.parse().unwrap(), expected.split(' ').collect());
        let mv = position.find_move(texts[2]).unwrap();
        let written =
            Vec::from_iter(Notation::ALL.iter().map(|notation| notation.write(&position, mv)));
        assert_eq!(written, texts);
    }
}

#[test]
fn every_spelling_is_read_alone_and_among_other_moves() {
    let fen = "r3k3/1P6/8/3pP3/8/2N3N1/1b6/2B1K2R w Kq d6 0 1";
    for (expected, spellings) in [
        ("e1g1", "O-O|0-0|00|o-o|0–0|e1h1|e1g1|Castles|Castles KR|castles (K)|5171"),
        ("e5d6", "exd6|ed6|ed|exd|ed e.p.|exd6ep|e:d6|ed6:|e5 x d6|PxP e.p.|KPxQP|P x P ep|5546"),
        ("b7b8q", "b8=Q+|b8Q|b8(Q)|b8/Q|b8♕|P-N8(Q)|P-QKt8=Q ch|P - Kt 8 (Q) dis. ch.|27281"),
        ("b7a8n", "bxa8=N|ba8S|b7a8n|PxR(Kt)|27184"),
        (
            "c3e4",
            "Nce4|Ktce4|Sce4|♘ce4|nce4|Nc3-e4!?|Nc3–e4|c3 - e4|N(QB3)-K4|Kt(B3) - K 4|QKt-K4|N/B3-K4",
        ),
        ("c1b2", "Bxb2|B:b2|Bb2|B×b2|Bc1xb2|BxB|B x B|BxQN2|BxB(N2)"),
        ("h1f1", "Rf1|Rhf1|R1f1|R-Bsq|R - K B sq|KR-B1|R-KB"),
    ] {
        for text in spellings.split('|') {
            let mv = read_move(&fen.parse::<Position>().unwrap(), text);
            assert_eq!(mv.map(|mv| mv.to_string()).as_deref(), Ok(expected), "{text}");
            let game = format!("[FEN \"{fen}\"]\n1. {text} K - K 2 *");
            let read = &convert::<Position>(game, Target::Moves(Notation::Uci))[0];
            let is_alike_in_a_game =
                read == &format!("{expected} e8e7") || read.contains("1...K - K 2 is not a legal");
            assert!(is_alike_in_a_game, "{text}: {read}");
        }
    }
}

#[test]
fn a_move_is_never_guessed() {
    const OUT_OF_SEQUENCE: &str = "1: in game 1, this move number is out of sequence, so moves are missing or in another order";
    for (text, expected) in [
        ("1. e4 e5\n2. Nc3 d6 3. Ne2", "2: in game 1, 3. Ne2 could be Nce2 or Nge2"),
        (
            "1. e4 e5 2. Nf4",
            "1: in game 1, 2. Nf4 is not a legal move; the nearest are f4, Na3, Nc3, Ne2, Nf3, Nh3",
        ),
        ("1. e4 d5 2. d5", "1: in game 1, 2. d5 is not a legal move; the nearest are exd5, d3, d4"),
        (
            "1. Nxf3",
            "1: in game 1, 1. Nxf3 is not a legal move; the nearest are Nf3, f3, Na3, Nc3, Nh3",
        ),
        ("1. e4 Sicilian", "1: in game 1, 1...Sicilian is not a move in any known notation"),
        ("1. e4 e5  3. d4 exd4\n2. Nf3 Nc6", OUT_OF_SEQUENCE),
        ("1. e4 e5 2... Nc6", OUT_OF_SEQUENCE),
        ("12. Nf3 Nf6", OUT_OF_SEQUENCE),
        ("1. Bb2M", "1: in game 1, 1. Bb2M is a merge, which only Chessplus has"),
        ("1. P-B4 P-K4", "1: in game 1, 1. P-B4 could be c4 or f4"),
        (
            "1. e4 1... ?? 2. e5",
            "1: in game 1, 1...?? is hidden, so this is one player's view and cannot be replayed",
        ),
    ] {
        assert_eq!(san(text), [expected]);
    }
}

#[test]
fn later_moves_checks_and_history_settle_a_descriptive_move() {
    assert_eq!(san("1. P-B4 P-K4 2. PxP"), ["f4 e5 fxe5"]);
    assert_eq!(san("1. P-K4 P-Q3 2. P-Q4 P-QR3 3. B-Kt5ch"), ["e4 d6 d4 a6 Bb5+"]);
    assert_eq!(san("1. P-K4 P-Q3 2. P-Q4 P-QR3 3. B-Kt5"), ["e4 d6 d4 a6 Bg5"]);
    assert_eq!(san("1. P-K4 P-K4 2. Kt-QB3 P-Q3 3. KKt-K2"), ["e4 e5 Nc3 d6 Nge2"]);
    let spaced = san("1. P - K 4 P - Q 4 2. P x P Q x P 3. Q Kt - B 3 Q - K 4 ch");
    assert_eq!(spaced, ["e4 d5 exd5 Qxd5 Nc3 Qe5+"]);
}

#[test]
fn games_are_told_apart_however_they_are_laid_out() {
    for text in [
        "% made by hand\n[A \"1\"]\n\n[B \"x \\\"]\\\\\"] 1.e4$1 ; 1-0\n1... e5 (1... c5 (1... d5) {)}) 2. Nf3 +- [A \"2\"]\n1. d4 ½:½",
        "Smith vs. Jones, 1851\n\n   WHITE   BLACK\n1)  5254  5755\n2)  7163\n\nSecond game\n1)  4244",
        "1851 London\n1. e4 1. ... e5 2. Nf3!? 1:0\n1. d4",
        "1. e4 e5 2. Nf3\n1. d4\n",
        "e2e4 e7e5 g1f3\nd2d4\n",
        "e4\ne5\nNf3 *\nd4",
        "C40 King's Knight\n1. e4 e5\nWHITE BLACK\n2. Nf3\nA40 Queen's Pawn\n1. d4",
        "1. P-K4, P-K4; 2. Kt-KB3, Resigns. 1-0 (time)\n\n1. P-Q4. 1 - 0",
        "My games\n[Event \"1\"]1.e4,e5 2.Nf3 1–0[Event \"2\"]1.d4 *\n\n",
    ] {
        assert_eq!(san(text), ["e4 e5 Nf3", "d4"], "{text}");
    }
}

#[test]
fn a_bad_game_is_reported_where_it_goes_wrong_and_the_next_is_read() {
    for (bad, reason) in [
        ("{ oops", "this comment is never closed"),
        ("( e5", "this variation is never closed"),
        (") e5", "this bracket closes nothing"),
        ("$999", "a glyph is $ and a number up to 255"),
        (&"(".repeat(1001), "variations are nested past the limit of 1,000"),
    ] {
        let read = san(&format!("1. e4\n{bad}\n\n[Event \"\"]\n1. d4 {{}} *"));
        assert_eq!(read, [format!("2: in game 1, {reason}"), "d4".to_owned()]);
    }
    let overlong = san(&format!("1. e4 {{{}}}", "x".repeat(17 << 20)));
    assert_eq!(overlong, ["1: game 1 is past the limit of 16 MiB"]);
}

#[test]
fn pgn_keeps_all_that_goes_with_the_moves() {
    let text = "[Black \"A \"B\" C\"] [Mood \"calm\"] [FEN \"4k3/p7/8/8/8/8/P7/4K3 b - -\"]\n{start} 1... a5?! +=\n(1... K-Q1 {slow} 2. a3 (2. a4 $2)) 2. a4 ; fixed\n1/2-1/2";
    let expected = "[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n[White \"?\"]\n[Black \"A \\\"B\\\" C\"]\n[Result \"1/2-1/2\"]\n\
        [Mood \"calm\"]\n[SetUp \"1\"]\n[FEN \"4k3/p7/8/8/8/8/P7/4K3 b - - 0 1\"]\n\n\
        {start} 1... a5 $6 $14 (1... Kd8 {slow} 2. a3 (2. a4 $2)) 2. a4 {fixed} 1/2-1/2";
    assert_eq!(convert::<Position>(text, Target::Pgn), [expected]);
    assert_eq!(convert::<Position>(expected, Target::Pgn), [expected]);
    let curly = convert::<Position>("[Event \"a”] b\"] [Site “c”] *", Target::Pgn);
    assert!(curly[0].starts_with("[Event \"a”] b\"]\n[Site \"c\"]"));
    let resigned = convert::<Position>("1. e4 Resigns {bored}\n1. d4 *", Target::Pgn);
    assert!(resigned[0].ends_with("1. e4 {bored} 1-0"));
    assert_eq!(san("e4 c5\nd4 Nf6\nc4 e5"), ["e4 c5", "d4 Nf6", "c4 e5"]);
    let deep = format!("1. e4 {}{} *", "(1. d4 ".repeat(1000), ")".repeat(1000));
    assert_eq!(convert::<Position>(deep, Target::Pgn)[0].matches("d4").count(), 1000);
}

#[test]
fn a_null_move_passes_the_turn_unless_in_check() {
    assert_eq!(san("1. e4 Z0 2. d4 -- 3. B-QKt5"), ["e4 -- d4 -- Bb5"]);
    let after_pass = convert::<Position>("1. Nf3 0000", Target::Fen);
    assert_eq!(after_pass, ["rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNBQKB1R w KQkq - 2 2"]);
    assert_eq!(san("1. e4 d6 2. Bb5+ --"), ["1: in game 1, 2...-- is not a legal move"]);
}

#[test]
fn a_long_packed_stream_reads_as_its_games_do() {
    let game = "[White \"Zoë\"]\r\n\r\n1. P-K4 {é} P - K 4 2. Kt-KB3 1-0\r\n\r\n";
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(game.repeat(20_000).as_bytes()).unwrap();
    let packed = packer.finish().unwrap();
    let one = convert::<Position>(game, Target::Pgn);
    assert!(convert::<Position>(&packed, Target::Pgn) == vec![one[0].clone(); 20_000]);
    let cut_short = convert::<Position>(&packed[..packed.len() / 2], Target::Fen);
    assert!(cut_short.last().unwrap().contains("cannot read the file"));
}

#[test]
fn the_chessplus_example_is_a_mate_once_it_is_repaired() {
    let repaired =
        "1. Bb2M h6 2. Nc3 Be7M 3. Bc3M BPe6 4. Qd2M Qc7M 5. Qxh6 Nxh6 6. BNxg7+ Kd8 7. BNf6#";
    let moves: Vec<&str> = repaired.split(' ').filter(|word| !word.ends_with('.')).collect();
    assert_eq!(convert::<Chessplus>(repaired, Target::Moves(Notation::San)), [moves.join(" ")]);
    assert!(convert::<Chessplus>(repaired, Target::Pgn)[0].ends_with("BNf6# 1-0"));
    let circulating = repaired.replace("Be7M", "d6").replace("Qc7M", "Qd6M");
    let refusal = convert::<Chessplus>(circulating, Target::Fen);
    assert_eq!(refusal, ["1: in game 1, 3...BPe6 is not legal: Black has no BP"]);
}

#[test]
fn gbr_counts_both_sides() {
    for (fen, code, men) in [
        ("8/8/8/4k3/8/8/8/KR6 w - -", "0100.00", "KR v K"),
        ("nnn1k3/pp6/8/8/8/8/8/KQB5 w - -", "1019.02", "KQB v KPP, 3 or more N"),
    ] {
        let gbr = Gbr::of(&fen.parse::<Position>().unwrap());
        assert_eq!([gbr.to_string(), gbr.men()], [code, men]);
        assert_eq!(Gbr::read(code), Some(gbr));
    }
}

#[test]
fn kriegspiel_comments_are_held_against_the_referee() {
    let replay = |text: &str| {
        let game = Reader::new(text.as_bytes()).unwrap().next().unwrap().unwrap();
        assert!(kriegspiel::is_kriegspiel(&game));
        kriegspiel::replay(&game, None).map(|steps| steps.len()).map_err(|fault| fault.to_string())
    };
    let game = "1. e4 {(:)} f5 {(P1:)} 2. Qh5+ {(CS:exd5)} g6 {(P1:a6,Kf7)} 3. exf5 {(Xf5,P1:)}";
    assert_eq!(replay(game), Ok(8));
    for (right, wrong, reason) in [
        ("CS", "CL", "at 2. Qh5+, the comment announces (CL) but the referee announces (CS)"),
        ("Xf5,", "", "at 3. exf5, the comment announces (P1)"),
        ("f5,P1", "f5,P2", "at 3. exf5, the comment announces (Xf5,P2)"),
        ("exd5", "d4", "has \"d4\" among the failed attempts, but the referee answers `moved"),
    ] {
        assert!(replay(&game.replace(right, wrong)).unwrap_err().contains(reason), "{wrong}");
    }
}

fn round_trip<P: Rules>(start: P, choices: &[usize]) {
    for &notation in Notation::ALL.iter().filter(|notation| notation.suits::<P>()) {
        let mut position = start.clone();
        let mut written = Vec::new();
        let mut played = Vec::new();
        for choice in choices {
            let moves = position.sorted_moves();
            // Rare moves would otherwise hardly ever be made.
            let special = moves
                .iter()
                .find(|&&mv| choice % 2 == 0 && position.move_info(mv).castling.is_some());
            let Some(&mv) = special.or(moves.get(choice % moves.len().max(1))) else { break };
            written.push(notation.write(&position, mv));
            played.push(mv);
            position.play(mv);
        }
        let text = format!("[FEN \"{start}\"]\n{}", written.join(" "));
        let game = Reader::new(text.as_bytes()).unwrap().next().unwrap().unwrap();
        for only in [None, Some(notation)] {
            assert_eq!(game.moves(&start, only, usize::MAX).as_ref(), Ok(&played), "{text}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_game_in_any_notation_reads_back_the_same(number in 0..960u32, choices in prop::collection::vec(0..10_000usize, 250)) {
        round_trip(Position::start(), &choices);
        round_trip(Chess960::numbered(number), &choices);
        round_trip(Chessplus::start(), &choices);
        round_trip(Midnight::start(), &choices);
    }
}
