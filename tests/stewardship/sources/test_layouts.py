"""A source remembers how its files are written, and no file is garbled by that."""

import pytest

from matching.io.settings import Layout
from tests.matching.io.workbooks import workbook
from tests.stewardship.browser_forms import form_with
from tests.stewardship.scene import text, work
from tests.stewardship.sources.sending import names, send

GREEK = "id,name\n1,Αθήνα ΑΕ\n2,Ελλάς ΕΠΕ\n"
ROWS = [line.split(",") for line in GREEK.splitlines()]
NAMES = dict(ROWS[1:])
SAME = "0 new, 0 changed, 2 unchanged, 0 removed"


@pytest.mark.parametrize(
    ("content", "choices"),
    [
        (GREEK.encode("cp1253"), "?encoding=cp1253"),
        (workbook(Orders=[["id", "name"], ["1", "Nails"]], Firms=ROWS), "?sheet=Firms"),
        (b"made,by\nx,y\n" + GREEK.encode(), "?header_line=3"),
        (GREEK.replace(",", "~").encode(), "?separator=~"),
    ],
    ids=["encoding", "sheet", "header", "separator"],
)
def test_the_page_and_the_api_read_snapshots_and_deltas_as_the_first_file_was_read(ruled, content, choices):
    ruled.owner.post(ruled.upload(content, choices=choices), {"name": "erp", "key": "id"})
    page = ruled.owner.get(ruled.upload(content, "monday.csv"))
    assert "New 0 Changed 0 Unchanged 2 Removed 0" in text(page)
    form_with(page, "seen").send(ruled.owner)
    work()
    assert [send(ruled, content, delta=delta).report for delta in (True, False)] == [SAME, SAME]
    assert names(ruled) == NAMES


@pytest.mark.parametrize(
    "content",
    [GREEK.encode(), GREEK.encode("utf-8-sig"), GREEK.encode("utf-16"), workbook(Firms=ROWS), GREEK.encode("cp1253")],
    ids=["utf-8", "marked", "utf-16", "workbook", "other header and separator"],
)
def test_a_file_that_is_plainly_written_another_way_is_read_as_it_is_and_the_usual_way_still_holds(ruled, content):
    usual = ("made;by\nx;y\n" + GREEK.replace(",", ";")).encode("cp1253")
    send(ruled, usual, key="id", layout=Layout("cp1253", ";", 3, "Gone"))
    assert [send(ruled, one).report for one in (content, usual)] == [SAME, SAME]


def test_a_setting_is_remembered_from_a_load_that_changed_nothing_and_not_from_one_that_failed(ruled):
    send(ruled, GREEK, key="id")
    send(ruled, GREEK.encode("cp1253"), layout=Layout("cp1253"))
    assert send(ruled, GREEK.encode("cp1253"), layout=Layout("cp1251")).job.error
    assert send(ruled, GREEK.encode("cp1253")).report == SAME


POLISH = ["Łódź", "Gdańsk", "Wrocław", "Białystok", "Częstochowa", "Świętochłowice", "Dąbrowa Górnicza"]
RUSSIAN = ["Москва", "Новосибирск", "Екатеринбург", "Казань", "Нижний Новгород"]


def towns(listed, encoding):
    return ("id,name\n" + "".join(f"{at},{name}\n" for at, name in enumerate(listed))).encode(encoding)


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8", "utf-8-sig", "utf-16"])
def test_the_stored_letters_settle_the_code_page_of_a_small_file(ruled, encoding):
    send(ruled, towns(POLISH, "cp1250"), key="id")
    send(ruled, towns(["Gdańsk"], encoding), delta=True)
    assert names(ruled)["0"] == "Gdańsk"
    send(ruled, towns(["Toruń"], "cp1250"), force=True)
    assert names(ruled) == {"0": "Toruń"}


@pytest.mark.parametrize(
    ("first", "later", "encoding"),
    [
        (towns(["Gdańsk"], "cp1250"), POLISH, "cp1250"),
        (towns(["Kraków", "Rzeszów", "Tarnów", "Chorzów"], "cp1250"), POLISH, "cp1250"),
        (towns(["Kraków", "Rzeszów", "Tarnów", "Chorzów"], "cp1250"), ["Muñoz"], "cp1252"),
        (towns(POLISH, "cp1250"), RUSSIAN, "cp1251"),
    ],
    ids=["a guess", "letters that two share", "the same, then western", "a change"],
)
def test_an_earlier_detection_does_not_garble_a_file(ruled, first, later, encoding):
    send(ruled, first, key="id")
    send(ruled, towns(later, encoding), force=True)
    assert sorted(names(ruled).values()) == sorted(later)


def test_the_sheet_that_was_read_by_default_is_remembered(ruled):
    send(ruled, workbook(Firms=ROWS), key="id")
    later = [workbook(Orders=[["id", "name"], ["1", "Nails"]], Firms=ROWS), workbook(Renamed=ROWS)]
    assert [send(ruled, one).report for one in later] == [SAME, SAME]


@pytest.mark.parametrize(
    ("listed", "encoding"),
    [(["à la carte"], "cp1252"), (["Gdańsk"], "cp1250"), (["Müller", "Köln"], "mac_roman"), (["Şişecam"], "cp1254")],
)
def test_an_unchanged_file_is_read_in_the_code_page_that_gives_the_stored_values(ruled, listed, encoding):
    send(ruled, towns(listed, "utf-8"), key="id")
    assert send(ruled, towns(listed, encoding)).report == f"0 new, 0 changed, {len(listed)} unchanged, 0 removed"


@pytest.mark.parametrize(
    ("current", "fault"),
    [({"Current": ROWS[:1]}, "has a header but no rows"), ({"Current": []}, "is empty"), ({}, "has no such sheet")],
    ids=["a header", "empty", "absent"],
)
def test_a_remembered_sheet_does_not_give_way_to_one_that_was_passed_over(ruled, current, fault):
    archive = [*ROWS, ["3", "Gone Ltd"]]
    send(ruled, workbook(Current=ROWS, Archive=archive), key="id", layout=Layout(sheet="Current"))
    later = workbook(**current, Archive=archive)
    assert fault in send(ruled, later).job.error
    assert fault in text(ruled.owner.get(ruled.upload(later, "monday.xlsx")))
    assert send(ruled, workbook(Renamed=ROWS)).report == SAME


def test_a_fault_under_a_remembered_separator_is_reported_and_not_read_around(ruled):
    send(ruled, "name~city\nAcme~York\n", key="", layout=Layout(separator="~"))
    assert "line 2: the row has 3 cells" in send(ruled, "name~city\nAcme~York~UK\n").job.error


def test_a_last_row_whose_key_is_the_sum_of_the_others_is_a_record(ruled):
    for _ in range(2):
        load = send(ruled, "name,Debitor\nShell,100\nEsso,200\nTotal,300\n", key="Debitor")
        assert (names(ruled), load.warnings) == ({"100": "Shell", "200": "Esso", "300": "Total"}, [])
