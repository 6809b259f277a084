//! The rules of Chessplus and Midnight, and a slow, obvious generator to hold them against.

use arrayvec::ArrayString;
use kriegbench_board::{Chessplus, DrawRules, Ending, Game, Midnight, Rules, perft};
use proptest::prelude::*;

fn after<P: Rules>(fen: &str, moves: &str) -> P {
    let mut position: P = fen.parse().unwrap_or_else(|error| panic!("{fen}: {error}"));
    for text in moves.split_whitespace() {
        position.play(position.find_move(text).unwrap_or_else(|| panic!("{text} in {position}")));
    }
    position
}

/// Each case is a rule, a position, some moves, and then either the start of the FEN that they lead
/// to or, after `not`, moves that are illegal there.
fn check<P: Rules>(cases: &[(&str, &str, &str, &str)]) {
    for (rule, fen, moves, expected) in cases {
        let position = after::<P>(fen, moves);
        match expected.strip_prefix("not ") {
            Some(texts) => {
                for text in texts.split(' ') {
                    assert!(position.find_move(text).is_none(), "{rule}: {text}");
                }
            }
            None => assert!(position.to_string().starts_with(expected), "{rule}: {position}"),
        }
    }
}

#[test]
fn each_rule_of_chessplus_holds() {
    check::<Chessplus>(&[
        ("a merge is a move", "7k/8/8/8/8/2N5/8/Q6K w - -", "a1c3", "7k/8/8/8/8/2(QN)5/8/7K b"),
        ("kings never merge", "7k/8/8/8/8/8/8/5RK1 w - -", "", "not f1g1 g1f1"),
        ("two men at most", "7k/8/8/8/8/8/8/R(BN)R4K w - -", "", "not a1b1 c1b1"),
        ("a merged piece does not merge", "7k/8/8/8/8/8/8/(NR)R5K w - -", "", "not a1b1"),
        ("nothing passes through a man", "7k/8/8/8/8/8/8/RB5K w - -", "", "not a1c1"),
        (
            "it moves as either man",
            "k7/8/8/8/8/8/8/1(NR)5K w - -",
            "b1c3 a8a7 c3c6",
            "8/k7/2(NR)5/",
        ),
        ("it checks as either man", "k7/8/1(NR)6/8/8/8/7p/7K b - -", "", "not a8b8 a8b7"),
        ("a capture removes both", "k7/8/8/3(qn)4/4P3/8/8/7K w - -", "e4d5", "k7/8/8/3P4/8/8/8/7K"),
        ("a man leaves by its own move", "k7/8/8/8/8/8/8/1(NR)5K w - -", "", "not b1c3/r b1b2/n"),
        (
            "a split may capture",
            "k7/8/8/8/8/2p5/8/1(NR)5K w - -",
            "b1c3/n",
            "k7/8/8/8/8/2N5/8/1R5K",
        ),
        (
            "a split may merge",
            "k7/8/8/8/8/2P5/8/1(NR)5K w - -",
            "b1c3/n",
            "k7/8/8/8/8/2(NP)5/8/1R5K",
        ),
        (
            "a carried pawn makes one queen",
            "8/8/7k/8/8/8/8/(RP)5K1 w - -",
            "a1a8q",
            "Q7/8/7k/8/8/8/8/6K1",
        ),
        ("and has no choice", "8/8/7k/8/8/8/8/(RP)5K1 w - -", "", "not a1a8 a1a8n"),
        ("a split pawn promotes alone", "8/(RP)7/7k/8/8/8/8/6K1 w - -", "a7a8n/p", "N7/R7/7k/"),
        (
            "a pawn that merges there makes one queen",
            "N7/P7/7k/8/8/8/8/6K1 w - -",
            "a7a8q",
            "Q7/8/7k/",
        ),
        (
            "a merged rook castles with its partner",
            "k7/8/8/8/8/6N1/8/4K2R w K -",
            "g3h1 a8b8 e1g1",
            "1k6/8/8/8/8/8/8/5(NR)K1",
        ),
        (
            "the right outlasts the partner",
            "k7/8/8/8/8/8/8/4K2(NR) w K -",
            "h1g3/n",
            "k7/8/8/8/8/6N1/8/4K2R b K",
        ),
        ("but not the rook", "k7/8/8/8/8/8/8/4K2(NR) w K -", "h1h2/r", "k7/8/8/8/8/8/7R/4K2N b -"),
        (
            "two pawns are taken en passant",
            "k7/8/8/8/3p4/8/4(PP)3/7K w - -",
            "e2e4 d4e3",
            "k7/8/8/8/8/4p3/8/7K",
        ),
        ("no other merged piece is", "k7/8/8/8/3p4/8/4(NP)3/7K w - -", "e2e4", "not d4e3"),
        (
            "a split pawn is",
            "k7/8/8/8/3p4/8/4(NP)3/7K w - -",
            "e2e4/p d4e3",
            "k7/8/8/8/8/4p3/4N3/7K",
        ),
        (
            "a merged pawn takes en passant",
            "k7/8/8/8/3(np)4/8/4P3/7K w - -",
            "e2e4 d4e3",
            "k7/8/8/8/8/4(np)3/8/7K",
        ),
        (
            "a bishop does not",
            "k7/8/8/8/3(bp)4/8/4P3/7K w - -",
            "e2e4 d4e3/b",
            "k7/8/8/8/3pP3/4b3/8/7K",
        ),
        (
            "a pawn merges by its double step",
            "k7/8/8/8/4N3/8/4P3/7K w - -",
            "e2e4",
            "k7/8/8/8/4(NP)3/8/8/7K",
        ),
        ("and never aslant", "k7/8/8/8/8/3N4/4P3/7K w - -", "", "not e2d3"),
        (
            "a pawn that came back steps twice",
            "k7/8/8/8/8/4(RP)3/8/7K w - -",
            "e3e2 a8b8 e2e4/p",
            "1k6/8/8/8/4P3/8/4R3/7K",
        ),
        ("one on the first rank does not", "k7/8/8/8/8/8/8/4P2K w - -", "", "not e1e3"),
    ]);
}

