"""An OpenDocument spreadsheet, whose XML holds each cell's text.

Calamine and pandas' reader write out every repeated cell and row before the size can be known, and lose leading zeros.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from matching.core import InputError
from matching.io.given_file import Given
from matching.io.grid import Row, rectangle
from matching.io.workbooks import cells
from matching.io.workbooks.archive import Archive

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_ERROR = re.compile(r"#[^#]|Err:")
"""A number that is too wide for its column is shown as ###, which is no error."""
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_BYTES_IN_A_ROW, _BYTES_IN_A_CELL = 150, 8


class Ods:
    def __init__(self, given: Given, archive: Archive) -> None:
        self._given, self._size = given, 0
        self.is_hidden: dict[str, bool] = {}
        self._sheets: dict[str, tuple[list[Row], list[InputError]]] = {}
        hiding, rows, faults, line = set(), list[Row](), list[InputError](), 1
        for element in archive.elements("content.xml", "style", "table-row", "table"):
            if element.tag == f"{_TABLE}table-row":
                times = int(element.get(f"{_TABLE}number-rows-repeated", 1))
                if texts := self._row(element, times, f"{given.name}, line {line:,}", faults):
                    rows += ((line + at, texts) for at in range(times))
                line += times
            elif element.tag == f"{_TABLE}table":
                name = element.attrib[f"{_TABLE}name"]
                self.is_hidden[name] = element.get(f"{_TABLE}style-name") in hiding
                self._sheets[name], rows, faults, line = (rows, faults), [], [], 1
            elif any(setting.get(f"{_TABLE}display") == "false" for setting in element):
                hiding.add(element.get(f"{_STYLE}name"))

    def widths(self, name: str) -> Iterator[int]:
        return (sum(map(bool, texts)) for _, texts in self._sheets[name][0])

    def rows(self, name: str) -> Iterator[Row]:
        rows, faults = self._sheets[name]
        if faults:
            raise faults[0]
        return rectangle(self._given, name, rows)

    def _row(self, row: Element, times: int, place: str, faults: list[InputError]) -> list[str]:
        """Read a row up to its last value. A cell's fault is kept for later, as it counts only in the sheet read."""
        texts, column = list[str](), 0
        for cell in row:
            repeats = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            shown = "\n".join("".join(self._pieces(paragraph)) for paragraph in cell.findall(f"{_TEXT}p"))
            try:
                text = _value(cell, shown, place)
            except InputError as error:
                text, faults[1:] = "?", [error]
            if text:
                added = (column + repeats - len(texts)) * _BYTES_IN_A_CELL + (0 if texts else _BYTES_IN_A_ROW)
                self._grow(times * (added + repeats * len(text)))
                texts += [""] * (column - len(texts)) + [text] * repeats
            column += repeats
        return texts

    def _pieces(self, element: Element) -> Iterator[str]:
        if space := _SPACES.get(element.tag):
            self._grow(count := int(element.get(f"{_TEXT}c", 1)))
            yield space * count
        yield element.text or ""
        for child in element:
            yield from self._pieces(child)
            yield child.tail or ""

    def _grow(self, size: int) -> None:
        self._size += abs(size)
        self._given.check_unpacked(self._size)


def _value(cell: Element, shown: str, place: str) -> str:
    match cell.get(f"{_OFFICE}value-type"):
        case "float" | "percentage" | "currency" if not _ERROR.match(shown):
            number = cells.number_text(cell.attrib[f"{_OFFICE}value"], "", place)
            is_a_code = (shown.startswith("0") or "-" in shown) and re.sub(r"[- ()/]", "", shown).lstrip("0") == number
            return shown if is_a_code else number
        case "date":
            return cell.attrib[f"{_OFFICE}date-value"].replace("T", " ").removesuffix(" 00:00:00")
        case "time" if found := _DURATION.fullmatch(cell.attrib[f"{_OFFICE}time-value"]):
            days = sum(float(found[at] or 0) / each for at, each in enumerate((1, 24, 1_440, 86_400), 2))
            return cells.serial_text(-days if found[1] else days, cells.DAY_ZERO, is_duration=days >= 1)
        case "boolean":
            return cell.attrib[f"{_OFFICE}boolean-value"]
        case None if cell.get(f"{_TABLE}formula") and not len(cell):
            raise InputError(f"{place}: {cells.UNCALCULATED}")
    return shown or cell.get(f"{_OFFICE}string-value", "")
