"""An xlsx workbook. Calamine reads the values, after a pass over the XML for what Calamine does not tell.

That is how large the sheet will be, which cells are errors, padded with zeros, rounded or dated before 1900, and which
formulas were never calculated. openpyxl tells some of this, but is slower and refuses workbooks that Excel opens.
"""

import io
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, time, timedelta
from functools import lru_cache, reduce
from posixpath import join, normpath
from string import ascii_letters
from xml.etree.ElementTree import Element

from python_calamine import CalamineWorkbook

from matching.core import InputError
from matching.io.given_file import Given
from matching.io.grid import Row
from matching.io.table import as_text
from matching.io.workbooks import cells
from matching.io.workbooks.archive import Archive

_BYTES_IN_A_CELL = 32
"""Calamine holds the whole rectangle that a sheet's cells span."""
_YES = ("1", "true")

Corrections = dict[int, dict[int, str | float]]
"""By line and column: the text of a cell that Calamine reads otherwise, or a negative number that may be a date."""


class Xlsx:
    def __init__(self, given: Given, archive: Archive) -> None:
        self._given, self._archive = given, archive
        links = archive.elements("xl/_rels/workbook.xml.rels", "Relationship")
        targets = {link.get("Id"): normpath(join("/xl", link.attrib["Target"]))[1:] for link in links}
        sheets = [dict(sheet.attrib) for sheet in archive.elements("xl/workbook.xml", "sheet")]
        self.is_hidden = {sheet["name"]: sheet.get("state", "visible") != "visible" for sheet in sheets}
        self._paths = {one["name"]: targets[one[key]] for one in sheets for key in one if key.endswith("}id")}
        settings = archive.elements("xl/workbook.xml", "fileVersion", "workbookPr", "calcPr")
        about = {key: value for setting in settings for key, value in setting.items()}
        self._is_uncalculated = about.get("fullCalcOnLoad") in _YES
        # Excel shows no date before 1900. Libraries that write in its name count back from 31 December 1899.
        shift = timedelta(self._is_uncalculated and about.get("appName") == "xl")
        self._day_zero = cells.DAY_ZERO_OF_1904 if about.get("date1904") in _YES else cells.DAY_ZERO + shift

    def widths(self, name: str) -> Iterator[int]:
        return (len(filled) for _, filled in self._filled_rows(name))

    def rows(self, name: str) -> Iterator[Row]:
        """Yield the filled rows. Calamine gives rows from the top of the sheet, but columns from the first one used."""
        corrections, line = self._survey(name), 0
        sheet = CalamineWorkbook.from_filelike(io.BytesIO(self._given.data)).get_sheet_by_name(name)
        first = sheet.start[1] if sheet.start else 0
        try:
            for line, values in enumerate(sheet.iter_rows(), 1):
                texts = [value if isinstance(value, str) else as_text(value) for value in values]
                for column, right in corrections.get(line, {}).items():
                    if isinstance(right, str):
                        texts[column - first] = right
                    elif isinstance(values[column - first], date | time):
                        texts[column - first] = cells.serial_text(right, self._day_zero)
                if "".join(texts).strip():
                    yield line, texts
        except OverflowError:
            raise self._given.fault(line + 1, "a number is too large to be hours. Give it another format.") from None

    def _survey(self, name: str) -> Corrections:
        """Find the cells that Calamine misreads, and refuse a sheet that is too large or has unknown values."""
        corrections: Corrections = defaultdict(dict)
        codes, lengths = self._padding_formats(), self._string_lengths()
        text = height = width = 0
        zeros, calculated = dict[int, str](), set[int]()
        for line, filled in self._filled_rows(name):
            height, width, namespace = max(height, line), max(width, max(filled) + 1), filled[max(filled)].tag[:-1]
            for column, cell in filled.items():
                kind, value = cell.get("t", "n"), cell.findtext(f"{namespace}v")
                if kind == "s" and value:
                    text += lengths[int(value)]
                elif kind == "e" and value:
                    corrections[line][column] = value
                elif kind == "n" and value:
                    code, number = codes.get(cell.get("s", "0"), ""), float(value)
                    if code or abs(number) >= cells.EXACT_IN_A_FLOAT:
                        corrections[line][column] = cells.number_text(value, code, self._place(cell, line))
                    elif number < 0:
                        corrections[line][column] = number
                if cell.find(f"{namespace}f") is not None:
                    if not value and kind in ("n", "e"):
                        raise InputError(f"{self._place(cell, line)}: {cells.UNCALCULATED}")
                    if value != "0":
                        calculated.add(column)
                    elif column not in zeros:
                        zeros[column] = self._place(cell, line)
        # A program that cannot calculate saves 0 for every result, and asks Excel to calculate on opening.
        if self._is_uncalculated and (columns := zeros.keys() - calculated):
            raise InputError(f"{zeros[min(columns)]}: {cells.UNCALCULATED}")
        self._given.check_unpacked(text)
        self._given.check_reach(name, height, width, _BYTES_IN_A_CELL)
        return corrections

    def _filled_rows(self, name: str) -> Iterator[tuple[int, dict[int, Element]]]:
        """Yield each line's cells that hold a value or a formula, by column. Some writers give cells no places."""
        line = 0
        for row in self._archive.elements(self._paths[name], "row"):
            line, column, filled = int(row.get("r") or line + 1), -1, dict[int, Element]()
            for cell in row:
                column = _column(place.rstrip("0123456789")) if (place := cell.get("r")) else column + 1
                # Calamine believes a cell's own place, where its row's number differs.
                if place and not filled and len(cell):
                    line = int(place.lstrip(ascii_letters))
                elif place and len(cell) and place.lstrip(ascii_letters) != str(line):
                    raise ValueError("A row's cells are on several lines.")
                if len(cell):
                    filled[column] = cell
            if filled:
                yield line, filled

    def _place(self, cell: Element, line: int) -> str:
        return f"{self._given.name}, " + (f"cell {place}" if (place := cell.get("r")) else f"line {line:,}")

    def _part(self, path: str, name: str) -> Iterator[Element]:
        """Yield the elements of an optional part, whose path Calamine accepts in upper or lower case."""
        for found in self._archive.paths:
            if found.lower() == path.lower():
                yield from self._archive.elements(found, name)

    def _string_lengths(self) -> list[int]:
        return [len("".join(text.itertext()).encode()) for text in self._part("xl/sharedStrings.xml", "si")]

    def _padding_formats(self) -> dict[str, str]:
        for styles in self._part("xl/styles.xml", "styleSheet"):
            codes = {one.get("numFmtId"): one.get("formatCode", "") for one in styles.iterfind("{*}numFmts/*")}
            used = (codes.get(one.get("numFmtId"), "") for one in styles.iterfind("{*}cellXfs/*"))
            return {str(at): code for at, code in enumerate(used) if cells.pads(code)}
        return {}


@lru_cache(maxsize=1_000)
def _column(letters: str) -> int:
    return reduce(lambda number, letter: 26 * number + ord(letter) - ord("A") + 1, letters.upper(), 0) - 1