#[test]
fn each_rule_of_midnight_holds() {
    check::<Midnight>(&[
        (
            "a king may stand under attack",
            "k2r4/8/8/8/8/8/P7/4K3 w - -",
            "e1d1 a8b8 a2a3",
            "1k1r4/8/8/8/8/P7/8/3K4",
        ),
        (
            "and castle under attack",
            "k3rr2/8/8/8/8/8/8/4K2R w K -",
            "e1g1",
            "k3rr2/8/8/8/8/8/8/5RK1",
        ),
        ("a king cannot be captured", "k3r3/8/8/8/8/8/P3K3/8 b - -", "", "not e8e2 e8e1"),
        ("nothing is pinned", "k3r3/8/8/8/8/8/4N3/4K3 w - -", "e2c3", "k3r3/8/8/8/8/2N5/"),
        (
            "en passant is as usual",
            "k7/8/8/8/3p4/8/4P3/R6K w - -",
            "e2e4 d4e3",
            "k7/8/8/8/8/4p3/8/R6K",
        ),
    ]);
}

/// The result and the ending, if the game is over.
type End<'a> = Option<(&'a str, Ending)>;

/// Each case is a position, some moves, and the end that they lead to.
fn check_endings<P: Rules>(cases: &[(&str, &str, End<'_>)]) {
    for &(fen, moves, expected) in cases {
        let mut game = Game::new(after::<P>(fen, ""), DrawRules::OPEN);
        for text in moves.split_whitespace() {
            game.play(game.position().find_move(text).expect(text));
        }
        assert_eq!(game.outcome().map(|end| (end.result(), end.ending)), expected, "{fen}");
    }
}

#[test]
fn games_end_as_their_variant_has_it() {
    const DRAW: &str = "1/2-1/2";
    let round_trip = "e2e3/p a8b8 e2e3 b8b7 e3e2 b7a8 ".repeat(2);
    check_endings::<Chessplus>(&[
        ("k7/8/8/8/8/8/8/N6K w - -", "", None),
        ("k7/8/8/8/8/8/6n1/7K w - -", "h1g2", Some((DRAW, Ending::Insufficient))),
        ("k7/8/8/8/8/8/8/1(QN)5K w - -", "b1b6", Some(("1-0", Ending::Checkmate))),
        ("k7/8/8/8/8/8/4(RP)3/7K w - -", &round_trip, Some((DRAW, Ending::Repetition))),
    ]);
    check_endings::<Midnight>(&[
        ("kb6/8/8/8/8/8/8/2B4K w - -", "", None),
        ("k7/8/8/8/8/8/P5n1/7K w - -", "h1g2", Some(("1-0", Ending::Annihilation))),
        ("KBk5/PPP5/8/8/8/8/8/8 w - -", "", Some(("1-0", Ending::Annihilation))),
        ("KBk5/PPP5/8/8/8/8/7p/8 w - -", "", Some((DRAW, Ending::Stalemate))),
    ]);
}

/// The letters on one square, which are all of one side.
type Men = ArrayString<2>;

/// A board of letters, on which every pair of squares is tried. It shares no code with the crate.
#[derive(Clone)]
struct Slow {
    is_chessplus: bool,
    cells: Vec<Men>,
    white_moves: bool,
    castling_rooks: Vec<i32>,
    passed: Option<i32>,
}

impl Slow {
    fn new(fen: &str, is_chessplus: bool) -> Self {
        let fields: Vec<&str> = fen.split(' ').collect();
        let mut cells = Vec::new();
        let text = fields[0].rsplit('/').collect::<String>();
        let mut marks = text.chars();
        while let Some(mark) = marks.next() {
            match mark {
                '(' => cells.push(marks.by_ref().take_while(|&mark| mark != ')').collect()),
                '1'..='8' => cells.extend(vec![String::new(); mark as usize - '0' as usize]),
                _ => cells.push(mark.to_string()),
            }
        }
        let rights = [('K', 7), ('Q', 0), ('k', 63), ('q', 56)]
            .into_iter()
            .filter(|&(letter, _)| fields[2].contains(letter));
        let passed = (0..64).find(|&square| name(square) == fields[3]);
        Self {
            is_chessplus,
            cells: cells.iter().map(|men| Men::from(men).unwrap()).collect(),
            white_moves: fields[1] == "w",
            castling_rooks: rights.map(|(_, rook)| rook).collect(),
            passed,
        }
    }

    fn men(&self, square: i32, white: bool) -> Men {
        let mut men = self.cells[square as usize];
        let is_own = men.bytes().all(|man| man.is_ascii_uppercase() == white);
        men.make_ascii_lowercase();
        if is_own { men } else { Men::new() }
    }

    fn set(&mut self, square: i32, men: &str) {
        let letters = if self.white_moves { &men.to_uppercase() } else { men };
        self.cells[square as usize] = Men::from(letters).unwrap();
    }

    /// Whether `man` gets from one square to the other, where a pawn either captures or does not.
    fn reaches(&self, man: char, white: bool, from: i32, to: i32, captures: bool) -> bool {
        let across = to % 8 - from % 8;
        let up = to / 8 - from / 8;
        let ahead = if white { up } else { -up };
        let steps = across.abs().max(up.abs());
        let is_clear = || {
            (1..steps)
                .all(|step| self.cells[(from + (to - from) / steps * step) as usize].is_empty())
        };
        match man {
            _ if from == to => false,
            'p' if captures => across.abs() == 1 && ahead == 1,
            'p' => {
                across == 0
                    && (ahead == 1
                        || (ahead == 2 && from / 8 == if white { 1 } else { 6 } && is_clear()))
            }
            'n' => (across * up).abs() == 2,
            'k' => steps == 1,
            _ => {
                ((man != 'b' && across * up == 0) || (man != 'r' && across.abs() == up.abs()))
                    && is_clear()
            }
        }
    }

    fn is_threatened(&self, square: i32) -> bool {
        let them = !self.white_moves;
        self.is_chessplus
            && (0..64).any(|from| {
                self.men(from, them).chars().any(|man| self.reaches(man, them, from, square, true))
            })
    }

    fn moves(&self) -> Vec<(String, Self)> {
        let us = self.white_moves;
        let mut moves = Vec::new();
        if !self.is_chessplus
            && [true, false].iter().any(|&white| {
                (0..64).map(|square| self.men(square, white).len()).sum::<usize>() == 1
            })
        {
            return moves;
        }
        for (from, to) in (0..64)
            .filter(|&from| !self.men(from, us).is_empty())
            .flat_map(|from| (0..64).map(move |to| (from, to)))
        {
            let whole = self.men(from, us);
            self.try_move(from, to, &whole, "", &mut moves);
            if whole.len() == 2 {
                self.try_move(from, to, &whole[..1], &whole[1..], &mut moves);
                self.try_move(from, to, &whole[1..], &whole[..1], &mut moves);
            }
        }
        for &rook in self.castling_rooks.iter().filter(|&&rook| (rook < 8) == us) {
            let king = rook / 8 * 8 + 4;
            let way = (rook - king).signum();
            if self.reaches('r', us, king, rook, false)
                && (0..3).all(|step| !self.is_threatened(king + way * step))
            {
                let mut next = self.clone();
                next.cells.swap(king as usize, (king + 2 * way) as usize);
                next.cells.swap(rook as usize, (king + way) as usize);
                next.passed = None;
                moves.push((name(king) + &name(king + 2 * way), next));
            }
        }
        moves.retain(|(_, next)| {
            (0..64).all(|square| &next.men(square, us) != "k" || !next.is_threatened(square))
        });
        for (_, next) in &mut moves {
            let now = next.clone();
            next.castling_rooks.retain(|&rook| {
                now.men(rook, rook < 8).contains('r') && &now.men(rook / 8 * 8 + 4, rook < 8) == "k"
            });
            next.white_moves = !us;
        }
        moves.sort_by(|(one, _), (other, _)| one.cmp(other));
        moves.dedup_by(|(one, _), (other, _)| one == other);
        moves
    }

    fn try_move(
        &self,
        from: i32,
        to: i32,
        movers: &str,
        left: &str,
        moves: &mut Vec<(String, Self)>,
    ) {
        let us = self.white_moves;
        let host = self.men(to, us);
        let victim = self.men(to, !us);
        let is_en_passant = self.passed == Some(to)
            && movers.contains('p')
            && self.reaches('p', us, from, to, true);
        let may_land = host.is_empty()
            || (self.is_chessplus
                && host.len() + movers.len() == 2
                && &host != "k"
                && movers != "k");
        if !may_land
            || &victim == "k"
            || !(is_en_passant
                || movers.chars().any(|man| self.reaches(man, us, from, to, !victim.is_empty())))
        {
            return;
        }
        let landed = host.to_string() + movers;
        let promotions: &[&str] = match landed.as_str() {
            _ if !landed.contains('p') || to / 8 != if us { 7 } else { 0 } => &[""],
            "p" => &["q", "r", "b", "n"],
            _ => &["q"],
        };
        for promotion in promotions {
            let mut next = self.clone();
            next.set(from, left);
            next.set(to, if promotion.is_empty() { &landed } else { promotion });
            if is_en_passant {
                next.set(from / 8 * 8 + to % 8, "");
            }
            let is_double_push = (from - to).abs() == 16 && landed.chars().all(|man| man == 'p');
            next.passed = if is_double_push { Some((from + to) / 2) } else { None };
            let split = if left.is_empty() { String::new() } else { format!("/{movers}") };
            moves.push((format!("{}{}{promotion}{split}", name(from), name(to)), next));
        }
    }

    fn perft(&self, depth: u32) -> u64 {
        if depth == 0 {
            1
        } else {
            self.moves().iter().map(|(_, next)| next.perft(depth - 1)).sum()
        }
    }
}

fn name(square: i32) -> String {
    format!("{}{}", char::from(b'a' + square as u8 % 8), square / 8 + 1)
}

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const BUSY: &str = "r3k2r/1P4p1/2n5/3pP3/1b6/2N5/1p4P1/R3K2R w KQkq d6 0 30";
const MERGED: &str =
    "(rr)3k2(nr)/1(pp)2(NP)1p1/8/(BP)1P5/3(qp)4/8/2(PP)1(RP)1p1/(BR)3K2R b KQkq - 0 1";

#[test]
fn perft_agrees_with_the_slow_generator() {
    for fen in [START, BUSY, MERGED] {
        assert_eq!(perft(&after::<Chessplus>(fen, ""), 3), Slow::new(fen, true).perft(3), "{fen}");
    }
    for fen in [START, BUSY] {
        assert_eq!(perft(&after::<Midnight>(fen, ""), 3), Slow::new(fen, false).perft(3), "{fen}");
    }
}

fn walk<P: Rules>(fen: &str, choices: &[usize]) {
    let mut position = after::<P>(fen, "");
    let mut slow = Slow::new(fen, P::MERGES);
    for choice in choices {
        let moves = position.sorted_moves();
        let mut expected = slow.moves();
        let texts = Vec::from_iter(expected.iter().map(|(text, _)| text.clone()));
        assert_eq!(Vec::from_iter(moves.iter().map(ToString::to_string)), texts, "{position}");
        assert_eq!(after::<P>(&position.to_string(), "").key(), position.key());
        if moves.is_empty() {
            return;
        }
        position.play(moves[choice % moves.len()]);
        (_, slow) = expected.swap_remove(choice % moves.len());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn random_games_have_the_moves_of_the_slow_generator(choices in prop::collection::vec(0..10_000usize, 120)) {
        for fen in [START, BUSY, MERGED] {
            walk::<Chessplus>(fen, &choices);
        }
        for fen in [START, BUSY] {
            walk::<Midnight>(fen, &choices);
        }
    }
}
