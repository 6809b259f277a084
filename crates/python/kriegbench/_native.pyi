"""Sides are "white" and "black", squares "e4", men the letters "pnbrqk", and moves are in UCI form.

Text that is none of these raises ValueError.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, final

__all__ = [
    "RULE_SETS",
    "Answer",
    "Position",
    "Referee",
    "View",
    "__version__",
    "arrow_stream",
    "player_seed",
    "run_command",
]

__version__: str
RULE_SETS: tuple[str, ...]

@final
class Answer:
    """What the referee says to an attempt. `str` gives its words, and equal words are equal."""

    def __new__(cls, text: str) -> Answer: ...
    @property
    def kind(self) -> Literal["moved", "illegal", "any", "nonsense"]: ...
    @property
    def capture(self) -> str | None:
        """The square that is announced."""

    @property
    def victim(self) -> Literal["pawn", "piece"] | None: ...
    @property
    def en_passant(self) -> bool: ...
    @property
    def promotion(self) -> bool: ...
    @property
    def checks(self) -> list[str]:
        """Of "file", "rank", "long", "short" and "knight"."""

    @property
    def tries(self) -> bool | int | list[str] | None:
        """The next player's pawn captures, as the rule set announces them."""

    @property
    def any(self) -> bool | None:
        """The answer to `any`."""

    @property
    def ending(self) -> str | None: ...

@final
class Position:
    """A position of chess, true or imagined. It never changes: each move gives a new one."""

    def __new__(cls, fen: str | None = None) -> Position: ...
    @property
    def fen(self) -> str: ...
    @property
    def turn(self) -> str: ...
    @property
    def is_check(self) -> bool: ...
    @property
    def ending(self) -> Literal["checkmate", "stalemate", "insufficient"] | None: ...
    def men(self, side: str) -> dict[str, str]:
        """From each square to its man."""

    def piece_at(self, square: str) -> str | None: ...
    def king(self, side: str) -> str: ...
    def material(self, side: str) -> int:
        """In centipawns: 100, 300, 300, 500 and 900."""

    def attackers(self, side: str, square: str) -> list[str]: ...
    def legal_moves(self) -> list[str]: ...
    def is_legal(self, move: str) -> bool: ...
    def play(self, move: str) -> Position: ...
    def answer(self, attempt: str, rules: str) -> Answer:
        """What `attempt` would draw here. It knows no history, so no move is `nonsense`."""

    def moves_answered(self, answer: Answer, rules: str) -> list[str]:
        """The legal moves that would draw `answer`."""

    def relocate(self, origin: str, target: str) -> Position | None:
        """The position with one man put on an empty square, unless that is impossible."""

@final
class Referee:
    """The referee of one game, who shows the board to nobody until the end."""

    def __new__(
        cls,
        rules: str = "standard",
        fen: str | None = None,
        *,
        reversible_plies: int = 100,
        repetition: bool = False,
        max_plies: int = 1000,
    ) -> Referee: ...
    def judge(self, attempt: str) -> Answer:
        """Answers a move or "any" from the side on turn, and makes the move if it is legal."""

    def is_public(self, answer: Answer) -> bool:
        """Whether the mover's opponent hears `answer` too."""

    @property
    def turn(self) -> str: ...
    @property
    def result(self) -> Literal["1-0", "0-1", "1/2-1/2"] | None: ...
    @property
    def ending(self) -> str | None: ...
    @property
    def final_position(self) -> Position | None: ...

@final
class View:
    """What one player knows for certain: its own men, and what it may attempt."""

    def __new__(cls, side: str, rules: str = "standard", fen: str | None = None) -> View: ...
    @property
    def side(self) -> str: ...
    @property
    def is_on_turn(self) -> bool: ...
    @property
    def refused(self) -> list[str]:
        """Its moves that were `illegal` this turn."""

    def men(self) -> dict[str, str]: ...
    def candidates(self) -> list[str]:
        """Every attempt that would not be `nonsense` now, "any" among them."""

    def why_nonsense(self, attempt: str) -> str | None: ...
    def hear(self, attempt: str | None, answer: Answer) -> None:
        """Takes in the answer to its own `attempt`, or with None to the opponent's."""

    def imagine(self, enemy: Mapping[str, str]) -> Position | None:
        """Its own men with these enemy men, unless that position is impossible."""

def player_seed(seed: int, side: str) -> int:
    """The seed that one side gets in the game with this seed."""

def run_command(arguments: Sequence[str]) -> int: ...
def arrow_stream(columns: Sequence[tuple[str, str, list[Any]]]) -> object: ...
