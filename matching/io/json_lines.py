"""The reader of JSON objects, one after another or in a list. Each is a row, and nested fields get dotted names."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import Any

import polars as pl

from matching.core import InputError
from matching.io.given_file import Given
from matching.io.regular import joined
from matching.io.table import Table, as_text, header_key

OPENS_AS_JSON = re.compile(r'[\s\ufeff]*(?:\[\s*)?\{\s*["}]')
_OPENING, _BETWEEN = re.compile(r"[\s\ufeff]*\[?\s*"), re.compile(r"[\s\ufeff,]*")
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
_ROWS_IN_A_BATCH = 2_000

Object = tuple[int, dict[str, Any]]
"""An object, after the line on which it starts."""


def read_json_lines(given: Given, text: str) -> Table:
    return objects_table(given, json_objects(given, text))


def json_objects(given: Given, text: str) -> Iterator[Object]:
    """Yield each object with its line. Numbers stay as they are written, since they may be ids."""
    text = text if "\n" in text else text.replace("\r", "\n")
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None, object_pairs_hook=_once)
    start, end, line = 0, _after(_OPENING, text, 0), 1
    is_list = "[" in text[:end]
    if is_list and not (text := text.rstrip()).endswith("]"):
        raise given.fault(text.count("\n") + 1, "the list is not closed, so the file may have been cut short.")
    while (end := _after(_BETWEEN, text, end)) < len(text) - is_list:
        line, start = line + text.count("\n", start, end), end
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise given.fault(error.lineno, f"this is not JSON ({error.msg.lower()}).") from None
        except RecursionError:
            raise given.fault(line, "the JSON is nested too deeply.") from None
        except InputError as error:
            raise given.fault(line, str(error)) from None
        if not isinstance(value, dict):
            raise given.fault(line, "this is not a JSON object. JSON Lines has one on each line.")
        yield line, value


def objects_table(given: Given, objects: Iterable[Object]) -> Table:
    spellings: dict[str, str] = {}

    @cache
    def column(name: str) -> str:
        name = unicodedata.normalize("NFC", _storable(name).strip()) or "(unnamed)"
        return spellings.setdefault(header_key(name), name)

    def cells(line: int, row: dict[str, Any]) -> dict[str, str]:
        try:
            return _once([(column(name), _storable(text)) for name, text in _flat(row, "")])
        except (InputError, RecursionError) as error:
            raise given.fault(line, str(error) if isinstance(error, InputError) else "it nests too deeply.") from None

    frames, lines, rest = [], [], iter(objects)
    while batch := list(islice(rest, _ROWS_IN_A_BATCH)):
        rows = [(line, row) for line, nested in batch if any((row := cells(line, nested)).values())]
        lines += [line for line, _ in rows]
        given.check_shape(len(lines), len(spellings))
        columns = (pl.Series(name, [row.get(name, "") for _, row in rows], pl.String) for name in spellings.values())
        frames.append(pl.DataFrame(columns))
    if not spellings:
        raise InputError(f"{given.name} is empty.")
    values = joined([pl.concat(frames, how="diagonal")]).fill_null("")
    # An object that is null in some rows has no column of its own.
    parents = {name.rpartition(".")[0] for name in values.columns}
    kept = (column for column in values if column.name not in parents or (column != "").any())
    return given.check_cells(given.table(pl.DataFrame(kept), pl.Series(lines, dtype=pl.Int64)))


def _after(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start


def _once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(row := dict(pairs)) < len(pairs):
        seen = set()
        for name, _ in pairs:
            if name in seen:
                raise InputError(f"the object names {name!r} twice.")
            seen.add(name)
    return row


def _flat(row: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for name, value in row.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value if isinstance(value, str) else as_text(value)


def _storable(text: str) -> str:
    return text if text.isascii() else _HALF_A_CHARACTER.sub("\ufffd", text)
