//! The inputs of the endgame network, which tells how many moves a mate is away.
//!
//! Each class of material has inputs of its own, and sees the board turned so that positions that
//! are alike by symmetry look the same.

use kriegbench_board::{Army, BitBoard, File, Piece, Rank, Square, attacks};

use crate::geometry::flood_fill;
use crate::kriegspiel::neural::network::{Inputs, Layout, Network, input_groups};

pub(crate) const WIDTH: usize = 64;
pub(crate) type EndgameNet = Network<WIDTH>;
pub(crate) const LAYOUT: Layout = Layout { groups: GROUPS, unit: 1.0 / 256.0 };

const CLASSES: usize = 4;
/// The steps from one square to another: 15 in file by 15 in rank.
const OFFSETS: usize = 15 * 15;
const MAX_SET_SIZE: usize = 23;
const MAX_MEN_OF_A_KIND: usize = 3;

input_groups! {
    /// The kind and the square of each of our men.
    Man: CLASSES * Piece::NUM * Square::NUM,
    /// How many we have of each kind.
    Count: CLASSES * Piece::NUM * (MAX_MEN_OF_A_KIND + 1),
    /// A man's kind, whether it is guarded, and its distance from the nearest possible king.
    Exposure: CLASSES * Piece::NUM * 2 * 4,
    /// Each possible square of the bare king: as such, from our king, and from our main man.
    King: CLASSES * Square::NUM,
    KingByKing: CLASSES * OFFSETS,
    KingByMan: CLASSES * OFFSETS,
    KingCount: CLASSES * (MAX_SET_SIZE + 1),
    /// Our king's square, from our main man.
    OwnKingByMan: CLASSES * OFFSETS,
    /// Each square that the bare king could reach if we stood still.
    Room: CLASSES * Square::NUM,
    RoomSize: CLASSES * Square::NUM,
}

#[derive(Clone, Copy)]
enum Class {
    MajorPiece,
    Pawn,
    BishopPair,
    BishopAndKnight,
}

/// A symmetry of the board.
#[derive(Clone, Copy, Default)]
struct Frame {
    flips_files: bool,
    flips_ranks: bool,
    /// After the flips, files become ranks.
    transposes: bool,
}

impl Frame {
    /// The frame that brings `main_man` or our king into the corner of a1, as far as the class
    /// allows: pawns keep their direction, and a lone bishop is always on dark squares.
    #[inline(always)]
    fn of(class: Class, own: &Army, main_man: Square) -> Self {
        let mut frame = Self::default();
        match class {
            Class::Pawn => {
                frame.flips_files = main_man.file() > File::D;
                return frame;
            }
            Class::MajorPiece | Class::BishopPair => {
                frame.flips_files = own.king().file() > File::D;
                frame.flips_ranks = own.king().rank() > Rank::Fourth;
            }
            Class::BishopAndKnight => {
                frame.flips_files = BitBoard::LIGHT_SQUARES.has(main_man);
                let king = frame.square(own.king());
                frame.flips_ranks = king.file() as u8 + king.rank() as u8 > 7;
                frame.flips_files ^= frame.flips_ranks;
            }
        }
        let king = frame.square(own.king());
        frame.transposes = king.rank() as u8 > king.file() as u8;
        frame
    }

    #[inline(always)]
    fn square(self, square: Square) -> Square {
        let flips = 7 * usize::from(self.flips_files) + 56 * usize::from(self.flips_ranks);
        let flipped = square as usize ^ flips;
        let index = if self.transposes { flipped / 8 + flipped % 8 * 8 } else { flipped };
        Square::index(index % Square::NUM)
    }
}

/// The class of our material and its main man, or `None` if it cannot force a mate.
#[inline(always)]
fn classify(own: &Army) -> Option<(Class, Square)> {
    let bishops = own.of(Piece::Bishop);
    if let Some(square) = own.of(Piece::Queen).next_square().or(own.of(Piece::Rook).next_square()) {
        Some((Class::MajorPiece, square))
    } else if let Some(foremost) = own.of(Piece::Pawn).flip_ranks().next_square() {
        Some((Class::Pawn, foremost.flip_rank()))
    } else if !bishops.is_subset(BitBoard::DARK_SQUARES)
        && !bishops.is_subset(BitBoard::LIGHT_SQUARES)
    {
        Some((Class::BishopPair, bishops.next_square()?))
    } else if own.of(Piece::Knight).is_empty() {
        None
    } else {
        Some((Class::BishopAndKnight, bishops.next_square()?))
    }
}

#[inline(always)]
fn offset(from: Square, to: Square) -> usize {
    let place = |square: Square| 15 * square.rank() as usize + square.file() as usize;
    OFFSETS / 2 + place(to) - place(from)
}

/// Describes our turn with the bare king on one of `kings`, and tells whether we can force a mate
/// with our material at all.
#[inline(always)]
pub(crate) fn encode(
    own: &Army,
    control: BitBoard,
    kings: BitBoard,
    inputs: &mut impl Inputs,
) -> bool {
    let Some((class, main_man)) = classify(own) else { return false };
    let frame = Frame::of(class, own, main_man);
    let class = class as usize;
    let own_king = frame.square(own.king());
    let main_man = frame.square(main_man);

    let within_one = attacks::of_kings(kings);
    let within_two = attacks::of_kings(within_one) | within_one;
    let within_three = attacks::of_kings(within_two);
    for piece in Piece::ALL {
        let kind = class * Piece::NUM + piece as usize;
        if own.of(piece).is_empty() {
            continue;
        }
        let count = (own.of(piece).len() as usize).min(MAX_MEN_OF_A_KIND);
        inputs.set(Group::Count.at(kind * (MAX_MEN_OF_A_KIND + 1) + count));
        for square in own.of(piece) {
            inputs.set(Group::Man.at(kind * Square::NUM + frame.square(square) as usize));
            let nearness = usize::from(within_one.has(square))
                + usize::from(within_two.has(square))
                + usize::from(within_three.has(square));
            let is_guarded = control.has(square);
            inputs.set(Group::Exposure.at((kind * 2 + usize::from(is_guarded)) * 4 + nearness));
        }
    }
    inputs.set(Group::OwnKingByMan.at(class * OFFSETS + offset(main_man, own_king)));

    // A large set weighs less for each square, so that the sums keep their scale.
    let weight = (kings.len() as f32).sqrt().recip();
    for square in kings {
        let square = frame.square(square);
        inputs.add(Group::King.at(class * Square::NUM + square as usize), weight);
        inputs.add(Group::KingByKing.at(class * OFFSETS + offset(own_king, square)), weight);
        inputs.add(Group::KingByMan.at(class * OFFSETS + offset(main_man, square)), weight);
    }
    let size = (kings.len() as usize).min(MAX_SET_SIZE);
    inputs.set(Group::KingCount.at(class * (MAX_SET_SIZE + 1) + size));

    let room = flood_fill(kings, !control);
    let weight = (room.len() as f32).sqrt().recip();
    for square in room {
        inputs.add(Group::Room.at(class * Square::NUM + frame.square(square) as usize), weight);
    }
    inputs.set(Group::RoomSize.at(class * Square::NUM + room.len() as usize % Square::NUM));
    true
}
