"""A file that is to be read, with its layout and the limits that it must keep to."""

from dataclasses import dataclass
from pathlib import PurePath

import polars as pl

from matching.core import DEFAULT_LIMITS, MB, InputError, Limits
from matching.io.settings import Layout
from matching.io.table import Table

_BYTES_IN_AN_EMPTY_CELL = 8
_HARMLESS_BYTES = 100 * MB
"""What a file may unpack to, however small it is."""


def source_name(file_name: str) -> str:
    """Strip a file name's ending, or both endings of a name such as customers.csv.gz."""
    path = PurePath(file_name)
    return PurePath(path.stem).stem if path.suffix.lower() == ".gz" else path.stem


@dataclass(frozen=True)
class Given:
    """A file to be read, and the checks that hold for every kind of file."""

    data: bytes
    name: str
    layout: Layout
    limits: Limits = DEFAULT_LIMITS
    packed_size: int | None = None
    """The size of the gzip file from which `data` came."""

    def fault(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.name}, line {line:,}: {cause}")

    def check_shape(self, rows: int, columns: int) -> None:
        """Refuse a table with too many columns or cells. Empty cells cost nothing in a file, but they do in memory."""
        self.limits.check("max_columns", columns, f"{self.name} has {columns:,} columns")
        self.check_unpacked(rows * columns * _BYTES_IN_AN_EMPTY_CELL)

    def check_reach(self, sheet: str, rows: int, columns: int, bytes_in_a_cell: int = _BYTES_IN_AN_EMPTY_CELL) -> None:
        reach = f": the sheet {sheet!r} spans {rows:,} rows and {columns:,} columns, counting any stray cell"
        self.limits.check("max_columns", columns, self.name + reach)
        self.check_unpacked(rows * columns * bytes_in_a_cell, f"{reach}, and")

    def check_unpacked(self, size: int, cause: str = "") -> None:
        fault = f"{self.name}{cause} unpacks to {-(-size // MB):,} MB or more"
        self.limits.check("max_unpacked_mb", size / MB, fault)
        if size > _HARMLESS_BYTES:
            ratio = size / (self.packed_size or len(self.data) or size)
            self.limits.check("max_unpacked_ratio", ratio, f"{fault}, which is {ratio:,.0f} times the file's size")

    def table(self, values: pl.DataFrame, lines: pl.Series | None, warnings: tuple[str, ...] = ()) -> Table:
        return Table(source_name(self.name), values, self.name, lines, warnings=warnings)

    def check_cells(self, table: Table) -> Table:
        """Refuse a cell that is too long or holds a NUL, for the readers that do not check as they parse."""
        for column in table.values:
            lengths = column.str.len_chars()
            for row in (lengths > self.limits.max_cell_characters).arg_true().head(1):
                fault = f"{self.name}, {table.place(row)}: a cell has {lengths[row]:,} characters"
                raise self.limits.refusal("max_cell_characters", fault)
            for row in column.str.contains("\0", literal=True).arg_true().head(1):
                raise InputError(f"{self.name}, {table.place(row)}: {column.name!r} holds a NUL character.")
        return table
