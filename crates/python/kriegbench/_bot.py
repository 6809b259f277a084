"""The base class of a bot."""

from __future__ import annotations

import math
import random
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from ._native import Answer, Position, View

SQUARES = tuple(file + rank for rank in "12345678" for file in "abcdefgh")

AnyBot = TypeVar("AnyBot", bound="Bot")


@dataclass(frozen=True)
class Option:
    """A setting that configs give under `options`. Its type is that of its default."""

    default: bool | int | float | str
    least: float = -1_000_000_000
    most: float = 1_000_000_000

    def read(self, text: str) -> Any:
        """Raises ValueError if `text` is no value of this option."""
        if isinstance(self.default, str):
            return text
        if isinstance(self.default, bool):
            if text.lower() not in ("true", "false"):
                raise ValueError("it must be true or false")
            return text.lower() == "true"
        try:
            value = type(self.default)(text)
        except ValueError:
            value = math.nan
        if not self.least <= value <= self.most:
            kind = "a whole number" if isinstance(self.default, int) else "a number"
            raise ValueError(f"it must be {kind} from {self.least} to {self.most}")
        return value


class Bot(ABC):
    """One side of one game. Each game gets a new instance, so that nothing carries over."""

    options: ClassVar[Mapping[str, Option]] = {}

    side: str
    opponent: str
    rules: str
    #: The position after any opening, which both sides know.
    start: Position
    view: View
    #: Take all chance from this, and games can be reproduced.
    rng: random.Random
    #: The value of each option.
    settings: dict[str, Any]
    #: What the last `go` gave, such as `wtime` and `movetime` in milliseconds.
    limits: dict[str, int]

    @classmethod
    def begin(
        cls: type[AnyBot],
        side: str,
        *,
        seed: int,
        rules: str = "standard",
        fen: str | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> AnyBot:
        """A bot at the start of a game. `serve` calls it, and so can a site. `settings` are
        checked as a config's are, and may be text, as the `options` in levels.toml are."""
        bot = cls()
        bot.view = View(side, rules, fen)
        bot.side = side
        bot.opponent = "black" if side == "white" else "white"
        bot.rules = rules
        bot.start = Position(fen)
        bot.rng = random.Random(seed)
        bot.settings = {name: option.default for name, option in cls.options.items()}
        for name, value in (settings or {}).items():
            if name not in cls.options:
                raise ValueError(f"{cls.__name__} has no option {name!r}")
            try:
                bot.settings[name] = cls.options[name].read(str(value))
            except ValueError as error:
                raise ValueError(f"{name} cannot be {value!r}: {error}") from None
        bot.limits = {}
        bot.new_game()
        return bot

    def tell(self, attempt: str | None, answer: Answer) -> None:
        """Gives it the answer to its own `attempt`, or with None to the opponent's."""
        self.view.hear(attempt, answer)
        if answer.kind != "nonsense" and answer.ending is None:
            self.hear(attempt, answer)

    def new_game(self) -> None:  # noqa: B027
        """Sets up what the bot keeps through a game."""

    @abstractmethod
    def attempt(self) -> str:
        """One of `self.view.candidates()`."""

    def hear(self, attempt: str | None, answer: Answer) -> None:  # noqa: B027
        """Takes in an answer, which `self.view` has heard already. `attempt` is None if it was the
        opponent's. One of its own may have been made for it, by a script or a suite."""

    def belief(self) -> Mapping[str, float] | None:
        """For any squares, the chance from 0 to 1 of an enemy man there."""
        return None

    def game_over(self, result: str, ending: str) -> None:  # noqa: B027
        """Learns how the game ended."""
