//! English descriptive notation. Files are named for their pieces, and ranks count from the mover.

use kriegbench_board::{BitBoard, Color, File, MoveInfo, Piece, Rank, Rules, Square, Unit};

use super::Pattern;
use super::algebraic::{rank_of, take_promotion, write_castling};
use super::pattern::Wing;
use super::spelling::{letter, piece_of, take_last};

const FILES: [&str; 8] = ["QR", "QN", "QB", "Q", "K", "KB", "KN", "KR"];

/// A man as the text names it: `N`, `KR`, `QBP` or `R(R2)`.
struct Man {
    piece: Piece,
    squares: BitBoard,
    home: Option<Wing>,
}

pub(super) fn read(symbols: &[u8], side: Color) -> Option<Pattern> {
    let separator = symbols.iter().position(|symbol| b"-x".contains(symbol))?;
    let mover = read_man(&symbols[..separator], side)?;
    let captures = symbols[separator] == b'x';
    let mut target = &symbols[separator + 1..];
    let promotion = if mover.piece == Piece::Pawn { take_promotion(&mut target) } else { None };
    let victim = if captures { read_man(target, side) } else { None };
    let targets = match victim {
        Some(_) => BitBoard::FULL,
        // A file alone is its first square.
        None if target.first()?.is_ascii_uppercase() => {
            read_place(target, side, Some(Rank::First))?
        }
        None => return None,
    };
    Some(Pattern {
        unit: Some(Unit::lone(mover.piece)),
        origins: mover.squares,
        targets,
        promotion,
        captures: Some(captures),
        homes: [mover.home, victim.as_ref().and_then(|victim| victim.home)],
        victim: victim.map(|victim| (victim.piece, victim.squares)),
        is_descriptive: true,
        ..Pattern::ANY
    })
}

fn read_man(symbols: &[u8], side: Color) -> Option<Man> {
    let name_length =
        symbols.iter().position(|symbol| b"(/".contains(symbol)).unwrap_or(symbols.len());
    let (mut name, place) = symbols.split_at(name_length);
    let squares = match place {
        [] => BitBoard::FULL,
        [b'(', place @ .., b')'] | [b'/', place @ ..] => read_place(place, side, None)?,
        _ => return None,
    };
    let piece = take_last(&mut name, piece_of)?;
    let (squares, home) = match (piece, name) {
        (_, []) => (squares, None),
        (Piece::Pawn, file) => (squares & read_files(file)?, None),
        (Piece::Queen | Piece::King, _) => return None,
        (_, b"Q") => (squares, Some(Wing::Queen)),
        (_, b"K") => (squares, Some(Wing::King)),
        _ => return None,
    };
    Some(Man { piece, squares, home })
}

/// The squares of `QB3`, `B3`, `Ksq`, `3` or `B`.
fn read_place(symbols: &[u8], side: Color, default_rank: Option<Rank>) -> Option<BitBoard> {
    let mut files = symbols.strip_suffix(b"sq").unwrap_or(symbols);
    let rank = if files.len() < symbols.len() {
        Some(Rank::First)
    } else {
        take_last(&mut files, rank_of).or(default_rank)
    };
    let files =
        if files.is_empty() && rank.is_some() { BitBoard::FULL } else { read_files(files)? };
    Some(files & rank.map_or(BitBoard::FULL, |rank| rank.relative_to(side).bitboard()))
}

fn read_files(name: &[u8]) -> Option<BitBoard> {
    let files = File::ALL
        .into_iter()
        .filter(|&file| file_names(file).iter().any(|known| known.as_bytes() == name));
    files.map(File::bitboard).reduce(|one, other| one | other)
}

/// The name that it may share with its mirror image, and its own.
fn file_names(file: File) -> [&'static str; 2] {
    let name = FILES[file as usize];
    [&name[name.len() - 1..], name]
}

fn places(square: Square, side: Color) -> [String; 2] {
    file_names(square.file()).map(|file| format!("{file}{}", square.rank().relative_to(side)))
}

fn promotion(info: &MoveInfo) -> String {
    info.promotion.map(|piece| format!("({})", letter(piece))).unwrap_or_default()
}

/// The text with both squares, which needs no knowledge of other men.
pub(crate) fn write_in_full(text: &mut String, side: Color, info: &MoveInfo) {
    if let Some(castling) = info.castling {
        return write_castling(text, castling);
    }
    let [_, from] = places(info.from, side);
    let [_, to] = places(info.to, side);
    let separator = if info.victim.is_some() { 'x' } else { '-' };
    text.push_str(&format!(
        "{}({from}){separator}{to}{}",
        letter(info.unit.piece),
        promotion(info)
    ));
}

/// The shortest text that fits no other legal move, with no help from checks or from history.
pub(super) fn write<P: Rules>(text: &mut String, position: &P, info: &MoveInfo) {
    if let Some(castling) = info.castling {
        return write_castling(text, castling);
    }
    let side = position.side_to_move();
    let places = |square| places(square, side);
    let names = |piece: Piece, square: Square| -> Vec<String> {
        let mut names = vec![letter(piece).to_string()];
        if piece == Piece::Pawn {
            names.extend(file_names(square.file()).map(|file| format!("{file}P")));
        }
        names.extend(places(square).map(|place| format!("{}({place})", letter(piece))));
        names
    };
    let (separator, targets) = match info.victim {
        Some((square, victim)) => ('x', names(victim.piece, square)),
        None => ('-', places(info.to).to_vec()),
    };
    let promotion = promotion(info);
    let movers = names(info.unit.piece, info.from);
    let mut forms: Vec<(&String, &String)> =
        movers.iter().flat_map(|mover| targets.iter().map(move |target| (mover, target))).collect();
    forms.sort_by_key(|(mover, target)| mover.len() + target.len());
    for (mover, target) in forms {
        let form = format!("{mover}{separator}{target}{promotion}");
        let Some(pattern) = read(form.as_bytes(), side) else { continue };
        let mut matches = 0;
        pattern.for_each_match(position, |_, _| matches += 1);
        if matches == 1 {
            text.push_str(&form);
            break;
        }
    }
    if info.victim.is_some_and(|(square, _)| square != info.to) {
        text.push_str("e.p.");
    }
}
