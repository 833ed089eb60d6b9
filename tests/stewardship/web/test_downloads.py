import csv
import io
import re
from random import Random
from zipfile import ZipFile

import pytest

from matching.io.reader import parse_table
from stewardship.web import downloads
from stewardship.web.downloads import table_download

HEADER = ["id", "=value", "score"]
AWKWARD = [
    *(
        "=1+1",
        "+44 20 7946 0000",
        "-2+3",
        "@SUM(A1)",
        " =1",
        "\t=1",
        "a;=1+1",
        "a\n=1",
        "'=1",
        "''+1",
        "'tis",
        "-5",
        "'-5",
    ),
    *(
        "007",
        "12345678901234567890",
        "2020-04-03",
        "http://example.com",
        "{=1}",
        "<r>a</r>",
        "_x000D_",
        "a\r\nb",
        "\x01",
    ),
]


def downloaded(rf, query, values=AWKWARD):
    rows = [[str(at), value, 0.5] for at, value in enumerate(values)]
    response = table_download(rf.get(f"/?{query}"), "golden", HEADER, rows)
    return response.getvalue()


@pytest.mark.parametrize("kind", ["", "xlsx", "exact"])
def test_every_download_imports_again_unchanged(rf, kind):
    random = Random(1)
    values = AWKWARD + ["".join(random.choices("=+-@'\"; \t\r\n,a1_x<&", k=random.randint(1, 6))) for _ in range(3_000)]
    table = parse_table(downloaded(rf, kind, values), "golden")
    assert table.values.columns == HEADER
    assert table.values.rows() == [(str(at), value, "0.5") for at, value in enumerate(values)]


@pytest.mark.parametrize("separator", ",;")
def test_no_cell_of_the_csv_starts_a_formula_whichever_separator_the_spreadsheet_expects(rf, separator):
    rows = csv.reader(io.StringIO(downloaded(rf, "").decode("utf-8-sig"), newline=""), delimiter=separator)
    assert {cell for row in rows for cell in row if re.match(r"\s*[=+\-@]", cell)} <= {"-5"}


def test_the_exact_csv_is_untouched(rf):
    assert [row[1] for row in csv.reader(io.StringIO(downloaded(rf, "exact").decode(), newline=""))][1:] == AWKWARD


def test_apostrophes_stay_in_a_file_that_was_not_guarded_throughout():
    table = parse_table("id,phone\n1,'+44\n2,+44\n".encode("utf-8-sig"), "theirs")
    assert (table.values["phone"].to_list(), table.warnings) == (["'+44", "+44"], ())


def test_a_workbook_has_text_cells_and_neither_formulas_nor_links(rf):
    sheet = ZipFile(io.BytesIO(downloaded(rf, "xlsx"))).read("xl/worksheets/sheet1.xml").decode()
    assert len(re.findall(r'<c r="B\d+"[^>]* t="inlineStr"', sheet)) == len(AWKWARD) + 1
    assert not re.search("<f[ >]|<hyperlink", sheet)


def test_what_a_workbook_cannot_hold_is_refused_and_not_cut(rf, monkeypatch):
    assert "and one in row 3 has more. Download the CSV" in downloaded(rf, "xlsx", ["a", "x" * 32_768]).decode()
    monkeypatch.setattr(downloads, "MOST_ROWS", 3)
    assert "holds up to 3 rows" in downloaded(rf, "xlsx", ["a", "b", "c"]).decode()


def test_a_name_stays_one_header(rf):
    header = table_download(rf.get("/"), 'a"\r\nSet-Cookie: x', HEADER, [])["Content-Disposition"]
    assert header == 'attachment; filename="a\\"  Set-Cookie: x.csv"'
