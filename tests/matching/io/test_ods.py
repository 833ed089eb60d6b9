import pytest

from matching.core.errors import InputError
from tests.matching.io.test_workbook import PEOPLE, read, rows
from tests.matching.io.workbooks import ods


def cell(kind, value, shown):
    name = "value" if kind in ("float", "currency") else f"{kind}-value"
    attributes = f'office:value-type="{kind}" office:{name}="{value}"'
    return f"<table:table-cell {attributes}><text:p>{shown}</text:p></table:table-cell>"


def repeated(text, *, across=1, down=1):
    return (
        f'<table:table-row table:number-rows-repeated="{down}"><table:table-cell '
        f'table:number-columns-repeated="{across}"><text:p>{text}</text:p></table:table-cell></table:table-row>'
    )


@pytest.mark.parametrize(
    ("xml", "text"),
    [
        (cell("float", "42", "42,00"), "42"),
        (cell("float", "0", "0"), "0"),
        (cell("float", "-7", "-7"), "-7"),
        (cell("currency", "1234.5", "1 234,50 €"), "1234.5"),
        (cell("float", "1234", "1 234"), "1234"),
        (cell("float", "2134", "02134"), "02134"),
        (cell("float", "121340001", "12134-0001"), "12134-0001"),
        (cell("float", "0", "#DIV/0!"), "#DIV/0!"),
        (cell("float", "1234567", "###"), "1234567"),
        (cell("date", "1850-03-04", "4.3.1850"), "1850-03-04"),
        (cell("date", "2020-04-03T14:05:00", "03/04/20 14:05"), "2020-04-03 14:05:00"),
        (cell("time", "PT09H30M00S", "9:30 AM"), "09:30:00"),
        (cell("time", "PT36H00M00S", "36:00"), "36:00:00"),
        (cell("boolean", "true", "WAHR"), "true"),
        ('a<text:s text:c="2"/><text:span>b</text:span>c<text:tab/>d', "a  bc\td"),
        ("a</text:p><office:annotation><text:p>Check</text:p></office:annotation><text:p>b", "a\nb"),
    ],
)
def test_cells_are_read_as_a_csv_would_hold_them(xml, text):
    assert read(ods(S=[["id", "value"], ["a", xml]])).values["value"].item() == text


def test_repeated_cells_and_rows_are_written_out_and_keep_their_numbers():
    gap = '<table:table-cell table:number-columns-repeated="2"/>'
    table = read(ods(S=[["a", "b", "c"], repeated("", down=5), repeated("x", across=3, down=2), [gap, "y"]]))
    assert (rows(table)[1:], table.lines.to_list()) == ([["x"] * 3, ["x"] * 3, ["", "", "y"]], [7, 8, 9])


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        ('<table:table-cell table:formula="of:=1+1"/>', "line 2: the formula has no saved result"),
        (cell("float", "1.23456789012346E+019", "1.23E+19"), "line 2: .* has lost its last digits"),
    ],
)
def test_a_value_that_cannot_be_known_is_refused_only_in_the_sheet_that_is_read(xml, message):
    data = ods(Sums=[["id", "value"], ["a", xml]], People=PEOPLE)
    with pytest.raises(InputError, match=message):
        read(data, sheet="Sums")
    assert rows(read(data, sheet="People")) == PEOPLE
