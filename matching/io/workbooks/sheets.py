"""The choice of a workbook's sheet, and its reading as the table that it would be if saved as CSV."""

import struct
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Protocol
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from python_calamine import CalamineError
from xlrd import XLRDError
from xlrd.compdoc import CompDocError

from matching.core import InputError, not_among
from matching.io.given_file import Given
from matching.io.grid import Row, grid_table
from matching.io.settings import Layout
from matching.io.table import Table, find_column
from matching.io.workbooks.archive import Archive
from matching.io.workbooks.ods import Ods
from matching.io.workbooks.xls import Xls
from matching.io.workbooks.xlsx import Xlsx

_DAMAGED = (
    *(BadZipFile, zlib.error, ParseError, CalamineError, XLRDError, CompDocError, struct.error),
    *(LookupError, ValueError, ArithmeticError, EOFError, RuntimeError, AssertionError, TypeError),
)


class SheetFault(InputError):
    """A fault that choosing another of the workbook's `sheets` may mend."""

    def __init__(self, message: str, sheets: tuple[str, ...]) -> None:
        super().__init__(message)
        self.sheets = sheets


class Workbook(Protocol):
    is_hidden: dict[str, bool]
    """For each sheet, in order."""

    def widths(self, name: str) -> Iterator[int]:
        """Yield how many cells are filled, for each row that has any."""

    def rows(self, name: str) -> Iterator[Row]:
        """Yield the filled rows, all of one length. A sheet that is too large is refused before the first."""


def read_workbook(given: Given) -> Table:
    sheets: tuple[str, ...] = ()
    try:
        sheets = tuple((book := _opened(given)).is_hidden)
        name, others = _chosen(given, book)
        table = given.check_cells(grid_table(given, book.rows(name)))
    except InputError as error:
        raise SheetFault(str(error), sheets) from None
    except _DAMAGED:
        fault = "is damaged, has a password, or is no workbook. Save it as .xlsx without a password"
        raise InputError(f"{given.name} {fault}.") from None
    left_out = f"{given.name}: the sheet {name!r} is read, and not {', '.join(map(repr, others))}."
    return replace(table, warnings=(left_out,) * bool(others) + table.warnings, sheets=sheets, shown=Layout(sheet=name))


def _opened(given: Given) -> Workbook:
    if not given.data.startswith(b"PK"):
        return Xls(given)
    archive = Archive(given)
    return Ods(given, archive) if "content.xml" in archive.paths else Xlsx(given, archive)


def _chosen(given: Given, book: Workbook) -> tuple[str, list[str]]:
    """Name the sheet that was asked for, or else the only one that could be meant, and the filled ones passed over."""
    names = list(book.is_hidden)
    if wanted := given.layout.sheet:
        if found := find_column(names, wanted):
            return found, []
        raise InputError(f"{given.name} has no such sheet: {not_among(wanted, names)}")
    filled = [name for name in names if any(book.widths(name))]
    visible = [name for name in filled if not book.is_hidden[name]] or filled
    meant = [name for name in visible if _holds_a_table(book.widths(name))] or visible
    if not meant:
        raise InputError(f"{given.name} is empty.")
    if len(meant) > 1:
        fault = f"{given.name} has several sheets with rows: {', '.join(map(repr, meant))}."
        raise InputError(f"{fault} Choose the sheet, or save it as a file of its own.")
    return meant[0], [name for name in filled if name != meant[0]]


def _holds_a_table(widths: Iterator[int]) -> bool:
    """Whether two rows have several cells, which a cover sheet or a sheet of notes seldom has."""
    return any(islice((width for width in widths if width > 1), 1, None))
