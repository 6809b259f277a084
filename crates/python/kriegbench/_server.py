"""A bot as an engine: the protocol on standard input and output."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from typing import Any

from ._bot import SQUARES, Bot, Option
from ._native import Answer


def serve(bot_class: type[Bot]) -> None:
    """Plays until `quit`. What the bot prints goes to standard error, out of the protocol's way."""
    server = Server(bot_class)
    out = sys.stdout
    with redirect_stdout(sys.stderr):
        for line in sys.stdin:
            if line.split() == ["quit"]:
                break
            if replies := list(server.answer(line.split())):
                print(*replies, sep="\n", file=out, flush=True)


def declaration(name: str, option: Option) -> str:
    default = option.default
    if isinstance(default, bool):
        return f"option name {name} type check default {str(default).lower()}"
    if isinstance(default, int):
        limits = f"min {int(option.least)} max {int(option.most)}"
        return f"option name {name} type spin default {default} {limits}"
    # UCI has no type for fractions.
    return f"option name {name} type string default {'<empty>' if default == '' else default}"


class Server:
    def __init__(self, bot_class: type[Bot]) -> None:
        self.bot_class = bot_class
        self.settings: dict[str, Any] = {}
        self.bot: Bot | None = None
        self.last_attempt = ""

    def answer(self, words: list[str]) -> Iterator[str]:
        match words, self.bot:
            case ["uci"], _:
                yield f"id name {self.bot_class.__name__}"
                yield "option name UCI_Variant type combo default kriegspiel var kriegspiel"
                yield "option name Takeover type check default true"
                yield from (declaration(*item) for item in self.bot_class.options.items())
                yield "uciok"
            case ["isready"], _:
                yield "readyok"
            case ["setoption", "name", *rest], _:
                yield from self.set_option(rest)
            case ["kriegspiel", *rest], _:
                self.begin(rest)
            case ["attempt", attempt], _:
                self.last_attempt = attempt
            case ["heard", whose, *rest], Bot() as bot:
                bot.tell(self.last_attempt if whose == "self" else None, Answer(" ".join(rest)))
            case ["go", *rest], Bot() as bot:
                yield from self.go(bot, rest)
            case ["go", *_], _:
                yield "bestmove 0000"
            case ["gameover", result, ending, *_], Bot() as bot:
                bot.game_over(result, ending)
                self.bot = None

    def set_option(self, words: list[str]) -> Iterator[str]:
        given, _, text = " ".join(words).partition(" value ")
        for name, option in self.bot_class.options.items():
            if name.lower() == given.removesuffix(" value").lower():
                try:
                    self.settings[name] = option.read("" if text == "<empty>" else text)
                except ValueError as reason:
                    yield f"info string refused option {name}: {reason}"

    def begin(self, words: list[str]) -> None:
        keys, _, fen = " ".join(words).partition(" fen ")
        setup = dict(zip(keys.split()[::2], keys.split()[1::2], strict=False))
        self.bot = self.bot_class.begin(
            setup["side"],
            seed=int(setup.get("seed", 0)),
            rules=setup.get("rules", "standard"),
            fen=fen or None,
            settings=self.settings,
        )

    def go(self, bot: Bot, words: list[str]) -> Iterator[str]:
        pairs = zip(words, words[1:], strict=False)
        bot.limits = {key: int(value) for key, value in pairs if value.isdigit()}
        self.last_attempt = str(bot.attempt()).strip().lower()
        if (belief := bot.belief()) is not None:
            percents = (round(100 * belief.get(square, 0.0), 2) for square in SQUARES)
            yield f"info belief {' '.join(map(str, percents))}"
        yield f"bestmove {self.last_attempt}"
