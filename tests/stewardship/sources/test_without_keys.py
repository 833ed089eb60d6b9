"""A source with no key column knows its records by their values."""

import random

import pytest

from stewardship.retention.erasure import erase_record
from tests.stewardship.examples import SUPPLIERS
from tests.stewardship.scene import work
from tests.stewardship.sources.sending import csv, firms, names, send

FIRMS = "name,city,phone\nAcme,York,101\nSelby,Hull,102\nVance,Bath,103\nOakes,Ely,104\n"
KEYS = {"1": "Acme", "2": "Selby", "3": "Vance", "4": "Oakes"}


def test_answers_and_ids_stay_with_their_firms_when_a_row_goes(scene):
    header, first, *rest = [line.partition(",")[2] for line in SUPPLIERS.splitlines(keepends=True)]
    scene.use()
    send(scene, "".join([header, first, *rest]), key="")
    scene.run()
    scene.decide("3", "4", "match")
    before = scene.ids()
    assert send(scene, "".join([header, *reversed(rest)])).report == "0 new, 0 changed, 6 unchanged, 1 removed"
    scene.run()
    assert scene.ids() == {key: entity for key, entity in before.items() if key != "1"}
    assert scene.groups() == ["3+4"]


def test_in_any_series_of_files_a_key_names_one_row_and_a_row_keeps_its_keys(ruled):
    chance, given, keys_of = random.Random(1), {}, {}
    for _ in range(12):
        rows = chance.choices("ABCDEFGH", k=chance.randint(1, 9))
        send(ruled, "name\n" + "\n".join(rows), key="", force=True)
        now = names(ruled)
        assert sorted(now.values()) == sorted(rows)
        assert all(given.setdefault(key, name) == name for key, name in now.items())
        for name in set(rows):
            keys = {key for key in now if now[key] == name}
            assert keys <= keys_of.get(name, set()) or keys >= keys_of.get(name, set())
            keys_of[name] = keys_of.get(name, set()) | keys


def test_an_edited_row_is_a_new_record_and_identical_rows_are_taken_in_order(ruled):
    send(ruled, FIRMS + "Acme,York,101\n", key="")
    assert send(ruled, FIRMS.replace("Oakes", "Oaks")).report == "1 new, 0 changed, 3 unchanged, 2 removed"
    assert names(ruled) == {"1": "Acme", "2": "Selby", "3": "Vance", "6": "Oaks"}


@pytest.mark.parametrize(
    "content",
    [
        "Phone,name,city\n104,Oakes,Ely\n103,Vance,Bath\n102,Selby,Hull\n101,Acme,York\n",
        "since,name,city,phone\n4,Oakes,Ely,104\n3,Vance,Bath,103\n2,Selby,Hull,102\n,Acme,York,101\n",
        "name,phone\nOakes,104\nVance,103\nSelby,102\nAcme,101\n",
        "name,town,tel\nOakes,Ely,104\nVance,Bath,103\nSelby,Hull,102\nAcme,York,101\n",
    ],
    ids=["reordered", "added", "dropped", "renamed"],
)
def test_a_change_of_columns_makes_no_new_records(ruled, content):
    send(ruled, FIRMS, key="")
    assert send(ruled, content).counts["new"] == 0
    assert names(ruled) == KEYS


def test_a_town_in_common_does_not_give_a_key_to_another_firm(ruled):
    send(ruled, "name,city\nAcme,York\nSelby,Hull\n", key="")
    load = send(ruled, "firm,city\nWren,York\nTilney,Hull\n", force=True)
    assert "lacks the column 'name'" in load.job.error
    ruled.use("fields: [{name: city}]\nrules: [{name: same, compare: [{field: city}]}]")
    assert send(ruled, "firm,city\nWren,York\nTilney,Hull\n", force=True).counts["new"] == 2


@pytest.mark.services
@pytest.mark.parametrize(
    "content",
    [
        FIRMS + "Wren,Rye,105\n",
        "name,city,phone,since\nOakes,Ely,104,4\nAcme,York,101,1\nSelby,Hull,102,2\nVance,Bath,103,3\nWren,Rye,105,5\n",
        "name,phone\nOakes,104\nAcme,101\nSelby,102\nVance,103\nWren,105\n",
    ],
    ids=["same columns", "added", "dropped"],
)
def test_an_erased_row_stays_out_and_its_key_is_not_given_again(ruled, content):
    send(ruled, FIRMS, key="")
    erase_record(ruled.record("4"), None)
    work()
    for _ in range(2):
        assert send(ruled, content).counts["erased"] == 1
        assert names(ruled) == {"1": "Acme", "2": "Selby", "3": "Vance", "5": "Wren"}


def test_a_file_that_has_lost_too_many_columns_to_tell_an_erased_row_is_held_back(ruled):
    send(ruled, FIRMS, key="")
    erase_record(ruled.record("4"), None)
    assert "erased records of erp may not be recognised" in send(ruled, "name\nAcme\nSelby\nVance\nOakes\n").job.error
    assert send(ruled, "name\nAcme\nSelby\nVance\n").counts["changed"] == 3


EXPORTS = {
    "an index": (",name,city", lambda at, day, firm: (at, *firm)),
    "a row number": ("name,city,Row No", lambda at, day, firm: (*firm, at + 1)),
    "a stamp": ("name,city,exported", lambda at, day, firm: (*firm, f"2026-12-{day}")),
    "two of each": (",Unnamed: 0,name,city,day,batch", lambda at, day, firm: (at, at, *firm, day, f"B{day}")),
}


@pytest.mark.services
@pytest.mark.parametrize(("header", "row"), EXPORTS.values(), ids=EXPORTS)
def test_row_counters_and_export_stamps_are_no_part_of_what_a_record_is_known_by(ruled, header, row):
    def export(day, listed):
        return send(ruled, csv(header, (row(at, day, firm) for at, firm in enumerate(listed))), key="")

    rows = firms(8)
    keys = {str(at): name for at, (name, _) in enumerate(rows, 1)}
    export(28, rows)
    assert export(29, rows[1:]).counts["removed"] == 1
    erase_record(ruled.record("5"), None)
    work()
    del keys["5"]
    for day in (30, 31):
        assert export(day, rows[::-1]).counts["erased"] == 1
        assert names(ruled) == keys


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("name,city,email\nAnn Lee,York,a@x.org\nAnn Lee,York,b@x.org\n", "name,city,phone\n"),
        ("name,city\nAnn Lee,York\n", "name,city,phone\n"),
    ],
    ids=["dropped", "added"],
)
def test_namesakes_that_only_a_changed_column_tells_apart_are_new_records(ruled, first, later):
    others = "".join(f"{name},{town}\n" for name, town in firms(6))
    send(ruled, first + others, key="")
    before = names(ruled)
    assert send(ruled, later + "Ann Lee,York,202\nAnn Lee,York,101\n" + others).counts["new"] == 2
    assert {key for key in before if key not in names(ruled)} == {key for key in before if before[key] == "Ann Lee"}


@pytest.mark.services
def test_a_row_that_returns_after_the_source_has_gained_a_column_gets_its_key_back(ruled):
    header, *rows = [line.split(",") for line in FIRMS.splitlines()]
    for content in (FIRMS, csv(",".join(header), rows[1:])):
        send(ruled, content, key="")
    for listed in (rows[1:], rows[2:], rows):
        send(ruled, csv("name,city,phone,contact", ((*row, f"{row[0]} desk") for row in listed)))
    assert names(ruled) == KEYS
