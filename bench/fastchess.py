"""Gives the same command lines to fastchess and to `kriegbench match`, and compares the output.

It needs `fastchess`, `stockfish`, `ethereal-chess` and `glaurung` on PATH, and python-chess. The
engines search to fixed depths, so the moves, their comments, the results, the warnings and the
score lines must all be equal. It exits with 1 if any differ.
"""

import argparse
import difflib
import random
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import chess
import chess.pgn

TWO = "-engine cmd=stockfish name=S depth=3 -engine cmd=ethereal-chess name=E depth=7"
THREE = f"{TWO} -engine cmd=glaurung name=G depth=2 option.OwnBook=false option.Threads=1"
BOOK = "-openings file=book.epd format=epd order=random start=3 -srand 42"
ADJUDICATION = "-resign movecount=3 score=600 -draw movenumber=34 movecount=8 score=20"
SPRT = "-sprt elo0=0 elo1=5 alpha=0.05 beta=0.05"
LINES = {
    "two engines": f"{TWO} {BOOK} -rounds 8 -repeat -ratinginterval 3 {SPRT}",
    "adjudication": f"{TWO} {BOOK} -rounds 8 {ADJUDICATION} -check-mate-pvs -testEnv",
    "book of games": f"{TWO} -openings file=book.pgn format=pgn plies=4 -rounds 4 -maxmoves 40",
    "Chess960": f"{TWO} -variant fischerandom -openings file=960.epd format=epd -rounds 6",
    "single games": f"{TWO} {BOOK} -rounds 1 -games 7 {SPRT} model=bayesian",
    "cutechess's output": f"{TWO} {BOOK} -rounds 6 -output format=cutechess {SPRT} model=logistic",
    "fixed colours": f"{TWO} {BOOK} -rounds 4 -noswap -reverse -report penta=false",
    "three engines": f"{THREE} {BOOK} -rounds 4 -ratinginterval 0 {ADJUDICATION}",
    "three, single games": f"{THREE} {BOOK} -rounds 5 -games 1 -ratinginterval 0",
    "three, Chess960": f"{THREE} -variant fischerandom -openings file=960.epd format=epd -rounds 4"
    " -ratinginterval 0",
    "gauntlet": f"{THREE} {BOOK} -rounds 5 -tournament gauntlet -seeds 2 -ratinginterval 0",
}
COMPARED_LINE = re.compile(
    r"Started|Finished game|Warning;|Elo:|Elo d|LOS|Games:"
    r"|Ptnml|LLR|Score of|SPRT:|Rank| +\d+ [SEG] "
)
COMPARED_TAGS = ["Round", "White", "Black", "Result", "PlyCount", "Termination", "TimeControl"]


def write_books(folder: Path) -> None:
    rng = random.Random(1)

    def opening(board: chess.Board) -> chess.Board:
        for _ in range(6):
            board.push(rng.choice(list(board.legal_moves)))
        return board

    boards = [opening(chess.Board()) for _ in range(30)]
    starts = [chess.Board.from_chess960_pos(rng.randrange(960)) for _ in range(30)]
    games = [str(chess.pgn.Game.from_board(board)) for board in boards]
    (folder / "book.epd").write_text("".join(f"{board.fen()}\n" for board in boards))
    (folder / "960.epd").write_text("".join(f"{board.shredder_fen()}\n" for board in starts))
    (folder / "book.pgn").write_text("\n\n".join(games) + "\n\n")


def transcript(runner: list[str], flags: str, folder: Path) -> list[str]:
    """What must not differ, line by line."""
    flags += " -pgnout file=out.pgn append=false nodes=true seldepth=true pv=true"
    command = [*runner, *shlex.split(flags)]
    done = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
    output = done.stdout.replace("-nan", "nan").replace("-0.00 ", "0.00 ")
    output = re.sub(r" (nps|time) \d+", "", output)
    lines = [" ".join(line.split()) for line in output.splitlines() if COMPARED_LINE.match(line)]
    with (folder / "out.pgn").open() as file:
        while game := chess.pgn.read_game(file):
            lines += [f"{tag} {game.headers[tag]}" for tag in COMPARED_TAGS]
            for move in re.findall(r"\S+ \{[^}]*\}", " ".join(str(game).split())):
                lines.append(re.sub(r" [0-9.]+s", "", move))
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=Path("target/release/kriegbench"))
    parser.add_argument("--tablebases", type=Path, help="also compare with these Syzygy tables")
    arguments = parser.parse_args()
    lines = dict(LINES)
    if arguments.tablebases:
        tables = shlex.quote(str(arguments.tablebases.resolve()))
        lines["tablebases"] = f"{TWO} {BOOK} -rounds 25 -tb {tables}"
    runners = [["fastchess"], [str(arguments.binary.resolve()), "match"]]
    are_equal = True
    with tempfile.TemporaryDirectory() as folder:
        write_books(Path(folder))
        for name, flags in lines.items():
            theirs, ours = (transcript(runner, flags, Path(folder)) for runner in runners)
            are_equal &= theirs == ours
            print(f"{name}: {len(theirs):,} lines {'are equal' if theirs == ours else 'differ'}")
            changes = difflib.unified_diff(
                theirs, ours, "fastchess", "kriegbench", n=0, lineterm=""
            )
            for change in list(changes)[:14]:
                print(f"    {change}")
    sys.exit(not are_equal)


if __name__ == "__main__":
    main()
