"""An Excel 97-2003 workbook, through xlrd. Calamine would copy a shared string to every cell on opening the file."""

import io
from collections import Counter
from collections.abc import Iterator
from typing import Any

import xlrd

from matching.core import InputError
from matching.io.given_file import Given
from matching.io.grid import Row, rectangle
from matching.io.table import as_text
from matching.io.workbooks import cells


class Xls:
    def __init__(self, given: Given) -> None:
        given.check_unpacked(len(given.data))
        self._given = given
        self._book = xlrd.open_workbook(
            file_contents=given.data, logfile=io.StringIO(), formatting_info=True, on_demand=True, ragged_rows=True
        )
        self.is_hidden = {name: bool(self._sheet(name).visibility) for name in self._book.sheet_names()}

    def widths(self, name: str) -> Iterator[int]:
        return filter(None, (sum(cell.value != "" for cell in row) for row in self._sheet(name).get_rows()))

    def rows(self, name: str) -> Iterator[Row]:
        self._check_calculated(sheet := self._sheet(name))
        rows = enumerate(sheet.get_rows(), 1)
        return rectangle(self._given, name, [(line, [self._text(cell, line) for cell in row]) for line, row in rows])

    def _check_calculated(self, sheet: Any) -> None:
        """Refuse a column of formulas without results.

        xlrd gives only a formula's result. A library that cannot calculate saves empty text for each, and no author.
        """
        if self._book.user_name.strip():
            return
        empty, filled = dict[int, int](), Counter[int]()
        for line, row in enumerate(sheet.get_rows(), 1):
            for column, cell in enumerate(row):
                if cell.value != "":
                    filled[column] += 1
                elif cell.ctype == xlrd.XL_CELL_TEXT:
                    empty.setdefault(column, line)
        for column, line in empty.items():
            if filled[column] <= 1:
                raise InputError(f"{self._given.name}, cell {xlrd.cellname(line - 1, column)}: {cells.UNCALCULATED}")

    def _sheet(self, name: str) -> Any:
        """Load a sheet that only the caller keeps, so that one sheet is in memory at a time."""
        sheet = self._book.sheet_by_name(name)
        self._book.unload_sheet(name)
        return sheet

    def _text(self, cell: Any, line: int) -> str:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code[cell.value])
        if cell.ctype not in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
            return as_text(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value)
        code = self._book.format_map[self._book.xf_list[cell.xf_index].format_key].format_str or ""
        if cell.ctype == xlrd.XL_CELL_NUMBER:
            return cells.number_text(repr(cell.value).removesuffix(".0"), code, f"{self._given.name}, line {line:,}")
        # Excel counts a 29 February 1900 that never was.
        days = cell.value + (not self._book.datemode and 1 <= cell.value < 60 and "[h" not in code.lower())
        day_zero = cells.DAY_ZERO_OF_1904 if self._book.datemode else cells.DAY_ZERO
        return cells.serial_text(days, day_zero, is_duration="[h" in code.lower())
