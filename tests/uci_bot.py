"""A UCI engine that plays a fixed choice among the legal moves. Its argument is its flaw."""

import sys
import zlib

import chess

flaw = sys.argv[1]
board = chess.Board()
for line in sys.stdin:
    match line.split():
        case ["uci"]:
            print("id name Mock\nuciok", flush=True)
        case ["isready"]:
            print("readyok", flush=True)
        case ["position", "startpos", *rest]:
            board = chess.Board()
            # What it takes the position for, which decides among the legal moves.
            believed = set()
            for move in map(chess.Move.from_uci, rest[1:]):
                if flaw == "castling" and board.is_queenside_castling(move):
                    believed.add("the rook is still in its corner")
                if flaw == "underpromotion" and move.promotion not in (None, chess.QUEEN):
                    believed.add("the new man is a queen")
                board.push(move)
        case ["go", *_]:
            moves = sorted(move.uci() for move in board.legal_moves)
            choice = zlib.crc32(f"{board.fen()} {believed}".encode()) % len(moves)
            print(f"bestmove {moves[choice]}", flush=True)
        case ["quit"]:
            break
