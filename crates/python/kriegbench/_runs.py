"""The tables of a stored run, as the command exports them."""

from __future__ import annotations

import csv
import json
import os
import subprocess
import sys
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from pathlib import Path
from typing import IO, Any, TypeVar

from ._table import Table, table_of

T = TypeVar("T")

# All other columns of the exports are text. So is a seed, which a signed integer cannot hold.
TYPES: dict[str, type] = {
    **dict.fromkeys(["pair", "plies", "ply", "white_illegal", "black_illegal", "truth"], int),
    **dict.fromkeys(["legal", "on_turn"], bool),
    "chance": float,
}
COUNTS: dict[str, type] = dict.fromkeys(["games", "wins", "draws", "losses"], int)


def estimate(name: str) -> dict[str, type]:
    return dict.fromkeys([name, f"{name}_low", f"{name}_high"], float)


# The keys of the report's rows that hold one value. A table with no rows has them too.
REPORT_TYPES: dict[str, dict[str, type]] = {
    "standings": {
        "variant": str,
        "engine": str,
        **COUNTS,
        **estimate("score"),
        **estimate("elo"),
        "illegal_per_move": float,
        **estimate("gap"),
        "faults": int,
        **estimate("brier"),
        "group": int,
        "spec": str,
        "particles": int,
        "probe_fee": int,
        "mean_turn_ms": float,
        "worst_turn_ms": float,
        "engine_revision": int,
        "cpu_turn_ms": float,
    },
    "pairings": {
        "variant": str,
        "first": str,
        "second": str,
        **COUNTS,
        **estimate("elo"),
        "los": float,
    },
}
NAME_COLUMNS = ("white", "black", "engine")
# The moves of the longest game fit in a cell of this size.
MAX_CELL_BYTES = 1 << 24


class RunError(Exception):
    """A run cannot be read."""


def messages_of(lines: IO[str]) -> list[str]:
    """The command's warnings and its error. Any other line is progress, and is shown at once."""
    messages: list[str] = []
    has_failed = False
    for line in lines:
        has_failed |= line.startswith(("error: ", "Traceback"))
        if has_failed or line.startswith("warning: "):
            messages.append(line.rstrip())
        else:
            print(line, end="", file=sys.stderr, flush=True)
    return messages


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
        return dict(self._ask(json.load, "report", "--format=json"))

    @cached_property
    def standings(self) -> Table:
        return self._of_report("standings")

    @cached_property
    def pairings(self) -> Table:
        return self._of_report("pairings")

    def _ask(self, read: Callable[[IO[str]], T], command: str, *arguments: str) -> T:
        """Gives the command's output to `read` as it comes, and passes its progress on."""
        line = [sys.executable, "-m", "kriegbench", command, str(self.folder), *arguments]
        pipe = subprocess.PIPE
        with (
            subprocess.Popen(line, stdout=pipe, stderr=pipe, encoding="utf-8") as process,
            ThreadPoolExecutor(1) as listener,
        ):
            assert process.stdout and process.stderr
            heard = listener.submit(messages_of, process.stderr)
            try:
                result = read(process.stdout)
            except (ValueError, StopIteration):
                # A command that fails leaves its output empty or cut short, and says why.
                process.stdout.close()
                if process.wait() == 0:
                    raise
            except BaseException:
                process.kill()
                raise
        if process.returncode != 0:
            raise RunError("\n".join(heard.result()).removeprefix("error: "))
        for warning in heard.result():
            warnings.warn(warning.removeprefix("warning: "), stacklevel=5)
        return result

    def _export(self, what: str, *flags: str) -> Table:
        return self._ask(self._read_csv, "export", what, *self._selection, *flags)

    def _read_csv(self, lines: IO[str]) -> Table:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_BYTES))
        rows = csv.reader(lines)
        columns: dict[str, list[Any]] = {name: [] for name in next(rows)}
        readers = [(cells.append, self._reader_of(name)) for name, cells in columns.items()]
        for row in rows:
            for (append, read), cell in zip(readers, row, strict=True):
                append(read(cell))
        return table_of(columns, TYPES)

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
        types = REPORT_TYPES[key]
        return table_of({name: [row[name] for row in rows] for name in types}, types)


def read_run(
    folder: str | os.PathLike[str],
    *,
    game: str | None = None,
    trust: bool = False,
    config: str | os.PathLike[str] | None = None,
) -> Run:
    """Opens a run, finished or not. With a `game`'s id, the exports have only that one.

    For its beliefs, an external engine of a run that you did not make is started only if you
    `trust` its command, or give a `config` that names the engine.
    """
    flags = ["--trust"] if trust else []
    flags += [] if config is None else [f"--config={Path(config).resolve()}"]
    return Run(Path(folder).resolve(), game, flags)
