"""Parquet and JSON Lines."""

import io
from datetime import UTC, date, datetime
from decimal import Decimal

import polars as pl
import pytest

from matching.core.errors import InputError
from matching.io.reader import parse_table

LINES = '{"id": "007", "name": "Muñoz", "vat": 12345678901234567890}\n{"id": "2", "name": null, "vat": 1.50}\n'
ROWS = [{"id": "007", "name": "Muñoz", "vat": "12345678901234567890"}, {"id": "2", "name": "", "vat": "1.50"}]


def parquet(**columns):
    pl.DataFrame(columns).write_parquet(saved := io.BytesIO())
    return saved.getvalue()


def read(data):
    return parse_table(data.encode() if isinstance(data, str) else data, "people.dat")


@pytest.mark.parametrize(
    "saved",
    [
        *(LINES.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(LINES.replace("\n", end) for end in ("\r\n", "\r", "\n\n{}\n")),
        LINES.replace(', "name": null', ""),
        LINES.replace('"name": null', '" Name": NaN'),
        "[\n" + LINES.replace("}\n{", "},\n{") + "]\n",
    ],
)
def test_json_gives_the_same_rows_however_it_was_saved(saved):
    assert read(saved).values.to_dicts() == ROWS


def test_a_field_that_first_shows_late_is_kept():
    table = read('{"id": 1}\n' * 4_500 + '{"id": 2, "note": "late"}')
    assert (table.values["note"].value_counts(sort=True).rows(), table.lines[-1]) == ([("", 4_500), ("late", 1)], 4_501)


def test_nested_values_are_read_alike_from_both():
    lines = (
        '{"at": {"city": "York", "no": 4}, "phones": ["01", "02"], "ok": true}\n{"at": null, "phones": [], "ok": false}'
    )
    columns = parquet(at=[{"city": "York", "no": 4}, None], phones=[["01", "02"], []], ok=[True, False])
    expected = [
        {"at.city": "York", "at.no": "4", "phones": "01; 02", "ok": "true"},
        {"at.city": "", "at.no": "", "phones": "", "ok": "false"},
    ]
    assert read(lines).values.to_dicts() == read(columns).values.to_dicts() == expected


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("007", "007"),
        (b"007", "007"),
        (Decimal("12345678901234567890"), "12345678901234567890"),
        (2134.0, "2134"),
        (float("nan"), ""),
        (0.25, "0.25"),
        (date(2020, 4, 3), "2020-04-03"),
        (datetime(2020, 4, 3), "2020-04-03"),
        (datetime(2020, 4, 3, 14, 5, tzinfo=UTC), "2020-04-03 14:05:00+00:00"),
    ],
)
def test_parquet_values_are_read_as_a_csv_would_hold_them(value, text):
    assert read(parquet(id=[1, 2], value=[value, None])).values["value"].to_list() == [text, ""]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ('{"id": 1}\n{"id": 2\n', "line 3: this is not JSON"),
        ('{"id": 1}\n[2]\n', "line 2: this is not a JSON object"),
        ('[{"id": 1},\n{"id": 2}', "line 2: the list is not closed"),
        ('{"id": 1}\n{"id": 2, "id": 3}', "line 2: the object names 'id' twice"),
        ('{"id": 1, "ID": 3}', "line 1: the object names 'id' twice"),
        ('{"id": 1}\n{"id": "a\\u0000"}', "line 2: 'id' holds a NUL"),
        ('{"id": ' * 100_000, "line 1: the JSON is nested too deeply"),
        (parquet(id=[1])[:-10], "not a whole Parquet file"),
        (parquet(id=[1], ID=[2]), "names the column 'id' 2 times"),
        (parquet(id=["a", "b\0"]), "row 2: 'id' holds a NUL"),
        (parquet(photo=[b"\xff\xd8"]), "the column 'photo' holds Binary values"),
    ],
    ids=range(11),
)
def test_a_faulty_file_is_refused_with_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        read(data)
