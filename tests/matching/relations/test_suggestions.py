import io

import polars as pl
import pytest

import matching
from matching.relations import MOST_SHARING, between_entities

PEOPLE = {"name": "person_name", "born": "date", "street": "street", "postcode": "postcode", "phone": "phone"}
PEOPLE |= {"iban": "iban"}
COMPANIES = {"name": "company_name", "street": "street", "postcode": "postcode", "vat": "vat_number", "iban": "iban"}
IBAN, OTHER_IBAN = "DE89370400440532013000", "DE02120300000000202051"
VAT, OTHER_VAT = "GB208417365", "GB931552074"


def suggested(types, *rows):
    """Under written rules that merge only equal names at equal streets. Records are numbered from 1."""
    lines = [f"id,{','.join(types)}", *(f"{at},{row}" for at, row in enumerate(rows, 1))]
    compare = [{"field": name, "method": "exact"} for name in ("name", "street")]
    rules = {
        "fields": [{"name": name, "type": kind} for name, kind in types.items()],
        "rules": [{"name": "equal", "kind": "conditions", "compare": compare}],
    }
    records = pl.read_csv(io.StringIO("\n".join(lines)), infer_schema=False)
    found = matching.match(records, rules, id_column="id", relations=True).relations
    return [
        (*sorted(keys), kind, shares) for *keys, kind, shares in found["left_key", "right_key", "kind", "shares"].rows()
    ]


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("Helen Hale,,7 Elm Rd,LS6 2QT,,", ("household", "address")),
        ("Helen Hale,,7 Elm Road,,,", ("household", "address")),
        ("Robert Hale Sr,1959-11-30,7 Elm Road,LS6 2QT,,", ("household", "address")),
        ("Helen Marsh,,7 Elm Road,LS6 2QT,0113 496 0120,", ("household", "address;phone")),
        ("Helen Hale,,,,0113 496 0120,", ("household", "phone")),
        (f"Helen Marsh,,9 Dock Road,HU1 2AB,,{IBAN}", ("shared_account", "bank_account")),
        ("Helen Marsh,,7 Elm Road,LS6 2QT,,", None),
        ("Helen Hale,,9 Elm Road,LS6 2QT,,", None),
        ("Helen Hale,,7 Elm Road,YO1 7HH,,", None),
        (f"Bob Hale Jr,1988-02-17,7 Elm Road,LS6 2QT,0113 496 0120,{IBAN}", None),
        ("Robert Hale Jr.,1971-06-05,7 Elm Road,LS6 2QT,,", None),
    ],
)
def test_people_are_related_by_a_home_or_an_account_if_something_shows_them_to_be_two(other, expected):
    found = suggested(PEOPLE, f"Robert Hale Jr,1988-02-17,7 Elm Road,LS6 2QT,0113 496 0120,{IBAN}", other)
    assert found == ([("1", "2", *expected)] if expected else [])


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (f"Norcross Foods Limited,4 Mill Lane,YO1 7HH,{VAT},", ("branch", "vat_number")),
        (f"Norcross Foods Ltd,4 Mill Lane,YO1 7HH,,{IBAN}", ("branch", "bank_account")),
        ("Norcross Foods Holdings Ltd,12 Quay St,M3 3HN,,", ("parent_or_sister", "address")),
        (f"Norcross Foods plc,12 Quay St,M3 3HN,{OTHER_VAT},{OTHER_IBAN}", ("parent_or_sister", "address")),
        (f"Oakes Timber Ltd,9 Dock Road,HU1 2AB,{OTHER_VAT},{IBAN}", ("shared_account", "bank_account")),
        ("Tilney Foods Ltd,12 Quay Street,M3 3HN,,", None),
        ("Norcross Foods Ltd,4 Mill Lane,YO1 7HH,,", None),
        (f"Norcros Foods,12 Quay St,M3 3HN,{VAT},{IBAN}", None),
        (f"Oakes Timber Ltd,12 Quay St,M3 3HN,{VAT},{IBAN}", None),
    ],
)
def test_companies_are_related_by_a_number_an_office_or_an_account(other, expected):
    found = suggested(COMPANIES, f"Norcross Foods Ltd,12 Quay Street,M3 3HN,{VAT},{IBAN}", other)
    assert found == ([("1", "2", *expected)] if expected else [])


def test_a_value_that_very_many_entities_share_relates_none_however_many_records_each_has():
    sites = [f"Norcross Ltd,{at + 1} Quay Street,M3 3HN,{VAT}," for at in range(MOST_SHARING + 1)]
    assert suggested(COMPANIES, *sites) == []
    assert len(suggested(COMPANIES, *sites[1:] * 3)) == MOST_SHARING * (MOST_SHARING - 1) // 2


def test_an_address_that_many_towns_have_still_relates_those_in_one_of_them():
    elsewhere = [f"Person{'x' * at} Marsh,,1 High Street,AB{at} 1AA,," for at in range(MOST_SHARING + 1)]
    family = [f"{name} Hale,,1 High Street,LS6 2QT,," for name in ("Robert", "Helen")]
    assert suggested(PEOPLE, *family, *elsewhere) == [("1", "2", "household", "address")]


def test_dummy_accounts_and_things_without_a_name_have_no_relations():
    assert suggested(COMPANIES, *(f"One-time vendor,{at} Quay Street,,{VAT}," for at in (1, 2))) == []
    assert suggested(COMPANIES | {"name": "text"}, *(f"Norcross,{at} Quay Street,,{VAT}," for at in (1, 2))) == []


def test_two_entities_get_each_confirmed_kind_or_else_one_suggestion():
    rows = [
        ("B", "A", "b", "a", "shared_account", "suggested"),
        ("B", "A", "b2", "a", "branch", "suggested"),
        ("A", "A", "a", "a2", "branch", "suggested"),
        ("A", "C", "a", "c", "household", "suggested"),
        ("C", "A", "c", "a2", "shared_account", "confirmed"),
        ("A", "C", "a", "c2", "shared_account", "confirmed"),
        ("A", "C", "a2", "c2", "branch", "confirmed"),
    ]
    pairs = pl.DataFrame(rows, ["left_entity_id", "right_entity_id", "left", "right", "kind", "status"], orient="row")
    assert between_entities(pairs).rows() == [
        ("A", "B", "a", "b2", "branch", "suggested"),
        ("A", "C", "a2", "c2", "branch", "confirmed"),
        ("A", "C", "a2", "c", "shared_account", "confirmed"),
    ]
