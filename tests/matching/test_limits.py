import csv
import gzip
import json

import polars as pl
import pytest

import matching
from matching.core.errors import InputError
from matching.core.limits import Limits
from matching.io.reader import parse_table
from tests.matching.io.test_ods import repeated
from tests.matching.io.test_typed_files import parquet
from tests.matching.io.workbooks import ods, rewritten, workbook, xls

LONG = pl.repeat("x" * 2_000, 1_000, eager=True)


def in_every_kind(**columns):
    frame = pl.DataFrame(columns)
    rows = [frame.columns, *map(list, frame.rows())]
    text = frame.write_csv().encode(), frame.write_ndjson().encode()
    return *text, parquet(**columns), *(save(Sheet=rows) for save in (workbook, xls, ods))


@pytest.mark.parametrize(("limit", "enough"), [("max_columns", 3), ("max_cell_characters", 9)])
@pytest.mark.parametrize("data", in_every_kind(a=["1"], b=["2"], c=["é" * 9]), ids=range(6))
def test_a_file_is_read_up_to_a_limit_and_refused_past_it(data, limit, enough):
    assert parse_table(data, "file", limits=Limits(**{limit: enough})).values.rows() == [("1", "2", "é" * 9)]
    with pytest.raises(InputError, match=rf"the limit is {enough - 1} \({limit}\)"):
        parse_table(data, "file", limits=Limits(**{limit: enough - 1}))


def test_a_columns_name_has_a_length_limit():
    for data in in_every_kind(**{"id": ["1"], "é" * 1_001: ["2"]}):
        with pytest.raises(InputError, match=r"column 2 has 1,001 characters; the limit is 1,000"):
            parse_table(data, "file")
        assert parse_table(data, "file", limits=Limits(max_name_characters=1_001)).values.rows() == [("1", "2")]


def test_the_length_of_a_cell_can_be_raised():
    data, before = b"id,text\n1," + b"x" * 1_000_001, csv.field_size_limit()
    with pytest.raises(InputError, match=r"line 2: .*max_cell_characters"):
        parse_table(data, "file")
    assert parse_table(data, "file", limits=Limits(max_cell_characters=2_000_000)).values.height == 1
    csv.field_size_limit(before)


def test_trailing_separators_are_no_columns():
    assert parse_table(b"a,b" + b"," * 16_000 + b"\n1,2" + b"," * 16_000, "file").values.rows() == [("1", "2")]


def test_a_large_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(10**12)
    with pytest.raises(InputError, match=r"1,000,000 MB; the limit is 2,000 \(max_file_mb\)"):
        matching.read_table(tmp_path / "huge.csv")


@pytest.mark.parametrize(
    "data",
    [
        rewritten(workbook(S=[["a"], ["b"]]), lambda xml: xml + " " * 2_000_000),
        rewritten(workbook(S=[["a"], ["b"]]), lambda xml: xml.replace('"A2"', '"Z9000"')),
        parquet(a=["x" * 2_000] * 1_000),
        parquet(a=pl.repeat(None, 1_000_000, eager=True)),
        b",".join(b"c%d" % at for at in range(900)) + b"\n" + b"1,2\n" * 1_000,
        json.dumps(dict.fromkeys(range(900), 1)).encode() + b'\n{"0": 1}' * 1_000,
        gzip.compress(b"a\n" + b"x" * 2_000_000),
        workbook(S=[["x" * 10_000]] * 200),
        rewritten(workbook(S=[["a"], ["b"]]), lambda xml: xml.replace("</row>", "<c/>" * 50_000 + "</row>")),
        xls(S=[["x" * 6_000]] * 200),
        ods(S=[["a"], repeated("x", down=10**9)]),
        ods(S=[["a"], repeated("x", across=10**9)]),
        ods(S=[["a"], repeated("x" * 2_000, across=30, down=30)]),
        ods(S=[["a"], ['x<text:s text:c="1000000000"/>']]),
        ods(S=[["a"], repeated("x", down=1_000), repeated("x", across=900)]),
        parquet(a=LONG.cast(pl.Categorical)),
        parquet(a=LONG.cast(pl.Enum([LONG[0]]))),
        parquet(a=LONG.cast(pl.Binary)),
        parquet(a=LONG.cast(pl.Categorical).to_frame("b").to_struct().implode()),
        parquet(a=pl.repeat(7, 1_000_000, eager=True).implode()),
        parquet(a=LONG + pl.int_range(1_000, eager=True).cast(pl.String)),
    ],
    ids=[
        *("padding", "a far cell", "a repeated value", "nulls", "short rows", "sparse objects", "gzip"),
        *(
            "a shared string",
            "empty elements",
            "xls",
            "ods rows",
            "ods cells",
            "ods text",
            "ods spaces",
            "ods far cell",
        ),
        *("categories", "an enum", "bytes", "nested categories", "a long list", "compressed pages"),
    ],
)
def test_a_small_file_that_would_fill_the_memory_is_refused(data):
    assert len(data) < 20_000
    with pytest.raises(InputError, match="max_unpacked_mb"):
        parse_table(data, "file", matching.Layout(separator=",", header_line=1), limits=Limits(max_unpacked_mb=1))


def test_a_tiny_file_may_not_unpack_to_what_a_large_one_may():
    data = workbook(S=[["x" * 30_000] * 10] * 400)
    with pytest.raises(InputError, match=r"unpacks to 120 MB or more, which is [\d,]+ times .*max_unpacked_ratio"):
        parse_table(data, "file")


def aliased(value, levels):
    lines = [f"a{at}: &a{at} [{', '.join([f'*a{at - 1}'] * 10)}]" for at in range(1, levels + 1)]
    return "\n".join([f"a0: &a0 {value}", *lines])


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("#" * 5_000_001, "characters"),
        (aliased("x" * 100_000, 3), "characters"),
        (aliased("x", 12), "values"),
        ("a: [" + "1," * 2_000_000 + "]", "values"),
        ("[" * 500 + "]" * 500, "depth"),
        ("a: &a [*a]", "depth"),
    ],
    ids=range(6),
)
def test_a_rule_file_is_limited_with_its_aliases_written_out(text, limit):
    with pytest.raises(InputError, match=f"max_rule_{limit}"):
        matching.parse_rules(text)


def test_the_limits_of_a_rule_file_can_be_set(tmp_path):
    (tmp_path / "rules.yaml").write_text(matching.dump_rules(matching.starter_rules("people")))
    with pytest.raises(InputError, match=r"the limit is 100 \(max_rule_characters\)"):
        matching.read_rules(tmp_path / "rules.yaml", limits=Limits(max_rule_characters=100))
