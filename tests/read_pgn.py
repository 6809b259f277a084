"""Checks with python-chess that a PGN export holds the games of a CSV export."""

import csv
import sys

import chess.pgn

with open(sys.argv[1]) as pgn, open(sys.argv[2]) as table:
    for row in csv.DictReader(table):
        game = chess.pgn.read_game(pgn)
        assert game is not None and not game.errors, row["game"]
        board = game.end().board()
        assert game.board().fen() == row["start_fen"], row["game"]
        assert " ".join(move.uci() for move in board.move_stack) == row["moves"], row["game"]
        assert game.headers["Result"] == row["result"], row["game"]
        by_the_rules = {
            "checkmate": board.is_checkmate() and board.result() == row["result"],
            "stalemate": board.is_stalemate(),
            "insufficient": board.is_insufficient_material(),
            "reversible": board.halfmove_clock >= 100,
            "repetition": board.is_repetition(),
        }
        assert by_the_rules.get(row["ending"], True), row["game"]
    assert chess.pgn.read_game(pgn) is None
