"""The one way in for tables. A file's kind is told from its content, since names are often wrong."""

import codecs
import gzip
import io
import re
import zlib
from dataclasses import replace
from pathlib import Path

from matching.errors import InputError
from matching.limits import DEFAULT_LIMITS, MB, Limits
from matching.tables.decoding import Detected, decode, detect
from matching.tables.delimited import read_delimited
from matching.tables.formulas import without_guards
from matching.tables.given import Given
from matching.tables.json_lines import OPENS_AS_JSON, read_json_lines
from matching.tables.layout import Layout
from matching.tables.parquet import read_parquet
from matching.tables.table import Table
from matching.tables.workbook import SheetFault, read_workbook

_JSON = (".jsonl", ".ndjson", ".json")
EXTENSIONS = (".csv", ".tsv", ".txt", ".gz", ".xlsx", ".xls", ".ods", ".parquet", *_JSON)
_READERS = {b"PK\x03\x04": read_workbook, b"\xd0\xcf\x11\xe0": read_workbook, b"PAR1\x15": read_parquet}
_UNREADABLE = {
    rb"%PDF-": "is a PDF. Export the table as CSV or .xlsx",
    rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype html|html|table)\b": "is HTML or XML. Save the table as CSV or .xlsx",
}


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
