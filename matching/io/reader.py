"""Bytes to text."""

import codecs
import gzip
import io
import re
import zlib
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import chardet

from matching.core import DEFAULT_LIMITS, MB, InputError, Limits
from matching.io.delimited import read_delimited
from matching.io.given_file import Given
from matching.io.json_lines import OPENS_AS_JSON, read_json_lines
from matching.io.parquet import read_parquet
from matching.io.settings import Layout
from matching.io.table import Table
from matching.io.workbooks.sheets import SheetFault, read_workbook
from matching.io.writer import without_guards

_JSON = (".jsonl", ".ndjson", ".json")
EXTENSIONS = (".csv", ".tsv", ".txt", ".gz", ".xlsx", ".xls", ".ods", ".parquet", *_JSON)
_READERS = {b"PK\x03\x04": read_workbook, b"\xd0\xcf\x11\xe0": read_workbook, b"PAR1\x15": read_parquet}
_UNREADABLE = {
    rb"%PDF-": "is a PDF. Export the table as CSV or .xlsx",
    rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype html|html|table)\b": "is HTML or XML. Save the table as CSV or .xlsx",
}
_RECOGNISED = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1250", "cp1251", "cp1252"]
_PRIORS = {"Windows-1252": 2}
"""Names are not prose: with equal priors, a file that holds Muñoz and Müller is often read as Muńoz."""
_LINES_TO_INSPECT, _BYTES_TO_INSPECT = 1_000, 200_000
_CODE_PAGES = {"Windows-1250": "cp1250", "Windows-1251": "cp1251", "Windows-1252": "cp1252"}
_FEW_WORDS, _MANY_WORDS = 3, 20


def read_table(path: str | Path, layout: Layout | None = None, *, limits: Limits = DEFAULT_LIMITS) -> Table:
    """Read CSV, TSV, a workbook, Parquet or JSON Lines as a source named after the file's stem."""
    return parse_table(read_bytes(path, limits), Path(path).name, layout, limits=limits)


def read_bytes(path: str | Path, limits: Limits) -> bytes:
    try:
        check_file_size(str(path), Path(path).stat().st_size, limits)
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def check_file_size(name: str, size: int, limits: Limits) -> None:
    limits.check("max_file_mb", size / MB, f"{name} has {-(-size // MB):,} MB")


def parse_table(
    data: bytes, name: str, layout: Layout | None = None, *, limits: Limits = DEFAULT_LIMITS, may_be_empty: bool = False
) -> Table:
    given = Given(data, name, layout or Layout(), limits)
    given = _unpacked(given) if data.startswith(b"\x1f\x8b") else given
    for opening, fault in _UNREADABLE.items():
        if re.match(opening, given.data):
            raise InputError(f"{name} {fault}.")
    read = next((read for opening, read in _READERS.items() if given.data.startswith(opening)), _read_text)
    table = read(given)
    for at, length in enumerate(map(len, table.values.columns), 1):
        limits.check("max_name_characters", length, f"{name}: the name of column {at:,} has {length:,} characters")
    if table.values.is_empty() and not may_be_empty:
        fault = f"{name} has a header but no rows."
        raise SheetFault(fault, table.sheets) if table.sheets else InputError(fault)
    return table


def _unpacked(given: Given) -> Given:
    """Measured first without keeping anything, since the size that a gzip file states wraps round at 4 GB."""
    try:
        with gzip.open(io.BytesIO(given.data)) as file:
            while file.read(MB):
                given.check_unpacked(file.tell())
            size = file.tell()
            file.seek(0)
            return replace(given, data=file.read(size), packed_size=len(given.data))
    except (OSError, EOFError, zlib.error):
        raise InputError(f"{given.name} is not a whole gzip file. It may have been cut short.") from None


def _read_text(given: Given) -> Table:
    found = Detected(given.layout.encoding) if given.layout.encoding else detect(given.data, given.name)
    table = _read_decoded(given, decode(given.data, given.name, found.encoding))
    return replace(table, shown=Layout(found.code_page))


def _read_decoded(given: Given, text: str) -> Table:
    if OPENS_AS_JSON.match(text) or given.name.lower().removesuffix(".gz").endswith(_JSON):
        return read_json_lines(given, text)
    table = read_delimited(given, text)
    # Our downloads for spreadsheets start with this mark, and the exact ones never do.
    if given.data.startswith(codecs.BOM_UTF8) and (values := without_guards(table.values)) is not None:
        removed = f"{given.name} was made safe for spreadsheets. The apostrophes before =, +, - and @ are left out."
        return replace(table, values=values, warnings=(*table.warnings, removed))
    return table


class Detected(NamedTuple):
    encoding: str
    code_page: str | None = None
    """The same, if it is a single-byte one that the content shows beyond a guess."""


def decode(data: bytes, origin: str, encoding: str | None = None) -> str:
    encoding = encoding or detect(data, origin).encoding
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise InputError(f"{origin} is not text in {encoding}. Give its encoding, or save it as UTF-8.") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{origin}, line {line:,}: there is a NUL character, so this is not a text file.")
    return text


def detect(data: bytes, origin: str) -> Detected:
    """From the lines with accents, wherever they start. chardet knows its languages in lower case.

    Its best guess for the file's opening is wrong for one in eight Windows-1252 tables, and for a late first accent.
    """
    accented = (line.lower() for line in io.BytesIO(data) if not line.isascii())
    lines = dict.fromkeys(islice(accented, _LINES_TO_INSPECT))
    # UTF-16 is known by the places of its NULs.
    sample = opening if b"\0" in (opening := data[:_BYTES_TO_INSPECT]) else b"".join(lines)
    guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=_RECOGNISED, max_bytes=len(data) + 1)
    encoding = max(guesses, key=lambda guess: guess["confidence"] * _PRIORS.get(guess["encoding"] or "", 1))["encoding"]
    in_utf_8 = sum("\ufffd" not in line.decode(errors="replace") for line in lines)
    if not encoding or (encoding.startswith("Windows") and 0 < len(lines) <= 2 * in_utf_8):
        raise InputError(f"{origin} is not text in one encoding. Give its encoding, or save it as UTF-8.")
    confidences = {guess["encoding"]: guess["confidence"] for guess in guesses}
    is_shown = encoding in _CODE_PAGES and _is_shown(encoding, confidences, sample)
    return Detected(encoding, _CODE_PAGES[encoding] if is_shown else None)


def _is_shown(chosen: str, confidences: dict[str | None, float], sample: bytes) -> bool:
    """Whether it beats each other code page on words that the two read differently: clearly on a few, or on many."""
    words = set(re.findall(rb"[a-z\x80-\xff]+", sample))
    for other in _CODE_PAGES.keys() - {chosen}:
        telling = sum(word.decode(chosen, "replace") != word.decode(other, "replace") for word in words)
        lead = 1 if telling >= _MANY_WORDS else 2
        if telling < _FEW_WORDS or confidences[chosen] <= lead * confidences.get(other, 0):
            return False
    return True
