"""Columns in a form that each library of data frames takes."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from typing import Any

from ._native import arrow_stream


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


def table_of(columns: Mapping[str, list[Any]], types: Mapping[str, type]) -> Table:
    table = Table(columns, types)
    if len(table) > 0 or find_spec("pandas") is None:
        return table

    import numpy
    from pandas.api.extensions import ExtensionArray

    class EmptyTable(Table, ExtensionArray):  # type: ignore[misc]
        """pandas takes a table's columns from its first row, unless it is an array of records.

        NumPy's own arrays would keep polars and DuckDB from the Arrow stream.
        """

        dtype = numpy.dtype([(name, types.get(name, str)) for name in columns])

        def __array__(self, dtype: object = None, copy: object = None) -> object:
            return numpy.empty(0, self.dtype)

    return EmptyTable(columns, types)
