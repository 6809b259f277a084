"""The tables of a stored run, as the command exports them."""

from __future__ import annotations

import csv
import io
import json
import os
import subprocess
import sys
import warnings
from collections import namedtuple
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from ._native import arrow_stream

# All other columns of the exports are text. So is a seed, which a signed integer cannot hold.
TYPES: dict[str, type] = {
    **dict.fromkeys(["pair", "plies", "ply", "white_illegal", "black_illegal", "truth"], int),
    **dict.fromkeys(["legal", "on_turn"], bool),
    "chance": float,
}
NAME_COLUMNS = ("white", "black", "engine")
# The moves of the longest game fit in a cell of this size.
MAX_CELL_BYTES = 1 << 24


class RunError(Exception):
    """A run cannot be read."""


class Table:
    """`pandas.DataFrame` and `polars.DataFrame` take it, and DuckDB queries it.

    It is no dict, since DuckDB would then ask for NumPy arrays.
    """

    def __init__(self, columns: Mapping[str, list[Any]], types: Mapping[str, type]) -> None:
        self.columns = dict(columns)
        self._types = types

    def __getitem__(self, column: str) -> list[Any]:
        return self.columns[column]

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __iter__(self) -> Iterator[Any]:
        """The rows, as named tuples."""
        row = namedtuple("Row", self.columns)  # type: ignore[misc]
        return map(row._make, zip(*self.columns.values(), strict=True))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        types, columns = self._types, self.columns.items()
        return arrow_stream([(name, types.get(name, str).__name__, col) for name, col in columns])


class Run:
    """Each table is read when it is first used, and then kept."""

    def __init__(self, folder: Path, game: str | None, engine_flags: Sequence[str] = ()) -> None:
        self.folder = folder
        self._selection = [] if game is None else [f"--game={game}"]
        self._engine_flags = engine_flags
        try:
            manifest = json.loads((folder / "manifest.json").read_bytes())
            self._names = {engine["name"] for engine in manifest["config"]["engine"]}
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise RunError(f"{folder}: this is not a run's folder: {error}") from None

    @cached_property
    def games(self) -> Table:
        return self._export("games")

    @cached_property
    def attempts(self) -> Table:
        return self._export("attempts")

    @cached_property
    def announcements(self) -> Table:
        return self._export("announcements")

    @cached_property
    def beliefs(self) -> Table:
        """The engines hear their games again, and each ply has 64 rows for each of them."""
        return self._export("beliefs", *self._engine_flags)

    @cached_property
    def report(self) -> dict[str, Any]:
        """All that `report --format json` gives."""
        return dict(json.loads(self._ask("report", "--format=json")))

    @cached_property
    def standings(self) -> Table:
        return self._of_report("standings")

    @cached_property
    def pairings(self) -> Table:
        return self._of_report("pairings")

    def _ask(self, command: str, *arguments: str) -> str:
        line = [sys.executable, "-m", "kriegbench", command, str(self.folder), *arguments]
        done = subprocess.run(line, capture_output=True, encoding="utf-8", check=False)
        if done.returncode != 0:
            raise RunError(done.stderr.strip().removeprefix("error: "))
        for warning in done.stderr.splitlines():
            warnings.warn(warning.removeprefix("warning: "), stacklevel=5)
        return done.stdout

    def _export(self, what: str, *flags: str) -> Table:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_BYTES))
        rows = csv.reader(io.StringIO(self._ask("export", what, *self._selection, *flags)))
        columns: dict[str, list[Any]] = {name: [] for name in next(rows)}
        readers = [(cells.append, self._reader_of(name)) for name, cells in columns.items()]
        for row in rows:
            for (append, read), cell in zip(readers, row, strict=True):
                append(read(cell))
        return Table(columns, TYPES)

    def _reader_of(self, column: str) -> Callable[[str], Any]:
        kind = TYPES.get(column, str)

        # Equal cells then share one object.
        @cache
        def read(cell: str) -> Any:
            if column in NAME_COLUMNS and cell not in self._names:
                # CSV has an apostrophe before a name that a spreadsheet would run.
                return cell.removeprefix("'")
            if not cell:
                return None
            return cell == "true" if kind is bool else kind(cell)

        return read

    def _of_report(self, key: str) -> Table:
        variants = self.report["variants"]
        rows = [{"variant": each["variant"]} | row for each in variants for row in each[key]]
        names = dict.fromkeys(name for row in rows for name in row) or ["variant"]
        columns = {name: [row.get(name) for row in rows] for name in names}
        types = {name: type_of(cells) for name, cells in columns.items()}
        plain = {name: kind for name, kind in types.items() if kind in (bool, int, float, str)}
        return Table({name: columns[name] for name in plain}, plain)


def type_of(cells: Iterable[Any]) -> type:
    kinds: set[type] = {type(cell) for cell in cells if cell is not None}
    return kinds.pop() if len(kinds) == 1 else float


def read_run(
    folder: str | os.PathLike[str],
    *,
    game: str | None = None,
    trust: bool = False,
    config: str | os.PathLike[str] | None = None,
) -> Run:
    """Opens a run, finished or not. With the id of a `game`, the exports have only that one.

    For its beliefs, an external engine of a run that you did not make is started only if you
    `trust` its command, or give a `config` that names the engine.
    """
    flags = ["--trust"] if trust else []
    flags += [] if config is None else [f"--config={Path(config).resolve()}"]
    return Run(Path(folder).resolve(), game, flags)
