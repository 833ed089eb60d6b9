import re
from datetime import date, datetime, time

import pytest
from xlwt import Formula

from matching.core.errors import InputError
from matching.io.reader import parse_table
from matching.io.settings import Layout
from tests.matching.io.workbooks import ods, rewritten, workbook, xls

PEOPLE = [["id", "name"], ["007", "Muñoz, Irene"], ["12345678901234567890", "Zoë\nMüller"]]
ORDERS = [["order", "total"], ["A1", "5"]]


def read(data, **layout):
    return parse_table(data, "people.xlsx", Layout(**layout))


def rows(table):
    return [table.values.columns, *map(list, table.values.rows())]


@pytest.mark.parametrize("save", [workbook, xls, ods])
def test_text_cells_keep_leading_zeros_and_long_ids(save):
    table = read(save(People=PEOPLE))
    assert (table.name, rows(table), table.warnings) == ("people", PEOPLE, ())


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (42, "42"),
        (-7, "-7"),
        (999_999_999_999_999, "999999999999999"),
        (1234.5, "1234.5"),
        ((1234.5, "#,##0.00"), "1234.5"),
        (0.00000012, "0.00000012"),
        (True, "true"),
        ((date(2020, 4, 3), "dd/mm/yyyy"), "2020-04-03"),
        ((datetime(2020, 4, 3, 14, 5), "m/d/yy h:mm"), "2020-04-03 14:05:00"),
        ((time(9, 30), "hh:mm"), "09:30:00"),
        ((date(1900, 2, 1), "dd/mm/yyyy"), "1900-02-01"),
        ((1.5, "[h]:mm"), "36:00:00"),
        ((2134, "00000"), "02134"),
        ((1234567, "00000"), "1234567"),
        ((21340001, r"00000\-0000"), "02134-0001"),
        ((2134.5, "00000"), "2134.5"),
        ((2134, "00000;@"), "02134"),
        ((2134, "[<=99999]00000;00000-0000"), "02134"),
        ((21340001, "[<=99999]00000;00000-0000"), "02134-0001"),
        ((142685300, '0#" "##" "##" "##" "##'), "01 42 68 53 00"),
    ],
)
@pytest.mark.parametrize("save", [workbook, xls])
def test_other_cells_are_read_as_a_csv_would_hold_them(save, cell, text):
    assert read(save(Sheet=[["id", "value"], ["a", cell]], left=2, top=3)).values["value"].item() == text


@pytest.mark.parametrize("moment", [date(1850, 3, 4), date(1899, 12, 30), datetime(1787, 9, 17, 18, 30)])
def test_a_date_before_1900_is_read_as_it_was_written(moment):
    assert read(workbook(S=[["id", "born"], ["a", (moment, "yyyy-mm-dd hh:mm")]])).values["born"].item() == str(moment)


@pytest.mark.parametrize(
    ("old", "new", "text"),
    [('appName="xl"', 'appName="Calc"', "1899-12-20"), ("<workbookPr ", '<workbookPr date1904="1" ', "1903-12-22")],
)
def test_days_are_counted_back_from_the_workbooks_own_first_day(old, new, text):
    data = workbook(S=[["amount", "born"], [-10, (-10, "yyyy-mm-dd")]])
    assert read(rewritten(data, lambda xml: xml.replace(old, new), "workbook.xml")).values.row(0) == ("-10", text)


def test_more_hours_than_can_be_counted_are_no_crash():
    sheet = [["id", "hours"], ["a", "1"], ["b", (10**12, "[h]:mm")]]
    assert read(xls(S=sheet)).values["hours"][1] == "1000000000000"
    with pytest.raises(InputError, match="line 3: a number is too large to be hours"):
        read(workbook(S=sheet))


def test_formulas_that_were_never_calculated_are_refused_but_a_result_of_zero_is_not():
    data = workbook(S=[["id", "due"], [1, "=A2-1"], [2, "=A3-1"]])
    with pytest.raises(InputError, match="cell B2: the formula has no saved result"):
        read(data)
    with_results = rewritten(data, lambda xml: xml.replace("A3-1</f><v>0", "A3-1</f><v>1"))
    assert read(with_results).values["due"].to_list() == ["0", "1"]
    saved_by_excel = rewritten(data, lambda xml: xml.replace(' fullCalcOnLoad="1"', ""), "workbook.xml")
    assert read(saved_by_excel).values["due"].to_list() == ["0", "0"]


