"""Kriegspiel by kriegbench's own rules: a referee, a base for bots, and the tables of a run."""

from ._bot import SQUARES, Bot, Option
from ._native import RULE_SETS, Answer, Position, Referee, View, __version__, player_seed
from ._runs import Run, RunError, read_run
from ._server import serve
from ._table import Table

__all__ = [
    "RULE_SETS",
    "SQUARES",
    "Answer",
    "Bot",
    "Option",
    "Position",
    "Referee",
    "Run",
    "RunError",
    "Table",
    "View",
    "__version__",
    "player_seed",
    "read_run",
    "serve",
]
