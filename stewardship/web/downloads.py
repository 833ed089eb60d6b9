"""Tables as downloads: a workbook or a guarded CSV for people, and the exact CSV for machines."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any

import polars as pl
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from xlsxwriter import Workbook

from matching.core import InputError
from matching.io import as_text, guarded

CSV = "text/csv; charset=utf-8"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MOST_ROWS, _MOST_CHARACTERS = 1_048_576, 32_767
_ROWS_IN_A_CHUNK = 2_000
_BYTES_IN_A_CHUNK = 1 << 16


def table_download(
    request: HttpRequest, name: str, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> HttpResponseBase:
    """A table as a CSV that is safe to open in a spreadsheet.

    The request's query can ask for `exact` values instead, or for a workbook with `xlsx`.
    """
    if "xlsx" not in request.GET:
        return download(f"{name}.csv", csv_chunks(chain([header], rows), exact="exact" in request.GET), CSV)
    try:
        return download(f"{name}.xlsx", workbook_chunks(chain([header], rows)), XLSX)
    except InputError as error:
        return render(request, "400.html", {"reason": error}, status=400)


def frames_download(request: HttpRequest, name: str, parts: Iterable[pl.DataFrame]) -> HttpResponseBase:
    """As `table_download`, for a table that comes as one or more frames."""

    def rows() -> Iterator[Sequence[Any]]:
        for at, part in enumerate(parts):
            yield from chain([] if at else [part.columns], part.iter_rows())

    table = rows()
    return table_download(request, name, next(table), table)


def exact_download(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> StreamingHttpResponse:
    return download(f"{name}.csv", csv_chunks(chain([header], rows), exact=True), CSV)


def download(file_name: str, chunks: Iterable[str] | Iterable[bytes], content_type: str) -> StreamingHttpResponse:
    printable = "".join(character if character.isprintable() else " " for character in file_name)
    headers = {"Content-Disposition": content_disposition_header(True, printable)}
    return StreamingHttpResponse(_begun(chunks), content_type=content_type, headers=headers)


def _begun(chunks: Iterable[Any]) -> Iterator[Any]:
    """Make the first chunks at once, so that a fault up to then is answered as one of the view, with its reason.

    After that the status has been sent. The server then breaks the connection, so the file cannot pass for whole.
    """
    rest, first, size = iter(chunks), [], 0
    for chunk in rest:
        first.append(chunk)
        if (size := size + len(chunk)) >= _BYTES_IN_A_CHUNK:
            break
    return chain(first, rest)


def csv_chunks(rows: Iterator[Sequence[object]], *, exact: bool) -> Iterator[str]:
    if not exact:
        # Without this mark Excel reads UTF-8 as the local code page.
        yield "\ufeff"
    while chunk := list(islice(rows, _ROWS_IN_A_CHUNK)):
        text = io.StringIO()
        csv.writer(text).writerows([_cell(value, exact=exact) for value in row] for row in chunk)
        yield text.getvalue()


def workbook_chunks(rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    """Rows as an xlsx workbook in which no text becomes a formula, a link, a number or a date.

    The first row is the header. The workbook is made on disk at once, so that a refusal comes before any byte.
    """
    file = TemporaryFile()  # noqa: SIM115 - the chunks outlive this call
    try:
        with TemporaryDirectory() as scratch:
            _write(rows, file, scratch)
    except BaseException:
        file.close()
        raise
    return _chunks(file)


def _cell(value: object, *, exact: bool) -> object:
    if isinstance(value, str):
        return value if exact else guarded(value)
    return as_text(value) if isinstance(value, bool) else value


def _write(rows: Iterable[Sequence[object]], file: IO[bytes], scratch: str) -> None:
    with Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}) as workbook:
        sheet, text = workbook.add_worksheet(), workbook.add_format({"num_format": "@"})
        sheet.freeze_panes(1, 0)
        for at, row in enumerate(rows):
            if at == 0:
                sheet.set_column(0, len(row) - 1, 20, text)
                sheet.set_row(0, None, workbook.add_format({"num_format": "@", "bold": True}))
                general = workbook.add_format({"align": "right"})
            if at == MOST_ROWS:
                raise InputError(f"A workbook holds up to {MOST_ROWS:,} rows, and this has more. Download the CSV.")
            for column, value in enumerate(row):
                if type(value) in (int, float):
                    sheet.write_number(at, column, value, general)
                elif len(cell := value if isinstance(value, str) else as_text(value)) > _MOST_CHARACTERS:
                    raise InputError(
                        f"A workbook's cell holds up to {_MOST_CHARACTERS:,} characters, and one in row {at + 1:,} "
                        "has more. Download the CSV."
                    )
                elif cell:
                    sheet.write_string(at, column, cell)


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, _BYTES_IN_A_CHUNK), b"")