def test_xls_formulas_that_were_never_calculated_are_refused_but_an_empty_column_is_not():
    with pytest.raises(InputError, match="cell B2: the formula has no saved result"):
        read(xls(S=[["id", "due"], [1, Formula("A2-1")], [2, Formula("A3-1")]]))
    assert read(xls(S=[["id", "due"], [1, ""], [2, ""]])).values["due"].to_list() == ["", ""]


def test_a_title_and_blank_rows_are_passed_over_and_rows_keep_their_numbers():
    table = read(workbook(People=[["Customers"], [], PEOPLE[0], PEOPLE[1], [], PEOPLE[2]], top=1, left=1))
    assert (rows(table), table.lines.to_list()) == (PEOPLE, [5, 7])
    assert "line 4: this is taken as the header" in table.warnings[0]


@pytest.mark.parametrize("save", [workbook, xls, ods])
def test_the_only_table_is_read_and_the_other_filled_sheets_are_named(save):
    table = read(
        save(Notes=[["Exported in May"], ["Ask finance"]], Old=ORDERS, People=PEOPLE, Blank=[], hidden=["Old"])
    )
    assert (rows(table), table.sheets) == (PEOPLE, ("Notes", "Old", "People", "Blank"))
    assert table.warnings == ("people.xlsx: the sheet 'People' is read, and not 'Notes', 'Old'.",)


@pytest.mark.parametrize("save", [workbook, xls, ods])
def test_of_several_tables_one_must_be_chosen(save):
    data = save(People=PEOPLE, Orders=ORDERS)
    with pytest.raises(InputError, match=r"several sheets with rows: 'People', 'Orders'\. Choose"):
        read(data)
    assert rows(read(data, sheet="orders")) == ORDERS
    with pytest.raises(InputError, match=r"no such sheet.*Orders"):
        read(data, sheet="Order")


def with_cell(xml):
    return rewritten(
        workbook(S=[["id", "value"], ["a", 1]]), lambda sheet: sheet.replace('<c r="B2"><v>1</v></c>', xml)
    )


@pytest.mark.parametrize(
    ("xml", "text"),
    [
        ('<c r="B2" t="n"><v>12345678901234567891</v></c>', "12345678901234567891"),
        ('<c r="B2" t="e"><f>NA()</f><v>#N/A</v></c>', "#N/A"),
        ('<c r="B2"><f>1+1</f><v>2</v></c>', "2"),
        ('<c r="B2" t="str"><f>""</f><v></v></c>', ""),
        ('<c r="B2" t="inlineStr"><is><t>007</t></is></c>', "007"),
    ],
)
def test_what_the_file_holds_is_kept(xml, text):
    assert read(with_cell(xml)).values["value"].item() == text


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        ('<c r="B2"><v>1.23456789012346E+19</v></c>', "cell B2: .* has lost its last digits"),
        ('<c r="B2"><f>1+1</f><v/></c>', "cell B2: the formula has no saved result"),
    ],
)
def test_a_value_that_cannot_be_known_is_refused(xml, message):
    with pytest.raises(InputError, match=message):
        read(with_cell(xml))


def test_cells_need_not_give_their_places():
    assert rows(read(rewritten(workbook(P=PEOPLE), lambda xml: re.sub(r' r="\w+"', "", xml)))) == PEOPLE


def test_the_xml_may_be_written_in_any_lawful_way():
    def respelled(xml):
        xml = re.sub(r"<(/?)(?=\w)", r"<\1x:", xml.replace("xmlns=", "xmlns:x=")).replace(' s="1"', " s = '1'")
        return xml.replace("<x:v>2134", '<!-- <c r="B2"><v>9</v></c> --><x:v>2134')

    assert read(rewritten(workbook(S=[["id", "zip"], ["a", (2134, "00000")]]), respelled)).values["zip"][0] == "02134"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (workbook(P=PEOPLE)[:-200], "damaged"),
        (rewritten(workbook(P=PEOPLE), lambda xml: xml[: len(xml) - 150]), "damaged"),
        (workbook(P=[]), "is empty"),
        (workbook(P=[["id", "ID"], [1, 2]]), "line 1: the header names the column 'id' 2 times"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "has a password"),
        (xls(P=PEOPLE)[:1500], "damaged"),
        (ods(P=[["a", "<table:table-cell>"]]), "damaged"),
        (b"<html><table>", "is HTML or XML"),
    ],
    ids=range(8),
)
def test_a_faulty_workbook_is_refused_with_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        read(data)
