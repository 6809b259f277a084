//! Pyrrhic, on our own board.

use std::path::PathBuf;

use kriegbench_board::{BitBoard, Color, Piece, Position, Rules, Square, attacks};
use pyrrhic_rs::{EngineAdapter, TBError, TableBases, WdlProbeResult};

use super::verdict::Verdict;

pub(super) struct Prober(TableBases<Attacks>);

impl Prober {
    pub(super) fn load(folders: &[PathBuf]) -> Result<Self, &'static str> {
        let folders: Vec<_> = folders.iter().map(|folder| folder.to_string_lossy()).collect();
        TableBases::new(folders.join(":")).map(Self).map_err(|error| match error {
            TBError::AlreadyInitialized => "other tablebases are in use in this process",
            _ => "the tablebases cannot be loaded",
        })
    }

    pub(super) fn probe(&self, position: &Position) -> Option<Verdict> {
        let [white, black] = Color::ALL.map(|side| position.army(side));
        let both = |piece| (white.of(piece) | black.of(piece)).0;
        let mover = position.side_to_move();
        let result = self.0.probe_wdl(
            white.men().0,
            black.men().0,
            both(Piece::King),
            both(Piece::Queen),
            both(Piece::Rook),
            both(Piece::Bishop),
            both(Piece::Knight),
            both(Piece::Pawn),
            position.en_passant().map_or(0, |square| square as u32),
            mover == Color::White,
        );
        let (winner, is_too_slow) = match result.ok()? {
            WdlProbeResult::Win => (Some(mover), false),
            WdlProbeResult::CursedWin => (Some(mover), true),
            WdlProbeResult::Draw => (None, false),
            WdlProbeResult::BlessedLoss => (Some(!mover), true),
            WdlProbeResult::Loss => (Some(!mover), false),
        };
        Some(Verdict { winner, is_too_slow })
    }
}

#[derive(Clone)]
struct Attacks;

fn attacks_of(piece: Piece, color: Color, square: u64, occupied: u64) -> u64 {
    attacks::of(piece, color, Square::index(square as usize), BitBoard(occupied)).0
}

impl EngineAdapter for Attacks {
    fn pawn_attacks(color: pyrrhic_rs::Color, square: u64) -> u64 {
        let color = if color == pyrrhic_rs::Color::White { Color::White } else { Color::Black };
        attacks_of(Piece::Pawn, color, square, 0)
    }

    fn knight_attacks(square: u64) -> u64 {
        attacks_of(Piece::Knight, Color::White, square, 0)
    }

    fn bishop_attacks(square: u64, occupied: u64) -> u64 {
        attacks_of(Piece::Bishop, Color::White, square, occupied)
    }

    fn rook_attacks(square: u64, occupied: u64) -> u64 {
        attacks_of(Piece::Rook, Color::White, square, occupied)
    }

    fn queen_attacks(square: u64, occupied: u64) -> u64 {
        attacks_of(Piece::Queen, Color::White, square, occupied)
    }

    fn king_attacks(square: u64) -> u64 {
        attacks_of(Piece::King, Color::White, square, 0)
    }
}
