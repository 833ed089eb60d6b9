"""What the screen shows of a pair, and in which order."""

import re

import pytest

import matching
from stewardship.review.side_by_side import side_by_side
from tests.stewardship.scene import text

FIELDS = """
fields: [{name: name, type: company_name}, {name: street, type: street}, {name: phone, type: phone},
         {name: vat, type: vat_number}, {name: born, type: date}, {name: person, type: person_name}]
rules: [{name: any, compare: [{field: name}]}]
sources: [{name: us, formats: {date_order: mdy}}, {name: uk, formats: {date_order: dmy}}]
"""
BY_NAME = """
fields: [{name: name}, {name: born}]
rules: [{name: agree, min_evidence: 0, compare: [{field: name}, {field: born, method: exact, missing: ignore}]}]
thresholds: {merge: 0.9, review: 0.7}
"""


def row_names(html):
    return re.findall(r'<th scope="row">(\w+)</th>\s*<td class="sign">', html)


def test_the_screen_gives_the_reason_in_a_sentence_and_parts_that_add_up(matched):
    matched.ask(matched.teammate)
    response = matched.steward.get(matched.url("review"))
    assert "Oakes <mark>Timber</mark>" in response.text
    assert "They differ in name, but agree in street, city and phone." in text(response)
    parts = "name 0 of 25 street 25 of 25 city 25 of 25 phone 25 of 25 Together, under “four fields” 75%"
    assert parts in text(response)


def test_what_differs_comes_first_even_unread_and_clutter_is_folded_unmarked(scene):
    # In twelve merged pairs the column c1 agrees, and c2 does so only by chance. No header says what they hold.
    merged = [
        f"{n}{side},Firm {n},{n} Mill Lane,Town {n},0190449{n:04d},Depot {'abcdefghijkl'[n]},{buyer},2020-01-01"
        for n in range(12)
        for side, buyer in zip("ab", ("Alison", "Bernard" if n % 2 else "Alison"), strict=True)
    ]
    doubtful = [
        "x,Acme Ltd,9 Dock Road,Hull,01482 496000,Northern yard,Alison,2019-05-06",
        "y,ACME LIMITED,9 Dock Rd,Hull,01482 777123,Head office,Bernard,2021-11-30",
    ]
    scene.matched("\n".join(["id,name,street,city,phone,c1,c2,created_on", *merged, *doubtful]))
    shown, _, folded = scene.steward.get(scene.url("review")).text.partition('id="others"')
    assert row_names(shown) == ["name", "phone", "c1", "street", "city"]
    assert re.findall("<mark>(.*?)</mark>", shown) == ["496000", "777123", "Northern", "yard", "Head", "office"]
    assert {"c2", "created_on"} <= set(row_names(folded))
    assert "<mark>" not in folded and "≠" not in folded


@pytest.mark.parametrize(
    ("column", "left", "right", "is_same"),
    [
        ("name", "Norcross Ltd", "NORCROSS LIMITED", True),
        ("name", "Norcross Ltd", "Norcross GmbH", False),
        ("street", "12 Quay Street", "12 Quay St", True),
        ("street", "12 Quay Street, Flat 1", "12 Quay St, Flat 2", False),
        ("phone", "0113 496 0120", "+44 113 496 0120", True),
        ("phone", "+49 113 496 0120", "+44 113 496 0120", False),
        ("phone", "0113 496 0120; 0113 496 0555", "0113 496 0120; 0113 496 0777", False),
        ("vat", "GB 417 2609 58", "417260958", True),
        ("born", "03/25/1980", "25/03/1980", True),
        ("born", "03/04/1980", "3 April 1980", False),
        ("person", "John Smith Jr", "John Smith Junior", True),
        ("person", "Mr J Smith", "Mrs J Smith", False),
        ("person", "John Smith Jr", "John Smith Sr", False),
    ],
)
def test_only_values_that_are_equal_once_cleaned_carry_no_highlight(column, left, right, is_same):
    values = [{column: left}, {column: right}]
    (row,) = side_by_side(values, ["us", "uk"], matching.parse_rules(FIELDS), "", {}, lambda _, text: text).fields
    assert (row.sign == "=", not any(span.differs for span in [*row.left, *row.right])) == (is_same, is_same)


def test_a_record_that_fits_two_entities_is_shown_with_the_other(scene):
    scene.matched("id,name,born\n1,Maria Garcia,1971\n2,Maria Garcia,\n3,Maria Garcia,1994\n", BY_NAME)
    page = scene.owner.get(scene.url("task", scene.question("1", "2")["task"].pk))
    assert "erp 1 erp 2 erp 3 also fits erp 2, with 100%" in text(page)
    assert "born · 1971 blank erp 3: 1994" in text(page)
    assert "fits another entity as well" in text(page)


def test_every_value_passes_the_one_function(scene, monkeypatch):
    scene.matched_copy()
    scene.decide("3", "4", "match")
    scene.override("3", note="Tilney pays late")
    # `shown` translates by this table, so a value that has passed it has no letter e.
    monkeypatch.setattr("stewardship.campaigns.values._REORDERING", {ord("e"): "•"})
    entity, pair = scene.ids()["3"], [scene.record(key).pk for key in "34"]
    pages = [scene.url(name) for name in ("review", "tasks", "labels", "entities")]
    pages += [scene.url(name, entity) for name in ("entity", "override")]
    pages += [scene.url("label", *pair), f"{scene.url('merge', entity)}?with={scene.ids()['5']}"]
    for page in pages:
        said = text(scene.steward.get(page))
        assert "•" in said and not re.search("Tilney|Oakes|Lane|Leeds", said), page


def test_groups_and_the_list_mark_neither_spellings_nor_placeholders_nor_clutter(scene):
    scene.matched(
        "id,name,street,city,phone,created\n"
        "a,Acme Ltd,1 Mill Lane,York,01904 496001,2020-01-02\n"
        "b,Acme Limited,1 Mill Ln,York,01904 49601,2021-03-04\n"
        "c,Acme Ltd,1 Mill Lane,York,N/A,2022-05-06\n"
    )
    group, listed = (scene.steward.get(scene.url(page)).text for page in ("groups", "tasks"))
    assert re.findall("<mark>(.*?)</mark>", group) == ["01904 49601"]
    assert "Acme Limited" in listed and "<mark>" not in listed


@pytest.mark.parametrize(
    ("column", "left", "right", "marked"),
    [
        ("name", "Norcross Foods Ltd", "Norcross Timber Limited", ["Foods", "Timber"]),
        ("name", "Vance Intl L.L.C.", "Oakes International Limited Liability Company", ["Vance", "Oakes"]),
        ("name", "Norcross Ltd", "Norcross GmbH", ["Ltd", "GmbH"]),
        ("street", "12 Quay St", "47 Quay Street", ["12", "47"]),
    ],
)
def test_another_spelling_of_a_word_has_no_mark_in_a_value_that_differs(column, left, right, marked):
    blank = dict.fromkeys(["name", "street", "phone", "vat", "born", "person"], "")
    values = [blank | {column: one} for one in (left, right)]
    (row,) = side_by_side(values, ["us", "uk"], matching.parse_rules(FIELDS), "", {}, lambda _, text: text).fields
    assert [span.text for side in row.sides for span in side if span.differs] == marked
